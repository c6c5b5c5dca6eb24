"""A thumb stick on the screen."""

import math
from collections.abc import Mapping
from typing import ClassVar

from coir.core.geometry import beyond_dead_zone
from coir.core.input_events import Touch
from coir.core.kinds import BOOL, COLOR, FLOAT, VECTOR, Vector
from coir.core.lifetime import Handle
from coir.gui.kinds import DISTANCE
from coir.gui.layout.box import Area
from coir.gui.style.attribute import Attribute
from coir.gui.style.background import CLEAR
from coir.gui.widget import Widget
from coir.scene.actions.tweens import MoveTo
from coir.scene.nodes.shapes import Circle

CENTRED = (0.0, 0.0)
SPRING_TIME = 0.12


class Joystick(Widget):
    """A thumb stick. Its whole box takes touches, so give a floating one a large box."""

    events: ClassVar[Mapping[str, str]] = {"change": "The player changed `value`, or let go."}
    two_way = ("value",)
    is_control = True

    value = Attribute(VECTOR, CENTRED, "The stick's offset: at most 1 long, with y up.")
    floating = Attribute(BOOL, False, "Moves the base to where the finger comes down.")
    dead_zone = Attribute(FLOAT, 0.15, "A smaller offset counts as none.", minimum=0, maximum=0.9)
    base_size = Attribute(DISTANCE, 200.0, "The base's width.", minimum=1, affects="content")
    knob_size = Attribute(DISTANCE, 90.0, "The knob's width.", minimum=0)
    base_color = Attribute(COLOR, (255, 255, 255, 48), "The base's colour.")
    base_border = Attribute(COLOR, CLEAR, "The colour of the base's outline.")
    knob_color = Attribute(COLOR, (255, 255, 255, 255), "The knob's colour.")
    knob_border = Attribute(COLOR, CLEAR, "The colour of the knob's outline.")

    _hold: Handle | None = None

    def build(self) -> None:
        self._base = Circle(0, parent=self)
        self._knob = Circle(0, parent=self._base)
        self._rest = CENTRED
        self._targets: dict[Circle, Vector] = {}

    @property
    def focusable(self) -> bool:
        return False  # A player with keys or a pad steers with those.

    @property
    def acts_while_held(self) -> bool:
        return True

    def refresh(self) -> None:
        base, knob = self._base, self._knob
        base.radius, base.fill, base.stroke = self.base_size / 2, self.base_color, self.base_border
        knob.radius, knob.fill, knob.stroke = self.knob_size / 2, self.knob_color, self.knob_border
        base.stroke_width, knob.stroke_width = self.base_size / 60, self.knob_size / 16
        if self._hold is None:
            self._spring(knob, self._knob_at(self.value))

    def measure(self, width: float, height: float) -> Vector:
        return self.base_size, self.base_size

    def arrange(self, area: Area) -> None:
        self._rest = self.point_at(area.left + area.width / 2, area.top + area.height / 2)
        if self._hold is None:
            self._jump(self._base, self._rest)
        super().arrange(area)

    def wants_drag(self, touch: Touch) -> bool:
        return True

    def touch_began(self, touch: Touch) -> None:
        self._hold = self.window.engine.on_update(self._check_hold, real_time=True, owner=self)
        self.set_state("pressed", True)
        self._jump(self._base, self.from_screen(touch.position) if self.floating else self._rest)
        self.touch_moved(touch)

    def touch_moved(self, touch: Touch) -> None:
        if self._hold is not None:
            x, y = self._base.from_screen(touch.position)
            offset = x / self._reach(), y / self._reach()
            self._jump(self._knob, self._knob_at(offset))
            self.commit("value", beyond_dead_zone(offset, self.dead_zone))

    def touch_ended(self, touch: Touch) -> None:
        self._release_stick()

    def touch_cancelled(self, touch: Touch) -> None:
        self._release_stick()

    def _check_hold(self, _: float) -> None:
        """Polls for being hidden or disabled, since a finger that holds still sends no events."""
        if not self.shown or "disabled" in self.states:
            self._release_stick()

    def _release_stick(self) -> None:
        if self._hold is not None:
            self._hold.cancel()
            self._hold = None
            self.set_state("pressed", False)
            self._spring(self._base, self._rest)
            self.commit("value", CENTRED)

    def _release(self) -> None:
        super()._release()
        if self._hold is not None and (write_back := self._write_backs.get("value")):
            write_back(CENTRED)

    def _reach(self) -> float:
        """How far the knob can move from the centre. There, a quarter of it hangs over the rim."""
        return max(self.base_size / 2 - self.knob_size / 4, self.base_size / 4)

    def _knob_at(self, offset: Vector) -> Vector:
        reach = self._reach() / max(math.hypot(*offset), 1)
        return offset[0] * reach, offset[1] * reach

    def _jump(self, part: Circle, position: Vector) -> None:
        part.stop_actions()
        part.position = self._targets[part] = position

    def _spring(self, part: Circle, position: Vector) -> None:
        if position != self._targets.get(part, CENTRED):
            self._targets[part] = position
            part.stop_actions()
            part.run(MoveTo(position, SPRING_TIME, ease="out_cubic"), real_time=True)
