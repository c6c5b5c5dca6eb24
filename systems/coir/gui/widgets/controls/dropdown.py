"""A choice from a list that opens."""

from __future__ import annotations

from typing import Any

from coir.core.bad_numbers import usable
from coir.core.geometry import Rect
from coir.core.kinds import COLOR, STRING, Vector
from coir.gui.layout.box import Area
from coir.gui.style.attribute import Attribute
from coir.gui.widgets.controls.chooser import Chooser
from coir.gui.widgets.text.text_widget import TextWidget
from coir.gui.windows.window import IWindow, WindowOpened
from coir.scene.nodes.node import Node
from coir.scene.nodes.shapes import Line

MOST_MEASURED = 50
"""A dropdown is as wide as the longest text among this many options."""
MOST_SHOWN = 7.5
"""The open list's greatest height, in rows. The half row shows that there are more."""
ARROW_ROOM = 1.3
"""The width that the arrow takes, in ems."""


class Dropdown(Chooser, TextWidget):
    """Its `text` is that of the chosen option. Its list is a window, gui.dropdown."""

    methods = (*Chooser.methods, "open", "close")
    translated = ("placeholder", *Chooser.translated)
    is_control = True

    placeholder = Attribute(STRING, "", "Shown while the value is none of the options.", affects="content")
    arrow_color = Attribute(COLOR, (255, 255, 255, 255), "The arrow's colour.")

    def build(self) -> None:
        super().build()
        self._arrow = Node(parent=self)
        self._strokes = [
            Line((0, -0.14), (x, 0.14), parent=self._arrow, thickness=0.12) for x in (-0.28, 0.28)
        ]
        self._menu: IWindow | None = None
        self._measured_choices: object = None
        self._hold_options()

    @property
    def is_open(self) -> bool:
        return self._menu is not None and self._menu.is_open

    def open(self) -> None:
        """Opens the list, unless there is nothing to choose."""
        if self._alive and not self.is_open and self._choices() and "disabled" not in self.states:
            self._menu = self.window.gui.open("gui.dropdown", dropdown=self)
            self.invalidate()

    def close(self) -> None:
        """Closes the list, and keeps the value."""
        if self._menu is not None:
            self._menu.close()

    def activate(self) -> None:
        self.open()
        super().activate()

    def refresh(self) -> None:
        choices, selected = self._choices(), self.selected_index
        self.text = choices[selected].text if selected >= 0 else self.placeholder
        if choices is not self._measured_choices:
            self._measured_choices = choices
            self.invalidate_layout()
        if not self.is_open:
            self._menu = None
        self.set_state("checked", self.is_open)
        self._arrow.scale, self._arrow.rotation = self.font_size, 180 * self.is_open
        for stroke in self._strokes:
            stroke.fill = self.arrow_color
        super().refresh()

    def measure(self, width: float, height: float) -> Vector:
        """As wide as its longest option, so that choosing moves nothing."""
        arrow, style, lay_out = (
            self.font_size * ARROW_ROOM,
            self.text_style(),
            self._stage.lettering.lay_out,
        )
        room = max(width - arrow, 0)
        text_width, text_height = self.text_size(room, height)
        for text in self.placeholder, *(choice.text for choice in self._choices()[:MOST_MEASURED]):
            text_width = max(text_width, lay_out(text, style, room, height, self.wrap, self.overflow).width)
        return text_width + arrow, text_height

    def arrange(self, area: Area) -> None:
        arrow = self.font_size * ARROW_ROOM
        self._arrow.position = self.point_at(area.left + area.width - arrow / 4, area.top + area.height / 2)
        super().arrange(area._replace(width=max(area.width - arrow, 0)))

    def _release(self) -> None:
        super()._release()
        if menu := getattr(self, "_menu", None):
            menu.close()


class DropdownList(IWindow):
    """The open list. It moves with its Dropdown, and closes when that is unusable or a window covers it."""

    def on_open(self, **args: Any) -> None:
        self._dropdown: Dropdown = args["dropdown"]
        self._list = self["list"]
        self._choices: list[Any] = []
        self._placed: object = None
        self.engine.events.on(WindowOpened, self._other_opened, owner=self)
        self.on_update(0)
        if (selected := self._dropdown.selected_index) >= 0:
            self._list.scroll_to_index(selected, align="center", animate=False)
        if "focused" in self._dropdown.states:
            usable = [index for index, choice in enumerate(self._choices) if choice.enabled]
            if usable:
                self._list.focus_index(selected if selected in usable else usable[0])

    def on_update(self, dt: float) -> None:
        dropdown = self._dropdown
        if not (dropdown.shown and dropdown.focusable and dropdown.window.is_open and dropdown._choices()):
            self.close()
            return
        if (choices := dropdown._choices()) is not self._choices:
            self._list.items = self._choices = choices
            self._placed = None
        self._list.selected_index = dropdown.selected_index
        placed = dropdown.world_bounds, self.engine.viewport.safe
        if placed != self._placed and usable(*placed[0]):
            self._placed = placed
            self._place(*placed)

    def on_select(self, _: object) -> None:
        choice = self._list.selected_item
        self.close()
        self._dropdown._choose(choice)

    def on_close(self) -> None:
        self._dropdown.invalidate()

    def _other_opened(self, opened: WindowOpened) -> None:
        if opened.window is not self and opened.window.is_blocking:
            self.close()

    def _place(self, beside: Rect, safe: Rect) -> None:
        """Puts the list below the Dropdown, or above if more fits there. It overlaps only if neither fits."""
        menu, screen, gap = self._list, self.engine.viewport.visible, self._dropdown.font_size * 0.4
        top, right, bottom, left = menu.padding
        menu.width = width = max(min(self._width_for(beside) + left + right, safe.width - 2 * gap), 0)
        menu._gui.settle()
        row = menu._virtual.pitch
        wanted = min(len(self._choices) * row - menu.gap, MOST_SHOWN * row) + top + bottom
        below, above = beside.y - safe.y - 2 * gap, safe.top - beside.top - 2 * gap
        room = max(below, above, min(2 * row, safe.height - 2 * gap), 0)
        menu.height = height = min(wanted, room)
        upper = beside.y - gap if below >= min(wanted, above) else beside.top + gap + height
        upper = min(max(upper, safe.y + gap + height), safe.top - gap)
        x = max(min(beside.x, safe.right - gap - width), safe.x + gap)
        menu.margin = screen.top - upper, 0, 0, x - screen.x

    def _width_for(self, beside: Rect) -> float:
        """The width of the list's content: that of the Dropdown, or more if the texts need it."""
        dropdown, padding = self._dropdown, self._list.padding
        icon = 2 * dropdown.font_size * any(choice.icon for choice in self._choices)
        texts = dropdown.measure(self.engine.viewport.safe.width, beside.height)[0]
        return float(max(beside.width - padding.left - padding.right, texts + icon + dropdown.padding.left))
