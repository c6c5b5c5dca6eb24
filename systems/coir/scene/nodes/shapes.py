"""Simple shapes. The shader draws their edges, so they are smooth at any scale."""

import math
from typing import Any

from coir.core.kinds import COLOR, FLOAT, Vector
from coir.core.properties import Property, declare, ignores_bad_numbers
from coir.render.meshes import FULLY_ROUND, arc_quad, shape_quad
from coir.scene.checks import checked_amount, checked_point
from coir.scene.nodes.drawing import Drawing, set_quads
from coir.scene.nodes.node import Node
from coir.scene.store.transform import to_parent


class Shape(Drawing):
    __slots__ = ("_fill", "_stroke", "_stroke_width")

    fill = Property(COLOR, (255, 255, 255, 255), "The inside. Children do not inherit it.", changed="_paint")
    stroke = Property(COLOR, (255, 255, 255, 255), "The outline's colour.", changed="_paint")
    stroke_width = Property(FLOAT, 0.0, "The outline lies inside the edge.", minimum=0, changed="_paint")

    def __init__(self, *, parent: Node, **properties: Any) -> None:
        super().__init__(parent=parent, **properties)
        self._paint()

    def _paint(self) -> None:
        set_quads(self, [shape_quad(self.fill, self.stroke, self.stroke_width, self._corner_radius())])

    def _corner_radius(self) -> float:
        return FULLY_ROUND


class Rectangle(Shape):
    __slots__ = ("_radius",)

    radius = Property(FLOAT, 0.0, "The radius of the corners.", minimum=0, changed="_paint")

    def __init__(self, size: Vector, *, parent: Node, **properties: Any) -> None:
        super().__init__(parent=parent, size=size, **properties)

    def _corner_radius(self) -> float:
        return self.radius


class Circle(Shape):
    __slots__ = ()

    def __init__(self, radius: float, *, parent: Node, **properties: Any) -> None:
        super().__init__(parent=parent, radius=radius, **properties)

    @property
    @declare(FLOAT, 0.0, minimum=0)
    def radius(self) -> float:
        """Half the size."""
        return min(self.size) / 2

    @radius.setter
    @ignores_bad_numbers
    def radius(self, radius: float) -> None:
        self.size = (2 * checked_amount("radius", radius),) * 2


class Arc(Circle):
    """Part of a ring in its `fill` colour, clockwise from the top, with round ends."""

    __slots__ = ("_sweep", "_thickness")

    sweep = Property(FLOAT, 360.0, "In degrees.", minimum=0, maximum=360, changed="_paint")
    thickness = Property(FLOAT, 8.0, "Inwards from the radius.", minimum=0, changed="_paint")

    def _paint(self) -> None:
        set_quads(self, [arc_quad(self.fill, self.thickness, math.radians(self.sweep))] if self.sweep else [])


class Line(Shape):
    """A stroke with round ends, in its `fill` colour. Its position is its middle."""

    __slots__ = ()

    def __init__(
        self, start: Vector, end: Vector, *, parent: Node, thickness: float = 2, **properties: Any
    ) -> None:
        super().__init__(parent=parent, thickness=thickness, ends=(start, end), **properties)

    @property
    @declare(FLOAT, 2.0, minimum=0)
    def thickness(self) -> float:
        """Changing it leaves the ends where they are."""
        return self.height

    @thickness.setter
    @ignores_bad_numbers
    def thickness(self, thickness: float) -> None:
        thickness = checked_amount("thickness", thickness)
        self.size = self.width - self.height + thickness, thickness

    @property
    def ends(self) -> tuple[Vector, Vector]:
        """In the parent's space."""
        pose, reach = (self.x, self.y, self.rotation, 1, 1), (self.width - self.height) / 2
        return to_parent(pose, -reach, 0), to_parent(pose, reach, 0)

    @ends.setter
    @ignores_bad_numbers
    def ends(self, ends: tuple[Vector, Vector]) -> None:
        (x0, y0), (x1, y1) = (checked_point("An end", end) for end in ends)
        self.position = (x0 + x1) / 2, (y0 + y1) / 2
        self.rotation = -math.degrees(math.atan2(y1 - y0, x1 - x0))
        self.width = math.hypot(x1 - x0, y1 - y0) + self.height
