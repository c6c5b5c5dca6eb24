"""The jobs port: slow work that runs outside the frame, and reports through the inbox."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from time import perf_counter
from typing import Any, Protocol

from coir.core.inbox import Inbox

SECONDS_A_FRAME = 0.004
"""How long the null back end goes on starting jobs in one frame."""


class Job(Protocol):
    def result(self) -> Any:
        """Waits for the work, and returns or raises what it did. A cancelled job raises `CancelledError`."""

    def cancel(self) -> object:
        """Keeps the work from running, unless it has begun."""


Report = Callable[[Job], object]
"""Makes the message that tells of a job's end. It may be called on any thread."""


class JobQueue(Protocol):
    def submit(self, work: Callable[[], object], report: Report) -> Job:
        """Jobs begin in order. `report(job)` enters the inbox once: when the job ends, or is cancelled."""

    def close(self) -> None:
        """Cancels the jobs that have not begun, and waits for the others."""


class Jobs(Protocol):
    def open_queue(self, name: str, inbox: Inbox, workers: int = 1) -> JobQueue:
        """A queue that runs at most `workers` jobs at a time."""

    def poll(self) -> None:
        """The engine calls this at the start of each frame, before it reads the inbox."""


class NullJobs:
    """Needs no thread: `poll` runs the waiting jobs on the main loop, a few in each frame."""

    def __init__(self) -> None:
        self._waiting: deque[InlineJob] = deque()

    def open_queue(self, name: str, inbox: Inbox, workers: int = 1) -> JobQueue:
        return _InlineQueue(self._waiting, inbox)

    def poll(self) -> None:
        deadline = perf_counter() + SECONDS_A_FRAME
        while self._waiting:
            self._waiting.popleft().run()
            if perf_counter() > deadline:
                break


class InlineJob:
    """Work that runs on the caller's thread, at the first call of `run` or `result`."""

    def __init__(self, work: Callable[[], object], on_end: Callable[[InlineJob], object] | None = None):
        self._work: Callable[[], object] | None = work
        self._on_end = on_end
        self._value: object = None
        self._error: Exception | None = None

    def run(self) -> None:
        work, self._work = self._work, None
        if work is None:
            return
        try:
            self._value = work()
        except Exception as error:
            self._error = error
        if self._on_end:
            self._on_end(self)

    def result(self) -> Any:
        self.run()
        if self._error is not None:
            raise self._error
        return self._value

    def cancel(self) -> None:
        if self._work is not None:
            self._work = _raise_cancelled
            self.run()


def _raise_cancelled() -> None:
    from concurrent.futures import CancelledError

    raise CancelledError


class _InlineQueue:
    def __init__(self, waiting: deque[InlineJob], inbox: Inbox) -> None:
        self._waiting, self._inbox = waiting, inbox
        self._unfinished: dict[InlineJob, Report] = {}

    def submit(self, work: Callable[[], object], report: Report) -> Job:
        job = InlineJob(work, self._report)
        self._unfinished[job] = report
        self._waiting.append(job)
        return job

    def close(self) -> None:
        for job in list(self._unfinished):
            job.cancel()

    def _report(self, job: InlineJob) -> None:
        self._inbox.put(self._unfinished.pop(job)(job))
