"""Their windows need no code: the layouts bind to the proxies and emit events."""

from coir import MoveBy

from ..clearing import Clearing


class Menu(Clearing):
    """Opens the window of its own name."""

    def enter(self) -> None:
        self.build("forest", zoom=1.25)
        bob = MoveBy((0, 10), 1.6, ease="in_out_sine")
        window = self.engine.gui.push(self.name)
        window["logo"].run((bob + bob.reversed()).forever())


class Welcome(Menu):
    """Log in, or play as a guest."""


class Lobby(Menu):
    """Play, or shop first."""
