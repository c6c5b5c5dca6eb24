"""What a coroutine can await. The driver is coir/logic/tasks.py."""

from collections.abc import Callable, Generator
from functools import partial
from inspect import CO_COROUTINE
from typing import Any

from coir.core.errors import BadValueError
from coir.core.lifetime import Finalizer, Handle, Owner


class Cancelled(BaseException):
    """What was awaited has ended with no result. Unless this is caught, the task ends quietly."""


class Routine(Handle):
    """A call that goes on over several frames: a task, or a Lua function that waits."""

    __slots__ = ()


class Awaited(Owner):
    """By default it is over when it ends, and gives None."""

    __slots__ = ()

    def __await__(self) -> Generator[Any, Any, Any]:
        return (yield self)

    def _when_over(self, callback: Callable[[], object], wait: Owner) -> None:
        """Calls `callback()`, now if it is over already. Only the first call counts, and ends `wait`."""
        when_ended(self, callback, wait)

    def _outcome(self) -> Any:
        """The result, or else an exception for the coroutine."""


def when_ended(subject: Owner, callback: Callable[[], object], wait: Owner) -> None:
    """Calls `callback()` when `subject` ends, unless `wait` has ended first."""
    notice = Finalizer(lambda: wait.alive and callback(), subject)
    Finalizer(notice.cancel, wait)


def check_callback(callback: object) -> None:
    """Refuses now what could only fail, or do nothing, when its time came."""
    if not callable(callback):
        raise BadValueError(f"{callback!r} is not callable", "Pass the function without calling it.")
    refuse_async(callback)


def refuse_async(callback: object) -> None:
    """Called like any function, an `async def` would silently do nothing."""
    if isinstance(callback, partial):
        callback = callback.func
    if (code := getattr(callback, "__code__", None)) and code.co_flags & CO_COROUTINE:
        remedy = f"Give a function that returns engine.start_task({code.co_name}(...), owner=...)."
        raise BadValueError(f"{code.co_name} is async, and nothing would await it", remedy)
