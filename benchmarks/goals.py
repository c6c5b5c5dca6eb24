"""What Coir aims for in a row."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from benchmarks.contenders import COIR, Contender
from benchmarks.worker import Measurement

MEGABYTE = 1_000_000
Line = Mapping[Contender, Measurement]
"""One row's measurements under one driver. A contender that was left out, or that failed, is absent."""


class Goal(Protocol):
    def met(self, line: Line, lines: Mapping[str, Line]) -> bool | None:
        """`line` has Coir, and `lines` has every row by name. None if a needed figure is missing."""


def best_peer(line: Line) -> Contender | None:
    return min((peer for peer in line if peer != COIR), key=lambda peer: line[peer].seconds, default=None)


def lead(line: Line, peer: Contender) -> float:
    return line[peer].seconds / line[COIR].seconds


def lead_over_the_best(line: Line) -> tuple[Contender, float] | None:
    peer = best_peer(line)
    return (peer, lead(line, peer)) if peer and COIR in line else None


@dataclass(frozen=True)
class Faster:
    """Than the best peer."""

    times: float

    def met(self, line: Line, lines: Mapping[str, Line]) -> bool | None:
        peer = best_peer(line)
        return None if peer is None else lead(line, peer) >= self.times

    def __str__(self) -> str:
        return f"{self.times:g}\N{MULTIPLICATION SIGN}"


@dataclass(frozen=True)
class FasterThan:
    peer: Contender
    times: float

    def met(self, line: Line, lines: Mapping[str, Line]) -> bool | None:
        return lead(line, self.peer) >= self.times if self.peer in line else None

    def __str__(self) -> str:
        return f"{self.times:g}\N{MULTIPLICATION SIGN} {self.peer.name}"


@dataclass(frozen=True)
class CloseTo:
    peer: Contender
    margin: float

    def met(self, line: Line, lines: Mapping[str, Line]) -> bool | None:
        return lead(line, self.peer) * (1 + self.margin) >= 1 if self.peer in line else None

    def __str__(self) -> str:
        return f"within {self.margin:.0%} of {self.peer.name}"


@dataclass(frozen=True)
class NoDearer:
    """Than `times` a figure in another row: Coir's own, or a peer's."""

    row: str
    times: float
    of: Contender = COIR

    def met(self, line: Line, lines: Mapping[str, Line]) -> bool | None:
        other = lines.get(self.row, {}).get(self.of)
        return None if other is None else line[COIR].seconds <= other.seconds * self.times

    def __str__(self) -> str:
        whose = "" if self.of == COIR else f"{self.of.name} in "
        return f"at most {self.times:g}\N{MULTIPLICATION SIGN} {whose}`{self.row}`"


@dataclass(frozen=True)
class Within:
    """Unlike a ratio, this depends on the hardware."""

    seconds: float
    meaning: str

    def met(self, line: Line, lines: Mapping[str, Line]) -> bool | None:
        return line[COIR].seconds <= self.seconds

    def __str__(self) -> str:
        return self.meaning


@dataclass(frozen=True)
class MemoryUnder:
    megabytes: int

    def met(self, line: Line, lines: Mapping[str, Line]) -> bool | None:
        return line[COIR].peak_bytes < self.megabytes * MEGABYTE

    def __str__(self) -> str:
        return f"under {self.megabytes} MB"


@dataclass(frozen=True)
class LeastMemory:
    def met(self, line: Line, lines: Mapping[str, Line]) -> bool | None:
        peers = [measured.peak_bytes for contender, measured in line.items() if contender != COIR]
        return line[COIR].peak_bytes < min(peers) if peers else None

    def __str__(self) -> str:
        return "least memory"
