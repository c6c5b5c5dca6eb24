"""A widget."""

from coir import STRING, gui

from .stopwatch import Stopwatch


class MyProjectClock(gui.Label):
    """Shows the time played."""

    prefix = gui.Attribute(STRING, "", "Stands before the time.")

    def build(self) -> None:
        super().build()
        self.window.engine.every(0.1, self.invalidate, owner=self)

    def refresh(self) -> None:
        minutes, seconds = divmod(int(self.window.engine.get(Stopwatch).seconds), 60)
        self.text = f"{self.prefix}{minutes}:{seconds:02}"
        super().refresh()
