"""A player made of code, switched on by `features.autoplay`. Its nights earn nothing."""

import math

import numpy as np

from coir import System

from .battle.flow import Battle
from .battle.horde import Monster
from .battle.interludes import LevelUp, Results
from .battle.loot import Loot
from .battle.steering import length

FEAR, CORNERED = 230, 110
READING_SECONDS = {LevelUp: 0.7, Results: 2.5}


class Autoplay(System):
    feature = "features.autoplay"

    def start(self) -> None:
        self.engine.start_task(self._play(), owner=self)

    def stop(self) -> None:
        if "night" in self.engine.facade:
            self.engine.facade["night"].steering = 0, 0

    async def _play(self) -> None:
        engine, flows = self.engine, self.engine.flows
        while True:
            flow = flows.current
            await engine.wait(READING_SECONDS.get(type(flow), 0.1))
            if flow is not flows.current:
                continue
            if isinstance(flow, Battle):
                self._fight(flow)
            elif isinstance(flow, LevelUp):
                flows.pop(flow.offers[0])
            elif flow.name != "pause":
                engine.events.emit("game.play")

    def _fight(self, battle: Battle) -> None:
        """Away from what is near, towards loot, and else round the middle."""
        objects, place = self.engine.objects, np.array(battle.hero.node.position)
        angle = self.engine.clock.time / 3
        goal = np.add(battle.hero.arena.bounds.center, (260 * math.cos(angle), 260 * math.sin(angle)))
        if loot := objects.query(Loot).nearest(battle.hero.node.position, 450):
            goal = np.array(loot.position)
        away = place[:, None] - objects.query(Monster).read("position").T
        distance = length(away)
        fear = away @ (6 * np.maximum(1 - distance / FEAR, 0) ** 2 / distance)
        battle.night.steering = tuple((goal - place) / length(goal - place) + fear)
        battle.night.practice = True
        if (distance < CORNERED).any():
            self.engine.events.emit("hero.flare")
