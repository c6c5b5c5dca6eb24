"""A progress bar or ring."""

from coir.core.kinds import BOOL, STRING, Vector
from coir.gui.layout.box import Area
from coir.gui.style.attribute import Attribute
from coir.gui.widgets.controls.gauge import Gauge
from coir.scene.actions.tweens import RotateBy
from coir.scene.nodes.node import Node
from coir.scene.nodes.shapes import Arc, Rectangle

BAR_LENGTH, RING_WIDTH = 14, 7
"""The default sizes, as multiples of `thickness`."""


class ProgressBar(Gauge):
    """A bar or a ring. Widgets inside it, such as a Label, lie on top."""

    shape = Attribute(STRING, "bar", "What it looks like.", choices=("bar", "ring"), affects="content")
    spin = Attribute(
        BOOL, False, "Makes it a ring that turns, for a wait of unknown length.", affects="content"
    )

    def build(self) -> None:
        self._parts = Node(parent=self)
        self._built_as = ""

    def refresh(self) -> None:
        if self._built_as != (kind := "spin" if self.spin else self.shape):
            self._build_parts(kind)
        track, bar, parts = self._track, self._bar, self._parts
        track.fill, bar.fill = self.track_color, self.bar_color
        if isinstance(track, Arc) and isinstance(bar, Arc):
            track.radius = bar.radius = min(parts.size) / 2
            track.thickness = bar.thickness = self.thickness
            bar.sweep = 100 if self.spin else 360 * self.fraction
        else:
            width, height = parts.width, parts.height if self._values["height"] else self.thickness
            track.size = width, height
            # A little progress is a dot, and never a sliver that pokes out of the round end.
            length = width * self.fraction
            bar.size, bar.x = (length, min(height, length)), -width / 2 + length / 2

    def measure(self, width: float, height: float) -> Vector:
        if self.shape == "bar" and not self.spin:
            return self.thickness * BAR_LENGTH, self.thickness
        sized = [
            room for room, side in ((width, "width"), (height, "height")) if self._values[side] is not None
        ]
        side = min(sized, default=self.thickness * RING_WIDTH)
        return side, side

    def arrange(self, area: Area) -> None:
        self._parts.position = self.point_at(area.left + area.width / 2, area.top + area.height / 2)
        self._parts.size = area.width, area.height
        self.refresh()
        super().arrange(area)

    def _build_parts(self, kind: str) -> None:
        self._built_as = kind
        self._parts.clear()
        self._track, self._bar = (
            Rectangle((0, 0), parent=self._parts, radius=1000)
            if kind == "bar"
            else Arc(0, parent=self._parts)
            for _ in range(2)
        )
        if kind == "spin":
            self._bar.run(RotateBy(360, 0.9).forever(), real_time=True)
