"""The open windows: their order, and the steps of their life cycle."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from operator import attrgetter
from typing import Any

from coir.core import input_events as e
from coir.core.errors import RunawayError
from coir.core.lifetime import Finalizer, end_owner, owned_by
from coir.core.phases import EventPhase
from coir.core.protocols import notify_window_opening
from coir.events import STOP
from coir.gui.context import Context
from coir.gui.windows.root import LAYERS
from coir.gui.windows.window import IWindow, WindowClosed, WindowOpened

_LAYER_HEIGHT = 2.0**40
_rank = attrgetter("root.frame.rank")
_BLOCKED_BY_MODAL = (
    *(kind for kind in e.TOUCH_EVENTS if not kind.__name__.endswith(("Cancelled", "Ended"))),
    *(e.TouchEnded, e.Hover, e.Wheel),
)
"""Events that a modal window blocks even on the letterbox bars, which its frame does not cover."""


class WindowStack:
    """Runs the windows' hooks. A hook may open or close any window, so each flag is set before its hook."""

    def __init__(self, context: Context, cancel_held_input: Callable[[], object]) -> None:
        self.open_windows: list[IWindow] = []
        """Bottom first. Suspended windows are left out, so they cannot be found and cover nothing."""
        self.closing: dict[IWindow, None] = {}
        self.cached: dict[str, IWindow] = {}
        self.updating: tuple[IWindow, ...] = ()
        self._context = context
        self._cancel_held_input = cancel_held_input
        self._loaded_with: dict[IWindow, set[object]] = {}
        self._openings = 0

    def __iter__(self) -> Iterator[IWindow]:
        """Every window that has widgets, open or not."""
        return iter(list(self._loaded_with))

    def load(self, window: IWindow) -> None:
        self._loaded_with[window] = set()
        try:
            with self.loading(window, ()):
                window._call("on_load")
        except BaseException:
            self.destroy(window)
            raise

    @contextmanager
    def loading(self, window: IWindow, older: Iterable[object]) -> Iterator[None]:
        """Marks what the window owns after the block, except `older`, to last until it is destroyed."""
        older = set(older)
        yield
        if window.alive:
            self._loaded_with[window] |= set(owned_by(window)) - older

    def reuse(self, name: str) -> IWindow | None:
        """Takes a window out of the cache, if there is one. One that is closing ends its transition first."""
        for window in [window for window in self.closing if window.name == name and not window.root.multiple]:
            self._cache_or_destroy(window)
        return self.cached.pop(name, None)

    def open(self, window: IWindow, *, pushed: bool) -> None:
        root, frame = window.root, window.root.frame
        window.is_open, window._has_closed, window.result = True, False, None
        window.is_pushed, window.is_modal = pushed, root.modal
        self._openings += 1
        layer = LAYERS.index(("popup" if root.modal else "screen") if root.layer == "auto" else root.layer)
        frame.rank, frame.z = (layer, self._openings), layer * _LAYER_HEIGHT + self._openings
        self.open_windows = sorted([*self.open_windows, window], key=_rank)
        frame.enter(self._seconds(), self.restack)
        # Each step is taken even if the one before it raises, so that the stack is left whole.
        with ExitStack() as steps:
            steps.callback(self._opened, window)
            steps.callback(self.restack)
            if root.modal:
                for kind in _BLOCKED_BY_MODAL:
                    self._context.events.on(kind, lambda _: STOP, phase=EventPhase.FIRST, owner=window)
                steps.callback(self._cancel_held_input)
            if root.pauses:
                reason = f"window {self._openings}"
                Finalizer(lambda: window.engine.resume(reason), window)
                window.engine.pause(reason)
            if root.layer not in ("toast", "debug"):
                window.owner = self._context.top_flow()
            notify_window_opening(window)
            window._call("on_open", **window.args)

    def close(self, window: IWindow, result: Any) -> None:
        if not window.is_open:
            return
        window.is_open, window.is_covered, window.result = False, False, result
        self.open_windows = [other for other in self.open_windows if other is not window]
        window._has_closed = True
        root, events, closed = window.root, self._context.events, WindowClosed(window, result)
        with ExitStack() as steps:
            steps.callback(events.emit, closed)
            steps.callback(self._leave, window)
            steps.callback(events.emit_to, root, closed)
            steps.callback(self.restack)
            steps.callback(self._cancel_since_load, window)
            steps.callback(window._call, "on_close")
            if window.is_shown:
                window.is_shown = False
                steps.callback(window._call, "on_hide")
            steps.callback(root.focus_manager.move_to, None)
            steps.callback(root.pointer.cancel)
            window.owner = None

    def follow_suspension(self) -> None:
        active = (window for window in self if window.is_open and not window.suspended)
        self.open_windows = sorted(active, key=_rank)
        self.restack()

    def destroy(self, window: IWindow) -> None:
        if self._loaded_with.pop(window, None) is None:
            return
        self.closing.pop(window, None)
        if self.cached.get(window.name) is window:
            del self.cached[window.name]
        try:
            window._call("on_destroy")
        finally:
            end_owner(window)
            window.root.frame.destroy()

    def destroy_all(self) -> None:
        """Closes the open windows first, topmost first, with no transitions."""
        with ExitStack() as steps:
            for window in self:
                steps.callback(self.destroy, window)
            for window in sorted(self, key=_rank):
                if window.is_open:
                    steps.callback(window.close)

    def _opened(self, window: IWindow) -> None:
        if window.is_open:
            if window.root.focus_manager.focused is None:
                window.root.focus_manager.start()
            self._context.events.emit(WindowOpened(window))

    def _cancel_since_load(self, window: IWindow) -> None:
        for handle in list(owned_by(window)):
            if handle not in self._loaded_with.get(window, ()):
                handle.cancel()

    def _leave(self, window: IWindow) -> None:
        """Starts the closing transition. Until now the window was not reusable, so hooks got a new one."""
        if window.alive:
            self.closing[window] = None
            replaced = not window.root.multiple and any(w.name == window.name for w in self.open_windows)
            window.root.frame.leave(
                0 if replaced else self._seconds(), lambda: self._cache_or_destroy(window)
            )

    def _cache_or_destroy(self, window: IWindow) -> None:
        if window.root.cached and window.name not in self.cached:
            del self.closing[window]
            self.cached[window.name] = window
            window.root.frame.hide()
        else:
            self.destroy(window)

    def restack(self) -> None:
        """Runs the show, hide, cover and reveal hooks, one at a time, until all flags match the stack."""
        try:
            for window, hook in self._due_hooks():
                if hook in ("on_cover", "on_hide"):
                    window.root.pointer.cancel()
                window._call(hook)
        except RunawayError:
            self._finish_restacking()
            raise
        except Exception:
            self.restack()
            raise
        self._finish_restacking()

    def _finish_restacking(self) -> None:
        self.updating = tuple(window for window in self.open_windows if window.is_shown and window._updates())
        # A window stays in sight while the one that hides it is still sliding in.
        arrived = (window for window in self.open_windows if not window.root.frame.entering)
        for window, hidden in zip(self.open_windows, self._hidden_by(arrived), strict=True):
            window.root.frame.visible = not hidden

    def _due_hooks(self) -> Iterator[tuple[IWindow, str]]:
        """Starts again after a hook has changed the stack. Each change replaces the `open_windows` list."""
        windows = None
        while windows is not self.open_windows:
            windows = self.open_windows
            for step in self._steps():
                yield step
                if windows is not self.open_windows:
                    break

    def _steps(self) -> Iterator[tuple[IWindow, str]]:
        for window in self:
            if window.is_shown and window.suspended:
                window.is_shown = False
                yield window, "on_hide"
        windows = self.open_windows
        top = max((index for index, window in enumerate(windows) if window.is_blocking), default=0)
        for index, (window, hidden) in enumerate(zip(windows, self._hidden_by(windows), strict=True)):
            covered, shown = index < top, not hidden
            if shown and not window.is_shown:
                window.is_shown = True
                yield window, "on_show"
            if covered != window.is_covered:
                window.is_covered = covered
                yield window, "on_cover" if covered else "on_reveal"
            if window.is_shown and not shown:
                window.is_shown = False
                yield window, "on_hide"

    def _hidden_by(self, others: Iterable[IWindow]) -> list[bool]:
        """Whether each open window is hidden. A pushed window hides the older ones of its layer."""
        newest = dict(_rank(other) for other in others if other.is_pushed)
        return [opening < newest.get(layer, 0) for layer, opening in map(_rank, self.open_windows)]

    def _seconds(self) -> float:
        return float(self._context.variables["gui.transition_time"])
