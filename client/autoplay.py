"""A player made of code, switched on by `features.autoplay`."""

import math

from coir import System

from .battle import Battle
from .menus import Defeat, Title

SIGHT, FEAR = 380, 260


class Autoplay(System):
    feature = "features.autoplay"

    def start(self) -> None:
        self.engine.start_task(self._play(), owner=self)

    async def _play(self) -> None:
        while True:
            flow = self.engine.flows.current
            if isinstance(flow, Title | Defeat):
                await self.engine.wait(2 * isinstance(flow, Defeat))
                self.engine.events.emit("game.play")
            elif isinstance(flow, Battle) and flow.monsters.nearest(flow.hero.node.position, SIGHT):
                self.engine.events.emit("hero.fire")
            await self.engine.wait(0.3)

    def update(self, dt: float) -> None:
        if not isinstance(battle := self.engine.flows.current, Battle):
            return
        # Round the middle, and away from what is near.
        (x, y), (middle_x, middle_y) = battle.hero.node.position, battle.arena.bounds.center
        angle = self.engine.clock.time / 2
        across = (middle_x + 170 * math.cos(angle) - x) / 150
        up = (middle_y + 230 * math.sin(angle) - y) / 150
        for monster in battle.monsters.within((x, y), FEAR):
            distance = max(math.dist((x, y), monster.position), 1)
            push = 3 * (1 - distance / FEAR) / distance
            across, up = across + (x - monster.x) * push, up + (y - monster.y) * push
        battle.status.steering = across, up
