"""Coir: a `Sprite` for each file under assets/."""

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
