"""A layout's text in the player's language."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from coir.core.errors import CoirError
from coir.core.reading.source import SourceLocation
from coir.gui.markup.binding import Binding
from coir.gui.markup.expression import Reader
from coir.gui.markup.template import Placeholder, Template, parse_template
from coir.gui.widgets.text.text_widget import TextWidget
from coir.text.direction import has_right_to_left, isolated_in

if TYPE_CHECKING:
    from coir.gui.widget import Widget


class TranslatableText(NamedTuple):
    """The text as written is the msgid, bindings and all. Its first binding chooses the plural form."""

    text: str
    plural: str | None

    def show_on(self, widget: Widget, name: str, place: SourceLocation) -> None:
        if "{" in self.text or "}" in self.text or self.plural:
            Binding(widget, place, partial(self._render, widget, name), translated=True)
        else:
            # Most text is plain, and needs no binding of its own.
            setattr(widget, name, shown := widget._gui.translator.gettext(self.text))
            widget._translated_texts = {**widget._translated_texts, name: (self.text, shown)}

    def _render(self, widget: Widget, name: str, read: Reader) -> None:
        translator, source = widget._gui.translator, self.text
        if self.plural is None:
            translated = translator.gettext(source)
        else:
            count = self.fields[0].expression.evaluate(read)
            translated = translator.ngettext(source, self.plural, 0 if count is None else count)
            source = source if count in (1, -1) else self.plural
        template = (translated != source and self._usable(translated, widget)) or parse_template(source)
        values = template.values(read)
        text = widget._compose(name, template, values)
        if not text.isascii() and _needs_isolation_marks(widget, name) and has_right_to_left(text):
            sentence = "".join(template.texts)
            text = template.render(values, lambda value: widget.escape(name, isolated_in(sentence, value)))
        setattr(widget, name, text)

    @property
    def fields(self) -> tuple[Placeholder, ...]:
        return parse_template(self.text).fields + parse_template(self.plural or "").fields

    def accepts(self, translated: str) -> bool:
        """Whether a translation is a valid template that uses only the layout's own bindings."""
        try:
            shown = parse_template(translated).fields
        except CoirError:
            return False
        return {field.source for field in shown} <= {field.source for field in self.fields}

    def _usable(self, translated: str, widget: Widget) -> Template | None:
        if self.accepts(translated):
            return parse_template(translated)
        widget._gui.warn_once(
            f"The translation {translated!r} is not used: its {{fields}} differ from {self.text!r}."
        )
        return None


def _needs_isolation_marks(widget: Widget, name: str) -> bool:
    """Whether the text is passed on as a plain string, so that values need Unicode isolation marks."""
    return not (name.startswith("spoken") or (name == "text" and isinstance(widget, TextWidget)))


def retranslate(widget: Widget) -> None:
    """Plain text follows a change of language, unless the game has put its own in its place."""
    for name, (text, shown) in widget._translated_texts.items():
        if getattr(widget, name) == shown:
            TranslatableText(text, None).show_on(widget, name, widget.source)  # type: ignore[arg-type]
