"""A script's error, with its file, line and Lua traceback."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from coir.core.errors import CoirError

_PLACE = re.compile(r"(coir|[^\n]*?\.lua):(\d+): ", re.IGNORECASE)
_LONGEST_CAUSE = 500


class StackFrame(NamedTuple):
    file: str
    """Relative to scripts_lua/."""
    line: int
    function: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line} in {self.function}"


class ScriptError(CoirError):
    """A Lua script failed, and has been disabled."""

    traceback: Sequence[StackFrame] = ()
    """The script's own calls, innermost first."""

    def __str__(self) -> str:
        calls = ", from ".join(map(str, self.traceback))
        return f"{super().__str__()} Lua traceback: {calls}" if calls else super().__str__()


def located_error(
    message: str, remedy: str, frames: Sequence[StackFrame], files: Mapping[str, Path]
) -> ScriptError:
    """Located by the `file:line:` prefix of Lua's message, else the innermost call, else the first file."""
    file, line = frames[0][:2] if frames else (next(iter(files), ""), None)
    if place := _PLACE.match(message):
        # Lua cuts a long name down to "..." and its end.
        ending = place[1].removeprefix("...")
        named = [name for name in files if name == place[1] or (ending != place[1] and name.endswith(ending))]
        if named:
            file, line = named[0], int(place[2])
        if named or place[1] == "coir":
            message = message[place.end() :]
    error = ScriptError(message[:_LONGEST_CAUSE], remedy, path=files.get(file), line=line)
    error.traceback = tuple(frames)
    return error
