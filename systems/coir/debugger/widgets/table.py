"""Rows and columns of text. Only the rows in view are read, so a table can have any length."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from coir.core.input_events import Touch
from coir.core.kinds import BOOL, INT, STRING, Color, Vector
from coir.debugger.palette import BLUE, DIM, INK, faded
from coir.debugger.widgets.marks import Boxes, Text, format_number, text_style
from coir.gui.layout.box import Area
from coir.gui.style.attribute import Attribute
from coir.gui.widget import Widget
from coir.gui.widgets.scrolling.scroller import Scroller

HEADER, INSET = 22, 8
Row = Sequence[Any]


class Field(NamedTuple):
    """A column. The nth field shows the nth item of each row."""

    title: str = ""
    width: float = 0
    """Columns of width 0 share the remaining width."""
    spelled: Callable[[Any], str] = format_number
    align: float | None = None
    """0 is left and 1 is right. By default, a column with a width is aligned right."""
    bar: bool = False
    """Whether a bar behind the row shows this number, as a share of the largest in view."""
    color: Color | None = None
    tinted: Callable[[Any], Color] | None = None
    """Gives each item a colour of its own."""


class Table(Widget):
    """A row is a tuple. Items beyond the last field are not shown, and can carry what `picked` needs."""

    events: ClassVar[Mapping[str, str]] = {"pick": "A row was tapped. It is now `picked`."}

    lines = Attribute(INT, 8, "The most rows that it asks room for.", minimum=1, affects="content")
    empty = Attribute(STRING, "Nothing yet", "Shown while there are no rows.")
    pitch = Attribute(INT, 24, "The height of a row.", minimum=1, affects="content")
    striped = Attribute(BOOL, True, "Whether every other row is lighter.")
    follows = Attribute(BOOL, False, "Whether it stays at its end as rows are added, as a log does.")

    def __init__(self, *fields: Field, parent: Widget, **properties: Any) -> None:
        self.fields = fields or (Field(),)
        self.rows: Sequence[Row] = ()
        self.picked: Row = ()
        self.picked_field = 0
        self.tint: Callable[[Row], Color | None] = lambda row: None
        """Gives a row's text another colour."""
        self.marked: Callable[[Row], bool] = lambda row: False
        """Whether a row is highlighted."""
        self.indent: Callable[[Row], float] = lambda row: 0
        self.folded: Callable[[Row], bool | None] = lambda row: None
        """For a tree: whether the branch is closed, or None for a leaf. An arrow in the indent shows it."""
        super().__init__(parent=parent, **properties)

    def show(self, rows: Sequence[Row]) -> None:
        asked, self.rows = self._lines_asked(), rows
        if self._lines_asked() != asked:
            self.invalidate_layout()
        self._body.invalidate()

    def reveal_row(self, index: int) -> None:
        self._gui.settle()
        body = self._body
        if not body.scroll_y <= index * self.pitch <= body.scroll_y + body.height - self.pitch:
            body.scroll_y = (index + 0.5) * self.pitch - body.height / 2

    def point_of(self, index: int, field: int = 0) -> Vector:
        """Where on the overlay's screen a cell is."""
        left, width = self.spans(self.width)[field]
        return self._body.to_screen(
            self._body.point_at(left + width / 2, (index + 0.5) * self.pitch - self._body.scroll_y)
        )

    def spans(self, width: float) -> list[Vector]:
        """The left and the width of each field."""
        widths = [field.width for field in self.fields]
        share = max(width - INSET * (len(widths) + 1) - sum(widths), 0) / max(widths.count(0), 1)
        widths = [width or share for width in widths]
        return [(INSET * (index + 1) + sum(widths[:index]), width) for index, width in enumerate(widths)]

    def build(self) -> None:
        self._header = HEADER if any(field.title for field in self.fields) else 0
        self._titles = [Text(parent=self, align=_align(field)) for field in self.fields]
        self._body = _Body(parent=self, bounce=False, bleed=0, bar_size=10)

    def refresh(self) -> None:
        self._body.invalidate()

    def measure(self, width: float, height: float) -> Vector:
        return 200, self._header + self.pitch * self._lines_asked()

    def arrange(self, area: Area) -> None:
        for title, field, (left, width) in zip(
            self._titles, self.fields, self.spans(area.width), strict=True
        ):
            title.write(field.title, text_style(11, DIM, 600), width + INSET - 2)
            title.position = self.point_at(
                area.left + left + width * _align(field), area.top + HEADER / 2 + 1
            )
        self._body.place(area.left, area.top + self._header, area.width, max(area.height - self._header, 0))

    def _lines_asked(self) -> int:
        """A table that grows asks for few rows, so that its page does not have to scroll as well."""
        return min(self.lines, 3 if self.grow else max(len(self.rows), 1))


