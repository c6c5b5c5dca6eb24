"""The jobs port on threads."""

from collections.abc import Callable

from coir.core.inbox import Inbox
from coir.platform.jobs import Job, JobQueue, Report


class ThreadJobs:
    def open_queue(self, name: str, inbox: Inbox, workers: int = 1) -> JobQueue:
        return _ThreadQueue(name, inbox, workers)

    def poll(self) -> None:
        """Threads need nothing from the frame."""


class _ThreadQueue:
    def __init__(self, name: str, inbox: Inbox, workers: int) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self._pool, self._inbox = ThreadPoolExecutor(workers, f"coir-{name}"), inbox

    def submit(self, work: Callable[[], object], report: Report) -> Job:
        future = self._pool.submit(work)
        future.add_done_callback(lambda job: self._inbox.put(report(job)))
        return future

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
