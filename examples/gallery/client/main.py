"""Every widget, in the default theme. Run it with `coir run examples/gallery`."""

from typing import Any

from coir import EngineSystem, IWindow, ObservableList
from coir.gui import Widget

PICTURES = ["art/slime0.png", "art/bat0.png", "art/heart.png", "art/spark.png", "art/hero0.png"]


class Gallery(IWindow):
    def on_open(self, **args: Any) -> None:
        self.data.rows = range(1, 100_001)
        self.data.cells = ObservableList(PICTURES * 12)

    def on_click(self, widget: Widget) -> None:
        if widget.name == "alert":
            self.gui.alert("The shop opens at dawn.", "Closed")
        elif widget.name == "confirm":
            self.gui.confirm("Spend 30 gold?").when_closed(lambda sure: self.gui.toast(f"Answer: {sure}"))
        elif widget.name == "loading":
            self.engine.after(1.5, self.gui.loading("Saddling the horses").close)

    def on_link(self, widget: Any) -> None:
        self.gui.toast(f"You followed the link to {widget.link}")


def main(engine: EngineSystem) -> None:
    engine.gui.register("gallery", Gallery)
    engine.gui.open("gallery", tab=0, volume=0.6, level="normal", name="", stick=(0, 0))
