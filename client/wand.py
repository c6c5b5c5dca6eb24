"""Shooting, and ammunition that refills."""

import math

from coir import Destroy, EngineSystem, Group, MoveBy, Node, RotateBy, Sprite, Vector

from .arena import ABOVE
from .status import Status

REFILL_SECONDS = 0.4
RANGE, FLIGHT_SECONDS = 900, 0.85


class Wand:
    def __init__(self, engine: EngineSystem, world: Node, holder: Node, status: Status) -> None:
        self.bolts: Group[Sprite] = Group()
        self._engine = engine
        self._world = world
        self._holder = holder
        self._status = status
        engine.every(REFILL_SECONDS, self._refill, owner=holder)

    def shoot(self, target: Vector) -> None:
        """Towards a point in the world."""
        if not self._status.ammunition:
            return
        self._status.ammunition -= 1
        self._status.shots += 1
        self._engine.sound.play("shoot")
        x, y = self._holder.position
        angle = math.atan2(target[1] - y, target[0] - x)
        bolt = self.bolts.add(Sprite("spark", parent=self._world, position=(x, y), z=ABOVE))
        Sprite("glow", parent=bolt, color="#ffb02e", blend="add", z=-1)
        flight = MoveBy((RANGE * math.cos(angle), RANGE * math.sin(angle)), FLIGHT_SECONDS)
        bolt.run((flight | RotateBy(720, FLIGHT_SECONDS)) + Destroy())

    def _refill(self) -> None:
        self._status.ammunition = min(self._status.ammunition + 1, self._status.capacity)
