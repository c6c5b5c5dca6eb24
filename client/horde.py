"""The monsters. All of one species move in a single array expression."""

import math
from functools import partial

import numpy as np

from coir import EngineSystem, Group, Node, ScaleTo, Sprite, Vector

from .art import animation
from .data import Species

SPAWN_DISTANCE = 640
ELBOW_ROOM = 62


class Monster(Sprite):
    def __init__(self, engine: EngineSystem, species: Species, world: Node, position: Vector) -> None:
        super().__init__(f"{species.id}0", parent=world, position=position, scale=0, name=species.id)
        self.species = species
        Sprite("shadow", parent=self, position=(0, -species.height), z=-1)
        self.run(animation(engine, species.id).forever() | ScaleTo(1, 0.4, ease="out_back"))


class Horde:
    def __init__(self, engine: EngineSystem, world: Node, prey: Node) -> None:
        self.monsters: Group[Monster] = Group()
        self._herds: dict[Species, Group[Monster]] = {row: Group() for row in engine.tables["monsters"].rows}
        self._engine = engine
        self._world = world
        self._prey = prey
        self._age = 0.0
        self._owed = 3.0
        for species, herd in self._herds.items():
            if species.feature:
                engine.variables.watch(species.feature, partial(_disperse, herd), owner=world)

    def advance(self, dt: float) -> None:
        self._age += dt
        self._owed += dt * (1 + self._age / 16)
        while self._owed >= 1:
            self._owed -= 1
            self._spawn()
        for species, herd in self._herds.items():
            with herd.edit() as rows:
                way = self._prey.position - rows.position
                rows.position += way / np.maximum(np.hypot(*way.T), 1)[:, None] * species.speed * dt
                rows.z = -rows.y
        for one, other in self.monsters.collisions(self.monsters, distance=ELBOW_ROOM):
            across, up = (one.x - other.x) * 2 * dt, (one.y - other.y) * 2 * dt
            one.position, other.position = (one.x + across, one.y + up), (other.x - across, other.y - up)

    def _spawn(self) -> None:
        engine, chance = self._engine, self._engine.random
        awake = [
            s for s in self._herds if self._age >= s.after and (not s.feature or engine.variables[s.feature])
        ]
        for species in chance.choices(awake, [species.weight for species in awake]) if awake else ():
            angle, (x, y) = chance.uniform(0, math.tau), self._prey.position
            place = x + SPAWN_DISTANCE * 0.8 * math.cos(angle), y + SPAWN_DISTANCE * math.sin(angle)
            self._herds[species].add(self.monsters.add(Monster(engine, species, self._world, place)))


def _disperse(herd: Group[Monster], on: bool) -> None:
    herd.destroy_all()
