"""Where the console's Lua runs."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from coir.core.errors import UnknownNameError, UsageError
from coir.core.lifetime import Finalizer, Owner
from coir.gui.access import script_of
from coir.gui.windows.window import IWindow

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem
    from coir.script.script import Script


class Lua:
    """Runs Lua with a script's sandbox and limits. Its globals and timers last as long as `owner`."""

    def __init__(self, engine: EngineSystem, owner: Owner) -> None:
        self.window = ""
        """The window whose script it runs in, if any."""
        self._engine, self._owner = engine, owner
        self._own: Script | None = None

    def enter(self, window: str) -> None:
        if window:
            self._script_of(window)
        self.window = window

    def evaluate(self, text: str) -> object:
        return (self._script_of(self.window) if self.window else self._own_script()).evaluate(text)

    def _script_of(self, window: str) -> Script:
        script: Script | None = script_of(self._engine.gui[window])
        if script is None or not script.enabled:
            raise UsageError(f"The window {window!r} runs no script", "Type lua alone to run Lua on its own.")
        return script

    def _own_script(self) -> Script:
        """The console's own script. A fault in a callback ends it, like any script, so a new one is made."""
        if self._own is None or not self._own.enabled:
            self._own = self._engine.get("script").blank(_EveryWindow(self._engine))
            Finalizer(self._own.close, self._owner)
        return self._own


class _EveryWindow(IWindow):
    """The window of the console's script: `ui.gold` is the topmost widget with that id in any window."""

    name = "console"

    def __init__(self, engine: EngineSystem) -> None:
        self.engine = engine

    def __getitem__(self, path: str) -> Any:
        for window in self.engine.gui.windows[::-1]:
            with suppress(UnknownNameError):
                return window[path]
        raise UnknownNameError(f"No open window has a widget named {path!r}", "The Inspector lists them.")

    def close(self, result: Any = None) -> None:
        raise UsageError("The console's Lua has no window", 'Write gui.close("name").')
