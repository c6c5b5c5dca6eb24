"""A script's `gui` and `lists` functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from coir.core.errors import BadValueError
from coir.core.lifetime import Finalizer
from coir.core.observable import Model, ObservableList
from coir.gui import IWindow
from coir.script.bindings import binding_of
from coir.script.scope import ScriptScope
from coir.script.signatures import lua_type_of


def gui_open(scope: ScriptScope, name: str, args: dict[str, Any] | None = None) -> IWindow:
    """Opens a window, or returns it if it is open."""
    window: IWindow = scope.engine.gui.open(name, **args or {})
    return window


def gui_push(scope: ScriptScope, name: str, args: dict[str, Any] | None = None) -> IWindow:
    """Opens a window on top of the stack."""
    window: IWindow = scope.engine.gui.push(name, **args or {})
    return window


def gui_pop(scope: ScriptScope, result: object = None) -> None:
    """Closes the top of the stack."""
    scope.engine.gui.pop(result)


def gui_close(scope: ScriptScope, name: str, result: object = None) -> None:
    """Closes the window of that name."""
    scope.engine.gui.close(name, result)


def gui_alert(scope: ScriptScope, text: str, title: str = "") -> IWindow:
    """Shows a message with one button."""
    return scope.engine.gui.alert(text, title)


def gui_confirm(scope: ScriptScope, text: str, title: str = "") -> IWindow:
    """Asks a question. `wait(gui.confirm(text))` gives the answer."""
    return scope.engine.gui.confirm(text, title)


def gui_toast(scope: ScriptScope, text: str) -> IWindow:
    """Shows a note that goes away by itself."""
    return scope.engine.gui.toast(text)


def gui_loading(scope: ScriptScope, text: str = "") -> IWindow:
    """Covers the screen until the returned window is closed, or this one is."""
    overlay = scope.engine.gui.loading(text)
    # A script that fails while the overlay is up must not lock the player out.
    guard = scope.keep(Finalizer(overlay.close, scope.window))
    overlay.when_closed(lambda _: guard.cancel(), owner=guard)
    return overlay


def lists_append(
    scope: ScriptScope, data: Model, name: str, item: object, *, keep: int | None = None
) -> None:
    """Adds to the list `data[name]` without copying it. With `keep`, only that many of the newest stay."""
    if not isinstance(data, Model):
        raise BadValueError(f"lists.append was given {lua_type_of(data)}", "Give window.data, or a Model.")
    if keep is not None and keep < 1:
        raise BadValueError(f"keep cannot be {keep}", "Give 1 or more.")
    binding = binding_of(Model)
    items = binding.read(data, name)
    if not isinstance(items, ObservableList | list | tuple | None):
        raise BadValueError(f"{name} is not a list", "Name a list, or a field that is not set.")
    if not isinstance(items, ObservableList):
        binding.write(data, name, items := ObservableList(items or ()))
    items.append(item)
    if keep is not None and len(items) > keep:
        del items[:-keep]


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "gui.open": gui_open,
    "gui.push": gui_push,
    "gui.pop": gui_pop,
    "gui.close": gui_close,
    "gui.alert": gui_alert,
    "gui.confirm": gui_confirm,
    "gui.toast": gui_toast,
    "gui.loading": gui_loading,
    "lists.append": lists_append,
}
