"""Text with markup."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, ClassVar

from coir.core.input_events import Touch
from coir.core.kinds import COLOR, STRING, Color, Vector
from coir.gui.layout.box import Area
from coir.gui.markup.template import Template
from coir.gui.style.attribute import Attribute
from coir.gui.widget import Widget
from coir.gui.widgets.text.text_widget import TextWidget
from coir.render.image import Image
from coir.render.meshes import panel_quad
from coir.scene.access import image_of
from coir.scene.nodes.drawing import Drawing, set_quads
from coir.scene.nodes.sprite import Sprite
from coir.text.block import TextBlock
from coir.text.markup import InlineStyle, LinkSpan, ParsedMarkup, escape_markup, parse_markup, shown_ranges
from coir.text.style import Span, TextStyle

# In ems.
_ICON_HEIGHT, _ICON_MIDDLE, _ICON_MARGIN = 1.1, 0.36, 0.06
_UNDERLINE_DEPTH, _UNDERLINE_THICKNESS = 0.12, 0.06
_FINGER_REACH = 0.4
_UNFINISHED_TAG = re.compile(r"\[\[|\[(?=[^\[\]=]*\Z)")
"""Matches a [ whose tag name is still unfinished where the text ends. It also matches [[, to skip it."""


class _Markup(Attribute[str]):
    """Bad markup is refused where it is set, and the old text stays."""

    def __set__(self, instance: Any, value: object) -> None:
        parse_markup(self.declaration.check(self.name, value))
        super().__set__(instance, value)


class RichText(TextWidget):
    """Text with the tags b, i, color, size, icon and link in brackets. A bound value is never markup."""

    events: ClassVar[Mapping[str, str]] = {**Widget.events, "link": "A link was followed: see `link`."}

    text = _Markup(STRING, "", "With markup. [[ is a bracket.", affects="content")
    link = Attribute(STRING, "", "The id of the link that was last followed.")
    link_color = Attribute(COLOR, (134, 180, 255, 255), "The colour of links.")

    def build(self) -> None:
        super().build()
        self._underlines = Drawing(parent=self._label)
        self._shown: tuple[str, Color] | None = None
        self._decorated: tuple[TextBlock, LinkSpan | None] | None = None
        self._parsed = ParsedMarkup("", [], [])
        self._icons: dict[int, tuple[Sprite, float]] = {}
        """Each icon's sprite and aspect ratio, by its index in the text."""
        self._touched: LinkSpan | None = None
        self._selected_link = 0
        """The index of the link that Enter follows."""

    def refresh(self) -> None:
        if self._shown != (self.text, self.link_color):
            self._shown, self._last_layout = (self.text, self.link_color), None
            self._parsed = parse_markup(self.text)
            self._selected_link = min(self._selected_link, max(len(self._parsed.links) - 1, 0))
            self._load_icons()
        super().refresh()

    def escape(self, name: str, text: str) -> str:
        return escape_markup(text) if name == "text" else text

    def lay_out_text(self, style: TextStyle, width: float, height: float) -> TextBlock:
        gaps = {index: aspect * _ICON_HEIGHT + 2 * _ICON_MARGIN for index, (_, aspect) in self._icons.items()}
        spans = [
            Span(start, stop, _style_of(look, style, self.link_color), gaps.get(start))
            for start, stop, look, _ in self._parsed.pieces
        ]
        isolates = (bound := self._isolates()) and shown_ranges(self.text, bound)
        return self._stage.lettering.lay_out(
            self._parsed.text, style, width, height, self.wrap, self.overflow, spans, isolates
        )

    def show_text(self, area: Area) -> None:
        super().show_text(area)
        links = self._parsed.links
        block = self._label.block
        chosen = links[self._selected_link] if links and "focused" in self.states else None
        if block and (block, chosen) != self._decorated:
            self._decorated = block, chosen
            self._place_icons(block)
            self._draw_underlines(block, chosen)

    @property
    def interactive(self) -> bool:
        return bool(self._parsed.links) or super().interactive

    def touch_began(self, touch: Touch) -> None:
        self._touched = self._link_near(touch.position)
        super().touch_began(touch)

    def touch_ended(self, touch: Touch) -> None:
        self.set_state("pressed", False)
        if self._touched:
            if self._touched == self._link_near(touch.position):
                self._follow(self._touched)
        elif self.hit_test(touch.position):
            self._click()

    def nudge(self, direction: str) -> bool:
        step = {"left": -1, "right": 1}.get(direction, 0)
        if moves := bool(step) and 0 <= self._selected_link + step < len(self._parsed.links):
            self._selected_link += step
            self.invalidate()
        return moves

    def activate(self) -> None:
        if self._parsed.links:
            self._follow(self._parsed.links[self._selected_link])
        else:
            super().activate()

    def _compose(self, name: str, template: Template, values: list[Any]) -> str:
        """A binding never names a tag: the bracket of "[{clan}]" is text."""
        if name == "text":
            *before, last = template.texts
            template = template._replace(texts=(*(_UNFINISHED_TAG.sub("[[", text) for text in before), last))
        return super()._compose(name, template, values)

    def _keeps_tap(self, tap: Touch) -> bool:
        return super().interactive or self._link_near(tap.start) is not None

    def _follow(self, link: LinkSpan) -> None:
        self.link = link.id
        self.fire("link")

    def _click(self) -> None:
        """A tap beside the links goes where it would have gone without them."""
        if super().interactive:
            super().activate()
        elif around := next((w for w in self.lineage() if w is not self and w.interactive), None):
            around.try_activate()

    def _follow_reload(self, before: Mapping[Image, Image]) -> None:
        super()._follow_reload(before)
        if any(image_of(sprite) in before for sprite, _ in self._icons.values()):
            self._shown = None
            self.invalidate()

    def _load_icons(self) -> None:
        before, self._icons = self._icons, {}
        for sprite, _ in before.values():
            sprite.destroy()
        for piece in self._parsed.pieces:
            if piece.icon:
                sprite = Sprite(piece.icon, parent=self._label, visible=False)
                self._icons[piece.start] = sprite, sprite.width / sprite.height

    def _place_icons(self, block: TextBlock) -> None:
        for index, (sprite, aspect) in self._icons.items():
            places = block.baselines(index, index + 1)
            sprite.visible = bool(places)
            for left, y, width in places:
                em = width / (aspect * _ICON_HEIGHT + 2 * _ICON_MARGIN)
                sprite.size = em * _ICON_HEIGHT * aspect, em * _ICON_HEIGHT
                sprite.position = left + (width - block.width) / 2, block.height / 2 - y + em * _ICON_MIDDLE

    def _draw_underlines(self, block: TextBlock, chosen: LinkSpan | None) -> None:
        quads = []
        for start, stop, look, icon in self._parsed.pieces:
            if look.linked and not icon:
                style = _style_of(look, block.style, self.link_color)
                em = style.size * block.scale
                thickness = (
                    em * _UNDERLINE_THICKNESS * (2 if chosen and chosen.start <= start < chosen.stop else 1)
                )
                for left, y, width in block.baselines(start, stop):
                    top = -y - em * _UNDERLINE_DEPTH
                    # A panel's offsets are from the matching edges of its node's box.
                    edges = left, block.height + top - thickness, left + width - block.width, top
                    quads.append(panel_quad(style.color, style.color, 0, 0, edges))
        self._underlines.size = block.width, block.height
        set_quads(self._underlines, quads)

    def _link_near(self, screen_point: Vector) -> LinkSpan | None:
        if (block := self.block) is None:
            return None
        x, y = self._label.from_screen(screen_point)
        x, y = x + block.width / 2, block.height / 2 - y
        nearest, least = None, self.font_size * _FINGER_REACH
        for link in self._parsed.links:
            for left, top, width, height in block.selection(link.start, link.stop):
                distance = math.hypot(max(left - x, 0, x - left - width), max(top - y, 0, y - top - height))
                if distance < least:
                    nearest, least = link, distance
        return nearest


@lru_cache(maxsize=256)
def _style_of(look: InlineStyle, style: TextStyle, link_color: Color) -> TextStyle:
    return style._replace(
        weight=min(max(style.weight + 200, 700), 1000) if look.bold else style.weight,
        italic=style.italic or look.italic,
        size=(style.size if look.size is None else look.size) * look.scale,
        color=look.color or (link_color if look.linked else style.color),
    )
