"""A view on content that is larger than it: its offset, clip, bars and motion."""

from __future__ import annotations

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any, ClassVar

from coir.core.kinds import BOOL, FLOAT, STRING, VECTOR, Vector
from coir.core.lifetime import Handle
from coir.core.properties import declaration_of, declare
from coir.gui.kinds import DISTANCE, Edges
from coir.gui.layout.box import Area
from coir.gui.style.attribute import Attribute
from coir.gui.widget import Widget
from coir.gui.widgets.scrolling.clip_view import ClipView, ScrollContent
from coir.gui.widgets.scrolling.scroll_bar import ScrollBar
from coir.gui.widgets.scrolling.track import Aim, Track

AXES = {"vertical": (1,), "horizontal": (0,), "both": (1, 0)}
"""The main axis is first."""

Span = tuple[float, float]


class ScrollArea(Widget):
    """Its padding scrolls with the content. It listens to the frame only while it moves."""

    events: ClassVar[Mapping[str, str]] = {**Widget.events, "scroll": "The player or a glide moved it."}
    sheet_class: ClassVar[type[ScrollContent]] = ScrollContent
    levels = 3

    direction = Attribute(
        STRING, "vertical", "Which way it scrolls.", choices=("vertical", "horizontal"), affects="content"
    )
    gap = Attribute(DISTANCE, 0.0, "Between its children.", minimum=0, affects="content")
    bounce = Attribute(BOOL, True, "Whether it stretches past its ends.")
    bar = Attribute(BOOL, True, "Whether a bar shows while there is more to see.")
    bar_size = Attribute(DISTANCE, 20.0, "The width of the bar's grip.", minimum=0, affects="content")
    scroll_step = Attribute(DISTANCE, 100.0, "How far a notch of the wheel or an arrow scrolls.", minimum=0)
    bleed = Attribute(
        DISTANCE, 0.0, "How far rings and shadows may show outside, if it has no background.", minimum=0
    )

    def build(self) -> None:
        self._tracks = Track(), Track()
        self._viewport = ClipView(parent=self)
        self._sheet = self.sheet_class(parent=self._viewport)
        self._bars: dict[int, ScrollBar] = {}
        self._rails: dict[int, Area] = {}
        self._ticking: Handle | None = None
        self._area = Area(0, 0, 0, 0)
        self._origin: Vector = (0, 0)
        """The offset at which the sheet is at home."""

    # For games

    @property
    @declare(FLOAT, 0.0)
    def scroll_x(self) -> float:
        """How far it is scrolled to the right. Setting it jumps."""
        return self._settled(0).position

    @scroll_x.setter
    def scroll_x(self, offset: float) -> None:
        self._jump(0, "scroll_x", offset)

    @property
    @declare(FLOAT, 0.0)
    def scroll_y(self) -> float:
        """How far it is scrolled down. Setting it jumps."""
        return self._settled(1).position

    @scroll_y.setter
    def scroll_y(self, offset: float) -> None:
        self._jump(1, "scroll_y", offset)

    @property
    @declare(VECTOR, (0.0, 0.0))
    def max_scroll(self) -> Vector:
        """The greatest `scroll_x` and `scroll_y`."""
        return self._settled(0).limit, self._tracks[1].limit

    @property
    @declare(BOOL, False)
    def scrolling(self) -> bool:
        """Whether a finger holds it, or it is still moving."""
        self._gui.settle()
        return any(track.moving or track.held for track in self._tracks)

    # Layout

    def yields(self, axis: int) -> bool:
        return axis in self._axes or super().yields(axis)

    def arrange(self, area: Area) -> None:
        self._area, self._rails = area, {}
        self._viewport.place(0, 0, *self._size)
        for axis in {0, 1}.difference(self._axes):
            self._tracks[axis].fit(self._size[axis], 0)
        self._arrange_content(area)
        self._show()

    def refresh(self) -> None:
        self._tracks[0].bounces = self._tracks[1].bounces = self.bounce
        if self._layout_box.is_arranged:
            self._show()

    def _arrange_content(self, area: Area) -> None:
        """Places the sheet, and gives the tracks their lengths."""
        raise NotImplementedError

    def _fit(self, axis: int, content: float, *, sticky: bool = False) -> None:
        view = self._size[axis]
        self._tracks[axis].fit(view, content + view - self._area[2 + axis], sticky=sticky)

    def _show(self) -> None:
        across, down = self._tracks
        across.arrive()
        down.arrive()
        self._sheet.slide(
            (self._snapped(across.position) - self._origin[0], self._snapped(down.position) - self._origin[1])
        )
        self._gui.scrolled[self.window.root.pointer] = None
        self._cut()
        self._show_bars()
        self._keep_ticking()

    def _snapped(self, offset: float) -> float:
        """To whole pixels, so that text and its background move as one."""
        scale = self._stage.viewport.scale
        return round(offset * scale) / scale

    def _bleed(self) -> float:
        values = self._values
        return 0.0 if values["fill"][3] or values["skin"] or values["border_width"] else values["bleed"]

    def _cut(self) -> None:
        bleed, border = self._bleed(), self._values["border_width"]
        # An edge that hides content closes in at once, and yet without a jump.
        left, right, top, bottom = (
            min(max(bleed - 8 * hidden, 0), bleed) - border
            for axis in (0, 1)
            for hidden in self._hidden(axis)
        )
        self._viewport.cut(self._size, Edges(top, right, bottom, left))

    def _hidden(self, axis: int) -> Span:
        """How much content lies before the view, and after it."""
        track = self._tracks[axis]
        return track.position, track.limit - track.position

    def _show_bars(self) -> None:
        for axis, track in enumerate(self._tracks):
            wanted = bool(track.limit and track.view and self._values["bar"])
            if (bar := self._bars.get(axis)) is None:
                if not wanted:
                    continue
                # The bar's size is its own, so that it never asks for a new layout.
                bar = self._bars[axis] = self._add_part(ScrollBar, width=0, height=0)
                bar.attach(axis, track, self._moved)
            if bar._layout_box.takes_room != wanted:
                bar.visible = wanted
            if wanted:
                self._rails[axis] = rail = self._rails.get(axis) or self._rail(axis)
                bar.follow(rail)

    def _rail(self, axis: int) -> Area:
        """Where the bar slides: clear of the content, if a padding round it leaves room for that."""
        size, side, outside = self.bar_size, "right" if axis else "bottom", self.bar_size * 0.6
        own, *outer = (getattr(widget.padding, side) >= outside for widget in self.lineage())
        across = self._size[1 - axis] - size + outside * (self._bleed() >= outside and not own and any(outer))
        end = max(size * 0.3, min(self.radius, self._size[axis] / 4) * 0.6)
        length = max(self._size[axis] - 2 * end - (size / 2 if self._tracks[1 - axis].limit else 0), 0)
        return Area(across, end, size, length) if axis else Area(end, across, length, size)

    def _add_part(self, cls: Any, **properties: Any) -> Any:
        """A child that does not scroll."""
        container, self._container = self._container, None
        try:
            return cls(parent=self, **properties)
        finally:
            self._container = container

    # Motion

    def _jump(self, axis: int, name: str, offset: float) -> None:
        if isinstance(offset, Real) and not math.isfinite(offset):
            self.report_bad_number(name, offset)
        else:
            self._go(axis, declaration_of(ScrollArea, name).check(name, offset), animate=False)

    def _go(self, axis: int, offset: float, animate: bool) -> None:
        if self._layout_box.is_arranged:
            self._settled(axis).go(offset, animate=animate)
            self.invalidate()
        else:
            self._follow(axis, lambda: offset, animate)

    def _follow(self, axis: int, aim: Aim, animate: bool) -> None:
        track = self._tracks[axis]
        track.follow(aim, animate=animate and track.view > 0)
        self.invalidate()

    def _moved(self) -> None:
        self.invalidate()
        self.fire("scroll")

    def _keep_ticking(self) -> None:
        moving = self._tracks[0].moving or self._tracks[1].moving
        if moving and self._ticking is None:
            self._ticking = self.window.engine.on_update(self._tick, real_time=True, owner=self)
        elif not moving and self._ticking is not None:
            self._ticking.cancel()
            self._ticking = None

    def _tick(self, dt: float) -> None:
        for track in self._tracks:
            track.advance(dt)
        self._keep_ticking()
        self._moved()

    # Small things

    @property
    def _axes(self) -> tuple[int, ...]:
        return AXES[self._values["direction"]]

    @property
    def _axis(self) -> int:
        return AXES[self._values["direction"]][0]

    @property
    def _size(self) -> Vector:
        return self._layout_box.size or (0.0, 0.0)

    def _settled(self, axis: int) -> Track:
        self._gui.settle()
        return self._tracks[axis]
