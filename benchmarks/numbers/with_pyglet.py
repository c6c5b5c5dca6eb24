"""pyglet: `Label`s in one Batch, with GL error checks off."""

from typing import Any

import pyglet

from benchmarks.numbers import workloads
from benchmarks.numbers.workloads import FONT_SIZE, FRAMES, RISE
from benchmarks.sprites.script import HEIGHT, WIDTH


class Float(workloads.Float):
    def open(self) -> None:
        pyglet.options.headless, pyglet.options.debug_gl = True, False
        self.window = pyglet.window.Window(WIDTH, HEIGHT, vsync=False)
        self.batch = pyglet.graphics.Batch()

    def make(self, text: str, x: int, y: int) -> Any:
        look = {"font_size": FONT_SIZE, "dpi": 72, "anchor_x": "center", "anchor_y": "center"}
        return pyglet.text.Label(text, x, y, batch=self.batch, **look)

    def destroy(self, number: Any) -> None:
        number.delete()

    def frame(self) -> None:
        for label, born, _, y in self.alive:
            lived = (self.steps - born) / FRAMES
            label.y, label.opacity = y + RISE * lived, int(255 * (1 - lived))
        self.window.clear()
        self.batch.draw()
        pyglet.gl.glFlush()
