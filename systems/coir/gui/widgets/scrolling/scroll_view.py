"""A column or row that scrolls."""

import math

from coir.core.kinds import STRING, Vector
from coir.gui.layout.box import ALIGNS, Area
from coir.gui.layout.flex import FlexLayout
from coir.gui.style.attribute import Attribute
from coir.gui.widgets.scrolling.clip_view import ScrollContent
from coir.gui.widgets.scrolling.controller import AXES
from coir.gui.widgets.scrolling.scroller import Scroller


class _FlexContent(ScrollContent):
    flow = FlexLayout(1, 0, "stretch", "start", wrap=False)

    def measure(self, width: float, height: float) -> Vector:
        return self.flow.measure(self.in_flow(), width, height, self._layout_box.is_stretched)

    def arrange(self, area: Area) -> None:
        self.flow.arrange(self.in_flow(), area)


class ScrollView(Scroller):
    """Its children flow down, or across if it is horizontal. It is as long as they are, if there is room."""

    _content_class = _FlexContent
    _content: _FlexContent

    direction = Attribute(STRING, "vertical", "Which way it scrolls.", choices=(*AXES,), affects="content")
    align = Attribute(
        STRING, "stretch", "Of the children, across the flow.", choices=ALIGNS, affects="content"
    )

    def build(self) -> None:
        super().build()
        self.container = self._content

    def refresh(self) -> None:
        flow = FlexLayout(self._controller.axis, self.gap, self.align, "start", wrap=False)
        if flow != self._content.flow:
            self._content.flow = flow
            self._content.invalidate_layout()
        super().refresh()

    def measure(self, width: float, height: float) -> Vector:
        content_width, content_height = self._clip_view.size_in(*self._room(width, height))
        return min(content_width, width), min(content_height, height)

    def _arrange_content(self, area: Area) -> None:
        room = self._room(area.width, area.height)
        width, height = self._content.size_in(*room, *(side if side < math.inf else None for side in room))
        size = max(width, area.width), max(height, area.height)
        self._content.place(area.left, area.top, *size)
        for axis in self._controller.axes:
            self._controller.fit(axis, size[axis])

    def _room(self, width: float, height: float) -> Vector:
        axes = self._controller.axes
        return math.inf if 0 in axes else width, math.inf if 1 in axes else height
