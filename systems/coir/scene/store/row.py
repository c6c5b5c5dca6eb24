"""The values of one node, read and written in its row of the store."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, NoReturn, TypeVar

from coir.core.bad_numbers import holds_bad_number
from coir.core.errors import BadValueError, UsageError
from coir.core.kinds import BOOL, COLOR, FLOAT, STRING, VECTOR, ColorLike, Kind, Vector
from coir.core.lifetime import Owner
from coir.core.properties import Property, declaration_of, declare, ignores_bad_numbers
from coir.render import columns as c
from coir.scene.store.node_store import NodeStore

T = TypeVar("T")


class CellProperty(Property[T]):
    """A declared property that lives in the store: a number, a pair, a switch or a choice."""

    def __init__(self, kind: Kind[T], default: T, doc: str, *channels: int, **limits: Any) -> None:
        super().__init__(kind, default, doc, **limits)
        self._channels = channels

    def _load(self, instance: NodeRow) -> Any:
        values = [instance._store.cells[channel][instance._row] for channel in self._channels]
        if choices := self.declaration.choices:
            return choices[int(values[0])]
        if self.declaration.kind is BOOL:
            return bool(values[0])
        return tuple(values) if len(values) > 1 else values[0]

    def _save(self, instance: NodeRow, value: Any) -> None:
        if choices := self.declaration.choices:
            value = choices.index(value)
        for channel, part in zip(
            self._channels, value if isinstance(value, tuple) else (value,), strict=True
        ):
            instance._store.write(channel, instance._row, part)


class NodeRow(Owner):
    """The row belongs to this object until it is garbage collected, even after the node is destroyed.

    So a destroyed node still gives its last values, and can never write to the row of another node.
    """

    __slots__ = ("_block", "_keeps", "_position", "_row", "_store")
    _row: int
    _block: int
    _store: NodeStore
    _position: Vector | None
    """The position that was last set. Returning it is much quicker than reading the store."""
    _keeps: type | None
    """The type of position that is safe to cache: `tuple`, or None once array writes may move the node."""

    channels: ClassVar[Mapping[str, tuple[int, ...]]] = {
        "position": (c.X, c.Y),
        "x": (c.X,),
        "y": (c.Y,),
        "rotation": (c.ROTATION,),
        "scale": (c.SCALE_X, c.SCALE_Y),
        "scale_x": (c.SCALE_X,),
        "scale_y": (c.SCALE_Y,),
        "color": (c.RED, c.GREEN, c.BLUE),
        "opacity": (c.OPACITY,),
        "visible": (c.VISIBLE,),
        "z": (c.Z,),
        "size": (c.WIDTH, c.HEIGHT),
        "width": (c.WIDTH,),
        "height": (c.HEIGHT,),
        "anchor": (c.ANCHOR_X, c.ANCHOR_Y),
    }
    """The properties that actions and groups work on as arrays."""

    scale_x = CellProperty(FLOAT, 1.0, "Stretch across. Negative mirrors the children too.", c.SCALE_X)
    scale_y = CellProperty(FLOAT, 1.0, "Stretch upwards.", c.SCALE_Y)
    size = CellProperty(
        VECTOR, (0.0, 0.0), "The box that is drawn, touched and clipped to.", c.WIDTH, c.HEIGHT
    )
    width = CellProperty(FLOAT, 0.0, "The box's width, before scaling.", c.WIDTH)
    height = CellProperty(FLOAT, 0.0, "The box's height, before scaling.", c.HEIGHT)
    anchor = CellProperty(
        VECTOR,
        (0.5, 0.5),
        "The point of the box that lies on the position, as fractions.",
        c.ANCHOR_X,
        c.ANCHOR_Y,
    )
    clip = CellProperty(
        BOOL, False, "Whether all that lies outside the box is cut away, children too.", c.CLIP
    )
    blend = CellProperty(
        STRING, "normal", "How it mixes with what is behind.", c.BLEND, choices=c.BLEND_MODES
    )

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for name, member in vars(cls).items():
            if isinstance(member, Property) and not isinstance(member, CellProperty):
                _check_room_for(cls, name)

    def __reduce__(self) -> NoReturn:
        # Two objects with one row would each free it.
        raise UsageError("A node cannot be copied or pickled", "Make a new one from the same values.")

    def __del__(self) -> None:
        try:  # noqa: SIM105 - a context manager would cost more than all the rest.
            self._store.released.append(self._row)
        except AttributeError:  # The constructor failed before it took a row.
            pass

    def _enter_bulk(self) -> None:
        """Stops caching the position. Call it before writing the position straight into the store."""
        self._keeps = self._position = None

    def _ignore_bad_number(self, name: str, value: object) -> None:
        """Reports a bad number that a property was given and did not take."""
        raise NotImplementedError

    # The properties that games write every frame have direct accessors.

    @property
    @declare(VECTOR, (0.0, 0.0))
    def position(self) -> Vector:
        """Where the node is in its parent. Its children's positions start from here."""
        return self._position or (self._store.x[self._row], self._store.y[self._row])

    @position.setter
    def position(self, value: Vector) -> None:
        store = self._store
        store.moved[self._block] = 1
        try:
            store.x[self._row], store.y[self._row] = value
        except (TypeError, ValueError):
            self._position = None
            raise _refusal("position", value) from None
        self._position = value if type(value) is self._keeps else None

    @property
    @declare(FLOAT, 0.0)
    def x(self) -> float:
        """The position, across."""
        return self._store.x[self._row]  # type: ignore[no-any-return]

    @x.setter
    def x(self, value: float) -> None:
        try:
            self._store.x[self._row] = value
        except (TypeError, ValueError):
            raise _refusal("x", value) from None
        self._position = None
        self._store.moved[self._block] = 1

    @property
    @declare(FLOAT, 0.0)
    def y(self) -> float:
        """The position, upwards."""
        return self._store.y[self._row]  # type: ignore[no-any-return]

    @y.setter
    def y(self, value: float) -> None:
        try:
            self._store.y[self._row] = value
        except (TypeError, ValueError):
            raise _refusal("y", value) from None
        self._position = None
        self._store.moved[self._block] = 1

    @property
    @declare(FLOAT, 0.0)
    def rotation(self) -> float:
        """Degrees, clockwise."""
        return self._store.rotation[self._row]  # type: ignore[no-any-return]

    @rotation.setter
    def rotation(self, value: float) -> None:
        try:
            self._store.rotation[self._row] = value
        except (TypeError, ValueError):
            raise _refusal("rotation", value) from None
        self._store.moved[self._block] = 1

    @property
    @declare(FLOAT, 0.0)
    def z(self) -> float:
        """Order among siblings: higher is in front, then newer. Below 0 is behind the parent."""
        return self._store.z[self._row]  # type: ignore[no-any-return]

    @z.setter
    def z(self, value: float) -> None:
        store, row = self._store, self._row
        before = store.z[row]
        try:
            store.z[row] = value
        except (TypeError, ValueError):
            raise _refusal("z", value) from None
        if store.z[row] != before:
            store.reordered[self._block] = 1

    @property
    @declare(FLOAT, 1.0)
    def scale(self) -> Any:
        """One number, or a pair where the two axes differ."""
        across, up = self._store.cells[c.SCALE_X][self._row], self._store.cells[c.SCALE_Y][self._row]
        return across if across == up else (across, up)

    @scale.setter
    def scale(self, value: float | Vector) -> None:
        try:
            across, up = value if hasattr(value, "__len__") else (value, value)  # type: ignore[misc]
            self._store.write(c.SCALE_X, self._row, across)
            self._store.cells[c.SCALE_Y][self._row] = up
        except (TypeError, ValueError):
            raise BadValueError(f"scale cannot be {value!r}", "Expected a number, or two.") from None

    @property
    @declare(FLOAT, 1.0, minimum=0, maximum=1)
    def opacity(self) -> float:
        """From 0 to 1. Children inherit it."""
        return min(max(self._store.cells[c.OPACITY][self._row], 0.0), 1.0)

    @opacity.setter
    def opacity(self, value: float) -> None:
        try:
            in_range = bool(0 <= value <= 1)
        except (TypeError, ValueError):
            raise _refusal("opacity", value) from None
        if in_range:
            self._store.write(c.OPACITY, self._row, value)
        elif holds_bad_number(value):
            self._ignore_bad_number("opacity", value)
        elif value < 2:  # Arithmetic may overshoot a little, but 128 is a byte given by mistake.
            self._store.write(c.OPACITY, self._row, 0 if value < 0 else 1)
        else:
            raise BadValueError(f"opacity cannot be {value}", "It runs from 0 to 1: divide a byte by 255.")

    @property
    @declare(BOOL, True)
    def visible(self) -> bool:
        """A hidden node and its children are neither drawn nor touched. Their actions go on."""
        return bool(self._store.cells[c.VISIBLE][self._row])

    @visible.setter
    def visible(self, value: bool) -> None:
        self._store.write(c.VISIBLE, self._row, 1 if value else 0)

    @property
    @declare(COLOR, (255, 255, 255, 255))
    def color(self) -> tuple[int, ...]:
        """A tint that multiplies the node's own colours. Children inherit it. It has no alpha."""
        parts = (self._store.cells[channel][self._row] for channel in (c.RED, c.GREEN, c.BLUE))
        return tuple(round(min(part, 255)) if part > 0 else 0 for part in parts)

    @color.setter
    @ignores_bad_numbers
    def color(self, value: ColorLike) -> None:
        for channel, part in zip((c.RED, c.GREEN, c.BLUE), tint(value), strict=True):
            self._store.write(channel, self._row, part)


def _refusal(name: str, value: object) -> BadValueError:
    expected = declaration_of(NodeRow, name).kind.expected
    return BadValueError(f"{name} cannot be {value!r}", f"Expected {expected}.")


def _check_room_for(cls: type, name: str) -> None:
    """A `Property` keeps its value in `_name`, which must exist and must not be the node's own."""
    slot = vars(cls)[name]._slot
    for base in cls.__bases__:
        if (
            issubclass(base, NodeRow)
            and hasattr(base, slot)
            and not isinstance(getattr(base, name, 0), Property)
        ):
            raise UsageError(f"{cls.__name__}.{name} would overwrite {base.__name__}.{slot}", "Rename it.")
    if not (cls.__dictoffset__ or hasattr(cls, slot)):
        raise UsageError(f"{cls.__name__} has no room for {name}", f"Add {slot!r} to its __slots__.")


def tint(value: ColorLike) -> tuple[int, ...]:
    """The red, green and blue of an opaque colour."""
    *rgb, alpha = declaration_of(NodeRow, "color").check("color", value)
    if alpha != 255:
        raise BadValueError(f"color cannot be {value!r}, which is not opaque", "Use opacity for that.")
    return tuple(rgb)
