"""Where each line of a long list lies, when only a few have been measured."""

from bisect import bisect_right

BLOCK = 128


class Extents:
    """A line is `pitch` long until it is measured. Only lines up to the last that differs take memory."""

    def __init__(self, count: int = 0, pitch: float = 0) -> None:
        self.count, self.pitch = count, pitch
        self._extras: list[float] = []
        """How much longer than `pitch` each line is. Lines beyond its end have no extra length."""
        self._before_block = [0.0]
        """The sum of the extras before each block of lines. It is extended on demand."""

    def start(self, line: int) -> float:
        """The offset of a line. `start(count)` is the length of all the lines."""
        if not self._extras:
            return line * self.pitch
        block, sums = min(line, len(self._extras)) // BLOCK, self._before_block
        for known in range(len(sums) - 1, block):
            sums.append(sums[known] + self.excess(known * BLOCK, (known + 1) * BLOCK))
        return line * self.pitch + sums[block] + self.excess(block * BLOCK, line)

    def length(self, line: int) -> float:
        return self.pitch + self._extras[line] if line < len(self._extras) else self.pitch

    def excess(self, first: int, stop: int) -> float:
        """How much longer than `pitch` those lines are together."""
        return sum(self._extras[first:stop])

    def line_at(self, offset: float) -> int:
        """An offset outside all the lines gives the nearest line."""
        if self._extras:
            line = bisect_right(range(self.count), offset, key=self.start) - 1
        else:
            line = int(offset // self.pitch)
        return max(min(line, self.count - 1), 0)

    def measure(self, line: int, length: float) -> float:
        """Records a line's length, and returns how much it has grown."""
        growth = length - self.length(line)
        if abs(growth) < 1e-6:
            return 0
        self._extras += [0.0] * (line + 1 - len(self._extras))
        self._extras[line] += growth
        later = line // BLOCK + 1
        self._before_block[later:] = [before + growth for before in self._before_block[later:]]
        return growth

    def splice(self, start: int, removed: int, added: int) -> None:
        self.count += added - removed
        self._extras[start : start + removed] = [0.0] * added if start + removed < len(self._extras) else []
        del self._before_block[start // BLOCK + 1 :]
