"""Coroutines on the main loop. A task waits on ordinary timers and listeners, so waiting costs nothing."""

from __future__ import annotations

from collections.abc import Callable, Coroutine, Generator
from contextlib import suppress
from inspect import CORO_CREATED, getcoroutinestate, iscoroutine
from traceback import walk_tb
from typing import Any, cast

from coir.core.awaiting import Awaited, Cancelled, Routine, outcome_of, when_ended, when_over
from coir.core.errors import BadValueError, RunawayError, UsageError
from coir.core.kinds import NUMBERS
from coir.core.lifetime import Handle, Owner, owner_of, tie
from coir.core.protocols import Dispatcher, Relay
from coir.logic.scheduler import Scheduler

_AWAIT_REMEDY = "Await engine.wait(), an action, a window, a resource group, a request or a task."


class Task(Routine, Awaited):
    """What `engine.start_task` returns. Awaiting it gives the coroutine's result, or raises its exception."""

    def __init__(
        self, scheduler: Scheduler, coroutine: Coroutine[Any, Any, Any], owner: Owner | None
    ) -> None:
        if not (iscoroutine(coroutine) and getcoroutinestate(coroutine) == CORO_CREATED):
            remedy = "Call an `async def` function, and pass what it returns."
            raise BadValueError(f"{coroutine!r} is not a new coroutine", remedy)
        self.done = False
        """Whether it has returned or raised. A cancelled task is not done."""
        self.result: Any = None
        self.error: Exception | None = None
        self._scheduler, self._coroutine = scheduler, coroutine
        self._running = self._error_taken = False
        self._undelivered: Exception | None = None
        """An awaited task's exception that has not been raised in this task yet."""
        super().__init__(scheduler.lifetime)
        if owner is not None:
            tie(self, owner)
        self._resume_or_defer(None, None)

    def __repr__(self) -> str:
        return f"<Task {self._coroutine.__qualname__}{'' if self._alive else ', ended'}>"

    def _resume_or_defer(self, result: object, error: BaseException | None) -> None:
        if self.suspended:
            self._defer_resume(result, error)
        elif self._alive:
            self._resume(result, error)

    def _defer_resume(self, result: object, error: BaseException | None) -> None:
        """Resumes when timers next fire. The timer pauses with a suspended task, so no result is lost."""
        self._scheduler.after(0, lambda: self._resume(result, error), owner=self, real_time=True)

    def _resume(self, result: object, error: BaseException | None) -> None:
        self._running, self._undelivered = True, None
        try:
            self._advance(result, error)
        except StopIteration as stop:
            self._end(stop.value, None)
        except Cancelled:
            self.cancel()
        except Exception as failure:
            self._fail(_explain_asyncio(failure))
        finally:
            self._running = False
            if not self._alive:
                self._close()

    def _advance(self, result: object, error: BaseException | None) -> None:
        coroutine = self._coroutine
        resume = self._scheduler.events.timed(
            coroutine.send if error is None else coroutine.throw, "task", self._owner
        )
        awaited = resume(result if error is None else error)
        if self._alive and (awaited is self or not isinstance(awaited, Awaited)):
            mistake = (
                UsageError("A task cannot await itself", _AWAIT_REMEDY)
                if awaited is self
                else _other_loop_error()
            )
            coroutine.throw(mistake)  # So that the traceback shows the game's own `await`.
            raise mistake
        if self._alive:
            self._wait_for(awaited)

    def _wait_for(self, awaited: Awaited) -> None:
        wait = Handle(self)

        def wake() -> None:
            if not wait.alive:
                return
            wait.cancel()
            result = error = None
            try:
                result = outcome_of(awaited)
            except (Exception, Cancelled) as raised:
                error = raised
                source = awaited._what if isinstance(awaited, Wait) else awaited
                if isinstance(source, Task) and source.error is raised:
                    self._undelivered = source.error
            # Only a timer or an event resumes the task at once. Other things can end during a `destroy`.
            if isinstance(awaited, Wait) and awaited._resumes_at_once:
                self._resume_or_defer(result, error)
            else:
                self._defer_resume(result, error)

        when_over(awaited, wake, wait)

    def _end(self, result: object, error: Exception | None) -> None:
        self.done, self.result, self.error = True, result, error
        self.cancel()

    def _fail(self, error: Exception) -> None:
        self._end(None, error)
        if isinstance(error, RunawayError | RecursionError):
            raise error  # The dispatcher unwinds a cycle of events as a whole.
        if not self._error_taken:
            self._scheduler.faults.report(error, f"running {self._coroutine.__qualname__}")

    def _outcome(self) -> Any:
        if not self.done:
            raise Cancelled
        if self.error is not None:
            self._error_taken = True
            raise self.error
        return self.result

    def _release(self) -> None:
        if self._undelivered is not None:
            self._scheduler.faults.record(self._undelivered, f"awaited by {self._coroutine.__qualname__}")
        if not self._running:
            self._close()

    def _close(self) -> None:
        """Runs its `finally` blocks. A fault there must not interrupt whatever is ending the task."""
        try:
            with suppress(Cancelled):
                self._coroutine.close()
        except Exception as error:
            self._scheduler.faults.record(error, f"cancelling {self._coroutine.__qualname__}")


