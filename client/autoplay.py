"""A player made of code, switched on by `features.autoplay`."""

import math

from coir import System

from .game import Game

SIGHT, FEAR = 380, 260
PAUSE_AFTER_DEFEAT = 2


class Autoplay(System):
    feature = "features.autoplay"
    requires = (Game,)

    def start(self) -> None:
        self._game = self.engine.get(Game)
        self._defeated_for = 0.0
        self.engine.every(0.3, self._shoot, owner=self)

    def update(self, dt: float) -> None:
        battle = self._game.battle
        self._defeated_for = 0 if battle.raging else self._defeated_for + dt
        if self._defeated_for > PAUSE_AFTER_DEFEAT or "title" in self.engine.gui:
            self._game.play()
            return
        # Round the middle, and away from what is near.
        (x, y), (middle_x, middle_y) = battle.hero.position, battle.arena.start
        angle = self.engine.clock.time / 2
        across = (middle_x + 170 * math.cos(angle) - x) / 150
        up = (middle_y + 230 * math.sin(angle) - y) / 150
        for monster in battle.horde.monsters.within((x, y), FEAR):
            distance = max(math.dist((x, y), monster.position), 1)
            push = 3 * (1 - distance / FEAR) / distance
            across, up = across + (x - monster.x) * push, up + (y - monster.y) * push
        battle.hero.heading = across, up

    def _shoot(self) -> None:
        battle = self._game.battle
        if battle.raging and (prey := battle.horde.monsters.nearest(battle.hero.position, SIGHT)):
            battle.wand.shoot(prey.position)
