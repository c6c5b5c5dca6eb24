"""The lantern bearer."""

import math

from coir import Blink, Component, RotateTo, Run, ScaleTo, Sprite, TileMap, Vector

SPEED = 300


class Hero(Component):
    arena: TileMap
    heading: Vector = (0, 0)
    """Where to walk. A length of 1 or more is full speed."""
    _recovery: Run | None = None

    def awake(self) -> None:
        self.engine.sound.listener = self.node
        self._body: Sprite = self.node.find("body")
        self._stride = self._body.run(self.engine.atlases.animation("art/sprites.json#hero").forever())
        flicker = ScaleTo(1.06, 0.9, ease="in_out_sine") + ScaleTo(1, 0.9, ease="in_out_sine")
        self.node.find("lantern").run(flicker.forever())

    @property
    def vulnerable(self) -> bool:
        return not (self._recovery and self._recovery.alive)

    def update(self, dt: float) -> None:
        (across, up), (x, y) = self.heading, self.node.position
        effort = math.hypot(across, up)
        step = SPEED * dt / max(effort, 1)
        feet = self.arena.move((x - 22, y - 66, 44, 24), (across * step, up * step)).rect
        self.node.position, self.node.z = (feet.x + 22, feet.y + 66), -y
        self._stride.speed = min(effort, 1)
        if across:
            self._body.flip_x = across < 0

    def flinch(self) -> None:
        self._recovery = self._body.run(Blink(6, 1.2))

    def fall(self) -> None:
        self.pause()
        self._body.run(RotateTo(90, 0.5, ease="out_bounce"))
