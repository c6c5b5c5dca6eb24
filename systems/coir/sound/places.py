"""Where sounds and the listener are."""

from typing import Any

from coir.core.bad_numbers import LARGEST, usable
from coir.core.errors import BadValueError
from coir.core.kinds import FLOAT
from coir.scene.nodes.camera import Camera
from coir.scene.nodes.node import Node
from coir.sound.device import Point

Place = Node | tuple[float, ...]
"""A node to follow, or (x, y) or (x, y, z) in world units."""


class TrackedPosition:
    """A fixed point, or the position of a node.

    It keeps the node's last usable position once the node is destroyed, and while that position holds a bad
    number, which the scene reports.
    """

    def __init__(self, place: Any) -> None:
        self.node = place if isinstance(place, Node) else None
        self._point = None if self.node is not None else _checked(place)
        self.locate()

    def locate(self) -> Point | None:
        """Returns None for a node that has never had a usable position."""
        if (node := self.node) is not None and node.alive:
            x, y = node.focus if isinstance(node, Camera) else node.world_position
            if usable(x, y):
                self._point = x, y, 0.0
        return self._point

    @property
    def place(self) -> Place | None:
        return self.node if self.node is not None and self.node.alive else self._point


def _checked(point: Any) -> Point:
    try:
        x, y, z = map(FLOAT.coerce, (*point, 0) if len(point) == 2 else point)
    except (TypeError, ValueError, OverflowError):
        raise BadValueError(f"{point!r} is not a place", "Give a node, (x, y) or (x, y, z).") from None
    # Farther out, the distance between two points could overflow.
    x, y, z = (min(max(number, -LARGEST), LARGEST) for number in (x, y, z))
    return x, y, z
