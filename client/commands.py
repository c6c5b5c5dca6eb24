"""All that changes the player. main.py binds these to events."""

from coir import STOP, Command
from coir.gui import Widget

from .battle.night import NightEnded
from .player import Player

SCORES_KEPT = 10


class Buy(Command):
    def execute(self, button: Widget) -> object:
        player, item = self.facade[Player], self.engine.tables["items"][button.item.id]
        if item.id in player.bag or player.gold < item.price:
            return STOP
        player.gold -= item.price
        player.bag = [*player.bag, item.id]
        self.engine.sound.play("buy")
        return None


class Wear(Command):
    def execute(self, button: Widget) -> None:
        player = self.facade[Player]
        player.worn = player.worn | {button.item.slot: button.item.id}


class Reward(Command):
    def execute(self, end: NightEnded) -> object:
        if end.practice:
            return STOP
        player = self.facade[Player]
        player.gold += end.gold
        player.nights += 1
        player.dawns += end.won
        player.kills += end.kills
        if end.score:
            player.scores = sorted([*player.scores, end.score], reverse=True)[:SCORES_KEPT]
        return None


class ForgetScores(Command):
    def execute(self, _: object) -> None:
        self.facade[Player].scores = []


class Save(Command):
    def execute(self, _: object) -> None:
        self.engine.saves.save("progress", self.facade[Player])
