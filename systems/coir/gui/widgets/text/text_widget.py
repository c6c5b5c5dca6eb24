"""The base of widgets that show text."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from operator import itemgetter
from typing import Any, ClassVar, TypeVar

from coir.core.declaration import Declaration
from coir.core.kinds import STRING, Kind, Vector
from coir.gui.kinds import DISTANCE, OFFSET, Edges
from coir.gui.layout.box import Area
from coir.gui.markup.template import Template
from coir.gui.style.attribute import Affects, Attribute
from coir.gui.widget import Widget
from coir.scene.nodes.text_node import TextNode
from coir.text import settings
from coir.text.block import TextBlock
from coir.text.direction import Range, has_right_to_left
from coir.text.line import SLACK
from coir.text.style import TextStyle, shared_style

T = TypeVar("T")

_style_values = itemgetter(*settings.STYLE_PROPERTIES)
_SIDE_MARGIN, _TOP_MARGIN = 0.3, 0.05
"""The padding that shrinking text leaves, as shares of the widget's shorter side."""


def _text_attribute(
    declaration: Declaration[T], affects: Affects, kind: Kind[T] | None = None
) -> Attribute[T]:
    """An attribute for a shared text setting. Give `kind` for a length that the theme scales."""
    attribute = Attribute(declaration.kind, declaration.default, declaration.doc, affects=affects)
    attribute.declaration = replace(declaration, kind=kind or declaration.kind)
    return attribute


