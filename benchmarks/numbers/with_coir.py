"""Coir: a `Label` for each number, whose action ends by destroying it."""

from benchmarks.drawn import Drawn
from benchmarks.numbers import workloads
from benchmarks.numbers.workloads import FONT_SIZE, FRAMES, RISE
from benchmarks.sprites.script import DT, HEIGHT, WIDTH
from coir import Destroy, EngineSystem, FadeOut, Label, MoveBy


class Float(Drawn, workloads.Float):
    def open(self) -> None:
        self.engine = EngineSystem(headless=True, size=(WIDTH, HEIGHT))
        self.rise = (MoveBy((0, RISE), FRAMES * DT) | FadeOut(FRAMES * DT)) + Destroy()

    def make(self, text: str, x: int, y: int) -> None:
        Label(text, parent=self.engine.scene, position=(x, y), font_size=FONT_SIZE).run(self.rise)

    def frame(self) -> None:
        self.engine.step(DT)
