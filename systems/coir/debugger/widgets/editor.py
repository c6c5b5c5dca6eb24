"""Edits one declared value with whichever control suits it."""

from collections.abc import Callable
from typing import Any

from coir.core.declaration import Declaration
from coir.core.errors import CoirError
from coir.core.kinds import BOOL, COLOR, INT
from coir.gui.widget import Widget
from coir.gui.widgets.containers import Column, Row
from coir.gui.widgets.controls.dropdown import Dropdown
from coir.gui.widgets.controls.slider import Slider
from coir.gui.widgets.controls.toggles import Switch
from coir.gui.widgets.text.label import Label
from coir.gui.widgets.text.text_field import TextField

_WIDEST_SLIDER = 1000


def as_typed(value: Any, declaration: Declaration[Any]) -> str:
    """The text that `declaration.parse` reads as `value`."""
    if declaration.kind is COLOR:
        return f"#{bytes(value[:3] if value[3:] == (255,) else value).hex()}"
    if isinstance(value, bool) or value is None:
        return "auto" if value is None else str(value).lower()
    if isinstance(value, tuple) and type(value).__str__ is object.__str__:
        return ", ".join(as_typed(part, declaration) for part in value)
    return f"{round(value, 4):.10g}" if isinstance(value, float) else str(value)


class Editor(Column):
    """A title, a doc and a row of controls. A value that is refused is explained in place of the doc."""

    def __init__(self, *, parent: Widget) -> None:
        super().__init__(parent=parent, name="editor", classes="card", gap=4, visible=False)
        self._title = Label(parent=self, classes="strong")
        self._doc = Label(parent=self, name="doc", classes="note", max_lines=3)
        self.controls = Row(parent=self, gap=6)
        self._follow: Callable[[], object] = bool

    def show(self, title: str, doc: str) -> None:
        """Shows the title and the doc, and removes the controls."""
        self.visible, self._title.text, self._doc_text, self._follow = True, title, doc, bool
        self._show_note(doc, "note")
        self.controls.clear()

    def forget(self) -> None:
        """Hides the editor, and drops its references to what it edited."""
        self.show("", "")
        self.visible = False

    def edit(
        self, declaration: Declaration[Any], read: Callable[[], Any], write: Callable[[Any], object]
    ) -> None:
        """Adds the controls. Text is taken when Enter is pressed."""
        row, name = self.controls, self._title.text
        shown: list[tuple[Widget, str, Callable[[Any], object]]] = []

        def control(widget: Widget, event: str, attribute: str, parse: Callable[[Any], object]) -> None:
            widget.on(event, lambda _: self._attempt(lambda: write(parse(getattr(widget, attribute)))))
            shown.append((widget, attribute, _same if attribute != "text" else self._typed(declaration)))

        low, high = declaration.minimum, declaration.maximum
        if declaration.kind is BOOL:
            control(Switch(parent=row, name="value", grow=1), "change", "checked", _same)
        elif declaration.choices:
            dropdown = Dropdown(parent=row, name="value", items=declaration.choices, grow=1)
            control(dropdown, "change", "value", _same)
        else:
            field = TextField(parent=row, name="value", grow=1, max_length=4000)
            control(field, "submit", "text", lambda text: declaration.parse(name, text))
            if low is not None and high is not None and high - low <= _WIDEST_SLIDER:
                field.width, step = 76, 1 if declaration.kind is INT else 0
                slider = Slider(
                    parent=row, name="slider", min=low, max=high, step=step, grow=1, margin=(0, 6)
                )
                control(slider, "change", "value", lambda value: round(value, 3))

        def follow() -> None:
            for widget, attribute, convert in shown:
                if not widget.states & {"focused", "pressed"}:
                    setattr(widget, attribute, convert(read()))

        self._follow = follow
        follow()

    def explain(self, doc: str) -> None:
        if doc != self._doc_text:
            self._doc_text = doc
            self._show_note(doc, "note")

    def update(self) -> None:
        """Shows the current value, except in a control that is in use."""
        if self.visible:
            self._follow()

    def _typed(self, declaration: Declaration[Any]) -> Callable[[Any], str]:
        return lambda value: self.window.engine.logger.masked(as_typed(value, declaration))

    def _attempt(self, change: Callable[[], object]) -> None:
        try:
            change()
        except CoirError as error:
            self._show_note(error.brief, "note refused")
        else:
            self._show_note(self._doc_text, "note")

    def _show_note(self, text: str, classes: str) -> None:
        self._doc.text, self._doc.classes = self.window.engine.logger.masked(text), classes
        self._doc.visible = bool(text)


def _same(value: Any) -> Any:
    return value
