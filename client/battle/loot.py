"""What monsters leave behind, and how it flies to the hero."""

import numpy as np

from coir import FLOAT, Column, Component, LogicSystem, Sprite

from ..tables import Drop
from .hero import Hero
from .horde import Banished
from .night import Night
from .steering import length

GRASP, PULL = 40, 1800
ON_THE_GROUND = -10_000


class Loot(Component):
    flight = Column(FLOAT, 0, "Its speed, which grows once the hero has been near.")
    drop: Drop


class Pickups(LogicSystem):
    observes = (Loot,)

    def start(self) -> None:
        self.engine.events.on(Banished, self._drop, owner=self)

    def process(self, dt: float) -> None:
        if not self.query:
            return
        for hero in self.engine.objects.query(Hero):
            night = self.engine.facade[Night]
            with self.query.edit() as rows:
                way = np.array(hero.position)[:, None] - rows.position.T
                distance = length(way)
                rows.flight += PULL * dt * ((distance < night.magnet) | (rows.flight > 0))
                rows.position += (way * np.minimum(rows.flight * dt / distance, 1)).T
            for node in [self.query[index] for index in np.flatnonzero(distance < GRASP).tolist()]:
                drop = Loot.of(node).drop
                night.collect(drop)
                self.engine.sound.play(drop.sound)
                node.destroy()

    def _drop(self, fallen: Banished) -> None:
        engine, monster = self.engine, fallen.monster
        drops, luck = monster.species.drops, engine.facade[Night].luck
        if drops and (monster.leader or engine.random.random() < luck):
            drop = engine.tables["drops"][engine.random.choice(drops)]
            world = engine.flows.current.camera
            Loot(Sprite(drop.id, parent=world, position=monster.node.position, z=ON_THE_GROUND), drop=drop)
