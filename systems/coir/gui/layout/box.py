"""A widget's part in layout: it is measured, placed by its parent, and arranges its children."""

from __future__ import annotations

import math
from collections.abc import Mapping
from operator import itemgetter
from types import MappingProxyType
from typing import Any, NamedTuple

from coir.core.bad_numbers import usable
from coir.core.geometry import Rect
from coir.core.kinds import BOOL, FLOAT, STRING, Vector
from coir.gui.kinds import EDGES, LENGTH, NO_EDGES, Edges, Length, Percent
from coir.gui.layout.anchors import ANCHORS, largest, pin
from coir.gui.style.styled import Attribute, Styled
from coir.render import columns as c
from coir.render.viewport import Viewport
from coir.scene.nodes.node import Node

ALIGNS = ("start", "center", "end", "stretch")
_MOST_MEASURES = 16
_SLACK = 1e-9
Question = tuple[float, float, float | None, float | None]
"""The arguments of `size_in`."""
_widths = itemgetter("min_width", "width", "max_width")
_heights = itemgetter("min_height", "height", "max_height")


class Area(NamedTuple):
    """Measured from a widget's top left, with y down."""

    left: float
    top: float
    width: float
    height: float


class _Side(Attribute[Length]):
    """Is set to a wish, and reads as the size that layout gave."""

    def __get__(self, instance: Any, owner: type) -> Any:
        return self if instance is None else instance.size[self.name == "height"]


