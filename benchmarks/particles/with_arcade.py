"""arcade: its own Emitter and FadeParticle."""

import os
from random import uniform

import pyglet

# Both are read while arcade is imported.
os.environ["ARCADE_HEADLESS"] = "1"
pyglet.options.debug_gl = False

import arcade  # noqa: E402
from arcade.math import rand_vec_magnitude  # noqa: E402
from arcade.particles import EmitInterval, Emitter, FadeParticle  # noqa: E402

from benchmarks.particles import workloads as w  # noqa: E402


class Fountain(w.Fountain):
    def open(self) -> None:
        self.window = arcade.Window(w.WIDTH, w.HEIGHT, antialiasing=False)
        self.texture = arcade.load_texture(w.IMAGE)

    def make(self, place: tuple[float, float], alive: int) -> Emitter:
        # Its speeds are for one frame.
        slowest, fastest = (w.SPEED - w.SPEED_VARIANCE) * w.DT, (w.SPEED + w.SPEED_VARIANCE) * w.DT

        def particle(_: Emitter) -> FadeParticle:
            return FadeParticle(self.texture, rand_vec_magnitude(uniform(0, 360), slowest, fastest), w.LIFE)

        return Emitter(place, EmitInterval(w.LIFE / alive), particle)

    def step(self) -> None:
        self.window.clear()
        for emitter in self.emitters:
            emitter.update(w.DT)
            emitter.draw()
        pyglet.gl.glFlush()

    def alive(self) -> int:
        return sum(emitter.get_count() for emitter in self.emitters)


class Sparklers(Fountain, w.Sparklers):
    pass
