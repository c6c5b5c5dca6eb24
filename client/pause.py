"""The pause window. Its layout is assets/ui/pause.xml."""

from typing import Any

from coir import IWindow
from coir.gui import Widget


class PauseWindow(IWindow):
    def on_open(self, **args: Any) -> None:
        self.engine.pause("menu")

    def on_close(self) -> None:
        self.engine.resume("menu")

    def on_click(self, widget: Widget) -> None:
        if widget.name == "leave":
            question = self.engine.translations.gettext("Leave, and lose this round?")
            self.gui.confirm(question).when_closed(self._leave, owner=self)

    def _leave(self, sure: bool) -> None:
        if sure:
            self.engine.events.emit("game.leave")