class _Body(Scroller):
    _parent: Table
    is_control = True

    def build(self) -> None:
        super().build()
        self._stripes = Boxes(parent=self._content)
        self._empty = Text(parent=self._content)
        self._lines: list[list[Text]] = []
        self._striped: object = None

    def touch_ended(self, touch: Touch) -> None:
        table, (x, y) = self._parent, self._drag.local(touch.position)
        index = int((y + self._controller.size[1] / 2 + self._controller.main.offset) // table.pitch)
        tapped = self._drag.is_tap and 0 <= index < len(table.rows)
        self._drag.end(touch)
        if tapped:
            lefts = [left - INSET for left, _ in table.spans(self._controller.size[0])[1:]]
            table.picked, table.picked_field = (
                table.rows[index],
                sum(x + self._controller.size[0] / 2 >= left for left in lefts),
            )
            table.fire("pick")
            if table.shown and index < len(table.rows):  # A listener may have made the table smaller.
                table.reveal_row(index)

    def refresh(self) -> None:
        if self._layout_box.is_arranged:
            self._fit_rows()
        super().refresh()

    def _arrange_content(self, area: Area) -> None:
        self._content.place(*area)
        self._fit_rows()

    def _fit_rows(self) -> None:
        table = self._parent
        self._controller.fit(1, len(table.rows) * table.pitch, sticky=table.follows)

    def _update_view(self) -> None:
        table, (width, height) = self._parent, self._controller.size
        self._controller.main.drop_reached_target()
        first = max(int(self._controller.main.offset // table.pitch), 0)
        self._clip_view.origin = 0, first * table.pitch
        super()._update_view()
        count = int(height // table.pitch) + 2
        rows = [table.rows[index] for index in range(first, min(first + count, len(table.rows)))]
        while len(self._lines) < count:
            self._lines.append([Text(parent=self._content, align=_align(field)) for field in table.fields])
        spans = table.spans(width)
        for index in range(first, first + len(self._lines)):
            # A row keeps its line while it scrolls, so only rows that come into view are laid out.
            row = rows[index - first] if index - first < len(rows) else None
            self._write(
                self._lines[index % len(self._lines)], row, spans, (index - first + 0.5) * table.pitch
            )
        self._empty.write("" if rows else table.empty, text_style(12, DIM), width - 2 * INSET)
        self._empty.position = self._content.point_at(INSET, table.pitch / 2)
        self._stripe(rows, first, width, spans)

    def _write(self, line: list[Text], row: Row | None, spans: list[Vector], down: float) -> None:
        table = self._parent
        tint, indent = (None, 0.0) if row is None else (table.tint(row), table.indent(row))
        for place, (text, field, (left, width)) in enumerate(zip(line, table.fields, spans, strict=True)):
            shift = 0 if field.width else min(indent, width / 2)
            shown = "" if row is None else field.spelled(row[place])
            color = field.tinted(row[place]) if field.tinted and row else field.color or tint or INK
            text.write(shown, text_style(12, color), width - shift)
            position = self._content.point_at(left + (width * _align(field) or shift), down)
            if position != text.position:
                text.position = position

    def _stripe(self, rows: list[Row], first: int, width: float, spans: list[Vector]) -> None:
        table = self._parent
        bar = next((place for place, field in enumerate(table.fields) if field.bar), None)
        largest = 0 if bar is None else max((row[bar] for row in rows), default=0)
        boxes: list[tuple[float, float, float, float, Color]] = []
        for index, row in enumerate(rows):
            top, bottom = index * table.pitch, (index + 1) * table.pitch
            if table.marked(row):
                boxes.append((0, top, width, bottom, faded(BLUE, 64)))
            elif table.striped and (first + index) % 2 == 0:
                boxes.append((0, top, width, bottom, faded(INK, 9)))
            if bar is not None and row[bar] > 0:
                boxes.append((0, top + 2, width * row[bar] / largest, bottom - 2, faded(BLUE, 40)))
            if (folded := table.folded(row)) is not None:
                x, y = min(table.indent(row), spans[0][1] / 2), top + table.pitch / 2
                for step, reach in (-2, 4), (-1, 3), (0, 2), (1, 1):
                    across, down = (step, step + 1), (-reach, reach)
                    across, down = (across, down) if folded else (down, across)
                    boxes.append((x + across[0], y + down[0], x + across[1], y + down[1], DIM))
        self._stripes.position = self._content.point_at(0, 0)
        if boxes != self._striped:
            self._striped = boxes
            self._stripes.show(*(list(zip(*boxes, strict=True)) or [()] * 5))


def _align(field: Field) -> float:
    return float(field.width > 0) if field.align is None else field.align
