"""The widgets that wait to be refreshed or laid out, and the order in which that is done."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING

from coir.core.errors import RunawayError
from coir.core.faults import Faults

if TYPE_CHECKING:
    from coir.gui.widget import Widget

MAX_PASSES = 50
_depth = attrgetter("_tree_depth")


class LayoutQueue:
    """Each pass refreshes, then measures, then arranges. Passes repeat until nothing is waiting."""

    def __init__(self, faults: Faults, warn_once: Callable[[str], None]) -> None:
        self.needs_refresh: dict[Widget, None] = {}
        self.needs_measure: dict[Widget, None] = {}
        """Widgets whose content has changed, but whose size is likely to be the same."""
        self.needs_arrange: dict[Widget, None] = {}
        self.safe_area_widgets: dict[Widget, None] = {}
        """Widgets with `safe_area`, other than the roots of windows."""
        self.uses_of_height = 0
        """Counts the sizes computed so far that depend on the available height, as a percentage does."""
        self._faults = faults
        self._warn_once = warn_once
        self._settling = self._measuring = False
        self._failure: Exception | None = None

    def settle(self) -> None:
        """Refreshes and lays out whatever has changed. A window in which nothing changes costs nothing."""
        if self._settling or not (self.needs_refresh or self.needs_arrange):
            return
        self._settling = True
        try:
            for passes in range(MAX_PASSES):
                self._run_pass()
                # Two widgets may push each other in and out of a notch. That is cut short without a fault.
                if not (self.needs_refresh or self.needs_arrange) and passes < MAX_PASSES // 2:
                    for widget in self.safe_area_widgets:
                        widget._layout_box.follow_safe_area()
                if not (self.needs_refresh or self.needs_arrange):
                    break
            else:
                self._give_up()
        finally:
            failure, self._failure, self._settling = self._failure, None, False
        if failure is not None:
            self._faults.report(failure, "laying out")

    def refresh(self, widget: Widget) -> None:
        """Updates the background of a widget that is in `needs_refresh`, and calls its `refresh`."""
        del self.needs_refresh[widget]
        if not widget.alive:
            return
        faults = self._faults.count
        try:
            if widget._background.is_outdated:
                widget._background.update(widget)
            widget.refresh()
        except Exception as error:
            self.failed(widget, error)
        else:
            # Where faults are only logged, the loader reports a bad image without the layout's file and line.
            if self._faults.count != faults and widget.source:
                self._warn_once(str(widget.source.error("The fault above comes from this widget", "")))

    def request_measure(self, widget: Widget) -> None:
        """Asks to measure the widget again, and to lay out its ancestors only if its size has changed."""
        if self._settling and not self._measuring:
            widget.invalidate_layout()  # In the middle of a layout, the parent may be using the old size.
        else:
            self.needs_measure[widget] = None

    def measure_pending(self) -> None:
        """Works from the innermost widgets outwards, so a parent is measured once for all its children."""
        if self._measuring:
            return
        self._measuring = True
        try:
            while self.needs_measure:
                deepest = max(map(_depth, self.needs_measure))
                for widget in [widget for widget in self.needs_measure if _depth(widget) == deepest]:
                    self.needs_measure.pop(widget, None)
                    if widget.alive:
                        widget._layout_box.remeasure()
        finally:
            self._measuring = False

    def failed(self, widget: Widget, error: Exception) -> None:
        """Reports one widget's fault, but only after the other widgets have been laid out."""
        error = widget.source.locate(error) if widget.source else error
        if self._settling:
            self._faults.record(error, "laying out")
            self._failure = self._failure or error
        else:
            self._faults.report(error, "laying out")

    def forget(self, widget: Widget) -> None:
        for waiting in self.needs_refresh, self.needs_measure, self.needs_arrange, self.safe_area_widgets:
            waiting.pop(widget, None)

    def clear(self) -> None:
        self.needs_refresh, self.needs_measure, self.needs_arrange = {}, {}, {}

    def _run_pass(self) -> None:
        for widget in list(self.needs_refresh):
            if widget in self.needs_refresh:
                self.refresh(widget)
        self.measure_pending()
        if not self.needs_refresh:
            # Outermost first, since arranging a widget also arranges what has changed inside it.
            for widget in sorted(self.needs_arrange, key=_depth):
                self.needs_arrange.pop(widget, None)
                if not widget._layout_box.is_arranged and widget.alive:
                    widget._layout_box.arrange()

    def _give_up(self) -> None:
        """Lays out once more, and then counts all as done, so that later changes are still followed."""
        culprit = next(iter(self.needs_refresh or self.needs_arrange))
        self.needs_refresh = {}
        self._run_pass()
        for widget in self.needs_arrange:
            widget._layout_box.mark_arranged()
        self.clear()
        self.failed(culprit, RunawayError(f"{culprit!r} keeps changing in layout", "Break the cycle."))
