"""Thousands of monsters. They walk, are hit and bite as arrays; Python visits one only when it falls."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from coir import FLOAT, VECTOR, Column, Component, LogicSystem, Sprite, Vector

from ..tables import Species
from .hero import Hero
from .night import Night
from .steering import Array, jostle, length

REACH = 580
"""No harm is looked for further from the hero."""
HERO_GIRTH, SMALL_GIRTH = 20, 22
STAGGER_SECONDS, TURN_SECONDS = 0.25, 0.025
FALLS_A_SECOND = 240
"""The rest wait, out of sight, so a flare that fells hundreds does not stall a frame."""


class Harm(Component):
    radius = Column(FLOAT, 20, "How far it reaches, before its node's scale.")
    damage = Column(FLOAT, 1, "The health that it takes, before the hero's own factor.")
    push = Column(FLOAT, 0, "The speed at which it throws a small monster back.")
    velocity = Column(VECTOR, (0, 0), "Units a second.")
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
    node: Sprite

    def rise(self, species: Species, strength: float, *, hurry: float, leader: bool) -> None:
        self.species, self.leader, self.node.image = species, leader, species.id
        self.health, self.girth, self.squash = species.health * strength, species.girth, species.squash
        self.speed, self.tempo = species.speed * hurry, species.tempo * hurry
        self.resume()


@dataclass(frozen=True)
class Banished:
    monster: Monster


class Horde(LogicSystem):
    observes = (Monster,)
    _waited = 0.0

    def process(self, dt: float) -> None:
        """At a full frame rate, deciding and dressing take turns, so no one frame has to do both."""
        if not self.query:
            return
        self.query.move_along("velocity", dt)
        self._waited += dt
        decides = self._waited > TURN_SECONDS
        for node, hero in self.engine.objects.query(Hero).items():
            if decides:
                self._decide(node.position, hero.vulnerable, self._waited)
                self._waited = 0
            if not decides or dt > TURN_SECONDS:
                self._dress(node.position)

    def _decide(self, prey: Vector, vulnerable: bool, dt: float) -> None:
        with self.query.edit() as rows:
            place, velocity, alive = self.query.read("position").T, rows.velocity.T, rows.health > 0
            way = np.array(prey)[:, None] - place
            distance = length(way)
            heading = way / distance
            pace, shove = jostle(place, heading, self.engine.random)
            velocity += (heading * (rows.speed * pace) + shove - velocity) * min(5 * dt, 1)
            rows.stagger = np.maximum(rows.stagger - dt / STAGGER_SECONDS, 0)
            exposed = np.flatnonzero((distance < REACH) & alive & (rows.stagger == 0))
            self._strike(rows, exposed, place, heading)
        fallen = np.flatnonzero(~alive & (rows.stagger < 0.7))[: math.ceil(FALLS_A_SECOND * dt)]
        if len(fallen):
            self._banish([Monster.of(self.query[index]) for index in fallen.tolist()])
        if vulnerable and (alive & (distance < rows.girth + HERO_GIRTH)).any():
            self.engine.events.emit("hero.bitten")

    def _strike(self, rows: Any, near: Array, place: Array, heading: Array) -> None:
        """`hit` has a row for each harm and a column for each monster that is near."""
        harms = self.engine.objects.query(Harm)
        with harms.edit() as blows:
            across, up = place[0, near] - blows.x[:, None], place[1, near] - blows.y[:, None]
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

    def _dress(self, lantern: Vector) -> None:
        """They wobble out of the dark. A hit makes one swell and flush, and the fallen shrink away."""
        read = self.query.read
        place, stagger = read("position").T, read("stagger")
        size = np.where(read("health") > 0, 1 + 0.3 * stagger, stagger)
        wobble = read("squash") * np.sin(read("tempo") * (self.engine.clock.time % 3600), dtype=np.float32)
        light = np.clip(340 - length(np.array(lantern)[:, None] - place) / 4, 125, 255)
        flushed = light * (1 - 0.7 * stagger)
        with self.query.edit() as rows:
            rows.scale_x, rows.scale_y = size + size * wobble, size - size * wobble
            rows.color = np.array([light, flushed, flushed]).T
            rows.z = -place[1] - read("girth")

    def _banish(self, fallen: list[Monster]) -> None:
        night = self.engine.facade[Night]
        night.kills += len(fallen)
        night.score += sum(monster.species.points for monster in fallen) * night.number
        for monster in fallen:
            monster.pause()
            monster.node.scale = 0
            self.engine.events.emit(Banished(monster))
