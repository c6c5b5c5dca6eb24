"""The clipped inside of a scrolling widget."""

from coir.core.kinds import Vector
from coir.gui.kinds import Edges
from coir.gui.layout.box import Area
from coir.gui.widget import Widget
from coir.render import columns as c


class ScrollContent(Widget):
    """Its children are placed by the scrolling widget."""

    def arrange(self, area: Area) -> None:
        pass

    def slide(self, offset: Vector) -> None:
        self.position = self._layout_box.center[0] - offset[0], self._layout_box.center[1] + offset[1]


class ClipView(ScrollContent):
    _cut: tuple[Vector, Edges] | None = None

    def build(self) -> None:
        self.clip = True

    def cut(self, size: Vector, beyond: Edges) -> None:
        """Clips that far outside its box. Its origin stays where it is."""
        if (size, beyond) != self._cut:
            self._cut = size, beyond
            width = max(size[0] + beyond.left + beyond.right, 0)
            height = max(size[1] + beyond.top + beyond.bottom, 0)
            for channel, value in (
                (c.WIDTH, width),
                (c.HEIGHT, height),
                (c.ANCHOR_X, (size[0] / 2 + beyond.left) / (width or 1)),
                (c.ANCHOR_Y, (size[1] / 2 + beyond.bottom) / (height or 1)),
            ):
                self._store.write(channel, self._row, value)
