"""The rows of assets/tables/, a round, and what is saved."""

from dataclasses import dataclass

from coir import Command, Proxy, Vector, column

LIVES = 3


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
class Progress(Proxy):
    nights: int = 0
    kills: int = 0


@dataclass
class Status(Proxy):
    score: int = 0
    kills: int = 0
    lives: int = LIVES
    ammunition: int = 8
    capacity: int = 8
    shots: int = 0
    steering: Vector = (0, 0)
    """From the on-screen stick."""

    def gain(self, item: Item) -> None:
        self.lives = min(self.lives + item.lives, LIVES)
        self.ammunition = min(self.ammunition + item.ammunition, self.capacity)
        self.score += item.points


@dataclass(frozen=True)
class Defeated:
    score: int
    kills: int


class Record(Command):
    def execute(self, defeat: Defeated) -> None:
        variables, progress = self.engine.variables, self.facade[Progress]
        if not variables["features.autoplay"]:
            variables["account.best"] = max(variables["account.best"], defeat.score)
            progress.nights += 1
            progress.kills += defeat.kills
            self.engine.saves.save("progress", progress)


TABLES = {"items": Item, "monsters": Species}
