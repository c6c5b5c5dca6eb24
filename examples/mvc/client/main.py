"""A shop. A click runs commands, they change a proxy, and the window follows: `coir run examples/mvc`."""

from dataclasses import dataclass

from coir import STOP, Command, IWindow, Mediator, Proxy, interest

PRICE = 40


@dataclass
class Player(Proxy):
    gold: int = 100
    potions: int = 0


class Confirm(Command):
    async def execute(self, button):
        return None if await self.engine.gui.confirm(f"Pay {PRICE} gold?") else STOP


class Buy(Command):
    def execute(self, button):
        player = self.facade[Player]
        player.gold -= PRICE
        player.potions += 1


class Shop(IWindow, Mediator):
    @interest("player.gold")
    def follow_gold(self, gold):
        self["buy"].enabled = gold >= PRICE


def main(engine):
    engine.facade.register(Player())
    engine.facade.bind("shop.buy", Confirm, Buy)
    engine.gui.register("shop", Shop)
    engine.gui.open("shop")
