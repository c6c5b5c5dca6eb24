"""What matches. A grid maps each cell, as (column, row) from the bottom left, to its kind of gem."""

from collections.abc import Iterator

COLUMNS, ROWS = 7, 8
CELLS = [(x, y) for y in range(ROWS) for x in range(COLUMNS)]

Cell = tuple[int, int]
Grid = dict[Cell, str]


def matched(grid: Grid) -> list[Cell]:
    """The cells that are in a line of three alike."""
    lines = [[(x + n * dx, y + n * dy) for n in range(3)] for x, y in grid for dx, dy in ((1, 0), (0, 1))]
    alike = [line for line in lines if all(grid.get(cell) == grid[line[0]] for cell in line)]
    return sorted({cell for line in alike for cell in line})


def good_swaps(grid: Grid) -> Iterator[tuple[Cell, Cell]]:
    for x, y in grid:
        for other in (x + 1, y), (x, y + 1):
            if other in grid and matched(grid | {(x, y): grid[other], other: grid[x, y]}):
                yield (x, y), other
