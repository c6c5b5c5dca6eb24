"""Checks for arguments that are not declared properties. Each raises a BadValueError that names one."""

import math
from collections.abc import Iterable
from operator import index
from os import PathLike, fspath
from typing import Any

from coir.core.bad_numbers import usable
from coir.core.declaration import Declaration
from coir.core.errors import BadValueError
from coir.core.geometry import Rect
from coir.core.kinds import FLOAT, VECTOR

ImageName = str | PathLike[str]

checked_number = Declaration(FLOAT, 0.0).check
checked_amount = Declaration(FLOAT, 0.0, minimum=0).check
checked_point = Declaration(VECTOR, (0.0, 0.0)).check


def checked_rect(name: str, value: Any) -> Rect:
    parts = tuple(value) if isinstance(value, Iterable) else ()
    if len(parts) != 4:
        raise BadValueError(f"{name} cannot be {value!r}", "Give x, y, width and height.")
    return Rect(*(checked_number(name, part) for part in parts))


def has_bad_number(place: Any) -> bool:
    """Whether a point or a rectangle holds a bad number, as one that comes from a node may."""
    try:
        return not usable(*place)
    except (TypeError, OverflowError):
        return False  # It is not a point or a rectangle. The caller's own check reports that.


def checked_cell(cell: Any) -> tuple[int, int]:
    try:
        column, row = cell
        return index(column), index(row)
    except (TypeError, ValueError):
        remedy = "Give a whole column and row. world_to_tile finds them for a point."
        raise BadValueError(f"{cell!r} is not a cell", remedy) from None


def checked_count(name: str, value: Any, least: int = 0) -> float:
    """Accepts a whole number that is at least `least`."""
    count = checked_number(name, value)
    if count < least or count != math.floor(count):
        raise BadValueError(f"{name} cannot be {value}", f"Give a whole number, {least} or more.")
    return count


def checked_image_name(name: ImageName) -> str:
    """A path and its text name the same image."""
    if not isinstance(name, str | PathLike):
        remedy = "Give a file under assets/, or a name from engine.images.add(name, picture)."
        raise BadValueError(f"{name!r} does not name an image", remedy)
    return fspath(name)
