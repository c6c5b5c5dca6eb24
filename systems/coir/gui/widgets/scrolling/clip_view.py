"""The inside of a scrolling widget: a clip, and the content that slides behind it."""

from coir.core.kinds import Vector
from coir.gui.kinds import Edges
from coir.gui.layout.box import Area
from coir.gui.widget import Widget
from coir.gui.widgets.scrolling.position import Span
from coir.render import columns as c


class ScrollContent(Widget):
    """Its children are placed by the scrolling widget."""

    def arrange(self, area: Area) -> None:
        pass


class ClipView(ScrollContent):
    """Covers the whole scrolling widget, and has `content` as its only child."""

    content: ScrollContent
    origin: Vector = (0, 0)
    """The scroll offset at which the content lies where layout put it. A long list keeps this near the view,
    because its offsets are too large for 32-bit floats."""
    _clipped: tuple[Vector, Edges] | None = None

    def build(self) -> None:
        self.clip = True

    def slide(self, across: float, down: float) -> None:
        (x, y), origin = self.content._layout_box.center, self.origin
        self.content.position = x - (self.snapped(across) - origin[0]), y + (self.snapped(down) - origin[1])

    def snapped(self, offset: float) -> float:
        """Rounds to whole pixels, so that text and its background move together."""
        scale = self._stage.viewport.scale
        return round(offset * scale) / scale

    def set_clip(self, size: Vector, beyond: Edges) -> None:
        """Clips that far outside its box, without moving its children."""
        if (size, beyond) != self._clipped:
            self._clipped = size, beyond
            width = max(size[0] + beyond.left + beyond.right, 0)
            height = max(size[1] + beyond.top + beyond.bottom, 0)
            for channel, value in (
                (c.WIDTH, width),
                (c.HEIGHT, height),
                (c.ANCHOR_X, (size[0] / 2 + beyond.left) / (width or 1)),
                (c.ANCHOR_Y, (size[1] / 2 + beyond.bottom) / (height or 1)),
            ):
                self._store.write(channel, self._row, value)

    def span_of(self, widget: Widget, axis: int) -> Span:
        """Where a widget lies in the content. In a nested scroller, it is where that would reveal it."""
        start, end = self._edges_of(widget, axis)
        for outer in widget.lineage():
            if outer is self:
                break
            if isinstance(outer, ClipView):
                least, most = self._edges_of(outer, axis)
                length = min(end - start, most - least)
                start = min(max(start, least), most - length)
                end = start + length
        return start, end

    def _edges_of(self, widget: Widget, axis: int) -> Span:
        (width, height), content = widget._layout_box.size or (0, 0), self.content
        shift = self.origin[axis] + (self._layout_box.size or (0, 0))[axis] / 2
        center_x, center_y = content._layout_box.center
        corners = (widget.to_screen((width * side, height * side)) for side in (-0.5, 0.5))
        points = map(content.from_screen, corners)
        first, second = (shift + (-y - center_y if axis else x + center_x) for x, y in points)
        return min(first, second), max(first, second)
