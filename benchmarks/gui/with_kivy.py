"""Kivy: `Button`s at fixed places, made in Python, and a `RecycleView` with rows of one height."""

import os

# All are read while Kivy is imported.
os.environ |= dict.fromkeys(("KIVY_NO_ARGS", "KIVY_NO_CONFIG", "KIVY_NO_FILELOG"), "1")
os.environ |= {"KIVY_LOG_MODE": "PYTHON", "SDL_VIDEODRIVER": "offscreen"}
os.environ |= {"KCFG_GRAPHICS_MAXFPS": "0", "KCFG_GRAPHICS_MULTISAMPLES": "0"}

from kivy.config import Config

from benchmarks.gui import picture, workloads
from benchmarks.sprites.script import HEIGHT, WIDTH

Config.setall("graphics", {"width": WIDTH, "height": HEIGHT})

from kivy.base import EventLoop  # noqa: E402
from kivy.core.window import Window  # noqa: E402
from kivy.graphics import opengl  # noqa: E402
from kivy.uix.button import Button  # noqa: E402
from kivy.uix.widget import Widget  # noqa: E402


class Screen(workloads.Screen):
    def launch(self) -> None:
        Window.flip = opengl.glFlush  # Nobody swaps buffers.

    def open_window(self) -> None:
        self.root = Widget()
        self.buttons = [
            Button(text=text, font_size=picture.FONT_SIZE, pos=(x, HEIGHT - y - height), size=(width, height))
            for text, (x, y, width, height) in zip(self.texts, picture.button_boxes(self.size), strict=True)
        ]
        for button in self.buttons:
            self.root.add_widget(button)
        Window.add_widget(self.root)

    def close_window(self) -> None:
        Window.remove_widget(self.root)
        del self.root, self.buttons

    def change(self, texts: list[str]) -> None:
        for button, text in zip(self.buttons[::2], texts, strict=True):
            button.text = text

    def frame(self) -> None:
        EventLoop.idle()

    def force_drawing(self) -> None:
        Window.canvas.ask_update()

    def pixels(self) -> bytes:
        return bytes(opengl.glReadPixels(0, 0, WIDTH, HEIGHT, opengl.GL_RGB, opengl.GL_UNSIGNED_BYTE))


class Scroll(Screen, workloads.Scroll):
    def open_window(self) -> None:
        # Imported here, so that the start-up and memory rows do not pay for them.
        from kivy.uix.recycleboxlayout import RecycleBoxLayout
        from kivy.uix.recycleview import RecycleView

        rows = RecycleBoxLayout(
            orientation="vertical",
            default_size=(None, picture.ROW_HEIGHT),
            default_size_hint=(1, None),
            size_hint_y=None,
            height=self.size * picture.ROW_HEIGHT,
        )
        self.list = RecycleView()
        self.list.add_widget(rows)
        self.list.viewclass = "Label"
        self.list.data = [{"text": text} for text in self.texts]
        Window.add_widget(self.list)

    def scroll_to(self, offset: int) -> None:
        self.list.scroll_y = 1 - offset / self.reach


__getattr__ = workloads.mixed_with(Screen)
