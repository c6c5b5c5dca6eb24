"""The small button that opens the overlay."""

import math
from collections.abc import Callable

from coir.core.geometry import Rect
from coir.core.kinds import Vector
from coir.debugger.palette import AMBER, BLUE, GREEN
from coir.scene.label import Label
from coir.scene.node import Node
from coir.scene.shapes import Circle, Rectangle

RADIUS, REACH, MARGIN = 17, 22, 4
SLOP = 8
"""A finger that moves no further than this is a tap."""


class Badge(Circle):
    """It needs neither the GUI nor the input system. It rests on the nearer side of the screen."""

    def __init__(self, *, parent: Node, tapped: Callable[[], object]) -> None:
        super().__init__(RADIUS, parent=parent, stroke="#ffffff50", stroke_width=1, visible=False)
        self._tapped = tapped
        self._place = 1.0, 0.7
        """As shares of the way across and up, so that it keeps its place when the window changes."""
        self._room = Rect(0, 0, 1, 1)
        self._pressed_at: Vector | None = None
        self._count: Label | None = None
        self._bars = Node(parent=self)
        for x, height, color in (-6, 8, GREEN), (0, 15, BLUE), (6, 11, AMBER):
            Rectangle(
                (4, height), parent=self._bars, position=(x, -7.5), anchor=(0.5, 0), radius=1.5, fill=color
            )

    def show(self, screen: Rect, errors: int, *, visible: bool) -> None:
        """With `errors`, it is red and counts them."""
        self._room = screen.inset(*[RADIUS + MARGIN] * 4)
        self.visible, self._bars.visible = visible, not errors
        self.fill = "#d92f3df5" if errors else "#0d121cb0"
        if errors and visible:
            self._count = self._count or Label(parent=self, font_size=14, weight=700)
        if self._count:
            self._count.text = "99+" if errors > 99 else str(errors or "")
        self._rest()

    def covers(self, point: Vector) -> bool:
        return self.visible and math.dist(point, self.position) <= REACH

    def follow(self, phase: str, point: Vector) -> None:
        if phase == "down":
            self._pressed_at = point
        elif self._pressed_at is None or math.dist(point, self._pressed_at) > SLOP:
            room, self._pressed_at = self._room, None
            across = min(max((point[0] - room.x) / (room.width or 1), 0), 1)
            up = min(max((point[1] - room.y) / (room.height or 1), 0), 1)
            self._place = round(across) if phase == "up" else across, up
            self._rest()
        elif phase == "up":
            self._tapped()

    def _rest(self) -> None:
        (across, up), room = self._place, self._room
        self.position = round(room.x + across * room.width), round(room.y + up * room.height)
