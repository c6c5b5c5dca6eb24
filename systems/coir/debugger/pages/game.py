"""The page of a game's own counters and curves."""

from coir.debugger.gauges import Gauges
from coir.debugger.page import Page


class GamePage(Page):
    def create(self) -> None:
        self._gauges = Gauges(self.root, self.overlay.readings, small=False)

    def update(self) -> None:
        self._gauges.show()
