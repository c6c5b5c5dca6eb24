"""The protocol of awaitable objects. coir/logic/tasks.py runs the coroutines that await them.

A class becomes awaitable by deriving from `Awaited` and overriding `_when_over` and `_outcome`. Those names
have an underscore so that they cannot collide with an attribute of a game's flow or window. Code that waits
for an object calls the functions `when_over` and `outcome_of`.
"""

from collections.abc import Callable, Generator
from functools import partial
from inspect import CO_COROUTINE
from typing import Any

from coir.core.errors import BadValueError
from coir.core.lifetime import Finalizer, Handle, Owner


class Cancelled(BaseException):
    """The awaited object has ended with no result. Unless this is caught, the task ends quietly."""


class Routine(Handle):
    """A call that goes on over several frames: a task, or a Lua function that waits."""

    __slots__ = ()


class Awaited(Owner):
    """An object that a task can await. By default the wait is over when the object ends, and gives None."""

    __slots__ = ()

    def __await__(self) -> Generator[Any, Any, Any]:
        return (yield self)

    def _when_over(self, callback: Callable[[], object], wait: Owner) -> None:
        """Implements `when_over`. Whatever it registers must be owned by `wait`."""
        when_ended(self, callback, wait)

    def _outcome(self) -> Any:
        """Implements `outcome_of`."""


def when_over(awaited: Awaited, callback: Callable[[], object], wait: Owner) -> None:
    """Calls `callback()` when the result is ready, or at once if it is ready already.

    There may be more than one call, so the callback should end `wait` and ignore any later call.
    """
    awaited._when_over(callback, wait)


def outcome_of(awaited: Awaited) -> Any:
    """Returns the result of a finished wait, or raises the exception that the coroutine should get."""
    return awaited._outcome()


def when_ended(subject: Owner, callback: Callable[[], object], wait: Owner) -> None:
    """Calls `callback()` when `subject` ends, unless `wait` has ended first."""
    notice = Finalizer(lambda: wait.alive and callback(), subject)
    Finalizer(notice.cancel, wait)


def check_callback(callback: object) -> None:
    """Rejects, when it is registered, a callback that would fail or do nothing when it is called."""
    if not callable(callback):
        raise BadValueError(f"{callback!r} is not callable", "Pass the function without calling it.")
    refuse_async(callback)


def refuse_async(callback: object) -> None:
    """Rejects an `async def` function, which would silently do nothing if it were called as a callback."""
    if isinstance(callback, partial):
        callback = callback.func
    if (code := getattr(callback, "__code__", None)) and code.co_flags & CO_COROUTINE:
        remedy = f"Give a function that returns engine.start_task({code.co_name}(...), owner=...)."
        raise BadValueError(f"{code.co_name} is async, and nothing would await it", remedy)
