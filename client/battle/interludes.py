"""Flows that are pushed over the battle, which stands still below them."""

from coir import Flow, Model

from ..tables import Upgrade
from .night import Night, NightEnded

GRACE_SECONDS = 0.4
"""So that a tap that was meant for the battle chooses nothing."""
COUNTING_SECONDS = 0.8


class Pause(Flow):
    see_through = True

    async def enter(self) -> None:
        choice = await self.engine.gui.open("pause")
        self.machine.pop()
        if choice == "leave":
            self.engine.events.emit("battle.over", False)


class LevelUp(Flow):
    """Gives the upgrade that was chosen."""

    see_through = True

    async def enter(self, offers: list[Upgrade]) -> None:
        self.offers = offers
        engine = self.engine
        ranks, tr = engine.facade[Night].ranks, engine.translations.gettext
        cards = [
            Model(upgrade=row, name=tr(row.name), text=tr(row.text), rank=ranks[row.id] + 1) for row in offers
        ]
        engine.gui.open("upgrades", cards=cards)
        engine.sound.play("level")
        await engine.wait(GRACE_SECONDS)
        button = await engine.wait("upgrade.choose")
        self.machine.pop(button.item.upgrade)


class Results(Flow):
    see_through = True

    async def enter(self, end: NightEnded, record: bool) -> None:
        window = self.engine.gui.open("results", end=end, record=record, score=0)
        clock = self.engine.clock
        began = clock.time
        while window.data.score < end.score:
            await self.engine.wait()
            window.data.score = round(end.score * min((clock.time - began) / COUNTING_SECONDS, 1))
