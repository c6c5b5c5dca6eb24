"""A node that shows text."""

from __future__ import annotations

import math
from dataclasses import replace
from operator import attrgetter
from typing import Any, TypeVar

from coir.core.declaration import Declaration
from coir.core.kinds import FLOAT, STRING
from coir.core.properties import Property
from coir.scene.node import Node
from coir.scene.text_node import TextNode
from coir.text import settings
from coir.text.style import TextStyle

T = TypeVar("T")

_style_values = attrgetter(*settings.STYLE_PROPERTIES)


class _Setting(Property[T]):
    """Lays the label out again. A value that cannot be laid out is refused, and the old one stays."""

    def __init__(self, declaration: Declaration[T], *, styles: bool = True) -> None:
        super().__init__(declaration.kind, declaration.default, declaration.doc)
        self.declaration = declaration
        self._styles = styles

    def _save(self, instance: Label, value: T) -> None:
        before, style = self._load(instance), instance._style
        super()._save(instance, value)
        if style is None:
            return
        try:
            instance._lay_out(TextStyle._make(_style_values(instance)) if self._styles else style)
        except BaseException:
            super()._save(instance, before)
            raise


class _FontSize(_Setting[float]):
    """Until it is set, a bitmap font has the size that it was drawn for."""

    def __set__(self, instance: Any, value: object) -> None:
        super().__set__(instance, value)
        instance._font_size = self._load(instance)

    def _load(self, instance: Label) -> float:
        size: float | None = getattr(instance, "_font_size", None)
        if size is not None:
            return size
        font = instance._stage.lettering.fonts.bitmap_font(instance.font)
        return font.size if font else self.declaration.default


class Label(TextNode):
    """Plain text, never markup. It is white until given a `color`, and its box is the size of the text."""

    __slots__ = tuple(
        f"_{name}"
        for name in (
            *settings.STYLE_PROPERTIES,
            "text",
            "max_width",
            "max_height",
            "wrap",
            "overflow",
            "style",
        )
    )
    _style: TextStyle | None

    text = _Setting(Declaration(STRING, "", "A line break starts a new line."), styles=False)
    max_width = _Setting(Declaration(FLOAT, 0.0, "The room across. 0 is no limit.", minimum=0), styles=False)
    max_height = _Setting(Declaration(FLOAT, 0.0, "The room down. 0 is no limit.", minimum=0), styles=False)
    wrap = _Setting(settings.WRAP, styles=False)
    overflow = _Setting(settings.OVERFLOW, styles=False)
    font = _Setting(settings.FONT)
    font_size = _FontSize(settings.FONT_SIZE)
    weight = _Setting(settings.WEIGHT)
    text_color = _Setting(settings.TEXT_COLOR)
    align = _Setting(replace(settings.ALIGN, default="center"))
    italic = _Setting(settings.ITALIC)
    line_spacing = _Setting(settings.LINE_SPACING)
    max_lines = _Setting(settings.MAX_LINES)
    min_font_scale = _Setting(settings.MIN_FONT_SCALE)
    outline_color = _Setting(settings.OUTLINE_COLOR)
    outline_width = _Setting(settings.OUTLINE_WIDTH)
    text_shadow_color = _Setting(settings.TEXT_SHADOW_COLOR)
    text_shadow_offset = _Setting(settings.TEXT_SHADOW_OFFSET)
    text_shadow_blur = _Setting(settings.TEXT_SHADOW_BLUR)

    def __init__(self, text: str = "", *, parent: Node, **properties: Any) -> None:
        self._style = None  # Nothing is laid out until every property is set.
        super().__init__(parent=parent, text=text, **properties)
        with self._or_destroyed():
            self._lay_out(TextStyle._make(_style_values(self)))

    def _lay_out(self, style: TextStyle) -> None:
        if self._alive:
            width, height = self.max_width or math.inf, self.max_height or math.inf
            self.show(
                self._stage.lettering.lay_out(self.text, style, width, height, self.wrap, self.overflow)
            )
            self._style = style
