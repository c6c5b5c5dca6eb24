"""Thousands of monsters. They walk, are hit and bite as arrays; Python visits one only when it falls."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from coir import FLOAT, VECTOR, Column, Component, LogicSystem, Vector

from ..tables import Species
from .hero import Hero
from .night import Night
from .steering import Array, jostle, length

REACH = 580
"""No harm is looked for further from the hero."""
HERO_GIRTH, SMALL_GIRTH = 20, 22
STAGGER_SECONDS = 0.25
FALLS_A_SECOND = 240
"""The rest wait, out of sight, so a flare that fells hundreds does not stall a frame."""


class Harm(Component):
    radius = Column(FLOAT, 20, "How far it reaches, before its node's scale.")
    damage = Column(FLOAT, 1, "The health that it takes, before the hero's own factor.")
    push = Column(FLOAT, 0, "The speed at which it throws a small monster back.")
    hits = Column(FLOAT, 1e9, "It ends after this many.")


class Monster(Component):
    """One that has fallen is paused, which takes it out of the queries, until a wave needs it again."""

    speed = Column(FLOAT, 60, "Units a second.")
    health = Column(FLOAT, 1, "It falls at 0.")
    girth = Column(FLOAT, SMALL_GIRTH, "Its radius.")
    tempo = Column(FLOAT, 10, "Of its wobble, in radians a second.")
    squash = Column(FLOAT, 0.1, "How far it wobbles.")
    velocity = Column(VECTOR, (0, 0), "Units a second.")
    stagger = Column(FLOAT, 0, "From 1 after a hit to 0, when it can be hit again.", minimum=0)
    species: Species
    leader = False


@dataclass(frozen=True)
class Banished:
    monster: Monster


class Horde(LogicSystem):
    observes = (Monster,)

    def process(self, dt: float) -> None:
        if not self.query:
            return
        bitten = False
        with self.query.edit() as rows:
            rows.stagger = np.maximum(rows.stagger - dt / STAGGER_SECONDS, 0)
            for node, hero in self.engine.objects.query(Hero).items():
                bitten = self._hunt(rows, node.position, dt) and hero.vulnerable
            self._animate(rows)
            fallen = np.flatnonzero((rows.health <= 0) & (rows.stagger < 0.7))
        if len(fallen):
            self._banish(
                [Monster.of(self.query[index]) for index in fallen[: math.ceil(FALLS_A_SECOND * dt)]]
            )
        if bitten:
            self.engine.events.emit("hero.bitten")

    def _hunt(self, rows: Any, prey: Vector, dt: float) -> bool:
        """Returns whether any has reached the prey."""
        place, velocity = rows.position.T, rows.velocity.T
        way = np.array(prey)[:, None] - place
        distance, alive = length(way), rows.health > 0
        heading = way / distance
        pace, shove = jostle(place, heading, self.engine.random)
        velocity += (heading * (rows.speed * pace) + shove - velocity) * min(5 * dt, 1)
        self._strike(rows, np.flatnonzero((distance < REACH) & alive & (rows.stagger == 0)), heading)
        place += velocity * dt
        rows.z = -rows.y - rows.girth
        red, green, blue = rows.color.T  # They come out of the dark, and flush when they are hit.
        red[:] = np.clip(340 - distance / 4, 125, 255)
        green[:] = blue[:] = red * (1 - 0.7 * rows.stagger)
        return bool((alive & (distance < rows.girth + HERO_GIRTH)).any())

    def _strike(self, rows: Any, near: Any, heading: Array) -> None:
        """`hit` has a row for each harm and a column for each monster that is near."""
        harms = self.engine.objects.query(Harm)
        with harms.edit() as blows:
            across, up = rows.x[near] - blows.x[:, None], rows.y[near] - blows.y[:, None]
            hit = across**2 + up**2 < ((blows.radius * blows.scale_x)[:, None] + rows.girth[near]) ** 2
            touched = hit.any(axis=0)
            near, hit = near[touched], hit[:, touched]
            hit &= hit.cumsum(axis=1) <= blows.hits[:, None]
            blows.hits -= hit.sum(axis=1)
            rows.health[near] -= blows.damage @ hit * self.engine.facade[Night].damage
            rows.stagger[near] = hit.any(axis=0)
            push = blows.push @ hit * (SMALL_GIRTH / rows.girth[near]) ** 2
            rows.velocity[near] -= (heading[:, near] * push).T
        for node in [harms[index] for index in np.flatnonzero(blows.hits < 1).tolist()]:
            node.destroy()

    def _animate(self, rows: Any) -> None:
        """All wobble. One that is hit swells, and one that has fallen shrinks away."""
        size = np.where(rows.health > 0, 1 + 0.3 * rows.stagger, rows.stagger)
        wobble = rows.squash * np.sin(rows.tempo * (self.engine.clock.time % 3600), dtype=np.float32)
        rows.scale_x, rows.scale_y = size + size * wobble, size - size * wobble

    def _banish(self, fallen: list[Monster]) -> None:
        night = self.engine.facade[Night]
        night.kills += len(fallen)
        night.score += sum(monster.species.points for monster in fallen) * night.number
        for monster in fallen:
            monster.pause()
            monster.node.scale = 0
            self.engine.events.emit(Banished(monster))
