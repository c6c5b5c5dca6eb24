"""Plays a game from a test."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from coir.core.kinds import Vector
from coir.engine.engine import EngineSystem
from coir.engine.scheduler import FIXED_DT
from coir.platform import messages as raw
from coir.platform.keys import key_name
from coir.scene.node import Node

Target = Vector | Node | str
"""A point in design units, a node, or a node's name or path."""


class Pilot:
    """Puts what a real window would in the engine's inbox, and steps so that it takes effect."""

    def __init__(self, engine: EngineSystem) -> None:
        self.engine = engine

    def wait(self, seconds: float = FIXED_DT) -> None:
        """Steps by 1/60 s, at least once."""
        for _ in range(max(math.ceil(seconds / FIXED_DT - 1e-6), 1)):
            self.engine.step(FIXED_DT)

    def wait_until(self, condition: Callable[[], object], timeout: float = 10) -> None:
        """`timeout` is in the game's seconds, not the wall clock's."""
        deadline = self.engine.clock.real_time + timeout
        while not condition():
            if self.engine.clock.real_time >= deadline:
                raise AssertionError(f"The condition did not come true in {timeout} seconds")
            self.wait()

    def touch_down(self, target: Target, finger: int = 0) -> None:
        self._send(raw.RawTouch("down", finger, self._pixel(target)))

    def touch_move(self, target: Target, finger: int = 0) -> None:
        self._send(raw.RawTouch("move", finger, self._pixel(target)))

    def touch_up(self, target: Target, finger: int = 0) -> None:
        self._send(raw.RawTouch("up", finger, self._pixel(target)))

    def tap(self, target: Target, *, hold: float = 0, finger: int = 0) -> None:
        """A `hold` of half a second makes a long press."""
        point = self._point(target)
        self.touch_down(point, finger)
        if hold:
            self.wait(hold)
        self.touch_up(point, finger)

    def drag(self, start: Target, end: Target, seconds: float = 0.2, *, finger: int = 0) -> None:
        """In a straight line, lifting at once. A long, quick drag is also a swipe."""
        (x, y), (end_x, end_y) = self._point(start), self._point(end)
        self.touch_down((x, y), finger)
        moves = max(round(seconds / FIXED_DT), 1)
        for move in range(1, moves + 1):
            self.touch_move((x + (end_x - x) * move / moves, y + (end_y - y) * move / moves), finger)
        self.touch_up((end_x, end_y), finger)

    def hover(self, target: Target) -> None:
        self._send(raw.RawHover(self._pixel(target)))

    def wheel(self, target: Target, notches: float) -> None:
        self._send(raw.RawWheel(self._pixel(target), (0, notches)))

    def key_down(self, key: str) -> None:
        self._send(raw.RawKey(key_name(key), down=True))

    def key_up(self, key: str) -> None:
        self._send(raw.RawKey(key_name(key), down=False))

    @contextmanager
    def holding(self, key: str) -> Iterator[None]:
        self.key_down(key)
        try:
            yield
        finally:
            self.key_up(key)

    def press(self, key: str, *, hold: float = 0) -> None:
        with self.holding(key):
            if hold:
                self.wait(hold)

    def type(self, text: str) -> None:
        self._send(*map(raw.RawText, text))

    def tilt(self, x: float, y: float) -> None:
        """Gravity along the screen's axes, in g."""
        self._send(raw.RawTilt((x, y, -math.sqrt(max(1 - x * x - y * y, 0)))))

    def resize(self, width: int, height: int) -> None:
        """For a headless engine, in pixels."""
        self._send(raw.WindowResized((width, height)))

    def focus(self, focused: bool) -> None:
        self._send(raw.FocusChanged(focused))

    def background(self, hidden: bool) -> None:
        self._send(raw.EnteredBackground() if hidden else raw.EnteredForeground())

    def _send(self, *messages: object) -> None:
        for message in messages:
            self.engine.inbox.put(message)
        self.engine.step(FIXED_DT)

    def _pixel(self, target: Target) -> Vector:
        return self.engine.viewport.to_pixels(self._point(target))

    def _point(self, target: Target) -> Vector:
        node = self.engine.scene.find(target) if isinstance(target, str) else target
        if not isinstance(node, Node):
            return node
        (width, height), (anchor_x, anchor_y) = node.size, node.anchor
        middle = node.to_screen((width * (0.5 - anchor_x), height * (0.5 - anchor_y)))
        if not (node.hit_test(middle) and self.engine.viewport.visible.contains(middle)):
            raise AssertionError(f"{node!r} cannot be touched: it is hidden, clipped, empty or off screen")
        return middle
