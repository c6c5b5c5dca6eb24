"""One window's Lua file, as the GUI holds it."""

from __future__ import annotations

from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coir.core.awaiting import Routine
from coir.core.lifetime import Handle
from coir.script.errors import ScriptError
from coir.script.machine import Machine
from coir.script.scope import ScriptScope
from coir.script.sources import Source

if TYPE_CHECKING:
    from coir.gui import IWindow


class Script:
    """Its first error is reported as a fault and ends it, with all that it registered. The window stays."""

    def __init__(
        self, name: str, window: IWindow, folder: Path | None, ended: Callable[[Script], object]
    ) -> None:
        self.name = name
        self.error: ScriptError | None = None
        """Why it was disabled."""
        self.is_outdated = False
        """Whether it needs a reload though its files are unchanged, as after a failed reload."""
        self._scope = ScriptScope(name, window, folder)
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
        result = self.begin(hook, *arguments)
        return None if isinstance(result, Routine) else result

    def begin(self, hook: str, *arguments: object) -> Any:
        """Like `call`, but a function that waits gives a `Routine`, which ends when the function does."""
        return None if self._machine is None else self._machine.call(hook, arguments)

    def evaluate(self, text: str) -> Any:
        """Runs an expression or statements among its globals. An error is raised, and does not end it."""
        return None if self._machine is None else self._machine.evaluate(text)

    def reads(self, paths: Collection[Path]) -> bool:
        return any(path in paths for path in self._scope.files.values())

    def reload(self) -> None:
        """Runs the file again, and cancels what its top level started before. A failure changes nothing."""
        if self._machine is None:
            return
        scope, self.is_outdated = self._scope, True
        source, load = scope.read(self.name), Handle(scope)
        try:
            with scope.loading(load):
                self._machine.reload(source.name, source.text)
            load, scope.last_load, self.is_outdated = scope.last_load, load, False
        finally:
            load.cancel()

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

    def _start(self, seed: int, source: Source | None = None) -> None:
        try:
            source = source or self._scope.read(self.name)
        except ScriptError as error:
            self._fail(error)
        else:
            self._machine = Machine(self._scope, seed, self._fail)
            with self._scope.loading(self._scope.last_load):
                self._machine.start(source.name, source.text)

    def _fail(self, error: ScriptError) -> None:
        self.error = error
        self.close()
        self._scope.engine.faults.report(error, f"running the script of window {self._scope.window.name!r}")
