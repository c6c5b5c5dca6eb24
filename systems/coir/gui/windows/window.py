"""A window: one layout, and one life cycle."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import iscoroutine
from typing import TYPE_CHECKING, Any, ClassVar

from coir.core.awaiting import Awaited, Routine, check_callback
from coir.core.lifetime import Bond, Handle, Owner, OwnerBase, owner_of, tie
from coir.core.observable import Model

if TYPE_CHECKING:
    from coir.core.system import Engine
    from coir.gui.system import GUISystem
    from coir.gui.widget import Widget
    from coir.gui.windows.root import Window


@dataclass(frozen=True, slots=True)
class WindowOpened:
    """Emitted after its `on_open` and `on_show`."""

    window: IWindow


@dataclass(frozen=True, slots=True)
class WindowClosed:
    """Emitted after its `on_close`."""

    window: IWindow
    result: Any


class IWindow(Awaited, OwnerBase):
    """Subclass it, override what you need, and give the class to `gui.register`.

    What the window owns (`owner=self`) ends when it closes. What it starts in `on_load` lasts until it is
    destroyed. A method such as `on_click(widget)` receives that event from all its widgets. Any method can
    be `async def`. Awaiting the window gives its result.
    """

    layout: ClassVar[str | None] = None
    """The layout's name, if it differs from the window's."""

    name = ""
    engine: Engine
    gui: GUISystem
    root: Window
    data: Model
    """The data that its bindings look in first. The arguments are put here."""
    args: dict[str, Any]
    result: Any = None
    is_open = False
    is_shown = False
    is_covered = False
    is_pushed = False
    is_modal = False
    _has_closed = False
    _bond: Bond | None = None
    _layout_name: str

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}{'' if self.is_open else ' closed'}>"

    def __getitem__(self, path: str) -> Any:
        """The widget with that id. "card/buy" looks for "buy" inside "card"."""
        return self.root.find(path)

    @property
    def is_blocking(self) -> bool:
        """Whether it covers the windows below it."""
        return self.is_modal or self.is_pushed

    @property
    def owner(self) -> Owner | None:
        """The window closes when its owner ends. By default that is the flow on top when it opened."""
        return None if self._bond is None else owner_of(self._bond)

    @owner.setter
    def owner(self, owner: Owner | None) -> None:
        before = self._bond
        self._bond = Bond(self, self.close, owner) if owner is not None and self.is_open else None
        if before is not None:
            before.undo()

    def close(self, result: Any = None) -> None:
        """Does nothing to a window that is not open."""
        self.gui._windows.close(self, result)

    def when_closed(self, callback: Callable[[Any], object], *, owner: Owner | None = None) -> Handle:
        """Calls `callback(result)` once: when the window closes, or now if it has."""
        check_callback(callback)
        listener = self.gui._context.events.on_target(
            self.root, WindowClosed, wraps(callback)(lambda closed: callback(closed.result)), once=True
        )
        if owner is not None:
            tie(listener, owner, suspends=False)
        if self._has_closed or not self._alive:
            listener.cancel()
            if owner is None or owner.alive:
                callback(self.result)
        return listener

    def on_load(self) -> None:
        """The widgets are built. For a cached window this happens once."""

    def on_open(self, /, **args: Any) -> None:
        """The window was opened with these arguments."""

    def on_show(self) -> None:
        """The window is on screen: it has opened, or the window that was pushed over it has closed."""

    def on_update(self, dt: float) -> None:
        """Runs each frame while the window is shown. `dt` is real time."""

    def on_cover(self) -> None:
        """A modal or pushed window has opened above this one."""

    def on_reveal(self) -> None:
        """The last modal or pushed window above this one has closed."""

    def on_hide(self) -> None:
        """The window is off the screen: it is closing, or another was pushed over it."""

    def on_close(self) -> None:
        """The window has closed. It takes no more input, and `result` is set."""

    def on_destroy(self) -> None:
        """The widgets are about to be destroyed."""

    def on_back(self) -> bool | None:
        """Back or Escape was pressed. Return True to prevent the default action, which may be to close."""
        return None

    def _take_args(self, args: dict[str, Any]) -> None:
        """Replaces the arguments of a cached window, and removes the previous ones from its data."""
        for name in self.args:
            if name not in args and name in vars(self.data):
                delattr(self.data, name)
        self.args = args
        for name, value in args.items():
            setattr(self.data, name, value)

    def _call(self, hook: str, /, *args: object, **keywords: object) -> object:
        """Runs a hook and returns its result, or None if it is a coroutine that is still running."""
        result = self._begin_hook(hook, *args, **keywords)
        return None if isinstance(result, Routine) else result

    def _begin_hook(self, hook: str, /, *args: object, **keywords: object) -> object:
        """Runs a hook and returns its result, or the routine that runs it if it is a coroutine."""
        if not self._alive:
            return None
        context = self.gui._context
        method = context.events.timed(getattr(self, hook), "window")
        result = context.guarded(method, f"in {hook} of {self.name}", *args, **keywords)
        return self.engine.start_task(result, owner=self) if iscoroutine(result) else result

    def _when_over(self, callback: Callable[[], object], wait: Owner) -> None:
        self.when_closed(lambda _: callback(), owner=wait)

    def _outcome(self) -> Any:
        return self.result

    def _dependants(self) -> list[Owner]:
        return [*self._owned(), self.root.frame]

    def _follow_suspension(self) -> None:
        if self.is_open:
            self.root.frame.recentre()
            self.gui._windows.follow_suspension()

    def _call_event_hook(self, event: str, widget: Widget) -> object:
        """Calls `on_EVENT` for a widget's event, unless that is the name of a life-cycle hook."""
        hook = f"on_{event.replace('-', '_')}"
        return self._begin_hook(hook, widget) if not hasattr(IWindow, hook) and self._defines(hook) else None

    def _defines(self, hook: str) -> bool:
        return hasattr(self, hook)

    def _updates(self) -> bool:
        return type(self).on_update is not IWindow.on_update


class UIWindowByScript(IWindow):
    """Hands the life cycle and the widgets' events to the Lua file that the layout names."""

    def on_load(self) -> None:
        self._script = self.engine.get("script").load(self.root.script, self)
        self._script.call("on_load")

    def on_destroy(self) -> None:
        if script := getattr(self, "_script", None):
            try:
                script.call("on_destroy")
            finally:
                script.close()

    def _begin_hook(self, hook: str, /, *args: object, **keywords: object) -> object:
        if hook in ("on_load", "on_destroy"):
            return super()._begin_hook(hook)
        script = getattr(self, "_script", None)
        return script and script.begin(hook, *((keywords,) if hook == "on_open" else args))

    def _defines(self, hook: str) -> bool:
        return True  # The script ignores a call to a function that it does not define.

    def _updates(self) -> bool:
        return hasattr(self, "_script") and bool(self._script.defines("on_update"))
