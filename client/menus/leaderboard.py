"""Everybody's best scores or, for a guest, the player's own."""

from typing import Any

from coir import IWindow


class Leaderboard(IWindow):
    def on_open(self, **args: Any) -> None:
        self.engine.variables.watch("features.leaderboard", lambda _: self.close(), owner=self)
        self.engine.events.emit("online.refresh")
