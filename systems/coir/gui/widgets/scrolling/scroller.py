"""The base of the widgets that scroll."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

from coir.core.bad_numbers import holds_bad_number, usable
from coir.core.errors import BadValueError
from coir.core.input_events import KeyPressed, Touch
from coir.core.kinds import BOOL, FLOAT, STRING, VECTOR, Vector
from coir.core.properties import declaration_of, declare
from coir.gui.kinds import DISTANCE, Edges
from coir.gui.layout.box import Area
from coir.gui.style.attribute import Attribute
from coir.gui.widget import Widget
from coir.gui.widgets.scrolling.clip_view import ClipView, ScrollContent
from coir.gui.widgets.scrolling.controller import ScrollController
from coir.gui.widgets.scrolling.drag import Claim, ScrollDrag
from coir.gui.widgets.scrolling.navigation import KeyNavigation, focusable_in
from coir.gui.widgets.scrolling.position import far_end
from coir.gui.widgets.scrolling.scroll_bar import ScrollBars


class Scroller(Widget):
    """What ScrollView, ListView, GridView and PageView share. Its padding scrolls with the content."""

    events: ClassVar[Mapping[str, str]] = {**Widget.events, "scroll": "The player or a glide moved it."}
    methods: ClassVar[tuple[str, ...]] = (*Widget.methods, "scroll_to", "scroll_by")
    changes_fingers: ClassVar[bool] = True
    levels = 3
    _content_class: ClassVar[type[ScrollContent]] = ScrollContent
    _controller_class: ClassVar[type[ScrollController]] = ScrollController

    direction = Attribute(
        STRING, "vertical", "Which way it scrolls.", choices=("vertical", "horizontal"), affects="content"
    )
    gap = Attribute(DISTANCE, 0.0, "The space between its children.", minimum=0, affects="content")
    bounce = Attribute(BOOL, True, "Whether it stretches past its ends.")
    bar = Attribute(BOOL, True, "Whether a bar shows while there is more to see.")
    bar_size = Attribute(DISTANCE, 20.0, "The width of the bar's touch area.", minimum=0, affects="content")
    scroll_step = Attribute(DISTANCE, 100.0, "How far a notch of the wheel or an arrow scrolls.", minimum=0)
    bleed = Attribute(
        DISTANCE, 0.0, "How far rings and shadows may show outside, if it has no background.", minimum=0
    )

    def build(self) -> None:
        self._controller = self._controller_class(self)
        self._clip_view = ClipView(parent=self)
        self._content = self._clip_view.content = self._content_class(parent=self._clip_view)
        self._bars = ScrollBars(self, self._controller)
        self._drag = ScrollDrag(self, self._controller)
        self._keys = KeyNavigation(self, self._controller, self._clip_view)

    # For games

    @property
    @declare(FLOAT, 0.0)
    def scroll_x(self) -> float:
        """How far it is scrolled to the right. Setting it jumps."""
        return self._controller.settled(0).offset

    @scroll_x.setter
    def scroll_x(self, offset: float) -> None:
        self._jump(0, "scroll_x", offset)

    @property
    @declare(FLOAT, 0.0)
    def scroll_y(self) -> float:
        """How far it is scrolled down. Setting it jumps."""
        return self._controller.settled(1).offset

    @scroll_y.setter
    def scroll_y(self, offset: float) -> None:
        self._jump(1, "scroll_y", offset)

    @property
    @declare(VECTOR, (0.0, 0.0))
    def max_scroll(self) -> Vector:
        """The greatest `scroll_x` and `scroll_y`."""
        return self._controller.settled(0).limit, self._controller.positions[1].limit

    @property
    @declare(BOOL, False)
    def scrolling(self) -> bool:
        """Whether a finger holds it, or it is still moving."""
        self._gui.settle()
        return any(position.moving or position.held for position in self._controller.positions)

    def scroll_to(self, target: Any, *, align: str = "nearest", animate: bool = True) -> None:
        """Goes to an offset, a pair of them, "start", "end", or a widget inside it."""
        if isinstance(target, Widget):
            if target is self or self not in target.lineage():
                raise BadValueError(f"{target!r} is not inside {self!r}", "Give one of its own widgets.")
            self._gui.settle()
            self._scroll_to_widget(target, align, animate)
        elif isinstance(target, str) and target in ("start", "end"):
            self._controller.follow(self._controller.axis, far_end if target == "end" else float, animate)
        elif holds_bad_number(target):
            self.report_bad_number("scroll_to", target)
        else:
            for axis, offset in _by_axis(target, self._controller.axis):
                self._controller.go(axis, offset, animate)

    def scroll_by(self, distance: Any, *, animate: bool = True) -> None:
        """Scrolls by a distance, or a pair of them, counted from where it is heading."""
        if holds_bad_number(distance):
            self.report_bad_number("scroll_by", distance)
            return
        for axis, along in _by_axis(distance, self._controller.axis):
            self._controller.go(axis, self._controller.settled(axis).destination + along, animate)

    def start_over(self) -> None:
        self.scroll_to((0, 0), animate=False)

    def _jump(self, axis: int, name: str, offset: float) -> None:
        if holds_bad_number(offset):
            self.report_bad_number(name, offset)
        else:
            self._controller.go(axis, declaration_of(Scroller, name).check(name, offset), animate=False)

    def _scroll_to_widget(self, widget: Widget, align: str, animate: bool) -> None:
        for axis in self._controller.axes:
            span, position = self._clip_view.span_of(widget, axis), self._controller.positions[axis]
            if not usable(*span):  # The widget's position is NaN or infinite.
                continue
            if target := position.target_for(lambda span=span: span, align, self.scroll_step):  # type: ignore[misc]
                self._controller.go(axis, target(), animate)
        self.invalidate()

    # Layout

    def yields(self, axis: int) -> bool:
        return axis in self._controller.axes or super().yields(axis)

    def arrange(self, area: Area) -> None:
        size = self._layout_box.size or (0.0, 0.0)
        self._bars.invalidate_tracks()
        self._controller.resize(size, area)
        self._clip_view.place(0, 0, *size)
        self._arrange_content(area)
        self._update_view()

    def refresh(self) -> None:
        for position in self._controller.positions:
            position.bounces = self.bounce
        if self._layout_box.is_arranged:
            self._update_view()

    def _arrange_content(self, area: Area) -> None:
        """A subclass places `_content` here, and gives its length to the controller."""
        raise NotImplementedError

    def _update_view(self) -> None:
        """Brings the content, the clip and the bars in line with the scroll offsets."""
        controller, values = self._controller, self._values
        across, down = controller.positions
        across.drop_reached_target()
        down.drop_reached_target()
        self._clip_view.slide(across.offset, down.offset)
        self._gui.scrolled[self.window.root.pointer] = None
        border = values["border_width"]
        bleed = 0.0 if values["fill"][3] or values["skin"] or border else values["bleed"]
        # An edge that hides content has no bleed. It loses it quickly as scrolling starts, but not in a jump.
        left, right, top, bottom = (
            min(max(bleed - 8 * hidden, 0), bleed) - border
            for axis in (0, 1)
            for hidden in controller.hidden(axis)
        )
        self._clip_view.set_clip(controller.size, Edges(top, right, bottom, left))
        self._bars.update(bleed)
        controller.update_listener()

    # Touches and the wheel

    @property
    def solid(self) -> bool:
        return self.blocks_touches or super().solid

    def catches_touch(self, touch: Touch) -> bool:
        flying = any(position.flying for position in self._controller.positions)
        return flying and not any(bar.hit_test(touch.position) for bar in self._bars.by_axis.values())

    def wants_drag(self, touch: Touch) -> bool:
        """Among nested scrollers, the drag goes to the innermost of those with the best claim."""
        self._drag.recognize()
        claim = self._drag.claim(touch)
        return claim > Claim.NONE and all(
            claim >= outer._drag.claim(touch) for outer in self._outer_scrollers()
        )

    def yields_drag(self, touch: Touch) -> bool:
        return self._drag.claim(touch) is Claim.OTHER_AXIS

    def touch_began(self, touch: Touch) -> None:
        self._drag.begin(touch)

    def touch_moved(self, touch: Touch) -> None:
        self._drag.move(touch)

    def touch_ended(self, touch: Touch) -> None:
        self._drag.end(touch)
        if self._drag.is_tap and self.interactive:
            self.try_activate()

    def touch_cancelled(self, touch: Touch) -> None:
        self._controller.release((0, 0))

    def handle_wheel(self, notches: Vector) -> bool:
        controller, across, down = self._controller, notches[0], -notches[1]
        outer_limits = (outer._controller.positions[1].limit for outer in self._outer_scrollers())
        if controller.axes == (0,) and not any(outer_limits):
            across = across or down
        return controller.push(0, across * self.scroll_step) | controller.push(1, down * self.scroll_step)

    def _outer_scrollers(self) -> Iterator[Scroller]:
        return (outer for outer in self.lineage() if isinstance(outer, Scroller) and outer is not self)

    # Keys and the focus

    @property
    def focusable(self) -> bool:
        """It takes the focus itself if it can scroll and holds no control."""
        if super().focusable:
            return True
        if "disabled" in self.states or not any(position.limit for position in self._controller.positions):
            return False
        return "focused" in self.states or next(focusable_in(self._content), None) is None

    def nudge(self, direction: str) -> bool:
        return self._keys.arrow(direction)

    def handle_key(self, key: KeyPressed) -> bool:
        return self._keys.page(key.key)

    def reveal(self, widget: Widget) -> None:
        self._scroll_to_widget(widget, "nearest", animate=self._controller.main.view > 0)

    def conceals(self, widget: Widget) -> bool:
        positions, span_of = self._controller.positions, self._clip_view.span_of
        return any(positions[axis].hides(span_of(widget, axis)) for axis in self._controller.axes)


def _by_axis(given: Any, main_axis: int) -> list[tuple[int, float]]:
    """Pairs each of one or two numbers with its axis."""
    try:
        if hasattr(given, "__len__"):
            return list(enumerate(VECTOR.coerce(given)))
        return [(main_axis, FLOAT.coerce(given))]
    except (TypeError, ValueError):
        remedy = 'Give a number or two. scroll_to also takes "start", "end" or a widget.'
        raise BadValueError(f"{given!r} is not a place to scroll to", remedy) from None
