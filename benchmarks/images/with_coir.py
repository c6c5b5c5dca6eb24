"""Coir: a `Sprite` for each file under assets/."""

from time import sleep

from benchmarks.drawn import Drawn
from benchmarks.images import workloads
from benchmarks.sprites.script import DT, HEIGHT, WIDTH
from coir import EngineSystem, Sprite


class Load(Drawn, workloads.Load):
    def open(self) -> None:
        self.engine = EngineSystem(
            self.folder, headless=True, size=(WIDTH, HEIGHT), user_dir=self.folder / "user"
        )

    def step(self) -> None:
        for name, place in self.places.items():
            Sprite(name, parent=self.engine.scene, position=place, anchor=(0, 0))
        self.engine.step(DT)


class LoadInGroup(Load):
    """As behind a loading screen, at 60 frames a second. The clock does not see the worker, which decodes."""

    def step(self) -> None:
        group = self.engine.db.load("*.png")
        while not group.done:
            self.engine.step(DT)
            sleep(DT)
        super().step()
