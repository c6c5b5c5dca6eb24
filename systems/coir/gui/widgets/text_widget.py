"""The base of widgets that show text."""

import math
from dataclasses import replace
from operator import itemgetter
from typing import ClassVar, TypeVar

from coir.core.declaration import Declaration
from coir.core.kinds import STRING, Kind, Vector
from coir.gui.box import Area
from coir.gui.kinds import DISTANCE, OFFSET
from coir.gui.styled import Affects, Attribute
from coir.gui.widget import Widget
from coir.scene.text_node import TextNode
from coir.text import settings
from coir.text.block import TextBlock
from coir.text.line import SLACK
from coir.text.style import TextStyle

T = TypeVar("T")

_style_values = itemgetter(*settings.STYLE_PROPERTIES)
_SIDE_MARGIN, _TOP_MARGIN = 0.3, 0.05
"""The padding that shrinking text leaves, as shares of the widget's shorter side."""


def _shared(declaration: Declaration[T], affects: Affects, kind: Kind[T] | None = None) -> Attribute[T]:
    """`kind` makes it a length that the theme scales."""
    attribute = Attribute(declaration.kind, declaration.default, declaration.doc, affects=affects)
    attribute.declaration = replace(declaration, kind=kind or declaration.kind)
    return attribute


class TextWidget(Widget):
    """A subclass with more than text calls `text_size` in `measure`, and `show_text` in `arrange`."""

    translated: ClassVar[tuple[str, ...]] = ("text",)

    text = Attribute(STRING, "", "Shown as it is.", affects="content")
    wrap = _shared(settings.WRAP, "content")
    overflow = _shared(settings.OVERFLOW, "content")
    font = _shared(settings.FONT, "content")
    font_size = _shared(settings.FONT_SIZE, "content", DISTANCE)
    weight = _shared(settings.WEIGHT, "content")
    text_color = _shared(settings.TEXT_COLOR, "look")
    align = _shared(settings.ALIGN, "content")
    italic = _shared(settings.ITALIC, "content")
    line_spacing = _shared(settings.LINE_SPACING, "content")
    max_lines = _shared(settings.MAX_LINES, "content")
    min_font_scale = _shared(settings.MIN_FONT_SCALE, "content")
    outline_color = _shared(settings.OUTLINE_COLOR, "look")
    outline_width = _shared(settings.OUTLINE_WIDTH, "look", DISTANCE)
    text_shadow_color = _shared(settings.TEXT_SHADOW_COLOR, "look")
    text_shadow_offset = _shared(settings.TEXT_SHADOW_OFFSET, "look", OFFSET)
    text_shadow_blur = _shared(settings.TEXT_SHADOW_BLUR, "look", DISTANCE)

    _text_area: Area | None = None
    _last_layout: tuple[object, float, float, TextBlock] | None = None

    @property
    def block(self) -> TextBlock | None:
        """The text as it is shown."""
        self._gui.settle()
        return self._label.block

    def build(self) -> None:
        self._label = TextNode(parent=self)

    def refresh(self) -> None:
        # A new colour or outline moves nothing, so no `arrange` follows it.
        if self._arranged and self._text_area:
            self.show_text(self._text_area)

    def text_style(self) -> TextStyle:
        return TextStyle._make(_style_values(self._values))

    def lay_out_text(self, style: TextStyle, width: float, height: float) -> TextBlock:
        """A subclass overrides this to show something other than `text` as it stands."""
        values = self._values
        return self._stage.lettering.lay_out(
            values["text"], style, width, height, values["wrap"], values["overflow"]
        )

    def text_size(self, width: float, height: float) -> Vector:
        """Only a height of the widget's own limits the text: otherwise it asks for all that it needs."""
        values = self._values
        if values["overflow"] == "shrink" and values["width"] is not None and self._extent and width:
            padding, margin = values["padding"], min(self._extent) * _SIDE_MARGIN
            width += 2 * max(min(padding.left, padding.right) - margin, 0)
        unlimited = values["height"] is None and values["max_height"] is None
        block = self._fitted(width, math.inf if unlimited else height)
        return block.width, block.height

    def show_text(self, area: Area) -> None:
        self._text_area = area
        left, top, width, height = area
        room = self._with_padding_given_up(area) if self._values["overflow"] == "shrink" else area
        block = self._fitted(room.width, room.height)
        top += (height - block.height) / 2
        if room is area:
            left += (width - block.width) * block.alignment
        else:
            left += (width - block.width) * (block.alignment if block.width < width else 0.5)
            left = max(min(left, room.left + room.width - block.width), room.left)
            top = max(min(top, room.top + room.height - block.height), room.top)
        self._label.show(block)
        self._label.position = self.point_at(left + block.width / 2, top + block.height / 2)

    def measure(self, width: float, height: float) -> Vector:
        return self.text_size(width, height)

    def arrange(self, area: Area) -> None:
        self.show_text(area)
        super().arrange(area)

    def yields(self, axis: int) -> bool:
        return axis == 0

    def _fitted(self, width: float, height: float) -> TextBlock:
        """Measuring and arranging ask for the same block several times, and get it laid out once."""
        values, style = self._values, self.text_style()
        key = values["text"], style, values["wrap"], values["overflow"]
        if self._last_layout and self._last_layout[0] == key:
            _, had_width, had_height, block = self._last_layout
            fits = block.width <= width + SLACK and block.height <= height + SLACK
            no_roomier = width <= had_width + SLACK and height <= had_height + SLACK
            if (fits and (no_roomier or not block.cramped)) or (width, height) == (had_width, had_height):
                return block
        block = self.lay_out_text(style, width, height)
        self._last_layout = key, width, height, block
        return block

    def _with_padding_given_up(self, area: Area) -> Area:
        """Text takes most of the padding beside it before it shrinks, and never leaves the widget."""
        width, height = self._extent or (0, 0)
        top, right, bottom, left = self._values["padding"]
        side = min(width, height)
        x, across = _widened(area.left, area.width, width, left, right, side * _SIDE_MARGIN)
        y, down = _widened(area.top, area.height, height, top, bottom, side * _TOP_MARGIN)
        return Area(x, y, across, down)


def _widened(start: float, length: float, whole: float, before: float, after: float, margin: float) -> Vector:
    stop, last = start + length, whole - (after if after < margin else margin)
    if start <= before + SLACK:
        start = before if before < margin else margin
    if stop >= whole - after - SLACK:
        stop = last
    return start, stop - start if stop > start else 0
