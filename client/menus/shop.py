"""The shop and the bag: two views of the table of items. commands.py does the buying and wearing."""

from dataclasses import asdict
from typing import Any

from coir import IWindow, Mediator, Model, interest

from ..player import Player


class Wares(IWindow, Mediator):
    def on_open(self, **args: Any) -> None:
        tr = self.engine.translations.gettext
        self.data.wares = [
            Model(**asdict(item) | {"name": tr(item.name), "text": tr(item.text)})
            for item in self.engine.tables["items"].rows
        ]
        self.refresh()

    @interest("player.bag", "player.worn")
    def refresh(self, _: object = None) -> None:
        player = self.engine.facade[Player]
        for ware in self.data.wares:
            ware.owned, ware.worn = ware.id in player.bag, ware.id in player.worn.values()


class Shop(Wares):
    def on_open(self, **args: Any) -> None:
        super().on_open()
        self.engine.variables.watch("features.shop", lambda _: self.close(), owner=self)


class Bag(Wares):
    def on_open(self, **args: Any) -> None:
        super().on_open()
        self.data.owned = [ware for ware in self.data.wares if ware.owned]
