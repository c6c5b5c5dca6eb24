"""What the framework's tools need of the GUI: the screen reader, the recorder, the debugger and the CLI.

These are functions, and not methods, so that they take no name from a game's own subclasses.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from coir.gui.windows.window import IWindow

if TYPE_CHECKING:
    from coir.core.observable import Model
    from coir.gui.markup.blueprint import Blueprint
    from coir.gui.markup.library import Layouts
    from coir.gui.system import GUISystem
    from coir.gui.widget import Widget
    from coir.gui.widgets.controls.slider import Slider
    from coir.gui.widgets.text.rich_text import RichText
    from coir.gui.widgets.text.text_field import TextField
    from coir.text.markup import LinkSpan


def layouts_of(gui: GUISystem) -> Layouts:
    """Finds and reads layout files by name."""
    return gui._loader.layouts


def trial_build(gui: GUISystem, blueprint: Blueprint, data: Model) -> None:
    """Builds, lays out and destroys a layout's widgets, so that its mistakes are raised. No hook runs.

    If no window has been opened yet, the GUI uses the default theme from then on.
    """
    gui._theme.fall_back_to_default()
    window = IWindow()
    window.engine, window.gui, window.data = gui.engine, gui, data
    root = gui._loader.build(window, blueprint)
    try:
        gui._context.settle()
    finally:
        root.frame.destroy()


def peek_focus(window: IWindow) -> Widget | None:
    """The widget that last got the focus, even if it has since been hidden, disabled or destroyed.

    Reading `focus_manager.focused` takes the focus from such a widget. This changes nothing.
    """
    return window.root.focus_manager._focused


def script_of(window: IWindow) -> Any:
    """The window's Lua `Script`, or None."""
    return getattr(window, "_script", None)


def move_slider(slider: Slider, value: float) -> None:
    """Sets the value as the player would: within the range, on a step, and with a "change" event."""
    slider._pick((value - slider.min) / (slider.max - slider.min))


def selection_of(field: TextField) -> tuple[int, int]:
    """The indices of the selection's anchor and of the caret."""
    return field._editor.anchor, field._editor.caret


def plain_text_of(text: RichText) -> str:
    """The text without its markup."""
    return text._parsed.text


def links_in(text: RichText) -> list[LinkSpan]:
    """Each link's range in the plain text, and its id."""
    return text._parsed.links


def selected_link(text: RichText) -> int:
    """The index of the link that a click or the accept key follows."""
    return text._selected_link


def select_link(text: RichText, index: int) -> None:
    text._selected_link = index
    text.invalidate()
