"""arcade: one SpriteList with no spatial hash, and the lighter BasicSprite wherever nothing turns."""

import os

import pyglet

# Both are read while arcade is imported.
os.environ["ARCADE_HEADLESS"] = "1"
pyglet.options.debug_gl = False

import arcade  # noqa: E402

from benchmarks.sprites import script, workloads  # noqa: E402


class Still(workloads.Scene):
    sprite_class = arcade.BasicSprite

    def open(self) -> None:
        self.window = arcade.Window(script.WIDTH, script.HEIGHT, antialiasing=False)
        self.texture = arcade.load_texture(workloads.IMAGE)
        self.list = arcade.SpriteList(capacity=self.size)

    def make(self, x: float, y: float) -> arcade.BasicSprite:
        sprite = self.sprite_class(self.texture, 1.0, x, y)
        self.list.append(sprite)
        return sprite

    def destroy(self, oldest: list[arcade.BasicSprite]) -> None:
        for _ in oldest:
            self.list.pop(0)  # Unlike `remove`, this does not search the list.

    def frame(self) -> None:
        self.window.clear()
        self.list.draw()
        pyglet.gl.glFlush()


class Animated(Still, workloads.Animated):
    sprite_class = arcade.Sprite

    def update(self) -> None:
        time = self.time
        for sprite, x, y, vx, vy, spin in self.drifting:
            sprite.position = x + vx * time, y + vy * time
            sprite.angle = spin * time


class Chained(Still, workloads.Chained):
    def update(self) -> None:
        for sprite, x, y in script.shuttled(self.shuttling, self.time):
            sprite.position = x, y


class ReadThenSet(Still, workloads.ReadThenSet):
    pass


class Churn(Still, workloads.Churn):
    pass
