"""Coir: a `Sprite` for each file under assets/."""

from time import sleep

from benchmarks.images import workloads
from benchmarks.last_frame import last_frame
from benchmarks.sprites.script import DT, HEIGHT, WIDTH
from coir import EngineSystem, Sprite


class Load(workloads.Load):
    def open(self) -> None:
        self.engine = EngineSystem(
            self.folder, headless=True, size=(WIDTH, HEIGHT), user_dir=self.folder / "user"
        )

    def step(self) -> None:
        for name, place in self.places.items():
            Sprite(name, parent=self.engine.scene, position=place, anchor=(0, 0))
        self.engine.step(DT)

    def pixels(self) -> bytes:
        return last_frame(self.engine)

    def close(self) -> None:
        self.engine.close()


class LoadInGroup(Load):
    """As behind a loading screen, at 60 frames a second. The clock does not see the worker, which decodes."""

    def step(self) -> None:
        group = self.engine.db.load("*.png")
        while not group.done:
            self.engine.step(DT)
            sleep(DT)
        super().step()
