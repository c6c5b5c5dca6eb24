"""The monsters. All of one kind move in a single array expression."""

import math
from dataclasses import dataclass

import numpy as np

from coir import Animate, EngineSystem, Group, Node, ScaleTo, Sprite

from .arena import frames


@dataclass(frozen=True)
class Kind:
    name: str
    speed: float
    points: int
    color: str
    height: float
    """Above its shadow."""


SLIME = Kind("slime", speed=75, points=10, color="#7ade76", height=34)
BAT = Kind("bat", speed=150, points=25, color="#a07df0", height=62)

SPAWN_DISTANCE = 640
ELBOW_ROOM = 62


class Monster(Sprite):
    def __init__(self, kind: Kind, world: Node, position: tuple[float, float]) -> None:
        super().__init__(f"art/{kind.name}0.png", parent=world, position=position, scale=0, name=kind.name)
        self.kind = kind
        Sprite("art/shadow.png", parent=self, position=(0, -kind.height), z=-1)
        self.run(Animate(frames(kind.name), 9 / kind.speed).forever() | ScaleTo(1, 0.4, ease="out_back"))


class Horde:
    def __init__(self, engine: EngineSystem, world: Node, prey: Node) -> None:
        self.monsters: Group[Monster] = Group()
        self._kinds: dict[Kind, Group[Monster]] = {SLIME: Group(), BAT: Group()}
        self._engine = engine
        self._world = world
        self._prey = prey
        self._age = 0.0
        self._owed = 3.0
        engine.variables.watch("features.bats", lambda _: self._kinds[BAT].destroy_all(), owner=world)

    def advance(self, dt: float) -> None:
        self._age += dt
        self._owed += dt * (1 + self._age / 16)
        while self._owed >= 1:
            self._owed -= 1
            self._spawn()
        for kind, group in self._kinds.items():
            with group.edit() as rows:
                way = self._prey.position - rows.position
                rows.position += way / np.maximum(np.hypot(*way.T), 1)[:, None] * kind.speed * dt
                rows.z = -rows.y
        for one, other in self.monsters.collisions(self.monsters, distance=ELBOW_ROOM):
            across, up = (one.x - other.x) * 2 * dt, (one.y - other.y) * 2 * dt
            one.position, other.position = (one.x + across, one.y + up), (other.x - across, other.y - up)

    def _spawn(self) -> None:
        chance = self._engine.random
        bat = chance.random() < 0.25 and self._age > 4 and self._engine.variables["features.bats"]
        angle, (x, y) = chance.uniform(0, math.tau), self._prey.position
        place = x + SPAWN_DISTANCE * 0.8 * math.cos(angle), y + SPAWN_DISTANCE * math.sin(angle)
        monster = self.monsters.add(Monster(BAT if bat else SLIME, self._world, place))
        self._kinds[monster.kind].add(monster)
