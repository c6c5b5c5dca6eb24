"""The rows of assets/tables/."""

from dataclasses import dataclass
from typing import Literal

from coir import column

Power = Literal[
    "damage", "sparks", "rate", "pierce", "wisps", "glare", "recharge", "speed", "magnet", "capacity"
]
"""The fields of `Night` that can grow."""


@dataclass(frozen=True)
class Boost:
    id: str
    name: str
    text: str
    power: Power
    amount: float


@dataclass(frozen=True)
class Upgrade(Boost):
    """Lasts for one night."""

    ranks: int = column(min=1)


@dataclass(frozen=True)
class Item(Boost):
    """Counts while it is worn. One can be worn in each slot."""

    slot: Literal["lantern", "cloak", "boots"]
    price: int = column(min=0)


@dataclass(frozen=True)
class Drop:
    id: str
    sound: str
    embers: int = 0
    hearts: int = 0
    gold: int = 0


@dataclass(frozen=True)
class Species:
    id: str
    color: str
    speed: float
    health: float
    points: int
    tempo: float
    squash: float
    girth: float = column(min=1)
    drops: tuple[str, ...] = column(refers="drops")
    """It leaves one of these, with luck."""


@dataclass(frozen=True)
class Wave:
    title: str
    seconds: int = column(min=1)
    rate: float = column(min=0)
    """Monsters a second."""
    strength: float = column(min=0.1)
    """Multiplies their health."""
    luck: float = column(min=0, max=1)
    monsters: tuple[str, ...] = column(refers="monsters")
    leaders: tuple[str, ...] = column(refers="monsters")
    """These come once, and always leave something."""

    def __post_init__(self) -> None:
        if not self.monsters:
            raise ValueError("A wave needs at least one kind of monster")


TABLES = {"upgrades": Upgrade, "items": Item, "drops": Drop, "monsters": Species, "waves": Wave}
