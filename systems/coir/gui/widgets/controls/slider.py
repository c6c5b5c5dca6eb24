"""A knob on a track."""

from collections.abc import Mapping
from typing import ClassVar

from coir.core.input_events import DragBegan, Touch
from coir.core.kinds import COLOR, FLOAT, Vector
from coir.gui.input.gestures import scrolls_instead
from coir.gui.kinds import DISTANCE
from coir.gui.layout.box import Area
from coir.gui.style.attribute import Attribute
from coir.gui.widget import Widget
from coir.gui.widgets.controls.gauge import Gauge
from coir.scene.nodes.shapes import Circle, Rectangle

KEY_STEPS = 20
LENGTH_IN_KNOBS = 7


class Slider(Gauge):
    """Tap it or drag it across. A finger that moves up or down scrolls instead, and changes nothing."""

    events: ClassVar[Mapping[str, str]] = {**Widget.events, "change": "The player moved it."}
    two_way = ("value",)
    is_control = True

    step = Attribute(FLOAT, 0.0, "The player picks multiples of this, counted from min.", minimum=0)
    knob_size = Attribute(DISTANCE, 36.0, "The knob's width.", minimum=0, affects="content")
    knob_color = Attribute(COLOR, (255, 255, 255, 255), "The knob's colour.")

    def build(self) -> None:
        self._track = Rectangle((0, 0), parent=self, anchor=(0, 0.5), radius=1000)
        self._bar = Rectangle((0, 0), parent=self._track, anchor=(0, 0.5), radius=1000)
        self._knob = Circle(0, parent=self._track)
        self._dragging = False

    def refresh(self) -> None:
        reach = self._track.width * self.fraction
        self._track.fill, self._bar.fill, self._knob.fill = self.track_color, self.bar_color, self.knob_color
        self._bar.size, self._knob.x = (reach, self.thickness), reach
        self._knob.radius = self.knob_size / 2 * (1.12 if "pressed" in self.states else 1)

    def measure(self, width: float, height: float) -> Vector:
        return self.knob_size * LENGTH_IN_KNOBS, max(self.knob_size, self.thickness)

    def arrange(self, area: Area) -> None:
        self._track.position = self.point_at(area.left + self.knob_size / 2, area.top + area.height / 2)
        self._track.size = max(area.width - self.knob_size, 0), self.thickness
        self.refresh()
        super().arrange(area)

    def wants_drag(self, touch: Touch) -> bool:
        self._dragging = not scrolls_instead(self, touch)
        if self._dragging:
            self._follow(touch)
        return self._dragging

    def touch_began(self, touch: Touch) -> None:
        self._dragging = isinstance(touch, DragBegan)
        self.set_state("pressed", True)

    def touch_moved(self, touch: Touch) -> None:
        if self._dragging:
            self._follow(touch)

    def touch_ended(self, touch: Touch) -> None:
        self.set_state("pressed", False)
        self._follow(touch)

    def nudge(self, direction: str) -> bool:
        if direction not in ("left", "right"):
            return False
        span = self.max - self.min
        step = self.step / abs(span) if self.step and span else 1 / KEY_STEPS
        self._pick(self.fraction + (step if direction == "right" else -step))
        return True

    def _follow(self, touch: Touch) -> None:
        if self._track.width:
            self._pick(self._track.from_screen(touch.position)[0] / self._track.width)

    def _pick(self, fraction: float) -> None:
        span = self.max - self.min
        offset, step = span * min(max(fraction, 0), 1), self.step
        if step and 0 < fraction < 1:
            offset = min(round(offset / step) * step, span, key=abs)
        self.commit("value", round(self.min + offset, 9))
