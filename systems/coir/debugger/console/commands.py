"""The built-in commands. `help` shows each one's docstring."""

from __future__ import annotations

from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coir.core.declaration import MASK, Declaration
from coir.core.errors import UnknownNameError, suggest
from coir.core.kinds import BOOL, FLOAT, INT
from coir.debugger.console.arguments import summary
from coir.debugger.describe import describe

if TYPE_CHECKING:
    from coir.debugger.console.interpreter import Interpreter
    from coir.debugger.overlay import Overlay


class Commands:
    def __init__(self, overlay: Overlay, console: Interpreter) -> None:
        self._engine, self._time_controls, self._console = overlay.engine, overlay.time_controls, console

    def help(self) -> str:
        """Lists the commands."""
        lines = (summary(name, command) for name, command in self._console.commands.items())
        return "\n".join((*lines, "Anything else is Lua."))

    def clear(self) -> None:
        """Empties the console."""
        self._console.lines.clear()

    def pause(self) -> None:
        """Holds the game between two frames."""
        self._time_controls.pause()

    def resume(self) -> None:
        """Lets it go on."""
        self._time_controls.pause(False)

    def step(self, frames: int = 1) -> None:
        """Gives it that many frames, and holds it."""
        self._time_controls.step(Declaration(INT, 1, minimum=1).check("FRAMES", frames))

    def speed(self, factor: float = 1) -> None:
        """Scales its time: 0.25 is slow motion."""
        self._engine.variables.override("debugger.speed", factor)

    def get(self, key: str) -> str:
        """Shows a variable, or a group."""
        variables, masked = self._engine.variables, self._engine.logger.masked
        keys = [each for each in variables if f"{each}.".startswith(f"{key}.")] or [key]
        shown = {
            each: MASK if variables.is_secret(each) else describe(variables[each], masked) for each in keys
        }
        return "\n".join(f"{each} = {text}  ({variables.source(each)})" for each, text in shown.items())

    def set(self, key: str, value: str) -> None:
        """Changes a variable for this run."""
        variables = self._engine.variables
        variable = variables.describe(key) if key in variables else None
        keeps_text = isinstance(variables.get(key), str)
        parsed = (
            variable.declaration.parse(key, value) if variable else value if keeps_text else _guessed(value)
        )
        variables.override(key, parsed)

    def emit(self, event: str, payload: str = "") -> str | None:
        """Emits an event."""
        heard = self._engine.events.has_listeners(event)
        self._engine.events.emit(event, _guessed(payload) if payload else None)
        return None if heard else "Nothing listens to it."

    def open(self, window: str) -> None:
        """Opens one of the game's windows."""
        self._engine.gui.open(window)

    def close(self, window: str) -> None:
        """Closes it."""
        self._engine.gui[window].close()

    def stats(self, path: str = "") -> object:
        """Shows a part of engine.stats(), such as render."""
        found = reduce(_member, filter(None, path.split(".")), self._engine.stats())
        return found if path else "  ".join(found)

    def screenshot(self, file: str = "screenshot.png") -> str:
        """Saves the game's picture, without the overlay."""
        display, path = self._engine.display, (self._engine.user_dir or Path.cwd()) / file
        above, display.above = display.above, None
        try:
            picture = self._engine.screenshot()
        finally:
            display.above = above
        path.parent.mkdir(parents=True, exist_ok=True)
        picture.save(path, format=None if path.suffix else "png")
        return str(path)

    def lua(self, window: str = "") -> str:
        """Sends Lua to that window's script."""
        self._console.lua.enter(window)
        return f"Lua now runs in the script of {window}." if window else "Lua now runs on its own."


def _guessed(word: str) -> object:
    for kind in (BOOL,) if word.casefold() in ("true", "false") else (INT, FLOAT):
        with suppress(ValueError, TypeError):
            return kind.parse(word)
    return word


def _member(figures: Any, name: str) -> Any:
    known = figures if isinstance(figures, dict) else {}
    if name not in known:
        raise UnknownNameError(f"There is no figure named {name!r}", suggest(name, known))
    return known[name]
