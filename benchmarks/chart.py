"""Each row's lead as a bar on a scale of ratios. Coir draws it."""

import math
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.goals import lead_over_the_best
from benchmarks.report import times
from benchmarks.rows import Row
from benchmarks.runner import NULL, SOFTWARE, Runner
from coir import Circle, EngineSystem, Label, Rectangle

INK, MUTED, GRID = "#1c2333", "#6b7488", "#e4e7ee"
AHEAD, NEAR, BEHIND = "#1f9d6b", "#8fcfb4", "#e0663f"
LEAST, MOST, TICKS = 0.02, 100, (0.1, 1, 2, 10, 100)
COLUMN, NAMES, BARS, LINE, TOP, MARGIN = 530, 150, 250, 19, 108, 24
"""In design units, which are two pixels each."""


class Bar(NamedTuple):
    name: str
    peer: str
    lead: float
    in_software: float | None


def draw(rows: Sequence[Row], runner: Runner, path: Path) -> None:
    columns = _in_two(_lines(rows, runner))
    size = 2 * COLUMN + MARGIN, TOP + LINE * max(map(len, columns)) + MARGIN
    settings = {"app.background": "white", "app.design.width": size[0], "app.design.height": size[1]}
    with EngineSystem(headless=True, size=(2 * size[0], 2 * size[1]), overrides=settings) as engine:
        sheet = _Sheet(engine, size[1])
        sheet.heading()
        for number, lines in enumerate(columns):
            sheet.column(MARGIN + number * COLUMN, lines)
        engine.screenshot().save(path, optimize=True)


def _lines(rows: Sequence[Row], runner: Runner) -> list[str | Bar]:
    """Each suite's title, and then those of its rows that have a peer."""
    lines: list[str | Bar] = []
    for suite, members in groupby(rows, lambda row: row.suite):
        bars = []
        for row in members:
            if best := lead_over_the_best(runner.lines[NULL][row.name]):
                drawn = lead_over_the_best(runner.lines[SOFTWARE][row.name]) if suite.draws else None
                bars.append(Bar(row.name, best[0].name, best[1], drawn and drawn[1]))
        lines += [suite.title, *bars] if bars else []
    return lines


def _in_two(lines: list[str | Bar]) -> tuple[list[str | Bar], list[str | Bar]]:
    titles = (index for index, line in enumerate(lines) if isinstance(line, str))
    cut = min(titles, key=lambda index: abs(index - len(lines) / 2), default=0)
    return lines[:cut], lines[cut:]


class _Sheet:
    """Measures from the top left."""

    def __init__(self, engine: EngineSystem, height: float) -> None:
        self._scene, self._height = engine.scene, height

    def heading(self) -> None:
        self._text("How many times as fast as the best Python peer", MARGIN, 32, font_size=21, weight=700)
        for x, color, meaning in (0, AHEAD, "twice or more"), (120, NEAR, "ahead"), (195, BEHIND, "behind"):
            self._box(MARGIN + x, 62, 16, 11, color)
            self._text(meaning, MARGIN + x + 22, 62)
        self._text("Bars are the CPU time that a player with a GPU pays.", MARGIN + 280, 62, MUTED)
        self._ring(MARGIN + 610, 62)
        self._text(
            "With software drawing, where pygame's blitter is often the best peer.", MARGIN + 622, 62, MUTED
        )

    def column(self, left: float, lines: list[str | Bar]) -> None:
        def along(lead: float) -> float:
            return left + NAMES + BARS * math.log(min(max(lead, LEAST), MOST) / LEAST, MOST / LEAST)

        for tick in TICKS:
            self._text(f"{tick:g}\N{MULTIPLICATION SIGN}", along(tick), TOP - 10, MUTED, 0.5, font_size=11)
        for number, line in enumerate(lines):
            y = TOP + LINE * (number + 0.5)
            if isinstance(line, str):
                self._text(line, left, y + 1, weight=700)
                continue
            for tick in TICKS:
                self._box(along(tick) - 0.5, y, 1, LINE, MUTED if tick == 1 else GRID)
            start, end = sorted((along(1), along(line.lead)))
            self._box(
                start, y, end - start, 11, AHEAD if line.lead >= 2 else NEAR if line.lead >= 1 else BEHIND
            )
            if line.in_software:
                self._ring(along(line.in_software), y)
            self._text(line.name, left + NAMES - 10, y, across=1)
            self._text(times(line.lead), left + NAMES + BARS + 46, y, across=1, weight=700)
            self._text(line.peer, left + NAMES + BARS + 52, y, MUTED, font_size=11)

    def _text(self, text: str, x: float, y: float, color: str = INK, across: float = 0, **look: Any) -> None:
        look = {"font_size": 12, "text_color": color, "anchor": (across, 0.5)} | look
        Label(text, parent=self._scene, position=(x, self._height - y), **look)

    def _box(self, left: float, y: float, width: float, height: float, color: str) -> None:
        place = left + width / 2, self._height - y
        Rectangle((width, height), parent=self._scene, position=place, fill=color)

    def _ring(self, x: float, y: float) -> None:
        place = x, self._height - y
        Circle(4, parent=self._scene, position=place, fill="white", stroke=INK, stroke_width=1.5)
