"""The login window. The password is bound to nothing: it goes from its field straight to the server."""

from typing import Any

from coir import IWindow
from coir.gui import Widget

from .online import Online


class LoginWindow(IWindow):
    def on_open(self, **args: Any) -> None:
        self.data.busy, self.data.problem = False, ""

    def on_click(self, widget: Widget) -> None:
        if widget.name in ("enter", "create"):
            self._send(create=widget.name == "create")

    def on_submit(self, widget: Widget) -> None:
        if widget.name == "account":
            self["password"].focus()
        else:
            self._send(create=False)

    def on_close(self) -> None:
        if self.data.busy:
            self.engine.get(Online).log_out()

    def _send(self, *, create: bool) -> None:
        if not self.data.busy:
            self.data.busy, self.data.problem = True, ""
            name, password = self["account"].text.strip(), self["password"].text
            self.engine.get(Online).log_in(name, password, create=create).then(self._welcome, self._refused)

    def _welcome(self, _: object) -> None:
        self.data.busy = False
        self.close()

    def _refused(self, reason: str) -> None:
        reached = self.engine.net.find("lobby") is not None
        self.data.busy = False
        self.data.problem = self.engine.translations.gettext(
            reason if reached else "The server cannot be reached"
        )
