"""What one script's calls act on."""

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
        """Those that were read, by their names under scripts_lua/. The script's own is the first."""
        self.last_run = Handle(self)
        """Owns the timers, listeners and waits that the top level began, which a reload replaces."""
        self.active_run: Handle | None = None
        self._folder = folder
        self._found: dict[str, Widget] = {}

    @contextmanager
    def running(self, run: Handle) -> Iterator[None]:
        """What the script begins meanwhile ends with `run`."""
        before, self.active_run = self.active_run, run
        try:
            yield
        finally:
            self.active_run = before

    def continuing(self, callback: Callable[..., object]) -> Callable[..., object]:
        """A timer or wait of the top level passes its run on, so that a loop of them ends with a reload."""
        return (
            callback
            if self.active_run is None
            else Relay(self._resume, self.active_run, callback).to(callback)
        )

    def _resume(self, run: Handle, callback: Callable[..., object], *arguments: object) -> object:
        with self.running(run):
            return callback(*arguments)

    def keep(self, handle: Handle) -> Handle:
        """Makes what the window owns end with the script too."""
        tie(handle, self, suspends=False)
        if self.active_run is not None:
            tie(handle, self.active_run, suspends=False)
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
