"""The dots of a PageView."""

from collections.abc import Callable

from coir.core.input_events import Touch
from coir.gui.layout.box import Area
from coir.gui.widget import Widget

SPACING, SIZE, CURRENT_LENGTH = 0.66, 0.3, 0.56
"""As shares of the thickness of the dots' strip."""


class PageDots(Widget):
    """A tap goes to the nearest dot's page. Where room is short, the dots get smaller."""

    is_control = True
    chosen: Callable[[int], object]
    _shown = (0, 0, 0)

    @property
    def focusable(self) -> bool:
        return False

    def show(self, count: int, current: int, axis: int) -> None:
        if (count, current, axis) == self._shown:
            return
        self._shown = count, current, axis
        for dot in self.children[count:]:
            dot.destroy()
        for _ in range(count - len(self.children)):
            Widget(parent=self, classes="page-dot", blocks_touches=False)
        self.invalidate_layout()

    def arrange(self, area: Area) -> None:
        count, current, axis = self._shown
        unit = self._unit()
        for number, dot in enumerate(self.laid_out()):
            dot.set_state("checked", number == current)
            length, thickness = unit * (CURRENT_LENGTH if number == current else SIZE), unit * SIZE
            along = (area[2 + axis] - length) / 2 + (number - (count - 1) / 2) * unit * SPACING
            across = (area[3 - axis] - thickness) / 2
            dot.place(*((across, along, thickness, length) if axis else (along, across, length, thickness)))

    def touch_ended(self, touch: Touch) -> None:
        super().touch_cancelled(touch)
        (count, _, axis), (x, y) = self._shown, self.from_screen(touch.position)
        number = round((-y if axis else x) / (self._unit() * SPACING or 1) + (count - 1) / 2)
        if self.hit_test(touch.position) and -1 <= number <= count:
            self.chosen(number)

    def _unit(self) -> float:
        (count, _, axis), size = self._shown, self._layout_box.size or (0, 0)
        return min(size[1 - axis], size[axis] / (count * SPACING or 1))
