"""A view on a world that is larger than the screen."""

from __future__ import annotations

import math
from typing import Any

from coir.core.bad_numbers import usable
from coir.core.clock import Stopwatch
from coir.core.errors import BadValueError
from coir.core.geometry import Rect
from coir.core.kinds import FLOAT, VECTOR, Vector
from coir.core.properties import Property, declare, ignores_bad_numbers
from coir.render import columns as c
from coir.scene.checks import checked_amount, checked_point, checked_rect
from coir.scene.frame_callbacks import every_frame
from coir.scene.nodes.node import Node
from coir.scene.store.transform import to_parent

_LONGEST_GLIDE = 1e6
"""In screen units. The camera cuts to a target that is farther away, since a glide would take too long."""


class Camera(Node):
    """Its children are the world; what lies beside it, such as a HUD, stays put.

    It sets its own position and scale, to bring `focus` to the middle of the screen.
    """

    __slots__ = ("_bounds", "_focus", "_lag", "_placed_with", "_shake", "_target", "_watch", "_zoom")

    zoom = Property(FLOAT, 1.0, "Screen units in a world unit.", minimum=0.001, changed="_follow_zoom")

    def __init__(self, *, parent: Node, **properties: Any) -> None:
        super().__init__(parent=parent)
        self._store.write(c.WORLD, self._row, 1)
        self._bounds: Rect | None = None
        self._focus: Vector | None = None
        self._target: Node | None = None
        self._lag, self._zoom = 0.0, 1.0
        self._placed_with: tuple[object, float] | None = None
        self._shake, self._watch = (0.0, 0.0, 0.0), Stopwatch(self._stage.clock, self.suspended, self._in_gui)
        self._stage.cameras[self] = None
        every_frame(self, self._update, late=True)
        self._configure(properties)

    @property
    @declare(VECTOR, (0.0, 0.0))
    def focus(self) -> Vector:
        """The world point in the middle of the screen. Until it is set, world and screen coincide."""
        screen = self._stage.viewport.visible
        x, y = self._focus or screen.center
        if bounds := self._bounds:
            x = _kept_within(x, screen.width / 2 / self.zoom, bounds.x, bounds.right)
            y = _kept_within(y, screen.height / 2 / self.zoom, bounds.y, bounds.top)
        return x, y

    @focus.setter
    @ignores_bad_numbers
    def focus(self, point: Vector) -> None:
        point = checked_point("focus", point)
        if self._accepts("focus", *point):
            self._focus = point
            self._place()

    @property
    def bounds(self) -> Rect | None:
        """The part of the world that the view stays inside. One smaller than the view is centred."""
        return self._bounds

    @bounds.setter
    @ignores_bad_numbers
    def bounds(self, bounds: tuple[float, float, float, float] | None) -> None:
        self._bounds = None if bounds is None else checked_rect("bounds", bounds)
        self._place()

    @property
    def view(self) -> Rect:
        """The part of the world that is on screen, leaving rotation and shake aside."""
        screen, (x, y) = self._stage.viewport.visible, self.focus
        width, height = screen.width / self.zoom, screen.height / self.zoom
        return Rect(x - width / 2, y - height / 2, width, height)

    def follow(self, target: Node | None, *, lag: float = 0) -> None:
        """Keeps `target` in the middle until it is destroyed. It closes 63% of the gap in `lag` seconds."""
        if not isinstance(target, Node | None):
            raise BadValueError(f"A camera cannot follow {target!r}", "Give a node. For a point, set focus.")
        self._target, self._lag = target, checked_amount("lag", lag)
        if target is not None and not lag and usable(*(goal := target.world_position)):
            self.focus = goal

    def shake(self, strength: float = 12, duration: float = 0.3) -> None:
        """Shakes the view by up to `strength` screen units, less and less over `duration`."""
        strength, duration = checked_amount("strength", strength), checked_amount("duration", duration)
        if self._accepts("shake", strength, duration):
            self._shake = strength, self._watch.time, duration
            self._placed_with = None

    def screen_to_world(self, point: Vector) -> Vector:
        return self.from_screen(point)

    def world_to_screen(self, point: Vector) -> Vector:
        return self.to_screen(point)

    def _update(self, dt: float) -> None:
        if self._target is not None and not self._target.alive:
            self._target = None
        if self._target is not None and not self._suspensions:
            (x, y), (goal_x, goal_y) = self.focus, self._target.world_position
            # The camera waits while the target has a bad number. Only `bounds` can put one in `focus`.
            if usable(goal_x, goal_y) and self._accepts("bounds", x, y):
                is_far = dt > 0 and math.hypot(x - goal_x, y - goal_y) * self._zoom > _LONGEST_GLIDE
                left = math.exp(-dt / self._lag) if self._lag > 0 and not is_far else 0
                self._focus = goal_x + (x - goal_x) * left, goal_y + (y - goal_y) * left
        elif self._placed_with == (self._stage.viewport, self._store.rotation[self._row]):
            return
        self._place()

    def _place(self) -> None:
        viewport, rotation, zoom = self._stage.viewport, self._store.rotation[self._row], self._zoom
        x, y = viewport.visible.center
        focus_x, focus_y = self.focus if self._bounds else self._focus or (x, y)
        strength, start, duration = self._shake
        shaking = duration and (age := self._watch.time - start) < duration
        if shaking:
            reach = strength * (1 - age / duration) ** 2
            x, y = x + reach * math.sin(age * 83), y + reach * math.sin(age * 59 + 1)
        self._placed_with = None if shaking else (viewport, rotation)
        position = to_parent((x, y, rotation, zoom, zoom), -focus_x, -focus_y)
        if position != self.position and usable(*position):
            self.position = position

    def _accepts(self, name: str, *numbers: float) -> bool:
        """Whether the numbers are usable. A number that is too large to draw with is reported."""
        if not (is_usable := usable(*numbers)):
            self._ignore_bad_number(name, numbers if len(numbers) > 1 else numbers[0])
        return is_usable

    def _follow_suspension(self) -> None:
        self._watch.hold(self.suspended)

    def _follow_clock(self) -> None:
        super()._follow_clock()
        self._watch.switch(self._in_gui)

    def _follow_zoom(self) -> None:
        if self._accepts("zoom", self._zoom):
            self.scale = self._zoom
            self._place()

    def _release(self) -> None:
        self._target = None
        del self._stage.cameras[self]


def _kept_within(middle: float, reach: float, low: float, high: float) -> float:
    return (low + high) / 2 if high - low <= 2 * reach else min(max(middle, low + reach), high - reach)
