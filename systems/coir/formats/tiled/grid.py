"""Where cells lie in each orientation. Points are the map's own: from its bottom left, y up."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

from coir.core.geometry import Rect
from coir.core.kinds import Vector
from coir.formats.tiled.cells import Cell


@dataclass(frozen=True)
class MapGrid:
    """An orthogonal grid. Subclasses override the private methods, which use Tiled's pixels with y down."""

    columns: int
    rows: int
    tile_width: int
    tile_height: int

    @cached_property
    def size(self) -> Vector:
        """The size of the area of `columns` by `rows` cells."""
        return self._extent(0, 0, self.columns, self.rows)[2:]

    @cached_property
    def outline(self) -> tuple[Vector, ...]:
        """A cell's polygon, relative to the bottom left of its bounding box."""
        width, height = self.cell_size
        return (0, 0), (width, 0), (width, height), (0, height)

    @cached_property
    def cell_size(self) -> Vector:
        return self.tile_width, self.tile_height

    def corner(self, column: Any, row: Any) -> tuple[Any, Any]:
        """The bottom left of a cell's box, where its tile stands. It takes arrays too."""
        x, y = self._top_left(column, row)
        return x, self.size[1] - y - self.cell_size[1]

    def center(self, column: int, row: int) -> Vector:
        x, y = self.corner(column, row)
        return x + self.cell_size[0] / 2, y + self.cell_size[1] / 2

    def cell_at(self, x: float, y: float) -> Cell:
        column, row = self._fractional(x, self.size[1] - y)
        return math.ceil(column + 1e-9) - 1, math.ceil(row) - 1  # As in a Rect, left and bottom edges count.

    def around(self, area: Rect) -> tuple[range, range]:
        """Columns and rows that include every cell whose box meets `area`."""
        corners = product((area.x, area.right), (self.size[1] - area.y, self.size[1] - area.top))
        columns, rows = zip(*(self._fractional(x, y) for x, y in corners), strict=True)
        spare = 0 if type(self) is MapGrid else 1
        return (
            range(math.floor(min(columns)) - spare, math.floor(max(columns)) + 1 + spare),
            range(math.floor(min(rows)) - spare, math.floor(max(rows)) + 1 + spare),
        )

    def bounds(self, column: int, row: int, columns: int, rows: int) -> Rect:
        x, y, width, height = self._extent(column, row, columns, rows)
        return Rect(x, self.size[1] - y - height, width, height)

    def object_point(self, x: float, y: float) -> Vector:
        """Converts a point from the units that Tiled stores objects in."""
        return x, self.size[1] - y

    def _top_left(self, column: Any, row: Any) -> tuple[Any, Any]:
        return column * self.tile_width, row * self.tile_height

    def _fractional(self, x: float, y: float) -> Vector:
        return x / self.tile_width, y / self.tile_height

    def _extent(self, column: int, row: int, columns: int, rows: int) -> tuple[float, float, float, float]:
        return *self._top_left(column, row), columns * self.tile_width, rows * self.tile_height


@dataclass(frozen=True)
class IsometricGrid(MapGrid):
    @cached_property
    def outline(self) -> tuple[Vector, ...]:
        width, height = self.cell_size
        return (width / 2, 0), (width, height / 2), (width / 2, height), (0, height / 2)

    def object_point(self, x: float, y: float) -> Vector:
        left, top = self._top_left(x / self.tile_height, y / self.tile_height)
        return left + self.tile_width / 2, self.size[1] - top

    def _top_left(self, column: Any, row: Any) -> tuple[Any, Any]:
        return (column - row + self.rows - 1) * self.tile_width / 2, (column + row) * self.tile_height / 2

    def _fractional(self, x: float, y: float) -> Vector:
        across, down = x / self.tile_width - self.rows / 2, y / self.tile_height
        return down + across, down - across

    def _extent(self, column: int, row: int, columns: int, rows: int) -> tuple[float, float, float, float]:
        left, top = self._top_left(column, row + rows - 1)[0], self._top_left(column, row)[1]
        return left, top, (columns + rows) * self.tile_width // 2, (columns + rows) * self.tile_height // 2


@dataclass(frozen=True)
class StaggeredGrid(MapGrid):
    """Every other row or column is shifted by half a cell. Cells are hexagons, or diamonds with no `side`."""

    shifts_columns: bool
    shifts_even: bool
    side: int

    @cached_property
    def cell_size(self) -> Vector:
        return self._slope[0] + self._pitch[0], self._slope[1] + self._pitch[1]

    @cached_property
    def outline(self) -> tuple[Vector, ...]:
        (near_x, near_y), (far_x, far_y), (width, height) = self._slope, self._pitch, self.cell_size
        lower = (0, near_y), (near_x, 0), (far_x, 0), (width, near_y)
        return tuple(dict.fromkeys((*lower, (width, far_y), (far_x, height), (near_x, height), (0, far_y))))

    def cell_at(self, x: float, y: float) -> Cell:
        edges = list(zip(self.outline, self.outline[1:] + self.outline[:1], strict=True))

        def depth(cell: Cell) -> float:
            left, bottom = self.corner(*cell)
            return min(  # type: ignore[no-any-return]
                (bx - ax) * (y - bottom - ay) - (by - ay) * (x - left - ax) for (ax, ay), (bx, by) in edges
            )

        return max(product(*self.around(Rect(x, y, 0, 0))), key=depth)

    @cached_property
    def _slope(self) -> Cell:
        """How far the slanted edges reach across and down."""
        sides = (self.side, 0) if self.shifts_columns else (0, self.side)
        return (self.tile_width - sides[0]) // 2, (self.tile_height - sides[1]) // 2

    @cached_property
    def _pitch(self) -> Cell:
        across, down = self._slope
        return (across + self.side, down) if self.shifts_columns else (across, down + self.side)

    def _top_left(self, column: Any, row: Any) -> tuple[Any, Any]:
        across, down = self._pitch
        if self.shifts_columns:
            return column * across, (2 * row + (column + self.shifts_even) % 2) * down
        return (2 * column + (row + self.shifts_even) % 2) * across, row * down

    def _fractional(self, x: float, y: float) -> Vector:
        across, down = self._pitch
        return (x / across, y / down / 2) if self.shifts_columns else (x / across / 2, y / down)

    def _extent(self, column: int, row: int, columns: int, rows: int) -> tuple[float, float, float, float]:
        (across, down), (left, top) = self._pitch, self._top_left(column, row)
        if self.shifts_columns:
            top = 2 * row * down if columns > 1 else top
            return left, top, columns * across + self._slope[0], (2 * rows + (columns > 1)) * down
        left = 2 * column * across if rows > 1 else left
        return left, top, (2 * columns + (rows > 1)) * across, rows * down + self._slope[1]
