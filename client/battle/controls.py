"""Turns keys, pads, fingers and tilt into walking and flares."""

import math

from coir import ActionPressed, Component, Drag, DragEnded, Tap, Vector

from .hero import Hero
from .night import Night

FULL_DRAG = 70
"""Design units of drag that mean full speed."""
FULL_TILT = 0.4
ACTIONS = {"back": "game.pause", "flare": "hero.flare"}


class Controls(Component):
    _drag: Vector = (0, 0)

    def awake(self) -> None:
        self._hero, self._night = Hero.of(self.node), self.engine.facade[Night]
        events = self.engine.events
        events.on(Drag, self._steer, owner=self)
        events.on(DragEnded, self._let_go, owner=self)
        events.on(Tap, lambda _: events.emit("hero.flare"), owner=self)
        events.on(ActionPressed, self._act, owner=self)

    def update(self, dt: float) -> None:
        keys, night = self.engine.input, self._night
        ways = [(keys.axis("left", "right"), keys.axis("down", "up")), self._drag, night.steering]
        if self.engine.variables["features.tilt"]:
            ways.append((keys.tilt.x / FULL_TILT, keys.tilt.y / FULL_TILT))
        heading = sum(x for x, _ in ways), sum(y for _, y in ways)
        self._hero.walk(heading, night.speed * dt)
        if any(heading):
            self.engine.events.emit("hero.walked")

    def _steer(self, drag: Drag) -> None:
        """Like a stick whose base is pulled along, so turning round takes no longer after a long drag."""
        x, y = self._drag[0] + drag.delta[0] / FULL_DRAG, self._drag[1] + drag.delta[1] / FULL_DRAG
        length = max(math.hypot(x, y), 1)
        self._drag = x / length, y / length

    def _let_go(self, _: DragEnded) -> None:
        self._drag = 0, 0

    def _act(self, action: ActionPressed) -> None:
        if action.name in ACTIONS:
            self.engine.events.emit(ACTIONS[action.name])
