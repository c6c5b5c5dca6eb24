"""`size` PNG files become sprites, up to the frame that shows them."""

from pathlib import Path
from random import Random

from benchmarks.png import png
from benchmarks.sprites.picture import read_framebuffer, save
from benchmarks.sprites.script import HEIGHT, WIDTH
from benchmarks.workload import PICTURE_FILE, Workload, WrongResultError

SIDE, CELL = 64, 28
"""The images overlap, so that a thousand have a corner in view."""
_ACROSS, _DOWN = (WIDTH - SIDE) // CELL, (HEIGHT - SIDE) // CELL


class Load(Workload):
    def __init__(self, size: int, folder: Path) -> None:
        super().__init__(size, folder)
        self.assets = folder / "assets"
        self.assets.mkdir()
        self.places = {f"icon{n}.png": (n % _ACROSS * CELL, n // _ACROSS % _DOWN * CELL) for n in range(size)}
        """The bottom left of each."""
        for number, name in enumerate(self.places):
            (self.assets / name).write_bytes(_icon(number))
        self.open()

    def open(self) -> None:
        raise NotImplementedError

    def pixels(self) -> bytes:
        """The last frame as RGB, the bottom row first."""
        return read_framebuffer()

    def measure(self, budget: float) -> float:
        """Once, since a library may keep what it has read."""
        return self._timed_step()

    def check(self) -> None:
        save(rgb := self.pixels(), self.folder / PICTURE_FILE)
        on_top = (self.size - 1) // (_ACROSS * _DOWN) * _ACROSS * _DOWN
        for number, (x, y) in list(enumerate(self.places.values()))[on_top:]:
            if abs(rgb[3 * ((y + CELL // 2) * WIDTH + x + CELL // 2)] - _red(number)) > 2:
                raise WrongResultError(f"Image {number} is not in its place")


def _red(number: int) -> int:
    return 40 + number * 37 % 200


def _icon(number: int) -> bytes:
    """Short runs from a small palette, which compress about as an icon does."""
    chance = Random(number)
    runs = [bytes([_red(number), *chance.randbytes(2), 255]) * 2 for _ in range(24)]
    return png([b"".join(chance.choices(runs, k=SIDE // 2)) for _ in range(SIDE)], alpha=True)