class TextWidget(Widget):
    """A subclass with more than text calls `text_size` in `measure`, and `show_text` in `arrange`."""

    translated: ClassVar[tuple[str, ...]] = ("text", *Widget.translated)

    text = Attribute(STRING, "", "Shown as it is.", affects="content")
    wrap = _text_attribute(settings.WRAP, "content")
    overflow = _text_attribute(settings.OVERFLOW, "content")
    font = _text_attribute(settings.FONT, "content")
    font_size = _text_attribute(settings.FONT_SIZE, "content", DISTANCE)
    weight = _text_attribute(settings.WEIGHT, "content")
    text_color = _text_attribute(settings.TEXT_COLOR, "look")
    align = _text_attribute(settings.ALIGN, "content")
    italic = _text_attribute(settings.ITALIC, "content")
    line_spacing = _text_attribute(settings.LINE_SPACING, "content")
    max_lines = _text_attribute(settings.MAX_LINES, "content")
    min_font_scale = _text_attribute(settings.MIN_FONT_SCALE, "content")
    outline_color = _text_attribute(settings.OUTLINE_COLOR, "look")
    outline_width = _text_attribute(settings.OUTLINE_WIDTH, "look", DISTANCE)
    text_shadow_color = _text_attribute(settings.TEXT_SHADOW_COLOR, "look")
    text_shadow_offset = _text_attribute(settings.TEXT_SHADOW_OFFSET, "look", OFFSET)
    text_shadow_blur = _text_attribute(settings.TEXT_SHADOW_BLUR, "look", DISTANCE)

    _text_style: TextStyle | None = None
    _text_area: Area | None = None
    _areas: tuple[Area, Area]
    _size_was_asked = False
    _bound_text: tuple[str, Sequence[Range]] | None = None
    """The last text with right-to-left characters that a binding made, and where its values are."""
    _last_layout: tuple[object, float, float, TextBlock] | None = None

    @property
    def block(self) -> TextBlock | None:
        """The text as it is shown."""
        self._gui.settle()
        return self._label.block

    def build(self) -> None:
        self._label = TextNode(parent=self)

    def refresh(self) -> None:
        # No `arrange` follows a change that moves nothing else, such as a new colour.
        if self._layout_box.is_arranged and self._text_area and self not in self._gui.layout.needs_measure:
            self.show_text(self._text_area)

    def text_style(self) -> TextStyle:
        if self._text_style is None:
            self._text_style = shared_style(_style_values(self._values))
        return self._text_style

    def lay_out_text(self, style: TextStyle, width: float, height: float) -> TextBlock:
        """A subclass overrides this to show something other than `text` as it stands."""
        values = self._values
        return self._stage.lettering.lay_out(
            values["text"], style, width, height, values["wrap"], values["overflow"], (), self._isolates()
        )

    def text_size(self, width: float, height: float) -> Vector:
        """Only a height of the widget's own limits the text: otherwise it asks for all that it needs."""
        values, self._size_was_asked = self._values, True
        if values["overflow"] == "shrink" and values["width"] is not None and self._layout_box.size and width:
            padding, margin = values["padding"], min(self._layout_box.size) * _SIDE_MARGIN
            width += 2 * max(min(padding.left, padding.right) - margin, 0)
        unlimited = values["height"] is None and values["max_height"] is None
        block = self._fitted(width, math.inf if unlimited else height)
        return block.width, block.height

    def show_text(self, area: Area) -> None:
        area, room = self._take_area(area)
        self._put(self._fitted(room.width, room.height), area, room)

    def measure(self, width: float, height: float) -> Vector:
        return self.text_size(width, height)

    def arrange(self, area: Area) -> None:
        self.show_text(area)
        super().arrange(area)

    def yields(self, axis: int) -> bool:
        return axis == 0

    def _compose(self, name: str, template: Template, values: list[Any]) -> str:
        """Records the bound values' ranges as bidi isolates, so that `text` needs no invisible marks."""
        text = super()._compose(name, template, values)
        if name == "text" and has_right_to_left(text):
            self._bound_text = text, template.isolates(values, partial(self.escape, name))
        return text

    def _isolates(self) -> Sequence[Range]:
        return self._bound_text[1] if self._bound_text and self._bound_text[0] == self._values["text"] else ()

    def _take_area(self, area: Area) -> tuple[Area, Area]:
        """Where the text is aligned, and the room that it may fill."""
        if area is not self._text_area:
            self._text_area, self._areas, values = area, (area, area), self._values
            if values["overflow"] == "shrink" and self._layout_box.size:
                self._areas = _areas_into_padding(area, self._layout_box.size, values["padding"])
        return self._areas

    def _put(self, block: TextBlock, area: Area, room: Area, lead: float = 0) -> float:
        """Aligns the text with a space of `lead` before it, and returns the left edge of that space."""
        left, top, width, height = area
        across, down = lead + block.width, block.height
        top += (height - down) / 2
        left += (width - across) * (block.alignment if across <= width or room is area else 0.5)
        if room is not area and (across > width or down > height):
            if across <= room.width + SLACK:
                left = max(min(left, room.left + room.width - across), room.left)
            top = max(min(top, room.top + room.height - down), room.top)
        self._label.show(block)
        self._label.position = self.point_at(left + (lead + across) / 2, top + down / 2)
        return left

    def _invalidate_for(self, attribute: Attribute[Any]) -> None:
        shown = self._last_layout[3].text if self._last_layout else ""
        if attribute.name == "text" and shown and self._values["text"]:
            # One text replaces another. That moves nothing, unless its size was asked for and now differs.
            if self._size_was_asked:
                self._gui.layout.request_measure(self)
        else:
            self._text_style = None
            super()._invalidate_for(attribute)

    def _follow_language(self) -> None:
        self._last_layout = None
        self.invalidate_layout()

    def _fitted(self, width: float, height: float) -> TextBlock:
        """Measuring and arranging ask for the same block several times, so the last one is cached."""
        values, style = self._values, self.text_style()
        key = values["text"], style, values["wrap"], values["overflow"]
        if (last := self._last_layout) and last[0] == key:
            _, had_width, had_height, block = last
            fits = block.width <= width + SLACK and block.height <= height + SLACK
            no_roomier = width <= had_width + SLACK and height <= had_height + SLACK
            if (fits and (no_roomier or not block.constrained)) or (width, height) == (had_width, had_height):
                return block
        block = self.lay_out_text(style, width, height)
        self._last_layout = key, width, height, block
        return block


@lru_cache(maxsize=256)
def _areas_into_padding(area: Area, size: Vector, padding: Edges) -> tuple[Area, Area]:
    """The area in which text is aligned, and the larger one that it may fill before it shrinks."""
    side = min(size)
    left, width = _widened(area.left, area.width, size[0], padding.left, padding.right, side * _SIDE_MARGIN)
    top, height = _widened(area.top, area.height, size[1], padding.top, padding.bottom, side * _TOP_MARGIN)
    if not area.width:
        area = area._replace(left=left, width=width)
    if not area.height:
        area = area._replace(top=top, height=height)
    return area, Area(left, top, width, height)


def _widened(start: float, length: float, whole: float, before: float, after: float, margin: float) -> Vector:
    first = min(before, margin) if start <= before + SLACK else start
    last = whole - min(after, margin) if start + length >= whole - after - SLACK else start + length
    return first, max(last - first, 0)
