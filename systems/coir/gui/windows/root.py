"""The root widget of a layout."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from coir.core.errors import UnknownNameError
from coir.core.kinds import BOOL, COLOR, STRING, Vector
from coir.gui.id_index import IdIndex
from coir.gui.input.focus import FocusManager
from coir.gui.input.pointer import Pointer
from coir.gui.markup.scope import BindingScope
from coir.gui.style.attribute import Attribute
from coir.gui.widget import Widget
from coir.gui.widgets.containers import Column
from coir.gui.windows.window_frame import TRANSITIONS, WindowFrame
from coir.scene.store.row_arrays import Listing

if TYPE_CHECKING:
    from coir.gui.context import Context
    from coir.gui.windows.window import IWindow

LAYERS = ("hud", "screen", "popup", "toast", "debug")


class Window(Column):
    """Fills the screen, and flows from the top. Touches pass where it shows nothing, unless it is modal."""

    safe_area = Attribute(BOOL, True, "Keeps the content clear of notches and bars.", affects="content")
    modal = Attribute(BOOL, False, "Dims what is below, and takes all its input. Read when it opens.")
    veil = Attribute(COLOR, (0, 0, 0, 150), "The colour with which a modal window dims what is below.")
    layer = Attribute(STRING, "auto", "Auto is popup for a modal, else screen.", choices=("auto", *LAYERS))
    transition = Attribute(
        STRING, "auto", "Auto pops a modal and slides a pushed window.", choices=("auto", *TRANSITIONS)
    )
    back = Attribute(
        STRING,
        "auto",
        "What Back does. Auto closes a modal or pushed window.",
        choices=("auto", "close", "ignore"),
    )
    pauses = Attribute(BOOL, False, "Pauses the game while it is open. Read when it opens.")
    takes_focus = Attribute(BOOL, True, "Whether using it takes the focus from other windows.")
    dismiss = Attribute(BOOL, False, "Whether a tap beside a modal window's content counts as Back.")
    cached = Attribute(BOOL, False, "Keeps the widgets when it closes, for the next time.")
    multiple = Attribute(BOOL, False, "Lets several be open at once.")
    script = Attribute(STRING, "", "A Lua file under scripts_lua/.")

    frame: WindowFrame
    _ids: IdIndex
    _listing: Listing[Widget] | None = None
    """The window's widgets, cached for hit tests. Creating a widget clears the cache."""

    def __repr__(self) -> str:
        return f"<Window {self.window.name!r}>"

    def _enter_as_root(
        self,
        frame: WindowFrame,
        window: IWindow,
        gui: Context,
        scope: BindingScope,
        classes: str,
        own: Mapping[str, Any],
    ) -> None:
        self.frame, frame.root, self._ids = frame, self, IdIndex()
        self._set_up(frame, window, gui, scope, classes, own)
        self.pointer = Pointer(self)
        self.focus_manager = FocusManager(self)

    @property
    def takes_input(self) -> bool:
        return self.window.is_open and self.window.is_shown

    @property
    def interactive(self) -> bool:
        return False

    def widget_at(self, screen_point: Vector) -> Widget | None:
        """The topmost widget of this window that a touch there would stop at."""
        if not self.takes_input:
            return None
        self._gui.settle()
        if self._listing is None:
            self._listing = Listing.of(self.widgets_within())
        under = self._stage.under(screen_point, self._listing)
        return next((widget for widget in under if widget.solid), None)

    def find(self, path: str) -> Any:
        if not self._alive:
            cause = f"{path!r} is gone: the window {self.window.name!r} has closed"
            raise UnknownNameError(cause, "Read what you need before closing it, or in on_close.")
        return super().find(path)

    def refresh(self) -> None:
        self.frame.paint_veil()

    def destroy(self) -> None:
        """Closes the window, which cannot do without its root."""
        self.window.close()

    def go_back(self) -> bool:
        """Returns whether the window has used the Back key."""
        if self.window._call("on_back"):
            return True
        closes = self.back == "close" or (self.back == "auto" and self.window.is_blocking)
        if closes:
            self.window.close()
        return closes