class Wait(Awaited):
    """What `engine.wait` returns. Nothing starts until it is awaited."""

    def __init__(
        self, scheduler: Scheduler, what: Any, on: Owner | None, timeout: float | None, real_time: bool
    ) -> None:
        super().__init__()
        if isinstance(what, bool) or not (what is None or isinstance(what, (*NUMBERS, str, type, Awaited))):
            raise BadValueError(
                f"{what!r} cannot be waited for", "Give seconds, an event, or what Coir started."
            )
        if on is not None and not (isinstance(what, str | type) and isinstance(on, Owner)):
            raise BadValueError(
                f"{what!r} cannot be waited for on {on!r}", "Give an event, and a node or link."
            )
        self._scheduler, self._what, self._on = scheduler, what, on
        self._timeout, self._real_time = timeout, real_time
        self._resumes_at_once = False
        self._result: Callable[[], Any] = _cancelled

    def _when_over(self, callback: Callable[[], object], wait: Owner) -> None:
        scheduler, what = self._scheduler, self._what

        def finish(outcome: Callable[[], Any], *, at_once: bool = True) -> None:
            self._result, self._resumes_at_once = outcome, at_once
            callback()

        def listener() -> Relay:
            task = cast(Task, owner_of(cast(Handle, wait)))
            return Relay(lambda payload: finish(lambda: payload)).to(task._coroutine)

        if isinstance(what, Awaited):
            when_over(what, lambda: finish(lambda: outcome_of(what), at_once=False), wait)
        elif not isinstance(what, str | type):
            scheduler.after(
                float(what or 0), lambda: finish(lambda: None), owner=wait, real_time=self._real_time
            )
        elif self._on is None:
            scheduler.events.on(what, listener(), owner=wait)
        else:
            scheduler.events.on_target(self._on, what, listener(), owner=wait)
            when_ended(self._on, lambda: finish(_cancelled, at_once=False), wait)
        if self._timeout is not None:
            scheduler.after(
                self._timeout, lambda: finish(self._time_out), owner=wait, real_time=self._real_time
            )

    def _outcome(self) -> Any:
        return self._result()

    def _time_out(self) -> None:
        raise TimeoutError(f"{self._what!r} did not come within {self._timeout} seconds")


class TimedCoroutine(Generator[Any, Any, Any]):
    """Awaits a coroutine within the running task, so that the profiler times it separately."""

    def __init__(self, events: Dispatcher, coroutine: Coroutine[Any, Any, Any], cause: str) -> None:
        self._events, self._coroutine, self._cause = events, coroutine, cause

    def __await__(self) -> Generator[Any, Any, Any]:
        return self

    def send(self, value: Any) -> Any:
        return self._events.timed(self._coroutine.send, self._cause)(value)

    def throw(self, *error: Any) -> Any:
        return self._events.timed(self._coroutine.throw, self._cause)(*error)

    def close(self) -> None:
        self._coroutine.close()


def _cancelled() -> None:
    raise Cancelled


def _other_loop_error() -> UsageError:
    return UsageError(
        "This await needs another event loop, such as asyncio's, and Coir runs none", _AWAIT_REMEDY
    )


def _explain_asyncio(error: Exception) -> Exception:
    """Replaces an error from inside asyncio. Without its event loop, most of it fails before it yields."""
    *_, (innermost, _) = walk_tb(error.__traceback__)
    if str(innermost.f_globals.get("__name__")).startswith("asyncio."):
        return _other_loop_error().with_traceback(error.__traceback__)
    return error
