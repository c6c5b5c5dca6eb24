"""Whether Coir's time and memory grow faster than a row's job."""

from collections.abc import Sequence
from typing import NamedTuple

from benchmarks.contenders import COIR
from benchmarks.goals import MEGABYTE
from benchmarks.rows import Row
from benchmarks.runner import NULL, Runner
from benchmarks.worker import Measurement

FACTOR = 10
SLACK = 1.5
"""For noise, and for a job that outgrows the processor's caches."""
LEAST_STEP = 4 * MEGABYTE
"""A smaller difference of peak memory is lost in what the process has in reserve."""


class Growth(NamedTuple):
    row: Row
    tenth: Measurement
    usual: Measurement
    tenfold: Measurement

    @property
    def in_time(self) -> float:
        """How many times as long the whole job takes at ten times the size."""
        return self.tenfold.seconds / self.usual.seconds * (FACTOR if self.row.per_item else 1)

    @property
    def in_memory(self) -> float:
        """The second step against the first, which leaves out what a process needs with no job at all."""
        first = max(self.usual.peak_bytes - self.tenth.peak_bytes, LEAST_STEP)
        return (self.tenfold.peak_bytes - self.usual.peak_bytes) / first

    @property
    def faults(self) -> list[str]:
        """What grows faster than the job."""
        factors = {"time": self.in_time, "memory": self.in_memory}
        return [name for name, factor in factors.items() if factor > FACTOR * SLACK]


def other_sizes(rows: Sequence[Row]) -> list[Row]:
    return [row.scaled(factor) for row in rows if row.grows for factor in (1 / FACTOR, FACTOR)]


def growths(rows: Sequence[Row], runner: Runner) -> list[Growth]:
    """Of the rows that have all three figures."""
    found = []
    for row in rows:
        sizes = row.scaled(1 / FACTOR), row, row.scaled(FACTOR)
        figures = [line[COIR] for size in sizes if COIR in (line := runner.lines[NULL][size.name])]
        if len(figures) == len(sizes):
            found.append(Growth(row, *figures))
    return found
