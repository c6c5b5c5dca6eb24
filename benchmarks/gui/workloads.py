"""The GUI workloads, less what differs between libraries.

A contender subclasses `Screen` once. It has a class for a workload only where it has more to add.
"""

import gc
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.gui import picture
from benchmarks.sprites.picture import read_framebuffer, save
from benchmarks.sprites.script import HEIGHT
from benchmarks.workload import PICTURE_FILE, Workload

SCROLL_STEP = 60
"""Pixels in a frame: a fast fling."""


class Screen(Workload):
    """`size` buttons in a grid."""

    def __init__(self, size: int, folder: Path) -> None:
        super().__init__(size, folder)
        self.texts = [self.first_text(index) for index in range(size)]
        self.launch()
        self.begin()

    def launch(self) -> None:
        """Starts the library, with nothing on the screen."""
        raise NotImplementedError

    def open_window(self) -> None:
        """Shows a button for each of `texts`."""
        raise NotImplementedError

    def close_window(self) -> None:
        raise NotImplementedError

    def change(self, texts: list[str]) -> None:
        """Gives every second button one of these, from the first on."""
        raise NotImplementedError

    def frame(self) -> None:
        """The library's update, layout and drawing."""
        raise NotImplementedError

    def force_drawing(self) -> None:
        """For a library that would skip a frame in which nothing has changed."""

    def pixels(self) -> bytes:
        """The last frame as RGB, the bottom row first."""
        return read_framebuffer()

    def first_text(self, index: int) -> str:
        return f"Item {index}"

    def begin(self) -> None:
        """What comes before the steps. It is not timed."""
        self.open_window()
        self.frame()

    def check(self) -> None:
        picture.check_buttons(self.saved_pixels(), self.texts)

    def saved_pixels(self) -> bytes:
        save(pixels := self.pixels(), self.folder / PICTURE_FILE)
        return pixels


class Start(Screen):
    def measure(self, budget: float) -> float:
        """All that the main thread has done since the process began."""
        return time.thread_time()


class Reopen(Screen):
    """The window is built anew, up to its first frame."""

    def prepare(self) -> None:
        self.close_window()
        self.frame()
        gc.collect()  # The last window's garbage is not charged to this one.

    def step(self) -> None:
        self.open_window()
        self.frame()

    def check(self) -> None:
        super().check()
        Reopen.prepare(self)
        picture.check_empty(self.pixels())


class Open(Reopen):
    """The first window of the process, so nothing has been read, shaped or drawn before."""

    def begin(self) -> None:
        self.frame()

    def prepare(self) -> None:
        gc.collect()

    def measure(self, budget: float) -> float:
        return self._timed_step()


class ChangeTexts(Screen):
    """Half of the buttons get a text that none has had before."""

    warm_up_steps = 5

    def prepare(self) -> None:
        first = self.steps * self.size
        self.plan([f"Gold {number}" for number in range(first, first + self.size, 2)])

    def plan(self, texts: list[str]) -> None:
        self.texts[::2] = self.planned = texts

    def step(self) -> None:
        self.change(self.planned)
        self.frame()

    def check(self) -> None:
        """A step with much shorter texts shows that a change is drawn in its own frame."""
        super().check()
        self.plan(["88"] * len(self.planned))
        self.step()
        picture.check_buttons(self.pixels(), self.texts)


class Idle(Screen):
    warm_up_steps = 10  # pygame_gui draws its buttons' other states over the first frames.

    def step(self) -> None:
        self.frame()


class Redraw(Idle):
    def step(self) -> None:
        self.force_drawing()
        self.frame()


class Scroll(Screen):
    """`size` rows of text, scrolled on from the middle. `open_window` shows the list."""

    warm_up_steps = 5

    def scroll_to(self, offset: int) -> None:
        """In pixels from the top."""
        raise NotImplementedError

    def first_text(self, index: int) -> str:
        """The long ones let the picture show how far the list has moved."""
        return f"Row {index}" if index % 7 else f"Row {index}, which has much more to say than the others"

    @property
    def reach(self) -> int:
        return self.size * picture.ROW_HEIGHT - HEIGHT

    @property
    def offset(self) -> int:
        return (self.reach // 2 + self.steps * SCROLL_STEP) % self.reach

    def step(self) -> None:
        self.scroll_to(self.offset)
        self.frame()

    def check(self) -> None:
        picture.check_list(self.saved_pixels(), self.texts, self.offset)


PLAIN = {each.__name__: each for each in (Start, Open, Reopen, ChangeTexts, Idle, Redraw)}
"""The workloads that need nothing of a contender but its `Screen`."""


def mixed_with(screen: type[Screen]) -> Callable[[str], type]:
    """A `__getattr__` for a contender's module, which mixes its `screen` with any of the PLAIN workloads."""

    def workload(name: str) -> type:
        if name not in PLAIN:
            raise AttributeError(f"{screen.__module__} has no workload named {name!r}")
        return type(name, (screen, PLAIN[name]), {})

    return workload
