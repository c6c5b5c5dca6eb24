"""Controls that are on or off."""

from collections.abc import Mapping
from typing import ClassVar

from coir.core.kinds import BOOL, COLOR, Vector
from coir.gui.id_index import Id
from coir.gui.kinds import ANY, DISTANCE
from coir.gui.layout.box import Area
from coir.gui.style.attribute import Attribute
from coir.gui.style.background import CLEAR
from coir.gui.widget import Widget
from coir.gui.widgets.containers import Column
from coir.gui.widgets.controls.choices import coerce_choice, same_choice
from coir.gui.widgets.text.text_widget import TextWidget
from coir.scene.actions.tweens import MoveTo
from coir.scene.nodes.node import Node
from coir.scene.nodes.shapes import Circle, Line, Rectangle

_WHITE = (255, 255, 255, 255)


class Toggle(TextWidget):
    """A mark with text beside it. All of it can be tapped."""

    events: ClassVar[Mapping[str, str]] = {**Widget.events, "change": "The player changed `checked`."}
    two_way: ClassVar[tuple[str, ...]] = ("checked",)
    is_control = True
    aspect: ClassVar[float] = 1
    mark_first: ClassVar[bool] = True

    checked = Attribute(BOOL, False, "Whether it is on.", changed="_follow_checked")
    gap = Attribute(DISTANCE, 0.0, "The space between the mark and the text.", minimum=0, affects="content")
    mark_size = Attribute(DISTANCE, 32.0, "The mark's height.", minimum=0, affects="content")
    mark_color = Attribute(COLOR, _WHITE, "The colour of the knob, tick or dot.")
    track_color = Attribute(COLOR, CLEAR, "The colour of the track behind the mark.")
    track_border = Attribute(COLOR, CLEAR, "The colour of the track's outline.")

    def build(self) -> None:
        super().build()
        self._track = Rectangle((0, 0), parent=self)
        self._follow_checked()

    def refresh(self) -> None:
        super().refresh()
        track, size = self._track, self.mark_size
        track.size, track.radius, track.stroke_width = (size * self.aspect, size), size / 2, size / 14
        track.fill, track.stroke = self.track_color, self.track_border

    def measure(self, width: float, height: float) -> Vector:
        text_width, text_height = self.text_size(max(width - self._lead(), 0), height)
        return self._lead() + text_width, max(text_height, self.mark_size)

    def arrange(self, area: Area) -> None:
        lead, reach = self._lead(), self.mark_size * self.aspect / 2
        middle = area.left + (reach if self.mark_first or not self.text else area.width - reach)
        self._track.position = self.point_at(middle, area.top + area.height / 2)
        super().arrange(
            Area(area.left + lead * self.mark_first, area.top, max(area.width - lead, 0), area.height)
        )

    def activate(self) -> None:
        self.commit("checked", not self.checked)
        super().activate()

    def _lead(self) -> float:
        return self.mark_size * self.aspect + (self.gap if self.text else 0)

    def _follow_checked(self) -> None:
        self.set_state("checked", self.checked)


class Switch(Toggle):
    """A knob that slides, at the far end from its text."""

    aspect = 1.8
    mark_first = False

    def build(self) -> None:
        super().build()
        self._knob = Circle(0, parent=self._track)
        self._goal: float | None = None

    def refresh(self) -> None:
        super().refresh()
        knob, goal = self._knob, self.mark_size * (self.aspect - 1) / 2 * (1 if self.checked else -1)
        knob.radius, knob.fill = self.mark_size * 0.39, self.mark_color
        if self._goal is None:
            knob.x = goal
        elif goal != self._goal:
            knob.stop_actions()
            knob.run(MoveTo((goal, 0), 0.16, ease="out_cubic"), real_time=True)
        self._goal = goal

    def start_over(self) -> None:
        self._knob.stop_actions()
        self._goal = None
        self.invalidate()


class CheckBox(Toggle):
    """A box with a tick."""

    def build(self) -> None:
        super().build()
        self._tick = Node(parent=self._track)
        corner = (-0.07, -0.18)
        self._strokes = [
            Line(corner, end, parent=self._tick, thickness=0.12) for end in ((-0.23, -0.01), (0.24, 0.17))
        ]

    def refresh(self) -> None:
        super().refresh()
        self._track.radius = self.mark_size / 4
        self._tick.scale, self._tick.visible = self.mark_size, self.checked
        for stroke in self._strokes:
            stroke.fill = self.mark_color


class Radio(Toggle):
    """One choice of the RadioGroup that it is in, at any depth."""

    two_way = ()

    value = Attribute(
        ANY, "", "What the group's value becomes. Its id, if this is empty.", changed="_follow_group"
    )
    name = Id(changed="_follow_group")

    def build(self) -> None:
        super().build()
        self._dot = Circle(0, parent=self._track)
        self._follow_group()

    def refresh(self) -> None:
        self._follow_group()
        super().refresh()
        dot = self._dot
        dot.radius, dot.fill, dot.visible = self.mark_size / 5, self.mark_color, self.checked

    def activate(self) -> None:
        if group := self._group():
            group.commit("value", coerce_choice(group.value, self._choice()))
        else:
            self.commit("checked", True)
        Widget.activate(self)

    def _follow_group(self) -> None:
        """A group with no value takes that of a checked Radio."""
        if (group := self._group()) and self._choice() != "":
            if self.checked and group.value is None:
                group.value = self._choice()
            self.checked = same_choice(self._choice(), group.value)

    def _choice(self) -> object:
        return self.name if self.value == "" else self.value

    def _group(self) -> "RadioGroup | None":
        return next((widget for widget in self.lineage() if isinstance(widget, RadioGroup)), None)


class RadioGroup(Column):
    """A column in which one Radio is checked. Put them in a Row to have them side by side."""

    events: ClassVar[Mapping[str, str]] = {**Widget.events, "change": "The player chose another value."}
    two_way = ("value",)

    value = Attribute(ANY, None, "The checked Radio's value.", changed="_check_radios")

    def _check_radios(self) -> None:
        for node in self.subtree():
            if isinstance(node, Radio) and node._group() is self:
                node.checked = same_choice(node._choice(), self.value)
