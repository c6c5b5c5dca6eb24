"""pygame-ce: `image.load` and `convert_alpha`."""

import pygame

from benchmarks.images import workloads
from benchmarks.sprites.script import HEIGHT, WIDTH


class Load(workloads.Load):
    def open(self) -> None:
        self.screen = pygame.display.set_mode((WIDTH, HEIGHT))

    def step(self) -> None:
        self.sprites = [
            (pygame.image.load(self.assets / name).convert_alpha(), (x, HEIGHT - workloads.SIDE - y))
            for name, (x, y) in self.places.items()
        ]
        self.screen.fblits(self.sprites)

    def pixels(self) -> bytes:
        return pygame.image.tobytes(self.screen, "RGB", True)
