"""What waits to be refreshed or laid out, and the order in which that is done."""

from __future__ import annotations

from operator import attrgetter
from typing import TYPE_CHECKING

from coir.core.errors import RunawayError
from coir.core.faults import Faults

if TYPE_CHECKING:
    from coir.gui.layout.box import Box
    from coir.gui.style.styled import Styled

MAX_ROUNDS = 50
_depth = attrgetter("_depth")


class LayoutQueue:
    """A round refreshes the stale, measures the doubted again, and arranges the unarranged."""

    def __init__(self, faults: Faults) -> None:
        self.stale: dict[Styled, None] = {}
        self.doubted: dict[Box, None] = {}
        """Those whose content has changed, and whose size may well be the same."""
        self.unarranged: dict[Box, None] = {}
        self.safe_boxes: dict[Box, None] = {}
        """Those inside a window that pad themselves for the notches and bars that they reach into."""
        self.uses_of_height = 0
        """Rises whenever a size is worked out that follows the height of its room, as a percentage does."""
        self._faults = faults
        self._settling = self._measuring = False
        self._failure: Exception | None = None

    def settle(self) -> None:
        """Refreshes and lays out whatever has changed. A still window costs nothing."""
        if self._settling or not (self.stale or self.unarranged):
            return
        self._settling = True
        try:
            for rounds in range(MAX_ROUNDS):
                self._round()
                # Two boxes may push each other in and out of a notch. That is cut short, and is no fault.
                if not (self.stale or self.unarranged) and rounds < MAX_ROUNDS // 2:
                    for box in self.safe_boxes:
                        box._follow_safe_area()
                if not (self.stale or self.unarranged):
                    break
            else:
                self._give_up()
        finally:
            failure, self._failure, self._settling = self._failure, None, False
        if failure is not None:
            self._faults.report(failure, "laying out")

    def doubt(self, box: Box) -> None:
        """During a layout its parent may be using its old size, so the change then spreads at once."""
        if self._settling and not self._measuring:
            box.invalidate_layout()
        else:
            self.doubted[box] = None

    def measure_doubted(self) -> None:
        """Innermost first, so that a parent is measured once for all its children."""
        if self._measuring:
            return
        self._measuring = True
        try:
            while self.doubted:
                deepest = max(map(_depth, self.doubted))
                for box in [box for box in self.doubted if _depth(box) == deepest]:
                    self.doubted.pop(box, None)
                    if box._alive:
                        box._measure_again()
        finally:
            self._measuring = False

    def failed(self, widget: Styled, error: Exception) -> None:
        """One widget's fault does not keep the others from being laid out: it is raised after them."""
        error = widget.source.locate(error) if widget.source else error
        if self._settling:
            self._faults.record(error, "laying out")
            self._failure = self._failure or error
        else:
            self._faults.report(error, "laying out")

    def forget(self, box: Box) -> None:
        self.stale.pop(box, None)
        self.doubted.pop(box, None)
        self.unarranged.pop(box, None)
        self.safe_boxes.pop(box, None)

    def clear(self) -> None:
        self.stale, self.doubted, self.unarranged = {}, {}, {}

    def _round(self) -> None:
        for widget in list(self.stale):
            widget._refresh_if_stale()
        self.measure_doubted()
        if not self.stale:
            # Outermost first, since arranging a widget arranges what has changed inside it.
            for box in sorted(self.unarranged, key=_depth):
                self.unarranged.pop(box, None)
                if box._alive and not box._arranged:
                    box._arrange()

    def _give_up(self) -> None:
        """Lays out once more, and then counts all as done, so that later changes are still followed."""
        restless = next(iter(self.stale or self.unarranged))
        self.stale = {}
        self._round()
        for box in self.unarranged:
            box._count_as_arranged()
        self.clear()
        self.failed(restless, RunawayError(f"{restless!r} keeps changing in layout", "Break the cycle."))
