"""Numbers that appear, rise and fade for a second, and go. `size` of them are alive at a time."""

from collections import deque
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.sprites.picture import read_framebuffer, save
from benchmarks.sprites.script import HEIGHT, WIDTH
from benchmarks.workload import PICTURE_FILE, Workload, WrongResultError

FRAMES, RISE, FONT_SIZE = 60, 60, 20
_ACROSS, _UP = 30, 16
"""How far a number reaches from its middle."""
_LIT = bytes(level > 60 for level in range(256))


class Float(Workload):
    warm_up_steps = FRAMES + 5

    def __init__(self, size: int, folder: Path) -> None:
        super().__init__(size, folder)
        self.chance = Random(1)
        self.alive: deque[tuple[Any, int, int, int]] = deque()
        """Each number, with the step and the place of its birth."""
        self.open()

    def open(self) -> None:
        raise NotImplementedError

    def make(self, text: str, x: int, y: int) -> Any:
        """A white number with its middle there."""
        raise NotImplementedError

    def frame(self) -> None:
        """Moves and fades the living, and draws."""
        raise NotImplementedError

    def destroy(self, number: Any) -> None:
        pass

    def pixels(self) -> bytes:
        """The last frame as RGB, the bottom row first."""
        return read_framebuffer()

    def prepare(self) -> None:
        count, pick = (self.steps + 1) * self.size // FRAMES - self.steps * self.size // FRAMES, self.chance
        self.hits = [
            (str(pick.randint(10, 9999)), pick.randint(40, WIDTH - 40), pick.randint(40, HEIGHT - 100))
            for _ in range(count)
        ]

    def step(self) -> None:
        alive, now = self.alive, self.steps
        while alive and alive[0][1] <= now - FRAMES:
            self.destroy(alive.popleft()[0])
        alive += [(self.make(text, x, y), now, x, y) for text, x, y in self.hits]
        self.frame()

    def check(self) -> None:
        """The younger half are lit where they have risen to, and nothing is lit far from a number."""
        save(rgb := self.pixels(), self.folder / PICTURE_FILE)
        lit = rgb[::3].translate(_LIT)
        stray = bytearray(lit)
        for _, born, x, y in self.alive:
            middle = (y + (self.steps - born) * RISE // FRAMES) * WIDTH + x
            lines = [
                slice(at - _ACROSS, at + _ACROSS)
                for at in range(middle - _UP * WIDTH, middle + _UP * WIDTH, WIDTH)
            ]
            if self.steps - born < FRAMES / 2 and not any(1 in lit[line] for line in lines):
                raise WrongResultError("A number is not where it should be")
            for line in lines:
                stray[line] = bytes(2 * _ACROSS)
        if 1 in stray:
            raise WrongResultError(f"{stray.count(1)} lit pixels belong to no number")
