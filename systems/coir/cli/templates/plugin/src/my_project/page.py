"""A page of the debugger."""

from coir.debugger import Figures, Page

from .stopwatch import Stopwatch


class StopwatchPage(Page):
    def create(self) -> None:
        self.heading("Time played")
        self.figures = Figures(parent=self.root)

    def update(self) -> None:
        self.figures.show({"seconds": int(self.engine.get(Stopwatch).seconds)})
