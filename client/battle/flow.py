"""A night from dusk to its end."""

from coir import Tween

from ..clearing import Clearing
from ..player import Player
from .controls import Controls
from .effects import Effects
from .hud import Hud
from .interludes import LevelUp, Results
from .night import Night
from .waves import Waves
from .weapons import Lantern

WIDEST_ZOOM, ZOOM_SECONDS = 0.6, 70
OFFERS = 3
SETTING_UP_SECONDS = 0.03
"""The forest and the HUD are built in different frames, behind the fade."""


class Battle(Clearing):
    async def enter(self) -> None:
        engine, player = self.engine, self.engine.facade[Player]
        crowd = engine.variables["battle.crowd"]
        self.night = night = engine.facade.register(Night(player.next_night, crowd > 0), owner=self)
        for item in player.gear():
            night.gain(item)
        while crowd and (upgrades := night.open_upgrades()):  # A crowd is met at full strength.
            night.gain(upgrades[0])

        self.build("battle", zoom=WIDEST_ZOOM if crowd else 1)
        world = self.camera
        world.run(Tween("zoom", ZOOM_SECONDS, to=WIDEST_ZOOM))
        ending = engine.start_task(self._ending(), owner=self)
        await engine.wait(SETTING_UP_SECONDS)
        parts = Controls(self.hero.node), Lantern(self.hero.node, world=world), Waves(world, crowd=crowd)
        engine.facade.register(Hud(), owner=self)
        engine.facade.register(Effects(world), owner=self)
        hurting = engine.events.on("hero.bitten", self._bite, owner=self)
        growing = engine.start_task(self._level_up(), owner=self)

        won = await ending
        for part in *parts, hurting, growing:
            part.cancel()
        self.hero.finish(won)
        record = night.score > max(player.scores, default=0) and not night.practice
        end = night.outcome(won)
        engine.events.emit(end)
        await engine.wait(1.6)
        self.machine.push(Results, end=end, record=record)

    async def _ending(self) -> bool:
        return bool(await self.engine.wait("battle.over"))

    async def _level_up(self) -> None:
        night, chance = self.night, self.engine.random
        while upgrades := night.open_upgrades():
            while night.embers < night.needed:
                await self.engine.wait("night.embers")
            await self.engine.wait()
            night.rise()
            offers = chance.sample(upgrades, min(OFFERS, len(upgrades)))
            night.gain(await self.machine.push(LevelUp, offers=offers))
            self.hero.shield()

    def _bite(self, _: None) -> None:
        self.hero.shield()
        if not self.engine.variables["battle.crowd"]:
            self.night.hearts -= 1
        if self.night.hearts <= 0:
            self.engine.events.emit("battle.over", False)
