"""The monsters, and what they leave behind. They all move in a single array expression."""

import math

import numpy as np
from coir import FLOAT, Blink, Column, Component, Delay, Destroy, JumpBy, Node, ScaleTo

from .data import Item, Species

SPAWN_DISTANCE, ELBOW_ROOM = 640, 62


class Loot(Component):
    item: Item

    def awake(self) -> None:
        self.node.run(JumpBy((0, 0), 0.5, height=50) + Delay(7) + Blink(6, 1.5) + Destroy())


class Monster(Component):
    speed = Column(FLOAT, 0, "Units a second.")
    species: Species

    def awake(self) -> None:
        walk = self.engine.atlases.animation(f"art/sprites.json#{self.node.name}")
        self.node.run(walk.forever() | ScaleTo(1, 0.4, ease="out_back"))
        if self.node.feature:
            self.engine.variables.watch(self.node.feature, lambda _: self.node.destroy(), owner=self)


class Horde(Component):
    """On the world's node."""

    prey: Node
    _age, _owed = 0.0, 3.0

    def update(self, dt: float) -> None:
        self._age += dt
        self._owed += dt * (1 + self._age / 16)
        while self._owed >= 1:
            self._owed -= 1
            self._spawn()
        monsters = self.engine.objects.query(Monster)
        one, other = monsters.collision_indices(monsters, distance=ELBOW_ROOM)
        with monsters.edit() as rows:
            way, apart = self.prey.position - rows.position, rows.position[one] - rows.position[other]
            rows.position += way * (rows.speed * dt / np.maximum(np.hypot(*way.T), 1))[:, None]
            np.add.at(rows.position, np.r_[one, other], np.r_[apart, -apart] * 2 * dt)
            rows.z = -rows.y

    def _spawn(self) -> None:
        engine, chance, rows = self.engine, self.engine.random, self.engine.tables["monsters"].rows
        awake = [s for s in rows if self._age >= s.after and (not s.feature or engine.variables[s.feature])]
        for kind in chance.choices(awake, [kind.weight for kind in awake]) if awake else ():
            angle, (x, y) = chance.uniform(0, math.tau), self.prey.position
            place = x + SPAWN_DISTANCE * 0.8 * math.cos(angle), y + SPAWN_DISTANCE * math.sin(angle)
            look = {
                "image": f"{kind.id}0",
                "name": kind.id,
                "feature": kind.feature,
                "shadow/y": -kind.height,
            }
            monster = engine.objects.spawn(
                "monster", look, parent=self.node, position=place, speed=kind.speed
            )
            Monster.of(monster).species = kind
