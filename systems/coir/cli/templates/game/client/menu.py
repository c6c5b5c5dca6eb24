"""The window before and after a round. Its layout is assets/ui/menu.xml."""

from coir import IWindow
from coir.gui import Widget


class Menu(IWindow):
    def on_open(self, stars: int | None = None, **args: object) -> None:
        self["message"].text = "Catch the falling stars" if stars is None else f"You caught {stars}"

    def on_click(self, widget: Widget) -> None:
        if widget.name == "play":
            self.engine.events.emit("game.play")
            self.close()
