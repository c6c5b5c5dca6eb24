"""The top left corner of a table, for previews."""

from itertools import accumulate

from coir.formats.tables.sheet import Cell, Sheet
from coir.scene.nodes.label import Label
from coir.scene.nodes.node import Node
from coir.scene.nodes.shapes import Rectangle

_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS = 22, 12, 200
_ROW, _WIDEST, _PADDING = 28, 240, 10
_HEADER, _STRIPES = "#1c4f6e", ("#3a3f49", "#262a31")


def table_preview(parent: Node, sheets: list[Sheet]) -> Node:
    """Shows the first sheet that is not empty, with its row and column counts underneath."""
    name, rows = next(((sheet.name, rows) for sheet in sheets if (rows := sheet.filled_rows())), ("", []))
    shown, columns = rows[:_MOST_ROWS], max(map(len, rows), default=0)
    root = Node(parent=parent)
    cells = [[_label(cell, root) for cell in row[:_MOST_COLUMNS]] for row in shown]
    widths = (
        max((row[column].width for row in cells if column < len(row)), default=0) + 2 * _PADDING
        for column in range(min(columns, _MOST_COLUMNS))
    )
    lefts = list(accumulate(widths, initial=0.0))
    summary = f"Rows: {len(rows):,}, columns: {columns:,}"
    cells.append([_label(f"{summary} in {name}" if name else summary, root)])
    root.size = width, height = max(lefts[-1], cells[-1][0].width + 2 * _PADDING), _ROW * len(cells)
    for number, row in enumerate(cells):
        y = height / 2 - _ROW * (number + 0.5)
        if number < len(shown):
            fill = _STRIPES[number % 2] if number else _HEADER
            Rectangle((width, _ROW), parent=root, position=(0, y), fill=fill, z=-1)
        for label, left in zip(row, lefts, strict=False):
            label.position = left + _PADDING - width / 2, y
    return root


def _label(cell: Cell, parent: Node) -> Label:
    text = " ".join(str(cell)[:_MOST_CHARACTERS].split())
    return Label(
        text, parent=parent, anchor=(0, 0.5), font_size=15, max_width=_WIDEST, wrap=False, overflow="ellipsis"
    )
