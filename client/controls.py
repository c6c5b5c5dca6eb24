"""Turns the player's input into walking and shooting."""

from coir import ActionPressed, Drag, DragEnded, Mediator, Tap, Vector, interest

from .data import Status
from .hero import Hero

FULL_DRAG = 90
"""Design units of drag that mean full speed."""


class Controls(Mediator):
    def __init__(self, hero: Hero) -> None:
        self._hero = hero
        self._drag: Vector = (0, 0)

    def on_register(self) -> None:
        self.engine.on_update(self._walk, owner=self)

    def _walk(self, dt: float) -> None:
        keys, tilt, stick = self.engine.input, self.engine.input.tilt, self.facade[Status].steering
        self._hero.heading = (
            keys.axis("left", "right") + self._drag[0] + stick[0] + 2 * tilt.x,
            keys.axis("down", "up") + self._drag[1] + stick[1] + 2 * tilt.y,
        )

    @interest(Drag, DragEnded)
    def _steer(self, drag: Drag | DragEnded) -> None:
        (x, y), (from_x, from_y) = drag.position, drag.start if isinstance(drag, Drag) else drag.position
        self._drag = (x - from_x) / FULL_DRAG, (y - from_y) / FULL_DRAG

    @interest(Tap)
    def _shoot(self, tap: Tap) -> None:
        self.engine.events.emit("hero.fire", self._hero.arena.from_screen(tap.position))

    @interest(ActionPressed)
    def _act(self, action: ActionPressed) -> None:
        if event := {"back": "game.pause", "fire": "hero.fire"}.get(action.name):
            self.engine.events.emit(event)
