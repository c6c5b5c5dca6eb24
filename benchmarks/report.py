"""The results as Markdown, lined up so that it reads in a terminal too."""

import os
import platform
import re
import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby

from benchmarks.contenders import COIR, Contender
from benchmarks.goals import MEGABYTE, Line, best_peer, lead
from benchmarks.rows import Row
from benchmarks.runner import NULL, Runner
from benchmarks.worker import Measurement

_VERDICTS = {True: "met", False: "**missed**", None: "not judged"}
Columns = dict[str, list[str]]


def report(rows: Sequence[Row], runner: Runner) -> str:
    return "\n\n".join([_conditions(rows), *_sections(rows, runner)])


def _sections(rows: Sequence[Row], runner: Runner) -> Iterator[str]:
    for suite, group in groupby(rows, lambda row: row.suite):
        members = list(group)
        drivers = runner.drivers if suite.draws else [NULL]
        for driver in drivers:
            lines = runner.lines[driver]
            columns = _figures(members, runner, driver, lambda measured: _duration(measured.seconds))
            columns["Lead"] = [_lead(lines[row.name]) for row in members]
            if driver == NULL:
                columns["Goal"] = [_verdicts(row, lines) for row in members]
            yield f"### {suite.title}" + (f": {driver} driver" if suite.draws else "")
            yield _table(columns)
        if suite.draws:
            yield f"### {suite.title.partition(',')[0]}, peak memory of the process: {drivers[0]} driver"
            yield _table(_figures(members, runner, drivers[0], _memory))


def _figures(rows: Sequence[Row], runner: Runner, driver: str, show: Callable[[Measurement], str]) -> Columns:
    def cell(row: Row, contender: Contender) -> str:
        if measured := runner.lines[driver][row.name].get(contender):
            return show(measured)
        return "failed" if (row.name, contender) in runner.failures else ""

    columns = {each.name: [cell(row, each) for row in rows] for each in rows[0].suite.contenders}
    return {"Row": [f"`{row.name}`" for row in rows]} | columns


def _lead(line: Line) -> str:
    peer = best_peer(line)
    if peer is None or COIR not in line:
        return ""
    return f"{_three_digits(lead(line, peer))}\N{MULTIPLICATION SIGN} {peer.name}"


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


def _table(columns: Columns) -> str:
    padded = []
    for title, cells in columns.items():
        if any(cells):
            width = max(map(len, [title, *cells]))
            padded.append([cell.ljust(width) for cell in (title, "-" * width, *cells)])
    return "\n".join(f"| {' | '.join(cells)} |" for cells in zip(*padded, strict=True))


def _conditions(rows: Sequence[Row]) -> str:
    peers = {f"{peer.name} {peer.version}": None for row in rows for peer in row.suite.peers if peer.version}
    processor = subprocess.check_output(["lscpu"], text=True, env=os.environ | {"LC_ALL": "C"})
    model = "".join(f"{name} " for name in re.findall(r"^\s*Model name:\s*(.+)", processor, re.MULTILINE)[:1])
    return (
        f"{os.cpu_count()} {model}cores ({platform.machine()}), {platform.system()}, "
        f"Python {platform.python_version()}, no GPU used. "
        f"Load average at the end: {os.getloadavg()[1]:.1f}.\nPeers: {', '.join(peers)}."
    )
