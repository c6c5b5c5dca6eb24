"""What the HUD shows of a round, and what it hands back."""

from dataclasses import dataclass

from coir import Model, Vector


@dataclass
class Status(Model):
    score: int = 0
    kills: int = 0
    lives: int = 3
    ammunition: int = 8
    capacity: int = 8
    shots: int = 0
    steering: Vector = (0, 0)
    """From the on-screen stick."""
