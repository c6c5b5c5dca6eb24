"""One frame as a flame chart."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from coir.core.input_events import Touch
from coir.core.kinds import Color, Vector
from coir.debugger.palette import AMBER, BLUE, DIM, GREEN, INK, RED, VIOLET, faded
from coir.debugger.widgets.curve import round_up
from coir.debugger.widgets.marks import Boxes, Canvas, Text, text_style
from coir.gui.layout.box import Area
from coir.gui.widget import Widget
from coir.profiler.timeline import TimeSpan

COLORS: Mapping[str, Color] = {"part": BLUE, "listener": GREEN, "lua": VIOLET, "gc": AMBER, "debugger": DIM}
RULER, ROW_HEIGHT, MOST_DEPTH, LEAST_LABELLED_WIDTH = 18, 22, 8, 30
_ON_COLOR = (10, 14, 22, 255)


class Timeline(Canvas):
    """A call lies below the one that made it. A red line marks where the frame became slow."""

    events: ClassVar[Mapping[str, str]] = {"pick": "It was tapped. The span there, or None, is `picked`."}
    is_control = True

    def __init__(self, spans: Sequence[TimeSpan], limit_ms: float, *, parent: Widget) -> None:
        self.picked: TimeSpan | None = None
        self._spans = [span for span in spans if span.depth < MOST_DEPTH]
        self._limit_ms = limit_ms
        self._length = max(span.start_ms + span.ms for span in spans)
        super().__init__(parent=parent, name="timeline", classes="card")

    def zoom_to(self, span: TimeSpan | None) -> None:
        """None shows the whole frame."""
        self.picked = span
        self.invalidate()

    def build(self) -> None:
        self._grid = Boxes(parent=self)
        self._bars = Boxes(parent=self, radius=2)
        self._limit = Boxes(parent=self)
        self._texts: list[Text] = []

    def measure(self, width: float, height: float) -> Vector:
        return 200, RULER + ROW_HEIGHT * max(2, *(span.depth + 1 for span in self._spans))

    def touch_ended(self, touch: Touch) -> None:
        if area := self._area:
            (x, y), (left, top) = self.from_screen(touch.position), self.point_at(area.left, area.top + RULER)
            near = [
                (max(start - (x - left), x - left - end), span)
                for span, start, end in self._in_view(area)
                if span.depth == (top - y) // ROW_HEIGHT
            ]
            distance, span = min(near, default=(ROW_HEIGHT, None))
            self.zoom_to(span if distance < ROW_HEIGHT / 2 and span != self.picked else None)
            self.fire("pick")

    def paint(self, area: Area) -> None:
        while self._texts:
            self._texts.pop().destroy()
        self._grid.position = self._bars.position = self._limit.position = self.point_at(area.left, area.top)
        self._draw_ruler(area)
        bars = []
        for span, left, right in self._in_view(area):
            top, is_dimmed = RULER + span.depth * ROW_HEIGHT, self.picked not in (None, span)
            color = faded(COLORS[span.kind], 170 if is_dimmed else 255)
            bars.append((left, top, max(right - 1, left + 1), top + ROW_HEIGHT - 2, color))
            if right - left >= LEAST_LABELLED_WIDTH:
                self._write(
                    span.name, _ON_COLOR, (area.left + left + 4, area.top + top + 10), right - left - 8
                )
        self._bars.show(*zip(*bars, strict=True))

    def _view(self) -> Vector:
        """The start and the length of the visible time, in milliseconds."""
        if self.picked is None:
            return 0, self._length or 1
        start = max(self.picked.start_ms - self.picked.ms / 8, 0)
        return start, max(self.picked.ms * 1.25, 0.01)

    def _in_view(self, area: Area) -> list[tuple[TimeSpan, float, float]]:
        (start, length), width = self._view(), area.width
        edges = ((span, span.start_ms - start, span.start_ms + span.ms - start) for span in self._spans)
        return [
            (span, max(left / length, 0) * width, min(right / length, 1) * width)
            for span, left, right in edges
            if right >= 0 and left <= length
        ]

    def _draw_ruler(self, area: Area) -> None:
        start, length = self._view()
        scale = area.width / length
        step = round_up(56 / scale)
        ticks = [n * step for n in range(-int(-start // step), int((start + length) // step) + 1)]
        lefts = [(tick - start) * scale for tick in ticks]
        self._grid.show(lefts, 0, [left + 1 for left in lefts], area.height, faded(INK, 30))
        for tick, left in zip(ticks, lefts, strict=True):
            if left < area.width - 40:
                self._write(f"{tick:g} ms", DIM, (area.left + left + 4, area.top + 6), step * scale - 4)
        limit = (self._limit_ms - start) * scale
        self._limit.visible = 0 <= limit <= area.width
        self._limit.show(limit - 1, RULER - 4, limit + 1, area.height + 2, RED)

    def _write(self, label: str, color: Color, at: Vector, room: float) -> None:
        self._texts.append(text := Text(parent=self))
        text.write(label, text_style(10, color) if color == DIM else text_style(11, color, 600), room)
        text.position = self.point_at(*at)
