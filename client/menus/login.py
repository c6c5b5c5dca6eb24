"""The login window. The password is bound to nothing: it goes from its field straight to the server."""

from typing import Any

from coir import IWindow, RequestError
from coir.gui import Widget

from ..online.system import Online


class LoginWindow(IWindow):
    def on_open(self, **args: Any) -> None:
        self.data.busy, self.data.problem = False, ""

    async def on_click(self, widget: Widget) -> None:
        if widget.name in ("enter", "create"):
            await self._send(create=widget.name == "create")

    async def on_submit(self, widget: Widget) -> None:
        if widget.name == "account":
            self["password"].focus()
        else:
            await self._send(create=False)

    def on_close(self) -> None:
        if self.data.busy:
            self.engine.get(Online).log_out()

    async def _send(self, *, create: bool) -> None:
        if self.data.busy:
            return
        self.data.busy, self.data.problem = True, ""
        name, password = self["account"].text.strip(), self["password"].text
        try:
            await self.engine.get(Online).log_in(name, password, create=create)
        except RequestError as error:
            reason = error.reason if self.engine.net.find("lobby") else "The server cannot be reached"
            self.data.problem = self.engine.translations.gettext(reason)
        self.data.busy = False
        if not self.data.problem:
            self.engine.events.emit("game.lobby")
