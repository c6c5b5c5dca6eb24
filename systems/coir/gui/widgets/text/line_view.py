"""Shows a line that is being edited: its text, selection and caret, scrolled inside a clip."""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING

from coir.core.kinds import Vector
from coir.gui.layout.box import Area
from coir.gui.widgets.text.line_editor import LineEditor
from coir.scene.access import stage_of
from coir.scene.nodes.node import Node
from coir.scene.nodes.shapes import Rectangle
from coir.scene.nodes.text_node import TextNode

if TYPE_CHECKING:
    from coir.gui.widgets.text.text_field import TextField

BULLET = "\u2022"
CARET_EMS = 1 / 12
MARGIN_EMS = 1.0
"""How much text stays visible beyond the caret."""


class LineView:
    """The clip's origin is at its left edge, half way up. The line's is at the text's top left."""

    def __init__(self, field: TextField, editor: LineEditor) -> None:
        self._field = field
        self._editor = editor
        self._clip = Node(parent=field, clip=True, anchor=(0, 0.5))
        self._line = Node(parent=self._clip)
        self._highlights: list[Rectangle] = []
        self.text_node = TextNode(parent=self._line, anchor=(0, 1))
        self.caret = Rectangle((0, 0), parent=self._line, anchor=(0.5, 1), visible=False)
        self._shown: object = None

    @property
    def right_to_left(self) -> bool:
        """The text's first letter decides."""
        self._lay_out()
        return self._block.lines[0].level == 1

    def place(self, area: Area, height: float) -> None:
        """The clip has the field's whole height, so that tall accents are not cut."""
        self._clip.position = self._field.point_at(area.left, area.top + area.height / 2)
        self._clip.size = area.width, height
        self.show()

    def show(self) -> None:
        field, editor = self._field, self._editor
        self._lay_out()
        focused = "focused" in field.states
        x, top, height = self._block.caret(self._shown_index(editor.caret))
        if not editor.text:
            x = self._block.width * self._block.alignment
        caret = self.caret
        caret.position, caret.fill = (x, -top - height * 0.08), field.caret_color
        caret.size = max(round(field.font_size * CARET_EMS), 1), height * 0.84
        caret.visible = focused and not editor.selected
        self._highlight(focused and bool(editor.selected))
        self._line.position = self._scrolled(x if focused else None), self._block.height / 2

    def index_at(self, screen_point: Vector) -> int:
        self.show()
        index: int = self._block.index_at(self._line.from_screen(screen_point)[0], self._block.height / 2)
        if not self._editor.text:
            return 0
        return self._editor.stops[index] if self._field.password else index

    def _text(self) -> str:
        field, editor = self._field, self._editor
        if not editor.text:
            return field.placeholder
        return BULLET * (len(editor.stops) - 1) if field.password else editor.text

    def _shown_index(self, index: int) -> int:
        return bisect_left(self._editor.stops, index) if self._field.password else index

    def _lay_out(self) -> None:
        field, style = self._field, self._field.text_style()
        if not self._editor.text:
            style = style._replace(color=field.placeholder_color)
        text, renderer = self._text(), stage_of(field).lettering
        if (wanted := (text, style, renderer.fonts.language)) != self._shown:
            self._block = renderer.lay_out(text, style, wrap=False)
            self.text_node.show(self._block)
            self._shown = wanted

    def _highlight(self, shown: bool) -> None:
        """Text of both directions can need several boxes."""
        boxes = self._block.selection(*map(self._shown_index, self._editor.selection)) if shown else []
        while len(self._highlights) > len(boxes):
            self._highlights.pop().destroy()
        while len(self._highlights) < len(boxes):
            self._highlights.append(Rectangle((0, 0), parent=self._line, anchor=(0, 1), z=-1))
        for highlight, (x, top, width, height) in zip(self._highlights, boxes, strict=True):
            highlight.position, highlight.size = (x, -top), (width, height)
            highlight.fill, highlight.radius = self._field.selection_color, height / 10

    def _scrolled(self, caret: float | None) -> float:
        """Where the text's left edge goes. It moves only as far as the caret demands."""
        edge, room = self.caret.width, self._clip.width
        spare = room - 2 * edge - self._block.width
        if spare >= 0:
            return edge + spare * self._block.alignment
        if caret is None:
            return edge + spare * self.right_to_left
        margin = min(self._field.font_size * MARGIN_EMS, room / 3)
        left = min(max(self._line.x, margin - caret), room - margin - caret)
        return min(max(left, edge + spare), edge)
