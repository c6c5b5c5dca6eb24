"""pyglet: sprites in one Batch, with GL error checks off."""

from typing import Any

import pyglet

from benchmarks.sprites import script, workloads


class Still(workloads.Scene):
    def open(self) -> None:
        pyglet.options.headless, pyglet.options.debug_gl = True, False
        self.window = pyglet.window.Window(script.WIDTH, script.HEIGHT, vsync=False)
        self.image = pyglet.image.load(str(workloads.IMAGE)).get_texture()
        self.image.anchor_x, self.image.anchor_y = self.image.width // 2, self.image.height // 2
        self.batch = pyglet.graphics.Batch()

    def make(self, x: float, y: float) -> Any:
        return pyglet.sprite.Sprite(self.image, x, y, batch=self.batch)

    def destroy(self, oldest: list[Any]) -> None:
        for sprite in oldest:
            sprite.delete()

    def frame(self) -> None:
        self.window.clear()
        self.batch.draw()
        pyglet.gl.glFlush()


class Animated(Still, workloads.Animated):
    def update(self) -> None:
        time = self.time
        for sprite, x, y, vx, vy, spin in self.drifting:
            sprite.position = x + vx * time, y + vy * time, 0
            sprite.rotation = spin * time


class Chained(Still, workloads.Chained):
    def update(self) -> None:
        for sprite, x, y in script.shuttled(self.shuttling, self.time):
            sprite.position = x, y, 0


class ReadThenSet(Still, workloads.ReadThenSet):
    def update(self) -> None:
        nudge = script.NUDGE
        for sprite in self.sprites:
            x, y, z = sprite.position
            sprite.position = x + nudge, y, z


class Churn(Still, workloads.Churn):
    pass
