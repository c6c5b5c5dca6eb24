"""What runs in each phase of a frame."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from coir.core.lifetime import Handle, Owner
from coir.core.meter import Meter
from coir.core.phases import Phase


class Schedule:
    """A step that is added runs the next time its phase begins, which may be later in the same frame."""

    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._steps: dict[Phase, tuple[_Step, ...]] = dict.fromkeys(Phase, ())

    def add(
        self, phase: Phase, step: Callable[[], object], *, owner: Owner | None = None, label: str = ""
    ) -> Handle:
        """The profiler lists the step's time under `label`, or else under that of the next labelled step.

        An exception in `step` ends the frame, so a step that calls a game's code reports faults itself.
        """
        return _Step(self._steps, phase, step, label, owner)

    def run(self, phases: Iterable[Phase] | None = None) -> None:
        """Runs those phases in the order given, or else all of them."""
        lap = self._meter.lap
        for steps in self._steps.values() if phases is None else map(self._steps.__getitem__, phases):
            for step in steps:
                if step.enabled:
                    step.call()
                    if step.label:
                        lap(step.label)


class _Step(Handle):
    __slots__ = ("_phase", "_steps", "call", "enabled", "label")

    def __init__(
        self,
        steps: dict[Phase, tuple[_Step, ...]],
        phase: Phase,
        call: Callable[[], object],
        label: str,
        owner: Owner | None,
    ) -> None:
        self.call, self.label, self.enabled = call, label, True
        self._steps, self._phase = steps, phase
        steps[phase] += (self,)
        super().__init__(owner)

    def _follow_suspension(self) -> None:
        self.enabled = not self.suspended

    def _release(self) -> None:
        self.enabled = False
        self._steps[self._phase] = tuple(step for step in self._steps[self._phase] if step is not self)
