"""arcade: `load_texture` with a plain box for a hit box, and `BasicSprite`s in one SpriteList."""

from benchmarks.images import workloads
from benchmarks.sprites.script import HEIGHT, WIDTH
from benchmarks.sprites.with_arcade import arcade, pyglet


class Load(workloads.Load):
    def open(self) -> None:
        self.window = arcade.Window(WIDTH, HEIGHT, antialiasing=False)

    def step(self) -> None:
        self.list, half = arcade.SpriteList(capacity=self.size), workloads.SIDE / 2
        for name, (x, y) in self.places.items():
            box = arcade.hitbox.algo_bounding_box
            texture = arcade.load_texture(self.assets / name, hit_box_algorithm=box, hash=name)
            self.list.append(arcade.BasicSprite(texture, 1.0, x + half, y + half))
        self.window.clear()
        self.list.draw()
        pyglet.gl.glFlush()
