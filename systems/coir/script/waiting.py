"""What a coroutine can wait for."""

from collections.abc import Callable

from coir.core.awaiting import when_ended
from coir.core.errors import BadValueError
from coir.core.lifetime import Handle
from coir.core.protocols import Relay
from coir.gui import IWindow
from coir.scene.actions.run import Run
from coir.script.api.network import Reply, reply_values
from coir.script.scope import ScriptScope
from coir.script.signatures import lua_type_of
from coir.script.voices import Voice


class LuaWait(Handle):
    """Wakes a coroutine once, unless its window closes first. It owns the timers and listeners for that."""

    __slots__ = ("_wake",)

    def __init__(self, wake: Callable[..., object], scope: ScriptScope) -> None:
        self._wake: Callable[..., object] | None = wake
        super().__init__(scope.window)
        scope.keep(self)

    def finish(self, *results: object) -> None:
        wake = self._wake
        self.cancel()
        if wake is not None:
            wake(*results)

    def _release(self) -> None:
        self._wake = None


def wait_for(
    scope: ScriptScope,
    wake: Callable[..., object],
    what: object = None,
    *,
    timeout: float | None = None,
    game_time: bool = False,
) -> None:
    """Pauses this function until the next frame, or for some seconds, or until an event comes, a window
    closes, or an action, sound or request ends. Returns the payload, result or reply, or `nil, "timeout"`.
    """
    engine, wait = scope.engine, LuaWait(scope.in_active_load(wake), scope)

    def finish_after(seconds: float, *results: object) -> None:
        engine.after(seconds, lambda: wait.finish(*results), owner=wait, real_time=not game_time)

    try:
        if what is None:
            finish_after(0)
        elif isinstance(what, int | float) and not isinstance(what, bool):
            finish_after(what)
        elif isinstance(what, str):
            engine.events.on(what, Relay(wait.finish).to(wake), owner=wait)
        elif isinstance(what, IWindow) and what.is_open:
            what.when_closed(wait.finish, owner=wait)
        elif isinstance(what, IWindow):
            finish_after(0, what.result)
        elif isinstance(what, Reply) and isinstance(what, Handle):
            when_ended(what, lambda: finish_after(0, *reply_values(what)), wait)
        elif isinstance(what, Run | Voice) and isinstance(what, Handle):
            # A run may end in the middle of a `destroy`, so the script resumes later, from a timer.
            when_ended(what, lambda: finish_after(0), wait)
        else:
            remedy = "Give seconds, an event's name, a window, a voice, a request or a running action."
            raise BadValueError(f"wait cannot wait for {lua_type_of(what)}", remedy)
        if timeout is not None:
            finish_after(timeout, None, "timeout")
    except BaseException:
        wait.cancel()
        raise
