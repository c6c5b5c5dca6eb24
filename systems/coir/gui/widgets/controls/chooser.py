"""What Tabs and Dropdown share: a value that is one of several options."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

from coir.core.errors import BadValueError, UsageError
from coir.core.kinds import INT, STRING
from coir.core.lifetime import Owner
from coir.core.observable import ANYTHING, Model
from coir.core.properties import declare
from coir.gui.kinds import ANY
from coir.gui.markup.scope import MISSING, member
from coir.gui.style.attribute import Attribute
from coir.gui.widget import Widget
from coir.gui.widgets.controls.choices import coerce_choice, same_choice
from coir.gui.widgets.scrolling.item_source import ItemsAttribute, ItemSource
from coir.scene.access import parent_of


class Choice(NamedTuple):
    value: Any
    text: str
    icon: str = ""
    enabled: bool = True


class _Options(Widget):
    """Holds the <Option> children, out of sight."""


class Chooser(Widget):
    """Its options are its <Option> children, and then its items."""

    events: ClassVar[Mapping[str, str]] = {**Widget.events, "change": "The player chose another value."}
    two_way: ClassVar[tuple[str, ...]] = ("value",)

    items = ItemsAttribute(changed="_follow_items")
    value = Attribute(ANY, None, "The chosen option's value.")
    text_field = Attribute(
        STRING, "text", "The field of an item that is shown.", changed="_invalidate_choices"
    )
    value_field = Attribute(
        STRING,
        "value",
        "The field that holds an item's value. Without it, the item is the value.",
        changed="_invalidate_choices",
    )

    _cached_choices: list[Choice] | None = None

    def _hold_options(self) -> None:
        """A subclass calls this at the end of its `build`."""
        self._watching = Owner()
        self.container = _Options(parent=self, visible=False)
        self._source = ItemSource(self, lambda _: self._invalidate_choices())
        self._follow_items()

    @property
    @declare(INT, -1)
    def selected_index(self) -> int:
        """The chosen option's place, from 0, or -1 if the value is none of them."""
        value = self.value
        matching = (i for i, choice in enumerate(self._choices()) if same_choice(choice.value, value))
        return -1 if value is None else next(matching, -1)

    def _choose(self, choice: Choice) -> None:
        self.commit("value", coerce_choice(self.value, choice.value))

    def _choices(self) -> list[Choice]:
        if self._cached_choices is None:
            self._cached_choices, options = [], self.container.children
            self._watching.cancel_owned()
            if stray := next((child for child in options if not isinstance(child, Option)), None):
                cause = f"A <{type(self).__name__}> cannot hold a <{type(stray).__name__}>"
                raise UsageError(cause, 'Write each choice like <Option value="easy" text="Easy"/>.')
            self._cached_choices = [
                *(o.choice(place) for place, o in enumerate(options) if isinstance(o, Option) and o.visible),
                *map(self._choice_of, self.items),
            ]
        return self._cached_choices

    def _choice_of(self, item: Any) -> Choice:
        if item is None or isinstance(item, str | int | float):
            return Choice(item, "" if item is None else str(item))
        if isinstance(item, Model):
            item.watch(ANYTHING, lambda _: self._invalidate_choices(), owner=self._watching)
        names = self.value_field, self.text_field, "icon", "enabled"
        value, text, icon, enabled = (member(item, name, []) for name in names)
        if text is MISSING and isinstance(item, Mapping | Model):
            raise BadValueError(f"An item has no {self.text_field!r}", "Name its field in text-field.")
        return Choice(
            item if value is MISSING else value,
            str(item if text is MISSING else text),
            icon if isinstance(icon, str) else "",
            bool(enabled),
        )

    def _invalidate_choices(self) -> None:
        self._cached_choices = None
        self.invalidate()

    def _follow_items(self) -> None:
        self._source.follow(self.items)
        self._invalidate_choices()

    def _release(self) -> None:
        super()._release()
        if hasattr(self, "_watching"):
            self._watching.cancel_owned()


class Option(Widget):
    """One choice of the Tabs or Dropdown that it is in."""

    translated = ("text",)

    value = Attribute(ANY, "", "The value that it stands for. If empty, its id, or else its index.")
    text = Attribute(STRING, "", "What the player sees. If empty, and there is no icon, the value.")
    icon = Attribute(STRING, "", "An image before the text.")

    def build(self) -> None:
        if not isinstance(self._parent, _Options):
            raise UsageError("An <Option> cannot stand here", "Put it directly in <Tabs> or a <Dropdown>.")
        self._notify_chooser()

    def choice(self, place: int) -> Choice:
        value = (self.name or place) if self.value == "" else self.value
        return Choice(value, self.text or ("" if self.icon else str(value)), self.icon, self.enabled)

    def _invalidate_for(self, attribute: Attribute[Any]) -> None:
        super()._invalidate_for(attribute)
        self._notify_chooser()

    def _invalidate_parent(self) -> None:
        """Runs when the option is hidden, shown, moved or destroyed."""
        self._notify_chooser()

    def _notify_chooser(self) -> None:
        if self._parent is not None and isinstance(chooser := parent_of(self._parent), Chooser):
            chooser._invalidate_choices()
