"""The lantern bearer."""

import math

from coir import Blink, EngineSystem, Node, RotateTo, Run, ScaleTo, Sprite, Vector

from .arena import GLOW, Arena
from .art import animation

SPEED = 300
HEIGHT = 54
"""Above the feet."""


class Hero(Node):
    def __init__(self, engine: EngineSystem, world: Node, arena: Arena) -> None:
        super().__init__(parent=world, position=arena.start, name="hero")
        self.heading: Vector = (0, 0)
        """Where to walk. A length of 1 or more is full speed."""
        self._arena = arena
        self._recovery: Run | None = None
        engine.sound.listener = self

        Sprite("shadow", parent=self, position=(0, -HEIGHT))
        self._body = Sprite("hero0", parent=self)
        self._stride = self._body.run(animation(engine, "hero").forever())
        self._light = Sprite(
            "glow",
            parent=world,
            name="lantern",
            size=(640, 640),
            z=GLOW,
            color="#6b4a14",
            blend="add",
            feature="features.lantern",
        )
        self._light.run(
            (ScaleTo(1.06, 0.9, ease="in_out_sine") + ScaleTo(1, 0.9, ease="in_out_sine")).forever()
        )
        self.move(0)

    @property
    def vulnerable(self) -> bool:
        return not (self._recovery and self._recovery.alive)

    def move(self, dt: float) -> None:
        across, up = self.heading
        effort = math.hypot(across, up)
        step = SPEED * dt / max(effort, 1)
        x, y = self._arena.step((self.x, self.y - HEIGHT), (across * step, up * step))
        self.position = self._light.position = x, y + HEIGHT
        self.z = -self.y
        self._stride.speed = min(effort, 1)
        if across:
            self._body.flip_x = across < 0

    def flinch(self) -> None:
        self._recovery = self._body.run(Blink(6, 1.2))

    def fall(self) -> None:
        self._stride.cancel()
        self._body.run(RotateTo(90, 0.5, ease="out_bounce"))
