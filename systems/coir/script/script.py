"""One window's Lua file, as the GUI holds it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coir.script.errors import ScriptError
from coir.script.scope import Scope

if TYPE_CHECKING:
    from coir.gui import IWindow
    from coir.script.machine import Machine


class Script:
    """Its first error is reported as a fault and ends it, with all that it registered. The window goes on."""

    def __init__(
        self, name: str, window: IWindow, folder: Path | None, ended: Callable[[Script], object]
    ) -> None:
        self.name = name
        self.error: ScriptError | None = None
        """Why it was disabled."""
        self._scope = Scope(name, window, folder)
        self._ended = ended
        self._machine: Machine | None = None

    @property
    def enabled(self) -> bool:
        """False once it has failed or been closed."""
        return self._machine is not None

    def defines(self, hook: str) -> bool:
        return self._machine is not None and self._machine.defines(hook)

    def call(self, hook: str, *arguments: object) -> Any:
        """Calls a global function. Gives None if that is not defined, or fails, or waits."""
        return None if self._machine is None else self._machine.call(hook, arguments)

    def close(self) -> None:
        if self._scope.alive:
            machine, self._machine = self._machine, None
            if machine is not None:
                machine.close()
            self._ended(self)
            self._scope.cancel()

    def stats(self) -> dict[str, int]:
        size, callbacks = (0, 0) if self._machine is None else self._machine.stats()
        return {"bytes": size, "callbacks": callbacks}

    def _start(self, seed: int) -> None:
        from coir.script.machine import Machine

        try:
            source = self._scope.read(self.name)
        except ScriptError as error:
            self._fail(error)
        else:
            self._machine = Machine(self._scope, seed, self._fail)
            self._machine.start(source.name, source.text)

    def _fail(self, error: ScriptError) -> None:
        self.error = error
        self.close()
        self._scope.engine.faults.report(error, f"running the script of window {self._scope.window.name!r}")
