"""The lantern bearer."""

import math

from coir import Animate, Blink, Node, RotateTo, Run, ScaleTo, Sprite, Vector

from .arena import GLOW, LAWN, frames

SPEED = 300


class Hero(Node):
    def __init__(self, world: Node) -> None:
        super().__init__(parent=world, position=LAWN.center, name="hero")
        self.heading: Vector = (0, 0)
        """Where to walk. A length of 1 or more is full speed."""
        self._recovery: Run | None = None

        Sprite("art/shadow.png", parent=self, position=(0, -54))
        self._body = Sprite("art/hero0.png", parent=self)
        self._stride = self._body.run(Animate(frames("hero"), 0.09).forever())
        self._light = Sprite(
            "art/glow.png",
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
        x = min(max(self.x + across * step, LAWN.x), LAWN.right)
        y = min(max(self.y + up * step, LAWN.y), LAWN.top)
        self.position = self._light.position = x, y
        self.z = -y
        self._stride.speed = min(effort, 1)
        if across:
            self._body.flip_x = across < 0

    def flinch(self) -> None:
        self._recovery = self._body.run(Blink(6, 1.2))

    def fall(self) -> None:
        self._stride.cancel()
        self._body.run(RotateTo(90, 0.5, ease="out_bounce"))
