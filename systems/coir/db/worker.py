"""The thread that reads assets. There is a task for each file, and a Future costs as much as a small one."""

from collections.abc import Callable
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any


class Task:
    __slots__ = ("_error", "_unfinished", "_value", "_work")

    def __init__(self, work: Callable[[], Any]) -> None:
        self._work: Callable[[], Any] | None = work
        self._value: Any = None
        self._error: BaseException | None = None
        self._unfinished = Lock()
        self._unfinished.acquire()

    def run(self, catching: type[BaseException] = Exception) -> None:
        try:
            if work := self._work:
                self._value = work()
        except catching as error:
            self._error = error
        finally:
            self._unfinished.release()

    def cancel(self) -> None:
        """If it has not begun, it will do nothing."""
        self._work = None

    def outcome(self) -> tuple[Any, BaseException | None]:
        """Waits for what it returns, or raises."""
        with self._unfinished:
            return self._value, self._error


class Worker:
    """Runs tasks in order. After each, cancelled or not, it posts that task's notice."""

    def __init__(self, post: Callable[[object], object]) -> None:
        self._post = post
        self._queue: SimpleQueue[tuple[Task, object] | None] = SimpleQueue()
        self._thread: Thread | None = None

    def submit(self, task: Task, notice: object) -> None:
        self._queue.put((task, notice))
        if self._thread is None:
            self._thread = Thread(target=self._serve, name="coir-loader", daemon=True)
            self._thread.start()

    def close(self) -> None:
        """Waits for the tasks that were not cancelled."""
        if self._thread is not None:
            self._queue.put(None)
            self._thread.join()
            self._thread = None

    def _serve(self) -> None:
        for task, notice in iter(self._queue.get, None):
            task.run(catching=BaseException)
            self._post(notice)
            del task  # It holds what it has read.
