"""A node that shows text."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any, TypeVar

from coir.core.declaration import Declaration
from coir.core.kinds import FLOAT, STRING
from coir.core.properties import Property
from coir.scene.nodes.node import Node
from coir.scene.nodes.text_node import TextNode
from coir.text import settings
from coir.text.style import shared_style

T = TypeVar("T")


class _Setting(Property[T]):
    """A property that lays the label out again. A value that cannot be laid out is refused."""

    def __init__(self, declaration: Declaration[T]) -> None:
        super().__init__(declaration.kind, declaration.default, declaration.doc)
        self.declaration = declaration

    def _save(self, instance: Label, value: T) -> None:
        if not instance._complete:
            self._keep(instance, value)
            return
        before = self._load(instance)
        try:
            self._keep(instance, value)
            instance._lay_out()
        except BaseException:
            self._keep(instance, before)
            raise

    def _keep(self, instance: Label, value: T) -> None:
        setattr(instance, self._slot, value)


class _StyleSetting(_Setting[T]):
    """A setting that is kept in the label's style, an object that labels with equal styles share."""

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)
        self._slot, self._index = "_style", settings.STYLE_PROPERTIES.index(name)

    def _load(self, instance: Label) -> T:
        return instance._style[self._index]  # type: ignore[return-value]

    def _keep(self, instance: Label, value: T) -> None:
        style, index = instance._style, self._index
        instance._style = shared_style((*style[:index], value, *style[index + 1 :]))


class _Font(_StyleSetting[str]):
    """Until a size is set, a bitmap font has the size that it was drawn for."""

    def _keep(self, instance: Label, value: str) -> None:
        size = instance._style.size
        if not instance._has_own_size:
            font = instance._stage.lettering.fonts.bitmap_font(value)
            size = font.size if font else settings.FONT_SIZE.default
        instance._style = shared_style(instance._style._replace(font=value, size=size))


class _FontSize(_StyleSetting[float]):
    def __set__(self, instance: Any, value: object) -> None:
        super().__set__(instance, value)
        instance._has_own_size = True


class Label(TextNode):
    """Plain text, never markup. It is white until given a `color`, and its box is the size of the text."""

    __slots__ = (
        "_complete",
        "_has_own_size",
        "_max_height",
        "_max_width",
        "_overflow",
        "_style",
        "_text",
        "_wrap",
    )

    text = _Setting(Declaration(STRING, "", "A line break starts a new line."))
    max_width = _Setting(Declaration(FLOAT, 0.0, "The room across. 0 is no limit.", minimum=0))
    max_height = _Setting(Declaration(FLOAT, 0.0, "The room down. 0 is no limit.", minimum=0))
    wrap = _Setting(settings.WRAP)
    overflow = _Setting(settings.OVERFLOW)
    font = _Font(settings.FONT)
    font_size = _FontSize(settings.FONT_SIZE)
    weight = _StyleSetting(settings.WEIGHT)
    text_color = _StyleSetting(settings.TEXT_COLOR)
    align = _StyleSetting(replace(settings.ALIGN, default="center"))
    italic = _StyleSetting(settings.ITALIC)
    line_spacing = _StyleSetting(settings.LINE_SPACING)
    max_lines = _StyleSetting(settings.MAX_LINES)
    min_font_scale = _StyleSetting(settings.MIN_FONT_SCALE)
    outline_color = _StyleSetting(settings.OUTLINE_COLOR)
    outline_width = _StyleSetting(settings.OUTLINE_WIDTH)
    text_shadow_color = _StyleSetting(settings.TEXT_SHADOW_COLOR)
    text_shadow_offset = _StyleSetting(settings.TEXT_SHADOW_OFFSET)
    text_shadow_blur = _StyleSetting(settings.TEXT_SHADOW_BLUR)

    def __init__(self, text: str = "", *, parent: Node, **properties: Any) -> None:
        self._style, self._has_own_size = _FIRST_STYLE, False
        self._complete = False  # Nothing is laid out until every property is set.
        super().__init__(parent=parent, text=text, **properties)
        with self._or_destroyed():
            self._lay_out()
        self._complete = True

    def _follow_language(self) -> None:
        self._lay_out()

    def _lay_out(self) -> None:
        if self._alive:
            room = self.max_width or math.inf, self.max_height or math.inf
            self.show(self._stage.lettering.lay_out(self.text, self._style, *room, self.wrap, self.overflow))


_FIRST_STYLE = shared_style(
    tuple(getattr(Label, name).declaration.default for name in settings.STYLE_PROPERTIES)
)
