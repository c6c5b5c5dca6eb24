"""A client sends `size` messages of 64 bytes in a frame, and its server hands each to a callback."""

import time
from pathlib import Path
from random import Random

from benchmarks.workload import Workload, WrongResultError

HOST = "127.0.0.1"
BODY = bytes(range(64))
IDS = (7, 8, 9, 10, 11)
PATIENCE = 20


class Messages(Workload):
    """The figure is for one message: sending it, receiving it and calling back."""

    warm_up_steps = 30
    mixed = False
    """Whether ids and sizes are drawn at random. The sizes still average 64."""

    def __init__(self, size: int, folder: Path) -> None:
        super().__init__(size, folder)
        self.calls_per_step = size
        random = Random(0)
        varied = [(random.choice(IDS), random.randbytes(random.randint(8, 120))) for _ in range(size)]
        self.messages = varied if self.mixed else [(IDS[0], BODY)] * size
        self.got: list[bytes] = []
        self.connect()

    def connect(self) -> None:
        """Has `got.append` called with the body of each message that has one of IDS."""
        raise NotImplementedError

    def send(self) -> None:
        """Sends each of `messages`."""
        raise NotImplementedError

    def turn(self) -> None:
        """One round of both ends' loops, with no waiting."""
        raise NotImplementedError

    def turn_until(self, condition) -> None:
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if time.monotonic() > deadline:
                raise WrongResultError("The messages did not arrive")
            self.turn()

    def prepare(self) -> None:
        self.got.clear()

    def step(self) -> None:
        self.send()
        self.turn_until(lambda: len(self.got) >= self.size)

    def check(self) -> None:
        if self.got != [body for _, body in self.messages]:
            raise WrongResultError(f"{len(self.got)} messages came, or they were changed")


class Datagrams(Messages):
    def prepare(self) -> None:
        super().prepare()
        time.sleep(0.004)  # As between two frames, so that nobody spins on its own pacing.
