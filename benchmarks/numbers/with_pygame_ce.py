"""pygame-ce: each number is rendered once, faded by `set_alpha`, and drawn in one `fblits` call."""

import pygame

from benchmarks.numbers import workloads
from benchmarks.numbers.workloads import FONT_SIZE, FRAMES, RISE
from benchmarks.sprites.script import HEIGHT, WIDTH


class Float(workloads.Float):
    def open(self) -> None:
        pygame.font.init()
        self.screen = pygame.display.set_mode((WIDTH, HEIGHT))
        self.font = pygame.font.Font(size=round(FONT_SIZE / 0.6875))  # It shrinks its own font by this much.

    def make(self, text: str, x: int, y: int) -> tuple[pygame.Surface, int, int]:
        image = self.font.render(text, True, "white").convert_alpha()
        return image, *image.get_rect(center=(x, HEIGHT - y)).topleft

    def frame(self) -> None:
        blits = []
        for (image, left, top), born, _, _ in self.alive:
            lived = (self.steps - born) / FRAMES
            image.set_alpha(int(255 * (1 - lived)))
            blits.append((image, (left, top - RISE * lived)))
        self.screen.fill("black")
        self.screen.fblits(blits)

    def pixels(self) -> bytes:
        return pygame.image.tobytes(self.screen, "RGB", True)
