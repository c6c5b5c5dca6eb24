"""The base of the overlay's pages."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import compress
from typing import TYPE_CHECKING, Any, TypeVar

from coir.core.lifetime import Finalizer, Owner, end_owner
from coir.gui.widgets.containers import Row
from coir.gui.widgets.controls.tabs import Tabs
from coir.gui.widgets.scrolling.scroll_view import ScrollView
from coir.gui.widgets.text.label import Label
from coir.gui.widgets.text.text_field import TextField

if TYPE_CHECKING:
    from coir.debugger.overlay import Overlay
    from coir.engine.engine import EngineSystem
    from coir.gui.widget import Widget

T = TypeVar("T")


class Page(Owner):
    """Override `create` and `update`. It exists only while it is in sight, and what it owns ends with it."""

    def __init__(self, overlay: Overlay, name: str, parent: Widget) -> None:
        super().__init__()
        self.engine: EngineSystem = overlay.engine
        """The game's engine, and not the overlay's."""
        self.overlay = overlay
        self.images = overlay.world.images
        """The images that its widgets can show. They are not the game's."""
        self.memory: dict[str, Any] = overlay.memory.setdefault(name, {})
        """What it keeps for the next time that it is shown."""
        self.root = ScrollView(parent=parent, classes="page")
        """The parent of its widgets: a column that scrolls if it must."""
        Finalizer(lambda: end_owner(self), self.root)

    def create(self) -> None:
        """Creates the page's widgets."""

    def update(self) -> None:
        """Refreshes the widgets. It runs after `create`, and then four times a second."""

    def heading(self, text: str) -> Label:
        return Label(parent=self.root, text=text, classes="heading")

    def note(self, text: str = "", parent: Widget | None = None) -> Label:
        """Small, dim text that wraps."""
        return Label(parent=parent or self.root, text=text, classes="note")

    def toolbar(self) -> Row:
        return Row(parent=self.root, gap=6)

    def search(self, parent: Widget, placeholder: str) -> TextField:
        """A field whose text is `memory["search"]`. Typing in it updates the page."""
        text = self.memory.setdefault("search", "")
        field = TextField(parent=parent, name="search", text=text, placeholder=placeholder, grow=1)
        field.on("change", lambda _: self._remember("search", field.text))
        return field

    def matching(self, items: Iterable[T], text_of: Callable[[T], str] = str) -> list[T]:
        """The items whose text has every search word, and none of the words that start with a minus."""
        found = list(items)
        if words := [word for word in self.memory["search"].casefold().split() if word != "-"]:
            texts = list(map(str.casefold, map(text_of, found)))
            for word in words:
                part, wanted = word.removeprefix("-"), word[0] != "-"
                fits = [(part in text) is wanted for text in texts]
                found, texts = list(compress(found, fits)), list(compress(texts, fits))
        return found

    def choice(self, parent: Widget, *views: str) -> Tabs:
        """Tabs whose value is `memory["view"]`. Choosing another updates the page."""
        tabs = Tabs(parent=parent, name="view", classes="choice", items=views)
        tabs.value = self.memory.setdefault("view", views[0])
        tabs.on("change", lambda _: self._remember("view", tabs.value))
        return tabs

    def _remember(self, name: str, value: object) -> None:
        self.memory[name] = value
        self.update()
