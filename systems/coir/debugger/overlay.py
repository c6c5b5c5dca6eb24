"""The overlay's panels, drawn with plain nodes from `stats()`."""

import textwrap
from collections.abc import Mapping
from typing import Any

import numpy as np

from coir.render.viewport import Viewport
from coir.scene.group import Group
from coir.scene.label import Label
from coir.scene.node import Node
from coir.scene.shapes import Rectangle

WIDTH, MARGIN, PADDING = 288, 8, 12
INNER = WIDTH - 2 * PADDING
BARS, CURVE_HEIGHT = 120, 44
ROW = 18

INK, DIM, PANEL = "#f2f5fa", "#9aa7bd", "#0d121ceb"
GOOD, SLOW, LATE = (88, 214, 141), (245, 196, 81), (255, 107, 107)


class Overlay(Node):
    """Its origin is its top left. It is scaled to stay readable whatever the design resolution."""

    def __init__(self, *, parent: Node) -> None:
        super().__init__(parent=parent)
        self._figures = _Figures(parent=self)
        self._errors = Rectangle((WIDTH, 0), parent=self, anchor=(0, 1), fill="#7a1622f2", radius=10)
        self._error_text = _text(self._errors, PADDING, -PADDING + 3, size=12)

    def show(
        self, stats: Mapping[str, Any] | None, budget_ms: float, errors: list[str], viewport: Viewport
    ) -> None:
        self._errors.visible = bool(errors)
        lines = (textwrap.fill(error[:400], 40, max_lines=5, placeholder=" …") for error in errors)
        self._error_text.text = "\n\n".join(lines)
        width = max(WIDTH, self._error_text.width + 2 * PADDING)
        self._errors.size = width, self._error_text.height + 2 * PADDING - 6
        height = MARGIN + (self._errors.height + MARGIN if errors else 0)

        safe = viewport.safe
        readable = max(min(safe.width * 0.62, safe.height * 0.4) / WIDTH, 1 / viewport.scale)
        scale = min(readable, safe.width / (width + 2 * MARGIN))
        self._figures.visible = stats is not None
        self._errors.y = 0
        if stats is not None and scale > 0:
            self._figures.show(stats, budget_ms, room=safe.height / scale - height - MARGIN)
            self._errors.y = -self._figures.height - MARGIN
            height += self._figures.height + MARGIN
        self.scale = scale = min(scale, safe.height / height)
        self.position = safe.x + MARGIN * scale, safe.top - MARGIN * scale


class _Figures(Rectangle):
    def __init__(self, *, parent: Node) -> None:
        super().__init__((WIDTH, 0), parent=parent, anchor=(0, 1), fill=PANEL, radius=10)
        self._rate = _text(self, PADDING, -8, size=17, weight=700)
        self._work = _text(self, WIDTH - PADDING, -13, anchor=(1, 1), color=DIM)

        floor = -38 - CURVE_HEIGHT
        Rectangle(
            (INNER, CURVE_HEIGHT), parent=self, position=(PADDING, floor), anchor=(0, 0), fill="#ffffff10"
        )
        self._bars = Group(
            Rectangle(
                (INNER / BARS, 0), parent=self, position=(PADDING + n * INNER / BARS, floor), anchor=(0, 0)
            )
            for n in range(BARS)
        )
        self._ceiling = _text(self, PADDING + 4, floor + CURVE_HEIGHT - 1, size=10, color=DIM)

        self._counts = {}
        for column, title in enumerate(("draw calls", "quads", "nodes")):
            x = PADDING + INNER * (column + 0.5) / 3
            self._counts[title] = _text(self, x, floor - 6, size=15, weight=700, anchor=(0.5, 1))
            _text(self, x, floor - 26, size=11, anchor=(0.5, 1), color=DIM).text = title
        self._rows_top = floor - 50
        self._rows: list[_TimeRow] = []

    def show(self, stats: Mapping[str, Any], budget_ms: float, room: float) -> None:
        """Where the rows would make it taller than `room`, the quickest parts are left out."""
        engine, render = stats["engine"], stats["render"]
        work = np.array(engine["frame_ms"][-BARS:] or [0])
        self._rate.text = f"{engine['fps']:.0f} fps"
        self._work.text = f"{np.median(work):.2f} ms, worst {work.max():.1f}"
        self._show_curve(np.pad(work, (BARS - len(work), 0)), budget_ms)
        counts = render["draw_calls"], render["quads"], stats["scene"]["nodes"]
        for label, count in zip(self._counts.values(), counts, strict=True):
            label.text = f"{count:,}"
        times = engine["system_ms"]
        rows = max(int((room + self._rows_top - PADDING) // ROW), 0)
        slowest = sorted(times, key=times.get, reverse=True)[:rows]
        self._show_times(
            {name: ms for name, ms in times.items() if name in slowest}, sum(times.values()) or 1
        )

    def _show_curve(self, work: np.ndarray, budget_ms: float) -> None:
        ceiling = 2.0 ** max(np.ceil(np.log2(np.percentile(work, 95) * 1.5 + 1e-9)), 0)
        self._ceiling.text = f"{ceiling:g} ms"
        with self._bars.edit() as bars:
            bars.height = np.minimum(work / ceiling, 1) * CURVE_HEIGHT
            bars.color = np.array((GOOD, SLOW, LATE))[np.digitize(work, (budget_ms * 0.75, budget_ms))]

    def _show_times(self, times: Mapping[str, float], total: float) -> None:
        while len(self._rows) > len(times):
            self._rows.pop().destroy()
        while len(self._rows) < len(times):
            self._rows.append(_TimeRow(parent=self, y=self._rows_top - ROW * len(self._rows)))
        for row, (name, ms) in zip(self._rows, times.items(), strict=True):
            row.show(name, ms, ms / total)
        self.height = -self._rows_top + ROW * len(self._rows) + PADDING - 3


class _TimeRow(Node):
    BAR_LEFT, BAR_WIDTH = 100, 112

    def __init__(self, *, parent: Node, y: float) -> None:
        super().__init__(parent=parent, y=y)
        self._title = _text(self, PADDING, 0)
        self._time = _text(self, WIDTH - PADDING, 0, anchor=(1, 1), color=DIM)
        place = {"position": (self.BAR_LEFT, -9), "anchor": (0, 0.5), "radius": 3}
        Rectangle((self.BAR_WIDTH, 6), parent=self, fill="#ffffff14", **place)
        self._bar = Rectangle((0, 6), parent=self, fill="#6cb6ff", **place)

    def show(self, name: str, ms: float, share: float) -> None:
        self._title.text = name if len(name) <= 12 else f"{name[:11]}…"
        self._time.text = f"{ms:.2f} ms"
        self._bar.width = self.BAR_WIDTH * share


def _text(parent: Node, x: float, y: float, *, size: float = 12, **style: Any) -> Label:
    style = {"anchor": (0, 1), "color": INK, "align": "left"} | style
    return Label(parent=parent, position=(x, y), font_size=size, **style)
