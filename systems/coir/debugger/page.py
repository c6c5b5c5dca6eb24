"""The base of the overlay's pages."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from coir.core.lifetime import Finalizer, Owner
from coir.gui.widgets.label import Label
from coir.gui.widgets.scroll_view import ScrollView

if TYPE_CHECKING:
    from coir.debugger.overlay import Overlay
    from coir.engine.engine import EngineSystem
    from coir.gui.widget import Widget


class Page(Owner):
    """Override `create` and `update`. It exists only while it is in sight, and what it owns ends with it."""

    def __init__(self, overlay: Overlay, name: str, parent: Widget) -> None:
        super().__init__()
        self.engine: EngineSystem = overlay.engine
        """The game's."""
        self.overlay = overlay
        self.images = overlay.annex.images
        """The images that its widgets can show. They are not the game's."""
        self.memory: dict[str, Any] = overlay.memory.setdefault(name, {})
        """What it keeps for the next time that it is shown."""
        self.root = ScrollView(parent=parent, classes="page")
        """The parent of its widgets: a column that scrolls if it must."""
        Finalizer(self._end, self.root)

    def create(self) -> None:
        """Makes its widgets."""

    def update(self) -> None:
        """Brings them up to date: after `create`, and then four times a second."""

    def heading(self, text: str) -> Label:
        return Label(parent=self.root, text=text, classes="heading")

    def note(self, text: str = "") -> Label:
        """Small, dim text that wraps."""
        return Label(parent=self.root, text=text, classes="note")

    def _end(self) -> None:
        self._alive = False
        self.cancel_owned()
