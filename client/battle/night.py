"""The state of one battle. The HUD binds to it as `night`."""

from collections import Counter
from dataclasses import dataclass, field

from coir import Proxy, Vector

from ..tables import Boost, Drop, Upgrade

POINTS_A_COIN, DAWN_GOLD = 100, 100


@dataclass(frozen=True)
class NightEnded:
    won: bool
    survived: float
    """The share of the night."""
    score: int
    kills: int
    gold: int
    practice: bool


@dataclass
class Night(Proxy):
    number: int = 1
    practice: bool = False
    """It earns nothing."""
    seconds: int = 0
    length: int = 1
    luck: float = 1
    """The chance that a monster leaves something."""
    monsters: int = 0
    score: int = 0
    kills: int = 0
    gold: int = 0
    hearts: float = 5
    charge: float = 1
    """Of the flare, which is ready at 1."""
    level: int = 1
    embers: int = 0
    needed: int = 6
    """Embers for the next level."""
    ranks: Counter[str] = field(default_factory=Counter)
    steering: Vector = (0, 0)
    """From the on-screen stick."""

    # The powers, which items and upgrades raise.
    damage: float = 1
    sparks: float = 1
    rate: float = 2.2
    pierce: float = 2
    wisps: float = 0
    glare: float = 300
    recharge: float = 0.09
    speed: float = 250
    magnet: float = 150
    capacity: float = 5

    def rise(self) -> None:
        self.embers -= self.needed
        self.level += 1
        self.needed += self.level + 1

    def gain(self, boost: Boost) -> None:
        setattr(self, boost.power, getattr(self, boost.power) + boost.amount)
        self.ranks[boost.id] += 1
        if boost.power == "capacity":
            self.hearts = self.capacity

    def collect(self, drop: Drop) -> None:
        self.embers += drop.embers
        self.gold += drop.gold
        self.hearts = min(self.hearts + drop.hearts, self.capacity)

    def open_upgrades(self) -> list[Upgrade]:
        return [row for row in self.engine.tables["upgrades"].rows if self.ranks[row.id] < row.ranks]

    def outcome(self, won: bool) -> NightEnded:
        gold = self.gold + self.score // POINTS_A_COIN + (DAWN_GOLD * self.number if won else 0)
        return NightEnded(won, self.seconds / self.length, self.score, self.kills, gold, self.practice)
