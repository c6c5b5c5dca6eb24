"""Sparks, wisps and the flare. Each is a prefab with a `Harm`, and the horde does the rest."""

import math
from functools import partial
from typing import Any

from coir import Component, Delay, Destroy, FadeOut, Node, ScaleTo

from .horde import Harm, Monster
from .night import Night

RANGE, SPEED, SPREAD = 480, 800, 0.2
ORBIT, ORBIT_SPEED = 135, 3.2


class Lantern(Component):
    """On the hero. Only the flare waits for the player."""

    world: Node
    _wait = 0.0

    def awake(self) -> None:
        self._night, self._harms = self.engine.facade[Night], self.engine.objects.query(Harm)
        self._wisps: list[Node] = []
        self.engine.events.on("hero.flare", self._flare, owner=self)
        self.engine.events.on("hero.bitten", lambda _: self._burst("shove", 170), owner=self)
        self.engine.every(0.1, self._recharge, owner=self)

    def update(self, dt: float) -> None:
        night, (x, y) = self._night, self.node.position
        self._harms.move_along("velocity", dt)
        self._wait -= dt
        if self._wait <= 0:
            self._wait = 1 / night.rate
            if prey := self.engine.objects.query(Monster).nearest((x, y), RANGE):
                self._shoot(math.atan2(prey.y - y, prey.x - x))
        while len(self._wisps) < night.wisps:
            self._wisps.append(self._spawn("wisp"))
        for number, wisp in enumerate(self._wisps):
            angle = self.engine.clock.time * ORBIT_SPEED + math.tau * number / len(self._wisps)
            wisp.position = x + ORBIT * math.cos(angle), y + ORBIT * math.sin(angle)

    def on_destroy(self) -> None:
        self._harms.destroy_all()

    def _shoot(self, aim: float) -> None:
        count = int(self._night.sparks)
        for number in range(count):
            angle = aim + SPREAD * (number - (count - 1) / 2)
            self.engine.after(0.02 * number, partial(self._spark, angle), owner=self)
        self.engine.sound.play("shoot")

    def _spark(self, angle: float) -> None:
        velocity = SPEED * math.cos(angle), SPEED * math.sin(angle)
        spark = self._spawn(
            "spark", velocity=velocity, hits=self._night.pierce, rotation=-math.degrees(angle)
        )
        self.engine.after(RANGE / SPEED, spark.destroy, owner=spark)

    def _recharge(self) -> None:
        self._night.charge = min(self._night.charge + self._night.recharge / 10, 1)

    def _flare(self, _: object) -> None:
        if self._night.charge == 1:
            self._night.charge = 0
            self._burst("flare", self._night.glare)
            self.engine.events.emit("hero.flared")

    def _burst(self, prefab: str, radius: float) -> None:
        ring = self._spawn(prefab)
        grow = ScaleTo(radius / Harm.of(ring).radius, 0.4, ease="out_cubic")
        ring.run((grow | Delay(0.2) + FadeOut(0.25)) + Destroy())

    def _spawn(self, prefab: str, **values: object) -> Any:
        return self.engine.objects.spawn(prefab, values, parent=self.world, position=self.node.position)
