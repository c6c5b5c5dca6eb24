"""Runs what is typed: a command if its first word names one, and otherwise Lua."""

from __future__ import annotations

import re
from collections import deque
from itertools import islice
from os.path import commonprefix
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from coir.core.declaration import MASK, looks_secret
from coir.core.errors import CoirError, UsageError, suggest
from coir.core.faults import raised_at
from coir.debugger.console.arguments import Command, call
from coir.debugger.console.commands import Commands
from coir.debugger.console.lua import Lua
from coir.debugger.describe import describe

if TYPE_CHECKING:
    from coir.debugger.overlay import Overlay

LineKind = Literal["typed", "result", "logged", "error"]
KEPT_LINES, KEPT_HISTORY, MOST_LOGGED = 500, 100, 50
_COMMAND = re.compile(r"(\S+)(?:\s+(?![\s=(]|[-+*/%.~<>]+=?\s).*)?", re.S)
_LUA_STARTS = "break|do|for|function|goto|if|local|not|repeat|return|while"
_UNKNOWN_COMMAND = re.compile(rf"(?!({_LUA_STARTS})\b|\d)\w+\s+(?!(and|or)\b)\w[\w\s.-]*")
"""A name followed by more words, with no operator or keyword to join the first two, cannot be Lua."""
_WORD = re.compile(r"[\w.]+")


class Interpreter:
    """Errors are printed to the console, and are not reported as faults of the game."""

    def __init__(self, overlay: Overlay) -> None:
        self.lines: deque[tuple[str, LineKind]] = deque(maxlen=KEPT_LINES)
        self.history: deque[str] = deque(maxlen=KEPT_HISTORY)
        self.lua = Lua(overlay.engine, overlay.world.stage.scene)
        self._engine = overlay.engine
        self._built_in = Commands(overlay, self)

    @property
    def commands(self) -> dict[str, Command]:
        """The commands by name. A game's command replaces a built-in one of the same name."""
        built_in = {name: getattr(self._built_in, name) for name in vars(Commands) if name[0] != "_"}
        return built_in | {name: added.value for name, added in self._engine.debugger.commands.items()}

    def run(self, line: str) -> None:
        """Runs a line. One that names a secret is masked from there on, with its result, and is not kept."""
        if not (line := line.strip()):
            return
        logger, secret = self._engine.logger, self._secret_in(line)
        self.print(f"{line[: secret.end()]} {MASK}" if secret and secret.end() < len(line) else line, "typed")
        if not secret and logger.masked(line) == line and line not in list(self.history)[-1:]:
            self.history.append(line)
        for tell in self._engine.debugger.on_console:
            tell()
        logged = logger.stats()["records"]
        try:
            result = self._result_of(line)
        except Exception as error:
            answer: tuple[str, LineKind] | None = _explained(error), "error"
        else:
            text = result if isinstance(result, str) else describe(result, self._masked)
            answer = None if result is None else (text, "result")
        fresh = min(logger.stats()["records"] - logged, MOST_LOGGED)
        for record in list(islice(reversed(logger.ring), fresh))[::-1]:
            self.print(MASK if secret else record.message, "logged")
        if answer:
            self.print(MASK if secret else answer[0], answer[1])

    def print(self, text: str, kind: LineKind) -> None:
        self.lines.extend((line, kind) for line in self._masked(text).splitlines() or [""])

    def completed(self, line: str) -> str:
        """Extends the last word to the common prefix of the matching commands or variables, or lists them."""
        head, space, word = line.rpartition(" ")
        names = [
            name for name in (self._engine.variables if space else self.commands) if name.startswith(word)
        ]
        shared = commonprefix(names) or word  # noqa: RUF071
        if len(names) > 1 and shared == word:
            self.print("  ".join(names[:30]) + "  …" * (len(names) > 30), "logged")
        return head + space + (f"{names[0]} " if len(names) == 1 else shared)

    def _masked(self, text: str) -> str:
        return MASK if self._engine.logger.is_secret(text) else self._engine.logger.masked(text)

    def _secret_in(self, line: str) -> re.Match[str] | None:
        is_secret = self._engine.variables.is_secret
        return next(
            (word for word in _WORD.finditer(line) if is_secret(word[0]) or looks_secret(word[0])), None
        )

    def _result_of(self, line: str) -> object:
        commands, match = self.commands, _COMMAND.fullmatch(line)
        if match and match[1] in commands:
            return call(commands[match[1]], line)
        if _UNKNOWN_COMMAND.fullmatch(line):
            word = line.split()[0]
            raise UsageError(f"There is no command named {word!r}", suggest(word, commands))
        return self.lua.evaluate(line)


def _explained(error: Exception) -> str:
    if isinstance(error, CoirError):
        return error.brief
    path, line = raised_at(error) or (Path(), 0)
    return f"{path.name}:{line}: {type(error).__name__}: {error}"
