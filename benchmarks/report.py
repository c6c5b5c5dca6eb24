"""The results as Markdown."""

import os
import platform
import re
import subprocess
from collections.abc import Mapping, Sequence

from benchmarks import legend
from benchmarks.contenders import COIR, Contender
from benchmarks.goals import MEGABYTE, Line, lead_over_the_best
from benchmarks.growth import Growth, growths
from benchmarks.rows import Row, Suite
from benchmarks.runner import NULL, SOFTWARE, Runner
from benchmarks.worker import Measurement

_VERDICTS = {True: "met", False: "**missed**", None: "not judged"}
Columns = dict[str, list[str]]


def report(rows: Sequence[Row], runner: Runner) -> str:
    """For the terminal, where the figures matter and the rows are known."""
    tables = (
        _table(columns)
        for members in _by_suite(rows).values()
        for columns in (_summary(members, runner), {"Row": _names(members)} | _figures(members, runner))
    )
    return "\n\n".join(filter(None, [_conditions(rows), *tables, _table(_growth(growths(rows, runner)))]))


def failures(runner: Runner) -> str:
    """A cause that several rows share, such as a peer that cannot be installed, is given once."""
    rows: dict[tuple[str, str], list[str]] = {}
    for (row, who), why in runner.failures.items():
        rows.setdefault((who.name, why), []).append(row)
    return "\n\n".join(f"{who} failed in {', '.join(names)}:\n{why}" for (who, why), names in rows.items())


def for_page(rows: Sequence[Row], runner: Runner, chart: str) -> str:
    parts = [f"![Each row's lead over the best peer]({chart})", _conditions(rows)]
    details = ["<details><summary>Null driver / software driver / peak memory</summary>"]
    for suite, members in _by_suite(rows).items():
        names = {"Row": _names(members)}
        work = {"Work": [legend.ROWS.get(row.name, "") for row in members]}
        parts += f"### {suite.title}", legend.SUITES.get(suite.package, "")
        parts.append(_table(names | work | _summary(members, runner), padded=False))
        if suite.peers:
            details.append(_table(names | _figures(members, runner), padded=False))
    if grown := growths(rows, runner):
        parts += "### Growth", legend.GROWTH, _table(_growth(grown), padded=False)
    return "\n\n".join(filter(None, [*parts, "### Every contender's figures", *details, "</details>"]))


def times(lead: float) -> str:
    return f"{_three_digits(lead)}\N{MULTIPLICATION SIGN}"


def _by_suite(rows: Sequence[Row]) -> dict[Suite, list[Row]]:
    return {row.suite: [other for other in rows if other.suite == row.suite] for row in rows}


def _names(rows: Sequence[Row]) -> list[str]:
    return [f"`{row.name}`" for row in rows]


def _summary(rows: Sequence[Row], runner: Runner) -> Columns:
    null, software = runner.lines[NULL], runner.lines[SOFTWARE]
    ours = (null[row.name].get(COIR) for row in rows)
    return {
        "Row": _names(rows),
        "Coir": [_duration(measured.seconds) if measured else "" for measured in ours],
        "Lead": [_lead(null[row.name]) for row in rows],
        "Goal": [_verdicts(row, null) for row in rows],
        "In software": [_lead(software[row.name]) if row.suite.draws else "" for row in rows],
    }


def _figures(rows: Sequence[Row], runner: Runner) -> Columns:
    def cell(row: Row, contender: Contender) -> str:
        drivers = runner.drivers if row.suite.draws else [NULL]
        measured = [each for driver in drivers if (each := runner.lines[driver][row.name].get(contender))]
        if not measured:
            return "failed" if (row.name, contender) in runner.failures else ""
        memory = [_memory(measured[0])] if row.suite.draws else []
        return " / ".join([*(_duration(each.seconds) for each in measured), *memory])

    return {each.name: [cell(row, each) for row in rows] for each in rows[0].suite.contenders}


def _growth(grown: Sequence[Growth]) -> Columns:
    def figures(measured: Measurement) -> str:
        return f"{_duration(measured.seconds)}, {_memory(measured)}"

    return {
        "Row": _names([each.row for each in grown]),
        "A tenth": [figures(each.tenth) for each in grown],
        "Usual": [figures(each.usual) for each in grown],
        "Ten times": [figures(each.tenfold) for each in grown],
        "Time": [times(each.in_time) for each in grown],
        "Goal": [f"**missed** in {' and '.join(each.faults)}" if each.faults else "met" for each in grown],
    }


def _lead(line: Line) -> str:
    best = lead_over_the_best(line)
    return f"{times(best[1])} {best[0].name}" if best else ""


def _verdicts(row: Row, lines: Mapping[str, Line]) -> str:
    line = lines[row.name]
    return "; ".join(
        f"{goal}: {_VERDICTS[goal.met(line, lines) if COIR in line else None]}" for goal in row.goals
    )


def _duration(seconds: float) -> str:
    units = ("ms", 1e-3), ("µs", 1e-6)
    name, unit = next((unit for unit in units if seconds >= unit[1]), ("ns", 1e-9))
    return f"{_three_digits(seconds / unit)} {name}"


def _memory(measured: Measurement) -> str:
    return f"{measured.peak_bytes / MEGABYTE:,.0f} MB"


def _three_digits(number: float) -> str:
    return f"{number:,.{2 if number < 10 else 1 if number < 100 else 0}f}"


def _table(columns: Columns, padded: bool = True) -> str:
    filled = []
    for title, cells in columns.items():
        if any(cells):
            width = max(map(len, [title, *cells])) if padded else 0
            filled.append([cell.ljust(width) for cell in (title, "-" * (width or 3), *cells)])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in zip(*filled, strict=True))


def _conditions(rows: Sequence[Row]) -> str:
    peers = {f"{peer.name} {peer.version}": None for row in rows for peer in row.suite.peers if peer.version}
    processor = subprocess.check_output(["lscpu"], text=True, env=os.environ | {"LC_ALL": "C"})
    model = "".join(f"{name} " for name in re.findall(r"^\s*Model name:\s*(.+)", processor, re.MULTILINE)[:1])
    return (
        f"{os.cpu_count()} {model}cores ({platform.machine()}), {platform.system()}, "
        f"Python {platform.python_version()}, no GPU used. "
        f"Load average at the end: {os.getloadavg()[1]:.1f}.\nPeers: {', '.join(peers)}."
    )
