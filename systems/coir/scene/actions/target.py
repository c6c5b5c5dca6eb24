"""What a change moves, and how. All that its numbers do not decide is worked out here, once."""

from __future__ import annotations

from collections.abc import Iterable

from coir.core.errors import BadValueError
from coir.scene.actions.easing import CURVE_NUMBERS, STRAIGHT, unknown_easing
from coir.scene.actions.program import OWN_ROW, PACK_STEP, PUT_OFF, Score, in_ticks, step_form
from coir.scene.store.row import NodeRow

Numbers = tuple[float, ...]
Cells = tuple[int, tuple[int, ...]]
"""A row of the store, and some of its channels."""

_NEEDS = {name: 2 << place for place, name in enumerate(NodeRow.channels)}


def needs_of(names: Iterable[str]) -> int:
    return sum(_NEEDS.get(name, 0) for name in names)


class TweenTarget:
    """Unless it is given `cells`, it takes the property to be where a plain node keeps it."""

    __slots__ = ("_count", "_form", "_needs", "_pack", "mode", "name", "path")

    def __init__(self, name: str, mode: int, path: int = STRAIGHT, cells: Cells | None = None) -> None:
        self.name, self.mode, self.path = name, mode, path
        row, channels = cells or (OWN_ROW, NodeRow.channels.get(name, ()))
        self._count = len(channels) if path == STRAIGHT else 3 * len(channels)
        self._form, self._pack = step_form(mode, channels, row), PACK_STEP[self._count]
        self._needs = _NEEDS.get(name, 0)

    def score(self, values: Numbers, seconds: float, ease: str) -> Score:
        if ease not in CURVE_NUMBERS:
            raise unknown_easing(ease)
        if len(values) != self._count:
            if not self._count:
                return PUT_OFF
            if self.name != "scale" or len(values) != 1:
                cause = f"{self.name} cannot be changed with {values}"
                raise BadValueError(cause, f"It takes {self._count} number{'s' * (self._count > 1)}.")
            values *= 2
        duration = in_ticks(seconds)
        step = self._pack(self._form, CURVE_NUMBERS[ease] + self.path, duration, *values)
        return duration, step, (), self._needs, ()
