"""`engine.gui`: opens windows by name."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from coir.core.asset_file import AssetFile
from coir.core.errors import BadValueError, RunawayError, UnknownNameError, UsageError, suggest
from coir.core.lifetime import Owner
from coir.core.observable import ANYTHING, Model
from coir.core.phases import EventPhase
from coir.core.protocols import FilesSaved, LanguageChanged
from coir.core.system import System
from coir.gui.context import Context
from coir.gui.input.focus import follow_key_roles
from coir.gui.markup.translation import retranslate
from coir.gui.style.theme_loader import ThemeLoader
from coir.gui.widget import Widget
from coir.gui.windows.loader import WindowLoader
from coir.gui.windows.stack import WindowStack
from coir.gui.windows.window import IWindow
from coir.platform.messages import RawHover, RawTouch, RawWheel
from coir.scene.checks import checked_amount
from coir.variables import VariableChanged

MAX_OPEN = 256
MAX_NESTING = 16
"""How deep windows may open other windows from inside their hooks."""


@dataclass(frozen=True, slots=True)
class OpenWindow:
    """Emit this to open a window from a system that does not know the GUI."""

    name: str
    args: Mapping[str, Any] = field(default_factory=dict)


class GUISystem(System):
    name = "gui"
    requires = ("variables", "scene")
    runs_while_paused = True

    def __init__(
        self,
        context: Context,
        files_in: Callable[[str], list[AssetFile]],
        cancel_held_input: Callable[[], object],
    ) -> None:
        self.data = Model()
        """The data that the bindings of every window can read, as in `gui.data.player = player`."""
        self.widgets = context.widgets
        self._context = context
        self._loader = WindowLoader(self, context, files_in)
        self.window_classes = self._loader.classes
        self._theme = ThemeLoader(context, files_in)
        self._windows = WindowStack(context, cancel_held_input)
        self._screen = context.stage.viewport
        self._stopped = False
        self._nesting = 0

    def start(self) -> None:
        context = self._context
        self._stopped = False
        context.stage.before_drawing.append(self._settle)
        follow_key_roles(context.variables, context.key_roles, self)
        for key in "gui.theme", "gui.scale":
            context.variables.watch(key, lambda _: self._change_theme(), owner=self)
        on = context.events.on
        on(
            VariableChanged,
            lambda change: context.variable_watchers.notify(change.key, None),
            phase=EventPhase.FIRST,
            owner=self,
        )
        for pointing in RawTouch, RawHover, RawWheel:  # These can arrive before a change is drawn.
            on(pointing, lambda _: self._settle(), phase=EventPhase.FIRST, owner=self)
        on(LanguageChanged, lambda _: self._change_language(), owner=self)
        on(FilesSaved, lambda saved: self._reload(saved.paths), phase=EventPhase.GUI, owner=self)
        on(OpenWindow, lambda request: self.open(request.name, **request.args), owner=self)
        on("gui.open", self.open, owner=self)
        on("gui.push", self.push, owner=self)
        on("gui.pop", lambda _: self.pop(), owner=self)
        on("gui.close", self._close_by_event, owner=self)

    def update(self, dt: float) -> None:
        for window in self._windows.updating:
            if window.is_shown:
                window._call("on_update", self._context.stage.clock.real_dt)
        if self._context.unresolved:
            self._context.warn_of_unresolved()

    def stop(self) -> None:
        self._stopped = True
        self._context.stage.before_drawing.remove(self._settle)
        try:
            self._windows.destroy_all()
        finally:
            self._context.release()
            self._theme.in_use = False

    def stats(self) -> dict[str, object]:
        windows = self._windows
        return {
            "open": [window.name for window in windows.open_windows],
            "cached": len(windows.cached),
            "widgets": sum(1 for _ in self._all_widgets()),
        }

    def register(self, name: str, cls: Callable[[], IWindow]) -> None:
        """Gives the window of that name a class. A layout with no code, or with a script, needs none."""
        self.window_classes.register(name, cls)

    def register_widget(self, cls: type[Widget], tag: str | None = None) -> None:
        """Makes the class usable as a tag. If the theme names it, call this before the first window opens."""
        if not isinstance(cls, type):
            raise BadValueError(f"{cls!r} cannot be registered", "Give a subclass of Widget.")
        self.widgets.register(tag or cls.__name__, cls)

    def open(self, name: str, /, **args: Any) -> Any:
        """Builds assets/ui/NAME.xml, or returns the window of that name if it is open already."""
        return self._open(name, args, pushed=False)

    def push(self, name: str, /, **args: Any) -> Any:
        """Opens a window that hides the older ones of its layer until it closes."""
        return self._open(name, args, pushed=True)

    def pop(self, result: Any = None) -> None:
        """Closes the topmost pushed window, if there is one."""
        if pushed := [window for window in self.windows if window.is_pushed]:
            pushed[-1].close(result)

    def close(self, name: str, result: Any = None) -> None:
        """Closes every open window of that name."""
        for window in self.windows[::-1]:
            if window.name == name:
                window.close(result)

    def close_all(self) -> None:
        for window in self.windows[::-1]:
            window.close()

    @property
    def windows(self) -> list[IWindow]:
        """The open windows, bottom first."""
        return list(self._windows.open_windows)

    def owned_by(self, owner: Owner) -> list[IWindow]:
        """The open windows of a flow or another owner, even while they are suspended."""
        return [window for window in self._windows if window.owner is owner]

    def __contains__(self, name: str) -> bool:
        return any(window.name == name for window in self._windows.open_windows)

    def __getitem__(self, path: str) -> Any:
        """The topmost open window of that name, or with "shop/buy" a widget in it."""
        for window in sorted(self.windows, key=lambda window: len(window.name))[::-1]:
            if path == window.name:
                return window
            if path.startswith(f"{window.name}/"):
                return window[path.removeprefix(f"{window.name}/")]
        name = path.partition("/")[0]
        remedy = suggest(name, (window.name for window in self.windows)) or "No window is open."
        raise UnknownNameError(f"No window named {name!r} is open", remedy)

    # Ready-made windows. Their text is shown as given.

    def alert(self, text: str, title: str = "") -> IWindow:
        return self._open("gui.alert", {"text": text, "title": title}, pushed=False)

    def confirm(self, text: str, title: str = "") -> IWindow:
        """Opens a question with two buttons. The window's result is True or False."""
        return self._open("gui.confirm", {"text": text, "title": title}, pushed=False)

    def toast(self, text: str, seconds: float = 2.5) -> IWindow:
        seconds = checked_amount("seconds", seconds)
        return self._open("gui.toast", {"text": text, "seconds": seconds}, pushed=False)

    def loading(self, text: str = "") -> IWindow:
        """Opens a window that takes all input until it is closed. `window.data.text` sets its message."""
        return self._open("gui.loading", {"text": text}, pushed=False)

    def _open(self, given: str, args: dict[str, Any], *, pushed: bool) -> IWindow:
        if not isinstance(given, str | Path):
            raise BadValueError(f"{given!r} is not a window's name", 'In a layout, write opens="name".')
        name = Path(given).stem if Path(given).is_absolute() else str(given).removesuffix(".xml")
        for window in self._windows.open_windows:
            if window.name == name and not window.root.multiple:
                return window
        if self._stopped or len(self._windows.open_windows) >= MAX_OPEN:
            reason = "the GUI has stopped" if self._stopped else f"{MAX_OPEN} windows are open"
            raise UsageError(f"{name!r} cannot be opened: {reason}", "Close some first.")
        if self._nesting >= MAX_NESTING:
            raise RunawayError(f"{name!r} keeps being opened by a window's hooks", "Break the cycle.")
        self._nesting += 1
        try:
            window = self._loaded(name, str(given), args)
            if window.alive:
                self._windows.open(window, pushed=pushed)
            return window
        finally:
            self._nesting -= 1

    def _loaded(self, name: str, layout: str, args: dict[str, Any]) -> IWindow:
        if window := self._windows.reuse(name):
            window._take_args(args)
            return window
        if not self._theme.in_use:
            self._theme.read()
        window = self._loader.load(name, layout, args)
        self._windows.load(window)
        return window

    def _close_by_event(self, what: Widget | str) -> None:
        if isinstance(what, Widget):
            what.window.close()
        else:
            self.close(what)

    def _settle(self) -> None:
        context = self._context
        if context.stage.viewport is not self._screen:
            self._screen = context.stage.viewport
            if self._theme.needs_rescale:
                self._change_theme()
            for widget in (*(window.root for window in self._windows), *context.layout.safe_area_widgets):
                if widget.safe_area:
                    widget.invalidate_layout()
            for window in self._windows:
                window.root.frame.fit(self._screen.visible)
        context.settle()
        if context.scrolled:
            pointers, context.scrolled = context.scrolled, {}
            for pointer in pointers:
                pointer.update_hover()
            context.settle()

    def _change_theme(self) -> None:
        if self._theme.in_use:
            self._theme.read()
            for widget in self._all_widgets():
                widget._restyle()

    def _reload(self, paths: tuple[Path, ...]) -> None:
        from coir.gui.windows.reloading import reload_layout, reload_script

        recorded = self._context.faults.recorded
        with recorded("reloading the theme"):
            if self._theme.comes_from(paths):
                self._change_theme()
        if markup := [path for path in paths if path.suffix.lower() == ".xml"]:
            self._loader.layouts.reload(markup, self._context.faults)
        for window in self._windows:
            with recorded(f"reloading {window.name}"):
                if window.alive and markup:
                    reload_layout(window, self._loader)
                if window.alive:
                    reload_script(window, self._windows, paths)

    def _change_language(self) -> None:
        self._context.language_watchers.notify(ANYTHING, None)
        for widget in self._all_widgets():
            retranslate(widget)

    def _all_widgets(self) -> Iterator[Widget]:
        return (widget for window in self._windows for widget in window.root.widgets_within())
