"""arcade: `UIFlatButton`s at fixed places in one `UIManager`, which keeps their picture in a texture."""

import os

import pyglet

# Both are read while arcade is imported.
os.environ["ARCADE_HEADLESS"] = "1"
pyglet.options.debug_gl = False

import arcade  # noqa: E402
import pyglet.window.xlib  # noqa: E402
from arcade.controller import ControllerManager  # noqa: E402

# arcade.gui needs this and pyglet's xlib module, which a headless start leaves out.
arcade.ControllerManager = ControllerManager

from arcade.gui import UIFlatButton, UIManager  # noqa: E402

from benchmarks.gui import picture, workloads  # noqa: E402
from benchmarks.sprites.script import HEIGHT, WIDTH  # noqa: E402


class Screen(workloads.Screen):
    def launch(self) -> None:
        self.window = arcade.Window(WIDTH, HEIGHT, antialiasing=False)
        self.manager = UIManager(self.window)

    def open_window(self) -> None:
        self.buttons = [
            self.manager.add(UIFlatButton(text=text, x=x, y=HEIGHT - y - height, width=width, height=height))
            for text, (x, y, width, height) in zip(self.texts, picture.button_boxes(self.size), strict=True)
        ]

    def close_window(self) -> None:
        self.manager.clear()
        del self.buttons

    def change(self, texts: list[str]) -> None:
        for button, text in zip(self.buttons[::2], texts, strict=True):
            button.text = text

    def frame(self) -> None:
        self.window.clear()
        self.manager.draw()
        pyglet.gl.glFlush()


__getattr__ = workloads.mixed_with(Screen)
