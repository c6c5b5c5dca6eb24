"""Coir: a whole `engine.step` with the default systems on."""

from benchmarks.drawn import Drawn
from benchmarks.particles import workloads as w
from coir import EngineSystem, Particles


class Fountain(Drawn, w.Fountain):
    def open(self) -> None:
        self.engine = EngineSystem(headless=True, size=(w.WIDTH, w.HEIGHT))

    def make(self, place: tuple[float, float], alive: int) -> Particles:
        motion = {"life": w.LIFE, "speed": w.SPEED, "speed_variance": w.SPEED_VARIANCE}
        look = {"image": w.IMAGE, "start_size": w.SIDE, "end_size": w.SIDE}
        return Particles(parent=self.engine.scene, position=place, rate=alive / w.LIFE, **motion, **look)

    def step(self) -> None:
        self.engine.step(w.DT)

    def alive(self) -> int:
        return sum(emitter.count for emitter in self.emitters)


class Sparklers(Fountain, w.Sparklers):
    pass
