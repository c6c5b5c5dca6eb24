"""The lantern bearer. prefabs/hero.xml has the looks."""

import math

from coir import Blink, Component, JumpBy, RotateTo, Run, ScaleTo, TileMap, Vector

FEET = 36, 20
"""The size of what bumps into walls."""
HEIGHT = 50
"""Above the feet."""


class Hero(Component):
    arena: TileMap
    _shield: Run | None = None

    def awake(self) -> None:
        self.engine.sound.listener = self.node
        self._body = self.node.find("body")
        self._stride = self._body.run(self.engine.atlases.animation("art/sprites.json#hero").forever())
        self._stride.speed = 0.3
        flicker = ScaleTo(1.06, 0.9, ease="in_out_sine") + ScaleTo(1, 0.9, ease="in_out_sine")
        self.node.find("light").run(flicker.forever())

    @property
    def vulnerable(self) -> bool:
        return not (self._shield and self._shield.alive)

    def walk(self, heading: Vector, distance: float) -> None:
        """A heading of length 1 or more goes the whole distance. It slides along ponds and hedges."""
        (across, up), (x, y), (width, height) = heading, self.node.position, FEET
        effort = math.hypot(across, up)
        step = distance / max(effort, 1)
        feet = self.arena.move((x - width / 2, y - HEIGHT, width, height), (across * step, up * step)).rect
        self.node.position, self.node.z = (feet.x + width / 2, feet.y + HEIGHT), -feet.y
        self._stride.speed = min(0.3 + effort, 1.3)
        if across:
            self._body.flip_x = across < 0

    def shield(self) -> None:
        self._shield = self._body.run(Blink(6, 1.5))

    def finish(self, won: bool) -> None:
        """Monsters no longer see the hero."""
        self.destroy()
        self._body.stop_actions()
        cheer, fall = JumpBy((0, 0), 1.5, height=50, jumps=3), RotateTo(90, 0.5, ease="out_bounce")
        self._body.run(cheer if won else fall)
