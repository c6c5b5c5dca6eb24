"""arcade: `load_tilemap`, whose layer is one SpriteList that stays on the GPU, under a Camera2D."""

from pathlib import Path

from benchmarks.maps import workloads
from benchmarks.sprites import script
from benchmarks.sprites.with_arcade import arcade, pyglet


class Scroll(workloads.Scroll):
    def open(self, file: Path) -> None:
        self.window = arcade.Window(script.WIDTH, script.HEIGHT, antialiasing=False)
        self.tiles = arcade.load_tilemap(file).sprite_lists["ground"]
        self.camera = arcade.Camera2D()

    def frame(self, x: int, y: int) -> None:
        self.camera.position = x, y
        self.window.clear()
        self.camera.use()
        self.tiles.draw()
        pyglet.gl.glFlush()
