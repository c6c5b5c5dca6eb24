"""The window, engine and files of one script, and the owner of all that it registers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from coir.core.lifetime import Handle, tie
from coir.core.protocols import Relay
from coir.script.sources import Source, read_source

if TYPE_CHECKING:
    from coir.gui import IWindow, Widget


class ScriptScope(Handle):
    """Ends when the script closes or fails."""

    def __init__(self, name: str, window: IWindow, folder: Path | None) -> None:
        super().__init__()
        self.window = window
        self.engine = window.engine
        self.log = self.engine.logger.get(f"lua.{PurePath(name).stem}")
        self.files: dict[str, Path] = {}
        """The files that were read, by their names under scripts_lua/. The script's own is the first."""
        self.last_load = Handle(self)
        """Owns the timers, listeners and waits that the file's top level started. A reload replaces it."""
        self.active_load: Handle | None = None
        """While top-level code runs, the owner of what it starts."""
        self._folder = folder
        self._found: dict[str, Widget] = {}

    @contextmanager
    def loading(self, load: Handle) -> Iterator[None]:
        """Whatever the script starts inside this block ends with `load`."""
        before, self.active_load = self.active_load, load
        try:
            yield
        finally:
            self.active_load = before

    def in_active_load(self, callback: Callable[..., object]) -> Callable[..., object]:
        """Makes what `callback` starts part of the active load, so that a reload ends a loop of timers."""
        return (
            callback
            if self.active_load is None
            else Relay(self._resume, self.active_load, callback).to(callback)
        )

    def _resume(self, load: Handle, callback: Callable[..., object], *arguments: object) -> object:
        with self.loading(load):
            return callback(*arguments)

    def keep(self, handle: Handle) -> Handle:
        """Makes a handle that the window owns end with the script too, and with the active load."""
        tie(handle, self, suspends=False)
        if self.active_load is not None:
            tie(handle, self.active_load, suspends=False)
        return handle

    def find(self, path: str) -> Widget:
        """Searches the window once, and again only if that widget has gone or has another id."""
        widget = self._found.get(path)
        if widget is None or not widget.alive or widget.name != path.rpartition("/")[2]:
            widget = self._found[path] = self.window[path]
        return widget

    def read(self, name: str) -> Source:
        source = read_source(self._folder, name)
        self.files[source.name] = source.path
        return source
