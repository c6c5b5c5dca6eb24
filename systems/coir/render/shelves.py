"""Packs rectangles on one page, in shelves, and reuses the room of removed ones."""

from bisect import bisect

_UNBOUNDED = 1 << 30


class _Gaps:
    """The free intervals of an unbounded line. Adjacent ones merge, so freeing does not fragment it."""

    def __init__(self) -> None:
        self._gaps = [(0, _UNBOUNDED)]

    @property
    def unused(self) -> bool:
        return self._gaps[0] == (0, _UNBOUNDED)

    def take(self, length: int, limit: int) -> int | None:
        for index, (start, stop) in enumerate(self._gaps):
            if (end := start + length) <= stop and end <= limit:
                self._gaps[index : index + 1] = [(end, stop)] if end < stop else []
                return start
        return None

    def give_back(self, start: int, length: int) -> None:
        stop = start + length
        first = last = bisect(self._gaps, (start, stop))
        if first and self._gaps[first - 1][1] == start:
            first -= 1
            start = self._gaps[first][0]
        if self._gaps[last][0] == stop:
            stop = self._gaps[last][1]
            last += 1
        self._gaps[first:last] = [(start, stop)]


class _Shelf:
    __slots__ = ("across", "height")

    def __init__(self, height: int) -> None:
        self.height, self.across = height, _Gaps()


class Shelves:
    """The page's size is given with each request, so it can change without moving anything."""

    def __init__(self) -> None:
        self._down = _Gaps()
        self._shelves: dict[int, _Shelf] = {}
        self._refused: dict[tuple[int, tuple[int, int]], int] = {}
        """By height and page size, the least width that found no room. A full page is searched only once."""

    @property
    def empty(self) -> bool:
        return not self._shelves

    def place(self, width: int, height: int, page_size: tuple[int, int]) -> tuple[int, int] | None:
        page_width, page_height = page_size
        if width >= self._refused.get((height, page_size), page_width + 1):
            return None
        shelf_height = -(-height // 8) * 8
        for y, shelf in reversed(self._shelves.items()):
            snug = height <= shelf.height <= shelf_height * 1.5
            # A page that has shrunk may have cut its last shelf short.
            if snug and y + height <= page_height and (x := shelf.across.take(width, page_width)) is not None:
                self._shelves[y] = self._shelves.pop(y)  # It is tried first next time.
                return x, y
        if (top := self._down.take(shelf_height, page_height)) is None:
            self._refused[height, page_size] = width
            return None
        self._shelves[top] = _Shelf(shelf_height)
        self._shelves[top].across.take(width, page_width)
        return 0, top

    def remove(self, x: int, y: int, width: int) -> None:
        self._refused.clear()
        shelf = self._shelves[y]
        shelf.across.give_back(x, width)
        if shelf.across.unused:
            del self._shelves[y]
            self._down.give_back(y, shelf.height)
