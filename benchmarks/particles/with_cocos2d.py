"""cocos2d: its own NumPy particle system, drawn as point sprites, the faster of its two ways."""

import pyglet

# pyglet reads these when its GL module is first imported, which importing cocos does.
pyglet.options.update(headless=True, debug_gl=False)

from cocos.director import director  # noqa: E402
from cocos.particle import Color, ParticleSystem  # noqa: E402
from cocos.scene import Scene  # noqa: E402

from benchmarks.particles import workloads as w  # noqa: E402


class Fountain(w.Fountain):
    def open(self) -> None:
        director.init(w.WIDTH, w.HEIGHT, vsync=False)
        self.texture = pyglet.image.load(str(w.IMAGE)).get_texture()
        self.scene = Scene()
        director.set_projection()
        director.push(self.scene)

    def make(self, place: tuple[float, float], alive: int) -> ParticleSystem:
        class Emitter(ParticleSystem):
            total_particles, emission_rate, duration = alive, alive / w.LIFE, -1
            life, size, angle_var = w.LIFE, w.SIDE, 180
            speed, speed_var = w.SPEED, w.SPEED_VARIANCE
            start_color, end_color = Color(1, 1, 1, 1), Color(1, 1, 1, 0)

        emitter = Emitter(fallback=False, texture=self.texture)
        emitter.position = place
        self.scene.add(emitter)
        return emitter

    def step(self) -> None:
        pyglet.clock.get_default().call_scheduled_functions(w.DT)
        director.on_draw()
        pyglet.gl.glFlush()

    def alive(self) -> int:
        return sum(int(emitter.particle_count) for emitter in self.emitters)


class Sparklers(Fountain, w.Sparklers):
    pass
