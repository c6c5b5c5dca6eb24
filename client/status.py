"""What the HUD shows of a round, and what it hands back."""

from dataclasses import dataclass

from coir import Model, Vector

from .data import Item

LIVES = 3


@dataclass
class Status(Model):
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
