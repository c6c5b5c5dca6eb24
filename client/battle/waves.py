"""Sends the waves of tables/waves.csv, and then the dawn."""

import math

from coir import Camera, Component, Sprite

from ..tables import Wave
from .horde import Banished, Monster
from .night import Night

TOUGHER = 1.5
"""Each night multiplies their health by this."""
MOST = 5000
REFILL = 300
"""Monsters a second, in a crowd."""
MARGIN = 90
"""They appear this far outside the view."""


class Waves(Component):
    """On the camera."""

    node: Camera
    crowd = 0
    """If set, it keeps so many of the last wave alive."""
    _wave: Wave
    _owed = 0.0

    def start(self) -> None:
        self._night, self._monsters = self.engine.facade[Night], self.engine.objects.query(Monster)
        self._resting: list[Monster] = []
        self.engine.events.on(Banished, self._keep, owner=self)
        self.engine.start_task(self._night_through(self.engine.tables["waves"].rows), owner=self)
        for _ in range(self.crowd - len(self._monsters)):
            self._spawn(self._wave.monsters, distance=self.engine.random.uniform(0.2, 1.8) ** 0.5)

    def update(self, dt: float) -> None:
        due, self._owed = divmod(self._owed + (REFILL if self.crowd else self._wave.rate) * dt, 1)
        for _ in range(min(int(due), (self.crowd or MOST) - len(self._monsters))):
            self._spawn(self._wave.monsters)

    async def _night_through(self, waves: tuple[Wave, ...]) -> None:
        night = self._night
        night.length = sum(wave.seconds for wave in waves)
        for wave in waves:
            self._wave = waves[-1] if self.crowd else wave
            night.luck = self._wave.luck
            self.engine.events.emit(wave)
            for leader in wave.leaders:
                self._spawn((leader,), leader=True)
            for _ in range(wave.seconds):
                night.monsters = len(self._monsters)
                await self.engine.wait(1)
                night.seconds += 1
        self.engine.events.emit("battle.over", True)

    def _spawn(self, choices: tuple[str, ...], *, distance: float = 1, leader: bool = False) -> None:
        """At a distance of 1, it is just out of sight."""
        chance, view = self.engine.random, self.node.view
        species = self.engine.tables["monsters"][chance.choice(choices)]
        monster = self._resting.pop() if self._resting else Monster(Sprite(species.id, parent=self.node))
        strength = self._wave.strength * TOUGHER ** (self._night.number - 1)
        monster.rise(species, strength, hurry=chance.uniform(0.85, 1.15), leader=leader)
        angle, (x, y) = chance.uniform(0, math.tau), view.center
        across, up = math.cos(angle), math.sin(angle)
        distance /= max(abs(across) / (view.width / 2 + MARGIN), abs(up) / (view.height / 2 + MARGIN))
        monster.node.position = x + across * distance, y + up * distance

    def _keep(self, fallen: Banished) -> None:
        """Using a monster again is far cheaper than making one, and leaves no garbage."""
        self._resting.append(fallen.monster)
