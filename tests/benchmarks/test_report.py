"""Verdicts and the page, from made-up measurements."""

import re
import sys
from dataclasses import replace
from pathlib import Path
from subprocess import CalledProcessError

import pytest
from click.testing import CliRunner
from PIL import Image

from benchmarks import chart, legend, page
from benchmarks.__main__ import main
from benchmarks.contenders import ARCADE, COIR, PYGLET, Contender
from benchmarks.goals import MEGABYTE, CloseTo, Faster, Goal, LeastMemory, MemoryUnder, NoDearer
from benchmarks.growth import other_sizes
from benchmarks.report import for_page, report
from benchmarks.rows import ROWS, SPRITES, Row
from benchmarks.runner import NULL, Runner
from benchmarks.worker import Measurement

LINE = {COIR: Measurement(2, 100 * MEGABYTE), ARCADE: Measurement(6, 1), PYGLET: Measurement(20, 1)}
LINES = {"row": LINE, "small": {COIR: Measurement(1, 10 * MEGABYTE)}}


@pytest.mark.parametrize(
    ("goal", "met"),
    [
        (Faster(3), True),
        (Faster(4), False),
        (CloseTo(ARCADE, 0.2), True),
        (LeastMemory(), False),
        (MemoryUnder(101), True),
        (MemoryUnder(100), False),
        (NoDearer("small", 2), True),
        (NoDearer("small", 1.2), False),
        (NoDearer("not run", 2), None),
        (NoDearer("row", 0.5, of=ARCADE), True),
        (NoDearer("row", 0.3, of=ARCADE), False),
        (NoDearer("small", 0.5, of=ARCADE), None),
    ],
)
def test_verdict(goal: Goal, met: bool | None) -> None:
    assert goal.met(LINE, LINES) is met


def test_least_memory_is_judged_against_every_peer() -> None:
    line = {COIR: Measurement(1, 5), ARCADE: Measurement(1, 9)}
    assert LeastMemory().met(line, {}) is True
    assert LeastMemory().met(line | {PYGLET: Measurement(9, 4)}, {}) is False
    assert LeastMemory().met({COIR: line[COIR]}, {}) is None


def test_lost_row_stays_in_the_report() -> None:
    runner = Runner([NULL])
    runner.lines[NULL]["row"] = {COIR: Measurement(0.004, 1), ARCADE: Measurement(0.002, 1)}
    runner.failures["row", PYGLET] = "crashed"
    text = report([Row("row", SPRITES, "Still", 1, (Faster(2),))], runner)
    cells = "| `row` | 4.00 ms | 0.50x arcade | 2x: **missed** |"
    assert cells.replace("x", "\N{MULTIPLICATION SIGN}") in text
    assert "| `row` | 4.00 ms / 0 MB | failed | 2.00 ms / 0 MB |" in text


def test_the_page_describes_every_row_and_no_other():
    assert sorted(legend.ROWS) == sorted(row.name for row in ROWS)


def test_the_page_and_the_chart_show_a_lost_row_as_lost(tmp_path):
    runner, rows = Runner([NULL]), ROWS[:1]
    runner.lines[NULL][rows[0].name] = {COIR: Measurement(4, 1), ARCADE: Measurement(2, 1)}
    assert f"| {legend.ROWS[rows[0].name]} | 4,000 ms | 0.50" in for_page(rows, runner, "chart.png")
    chart.draw(rows, runner, tmp_path / "chart.png")
    with Image.open(tmp_path / "chart.png") as picture:
        bars = picture.crop((0, 2 * chart.TOP, *picture.size))
    colors = {"#" + bytes(color).hex() for _, color in bars.getcolors(1 << 16)}
    assert colors & {chart.AHEAD, chart.NEAR, chart.BEHIND} == {chart.BEHIND}


@pytest.mark.parametrize(
    ("per_item", "seconds", "megabytes", "verdict"),
    [
        (False, 11, 300, "met"),
        (False, 30, 300, "**missed** in time"),
        (False, 11, 600, "**missed** in memory"),
        (True, 1.1, 300, "met"),
        (True, 3, 600, "**missed** in time and memory"),
    ],
)
def test_the_page_says_what_grows_faster_than_the_job(per_item, seconds, megabytes, verdict):
    row, runner = replace(ROWS[0], per_item=per_item), Runner([NULL])
    small, large = other_sizes([row, replace(row, grows=False)])
    assert (small.size, large.size) == (row.size / 10, row.size * 10)
    for each, time, memory in (small, 0.5, 102), (row, 1, 120), (large, seconds, megabytes):
        runner.lines[NULL][each.name] = {COIR: Measurement(time, memory * MEGABYTE)}
    [line] = [line for line in for_page([row], runner, "").splitlines() if "500 ms, 102 MB" in line]
    assert line.endswith(f"| {verdict} |")


def test_a_peer_that_cannot_be_installed_fails_alone_and_is_reported_once(monkeypatch):
    def python(contender):
        if contender.version:
            raise CalledProcessError(1, "pip", stderr="No matching distribution")
        return Path(sys.executable)

    monkeypatch.setattr(Contender, "python", python)
    result = CliRunner().invoke(main, ["emit", "-c", "coir", "-c", "esper"])
    assert result.exit_code == 1
    assert len(re.findall(r"`emit-\d+` +\| [\d.]+ .s +\| failed", result.output)) == 2
    assert "esper failed in emit-1, emit-10:" in result.output
    assert result.output.count("No matching distribution") == 1


def test_rewrite_touches_only_what_is_between_the_markers(tmp_path: Path) -> None:
    copy = tmp_path / "page.md"
    copy.write_text(f"before\n{page.START}\nold\n{page.END}\nafter\n")
    page.rewrite("new", copy)
    assert copy.read_text() == f"before\n{page.START}\n\nnew\n\n{page.END}\nafter\n"


def test_page_has_its_markers() -> None:
    text = page.PAGE.read_text(encoding="utf-8")
    assert text.index(page.START) < text.index(page.END)


@pytest.mark.parametrize(
    ("arguments", "complaint"), [(["animatd"], "no row named"), (["emit", "--write"], "takes no filters")]
)
def test_mistaken_command_is_refused(arguments: list[str], complaint: str) -> None:
    result = CliRunner().invoke(main, arguments)
    assert result.exit_code == 2
    assert complaint in result.output
