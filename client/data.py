"""The rows of assets/tables/, and what is saved."""

from dataclasses import dataclass

from coir import Model, column


@dataclass(frozen=True)
class Item:
    id: str
    image: str
    lives: int = 0
    ammunition: int = 0
    points: int = 0


@dataclass(frozen=True)
class Species:
    id: str
    speed: float
    points: int
    color: str
    height: float
    """Above its shadow."""
    weight: float
    """How often it comes, against the others."""
    after: float
    """Seconds into a round."""
    drops: tuple[str, ...] = column(refers="items")
    drop_chance: float = column(min=0, max=1, default=0)
    feature: str = ""


@dataclass
class Progress(Model):
    nights: int = 0
    kills: int = 0


TABLES = {"items": Item, "monsters": Species}
