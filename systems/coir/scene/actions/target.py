"""The property that a change animates, and how. It holds all of a step that is the same for any values."""

from __future__ import annotations

from collections.abc import Iterable

from coir.core.errors import BadValueError
from coir.scene.actions.easing import CURVE_NUMBERS, STRAIGHT, unknown_easing
from coir.scene.actions.program import OWN_ROW, PACK_STEP, PLACEHOLDER, Program, in_ticks, step_header
from coir.scene.store.row import NodeRow

Numbers = tuple[float, ...]
Cells = tuple[int, tuple[int, ...]]
"""A row of the store, and some of its channels."""

_REQUIREMENTS = {name: 2 << place for place, name in enumerate(NodeRow.channels)}


def requirements_of(names: Iterable[str]) -> int:
    return sum(_REQUIREMENTS.get(name, 0) for name in names)


class TweenTarget:
    """Without `cells`, the property is expected where a plain node keeps it in the store."""

    __slots__ = ("_count", "_header", "_pack", "_requirements", "mode", "name", "path")

    def __init__(self, name: str, mode: int, path: int = STRAIGHT, cells: Cells | None = None) -> None:
        self.name, self.mode, self.path = name, mode, path
        row, channels = cells or (OWN_ROW, NodeRow.channels.get(name, ()))
        self._count = len(channels) if path == STRAIGHT else 3 * len(channels)
        self._header, self._pack = step_header(mode, channels, row), PACK_STEP[self._count]
        self._requirements = _REQUIREMENTS.get(name, 0)

    def compile(self, values: Numbers, seconds: float, ease: str) -> Program:
        if ease not in CURVE_NUMBERS:
            raise unknown_easing(ease)
        if len(values) != self._count:
            if not self._count:
                return PLACEHOLDER
            if self.name != "scale" or len(values) != 1:
                cause = f"{self.name} cannot be changed with {values}"
                raise BadValueError(cause, f"It takes {self._count} number{'s' * (self._count > 1)}.")
            values *= 2
        duration = in_ticks(seconds)
        step = self._pack(self._header, CURVE_NUMBERS[ease] + self.path, duration, *values)
        return duration, step, (), self._requirements, ()
