"""A result that has not come yet."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from coir.core.awaiting import Awaited, Cancelled, check_callback
from coir.core.faults import Faults
from coir.core.lifetime import Finalizer, Handle, Owner
from coir.events import EventSystem
from coir.net.errors import RefusedError, RequestError

FAULT = "the handler failed"
Callback = Callable[[Any], object]


class Pending(Handle, Awaited):
    """Ends with a `result` or an `error`. If it is cancelled first, its callbacks never run."""

    _suspendable = False

    def __init__(self, faults: Faults, owner: Owner | None = None, events: EventSystem | None = None) -> None:
        """With `events`, the profiler times its callbacks."""
        self.done = False
        self.result: Any = None
        self.error: str | None = None
        """The reason, if it failed."""
        self._faults, self._events = faults, events
        self._callbacks: list[Callable[[], None]] = []
        super().__init__(owner)

    def then(self, on_result: Callback | None, on_error: Callback | None = None) -> Pending:
        """Calls `on_result(result)` or `on_error(reason)`. Returns a Pending of what that call returns."""
        for callback in filter(None, (on_result, on_error)):
            check_callback(callback)
        chained = Pending(self._faults, events=self._events)

        def resume() -> None:
            if self.error is None:
                chained.settle_with(on_result or _identity, self.result)
            elif on_error:
                chained.settle_with(on_error, self.error)
            else:
                chained.fail(self.error)

        if self.done:
            resume()
        else:
            self._callbacks.append(resume)
            self._if_cancelled(chained.cancel)
        return chained

    def finish(self, result: object = None) -> None:
        """If `result` is itself a Pending, this waits for it."""
        if isinstance(result, Pending):
            result.then(self.finish, self.fail)
            result._if_cancelled(lambda: self.fail("it was cancelled"))
        else:
            self._settle(result, None)

    def fail(self, reason: str) -> None:
        self._settle(None, reason)

    def settle_with(self, work: Callable[..., object], *arguments: object) -> None:
        """Ends with what `work` returns. An exception is logged, and its text is not passed on."""
        if not self.alive:
            return
        try:
            result = (self._events.timed(work, "reply") if self._events else work)(*arguments)
        except RefusedError as refusal:
            self.fail(refusal.cause)
        except Exception as error:
            self.fail(FAULT)
            self._faults.report(error, "handling a request or its result")
        else:
            self.finish(result)

    def _outcome(self) -> Any:
        if not self.done:
            raise Cancelled
        if self.error is not None:
            raise RequestError(self.error)
        return self.result

    def _if_cancelled(self, callback: Callable[[], None]) -> None:
        Finalizer(lambda: None if self.done else callback(), self)

    def _settle(self, result: object, error: str | None) -> None:
        if self.alive:
            self.done, self.result, self.error = True, result, error
            callbacks = self._callbacks
            self.cancel()
            for callback in callbacks:
                callback()

    def _release(self) -> None:
        self._callbacks = []


def _identity(result: object) -> object:
    return result
