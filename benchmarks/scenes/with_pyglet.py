"""pyglet: sprites in one Batch. The window's view matrix is the camera."""

from pyglet.math import Mat4, Vec3

from benchmarks.scenes import workloads
from benchmarks.sprites.with_pyglet import Still


class OneMoving(workloads.OneMoving, Still):
    def place(self, sprite: object, x: float, y: float) -> None:
        sprite.position = x, y, 0


class World(workloads.World, Still):
    def update(self) -> None:
        x, y = self.corner
        self.window.view = Mat4.from_translation(Vec3(-x, -y, 0))