class Box(Styled):
    """Its origin is its middle. Layout moves it by differences, so an offset from an action is kept."""

    channels = MappingProxyType(
        {
            name: cells
            for name, cells in Node.channels.items()
            if name not in ("size", "width", "height", "anchor")
        }
    )

    width: Any = _Side(LENGTH, None, "A number, a percentage of the parent, or auto.", affects="box")
    height: Any = _Side(LENGTH, None, "A number, a percentage of the parent, or auto.", affects="box")
    min_width = Attribute(LENGTH, None, "The least width.", affects="box")
    min_height = Attribute(LENGTH, None, "The least height.", affects="box")
    max_width = Attribute(LENGTH, None, "The greatest width.", affects="box")
    max_height = Attribute(LENGTH, None, "The greatest height.", affects="box")
    margin = Attribute(EDGES, NO_EDGES, "Space round the widget.", affects="box")
    padding = Attribute(EDGES, NO_EDGES, "Space inside its edge.", affects="content")
    safe_area = Attribute(
        BOOL, False, "Adds the notches and bars that it reaches into to the padding.", affects="content"
    )
    grow = Attribute(FLOAT, 0.0, "Its share of a row's or column's spare room.", minimum=0, affects="box")
    align_self = Attribute(
        STRING, "auto", "Overrules the parent's align.", choices=("auto", *ALIGNS), affects="box"
    )
    anchor: Any = Attribute(
        STRING, "none", "Pins it to its parent, out of the flow.", choices=("none", *ANCHORS), affects="box"
    )

    _measured: dict[tuple[float, bool], list[tuple[float, float, Vector]]]
    """By the room across: the least and most room down for which a content's size holds, and that size."""
    _answers: dict[Question, tuple[Vector, bool]]
    """The sizes that layout has asked for, each with whether it follows the height of the room."""
    _yielding: Mapping[int, bool] = {}
    """What `yields` said for each axis. Asking anew at every level would cost the square of the depth."""
    _forgot_answers = False
    """Whether there were too many to keep, so that those left cannot show that nothing has changed."""
    _stretched = False
    """Whether `measure` is asked for its height alone, since it will fill the room across."""
    _unsafe_sides: tuple[bool, ...] = (False, False, False, False)
    """Clockwise from the top: where it reaches out of the safe area. Only kept if it has `safe_area`."""
    _extent: Vector | None = None
    _home: Vector = (0, 0)
    _arranged = False
    _takes_room = True

    # What a widget overrides

    def measure(self, width: float, height: float) -> Vector:
        """The size of the content, given that much room inside the padding. The room can be infinite."""
        return largest(self.in_flow(), width, height)

    def arrange(self, area: Area) -> None:
        """Places the content in `area`, inside the padding. Anchored children are placed for it."""
        for child in self.in_flow():
            pin(child, area)

    def yields(self, axis: int) -> bool:
        """Whether the content can do with less room than it asks for: across for axis 0, down for 1."""
        return any(child.can_shrink(axis) for child in self.in_flow())

    # What it can call

    def laid_out(self) -> list[Box]:
        return [child for child in self._children or () if isinstance(child, Box) and child._takes_room]

    def in_flow(self) -> list[Box]:
        return [child for child in self.laid_out() if child._values["anchor"] == "none"]

    def can_shrink(self, axis: int) -> bool:
        if self._values["height" if axis else "width"] is not None:
            return False
        if axis not in self._yielding:
            self._yielding = {**self._yielding, axis: self.yields(axis)}
        return self._yielding[axis]

    def has_percentage_width(self) -> bool:
        return Percent in map(type, _widths(self._values))

    def size_in(
        self, room_width: float, room_height: float, width: float | None = None, height: float | None = None
    ) -> Vector:
        """Its size in that room, margins aside. `width` and `height` hold unless it has its own."""
        values = self._values
        if (
            type(values["width"]) is type(values["height"]) is float
            and values["max_width"] is values["max_height"] is None
        ):
            return values["width"], values["height"]
        layout, question = self._gui.layout, (room_width, room_height, width, height)
        if layout.doubted:
            layout.measure_doubted()
        if self in layout.stale:
            self._refresh_if_stale()
        if answer := self._answers.get(question):
            size, follows_height = answer
            layout.uses_of_height += follows_height
            return size
        uses = layout.uses_of_height
        size = self._work_out_size(*question)
        if len(self._answers) > _MOST_MEASURES:
            self._answers, self._forgot_answers = {}, True
        self._answers[question] = size, layout.uses_of_height != uses
        return size

    def place(self, left: float, top: float, width: float, height: float) -> None:
        """For the parent's `arrange`."""
        store, row = self._store, self._row
        x, y = self._parent.point_at(left + width / 2, top + height / 2)  # type: ignore[union-attr]
        if not math.isfinite(x + y):  # It moves by differences, so one NaN would stay for good.
            self.report_bad_number("place", (left, top, width, height))
            (x, y), (width, height) = self._home, self._extent or (0.0, 0.0)
        if (x, y) != self._home:
            store.x[row], store.y[row] = store.x[row] - self._home[0] + x, store.y[row] - self._home[1] + y
            store.moved[self._block] = 1
            self._position = None
            self._home = x, y
        self._resize(width, height)
        if not self._arranged:
            self._arrange()

    def point_at(self, left: float, top: float) -> Vector:
        """The position, for a child node, of a point measured from this widget's top left."""
        width, height = self._extent or (0, 0)
        return left - width / 2, height / 2 - top

    def invalidate_layout(self) -> None:
        """Says that the content's size may have changed. It spreads up to a widget of fixed size."""
        box = self
        while box._alive and (box._arranged or box._measured or box._answers or box._yielding):
            box._forget_layout()
            values, parent = box._values, box._parent
            if not isinstance(parent, Box) or type(values["width"]) is type(values["height"]) is float:
                self._gui.layout.unarranged[box] = None
                return
            box = parent

    @property
    def size(self) -> Vector:
        """As laid out. Setting it sets `width` and `height`."""
        self._gui.settle()
        return self._extent or (0.0, 0.0)

    @size.setter
    def size(self, size: Any) -> None:
        self.width, self.height = size

    def to_screen(self, point: Vector) -> Vector:
        self._gui.settle()
        return super().to_screen(point)

    def from_screen(self, screen_point: Vector) -> Vector:
        self._gui.settle()
        return super().from_screen(screen_point)

    @property
    def world_bounds(self) -> Rect:
        self._gui.settle()
        return super().world_bounds

    def _forget_layout(self) -> None:
        self._arranged = self._forgot_answers = False
        self._measured, self._answers, self._yielding = {}, {}, {}

    def _measure_again(self) -> None:
        """For a doubted box. The change spreads only if a size that was asked for now differs."""
        answers, forgot = self._answers, self._forgot_answers
        self._forget_layout()
        self._gui.layout.unarranged[self] = None
        for question in answers:
            self.size_in(*question)
        if (forgot or self._answers != answers) and isinstance(self._parent, Box):
            self._parent._child_resized()

    def _child_resized(self) -> None:
        """Any widget may have looked at more than its children's sizes. An Arranger has not."""
        self.invalidate_layout()

    def _work_out_size(
        self, room_width: float, room_height: float, width: float | None, height: float | None
    ) -> Vector:
        values, margin, heights = self._values, self._values["margin"], _heights(self._values)
        least_width, width, most_width = _limits(_widths(values), width, room_width)
        least_height, height, most_height = _limits(heights, height, room_height)
        self._gui.layout.uses_of_height += Percent in map(type, heights)
        if width is not None and height is not None:
            return width, height
        top, right, bottom, left = self._padding()
        across = min(room_width - margin.left - margin.right, most_width) if width is None else width
        down = min(room_height - margin.top - margin.bottom, most_height) if height is None else height
        content_width, content_height = self._content_size(
            max(across - left - right, 0), max(down - top - bottom, 0), width is not None
        )
        return (
            max(min(content_width + left + right, most_width), least_width) if width is None else width,
            max(min(content_height + top + bottom, most_height), least_height) if height is None else height,
        )

    def _content_size(self, across: float, down: float, stretched: bool) -> Vector:
        """Content that left room unused stays the same in less, which keeps the cost of nesting linear."""
        layout, known = self._gui.layout, self._measured.get((across, stretched), [])
        for least, most, size in known:
            if least - _SLACK <= down <= most + _SLACK:
                layout.uses_of_height += least == most
                return size
        uses, self._stretched = layout.uses_of_height, stretched
        try:
            size = self.measure(across, down)
            if not usable(*size):
                self.report_bad_number("measure", size)
                size = 0, 0
        except Exception as error:
            size = 0, 0
            layout.failed(self, error)
        self._stretched = False
        if len(self._measured) > _MOST_MEASURES:
            self._measured.clear()
        least = min(size[1], down) if layout.uses_of_height == uses else down
        self._measured[across, stretched] = [*known[-_MOST_MEASURES:], (least, down, size)]
        return size

    def _resize(self, width: float, height: float) -> None:
        if (width, height) != self._extent:
            self._extent, self._arranged = (width, height), False
            self._store.width[self._row] = width
            self._store.write(c.HEIGHT, self._row, height)

    def _arrange(self) -> None:
        if self._extent is None:
            return
        self._refresh_if_stale()
        self._arranged = True
        if self._values["safe_area"] and isinstance(self._parent, Box):
            self._gui.layout.safe_boxes[self] = None
        top, right, bottom, left = self._padding()
        area = Area(left, top, max(self._extent[0] - left - right, 0), max(self._extent[1] - top - bottom, 0))
        try:
            self.arrange(area)
        except Exception as error:
            self._gui.layout.failed(self, error)
        for child in self.laid_out():
            if (anchor := child._values["anchor"]) != "none":
                pin(child, area, anchor)

    def _count_as_arranged(self) -> None:
        self._arranged = True
        for child in self.laid_out():
            child._count_as_arranged()

    def _release(self) -> None:
        self._gui.layout.forget(self)
        self._invalidate_parent()

    def _padding(self) -> Edges:
        padding: Edges = self._values["padding"]
        if not self._values["safe_area"]:
            return padding
        insets, is_root = safe_insets(self._stage.viewport), not isinstance(self._parent, Box)
        sides = zip(padding, insets, self._unsafe_sides, strict=True)
        return Edges(*(own + inset * (unsafe or is_root) for own, inset, unsafe in sides))

    def _follow_safe_area(self) -> None:
        """After a layout, since its padding depends on where that has put it."""
        insets = safe_insets(self._stage.viewport)
        if self._values["safe_area"] and any(insets):
            sides = tuple(gap < inset - 0.01 for gap, inset in zip(self._gaps(), insets, strict=True))
            if sides != self._unsafe_sides:
                self._unsafe_sides = sides
                self.invalidate_layout()

    def _gaps(self) -> Edges:
        """From its margins to its window's edges, as laid out: actions and transitions do not count."""
        (width, height), (top, right, bottom, left) = self._extent or (0, 0), self._values["margin"]
        width, height = width + left + right, height + top + bottom
        box, x, y = self, (right - left) / 2, (top - bottom) / 2
        while isinstance(parent := box._parent, Box):
            x, y, box = x + box._home[0], y + box._home[1], parent
            if box.clip and box._extent:  # It is seen only once scrolling has brought it inside.
                across, down = abs(box._extent[0] - width) / 2, abs(box._extent[1] - height) / 2
                x, y = min(max(x, -across), across), min(max(y, -down), down)
        room_width, room_height = box._extent or (0, 0)
        across, down = (room_width - width) / 2, (room_height - height) / 2
        return Edges(down - y, across - x, down + y, across + x)

    def _invalidate_parent(self) -> None:
        if isinstance(parent := self._parent, Box) and parent._alive:
            parent.invalidate_layout()

    def _attribute_changed(self, attribute: Attribute[Any]) -> None:
        if attribute.affects != "look":
            self.invalidate_layout()
            if attribute.affects == "box":
                self._invalidate_parent()
        super()._attribute_changed(attribute)


def safe_insets(viewport: Viewport) -> Edges:
    """How much of each side of the screen a notch or bar covers."""
    screen, safe = viewport.visible, viewport.safe
    return Edges(screen.top - safe.top, screen.right - safe.right, safe.y - screen.y, safe.x - screen.x)


def _limits(
    lengths: tuple[Length, ...], given: float | None, room: float
) -> tuple[float, float | None, float]:
    """The least size, the size itself if it is known, and the greatest."""
    least, size, most = lengths
    if isinstance(least, Percent) or isinstance(size, Percent) or isinstance(most, Percent):
        least, size, most = _resolved(least, room), _resolved(size, room), _resolved(most, room)
    # An exact size wins over a least size, which a theme gives for comfort.
    if least is None or isinstance(lengths[1], float):
        least = 0
    if most is None:
        most = math.inf
    if size is None:
        size = given
    return least, None if size is None else max(min(size, most), least), most


def _resolved(length: Length, room: float) -> float | None:
    if not isinstance(length, Percent):
        return length
    return length.share * room if room < math.inf else None
