"""Coir: a TileMap under a Camera, and a whole `engine.step`."""

from pathlib import Path

from benchmarks.drawn import Drawn
from benchmarks.maps import workloads
from benchmarks.sprites import script
from coir import Camera, EngineSystem, TileMap


class Scroll(Drawn, workloads.Scroll):
    def open(self, file: Path) -> None:
        self.engine = EngineSystem(headless=True, size=(script.WIDTH, script.HEIGHT))
        self.camera = Camera(parent=self.engine.scene)
        TileMap(file, parent=self.camera)

    def frame(self, x: int, y: int) -> None:
        self.camera.focus = x, y
        self.engine.step(script.DT)
