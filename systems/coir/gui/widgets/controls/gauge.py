"""The base of widgets that show a number within a range."""

from coir.core.kinds import COLOR, FLOAT
from coir.gui.kinds import DISTANCE
from coir.gui.style.attribute import Attribute
from coir.gui.style.background import CLEAR
from coir.gui.widget import Widget


class Gauge(Widget):
    value = Attribute(FLOAT, 0.0, "The number shown. One outside the range shows as the nearer end.")
    min = Attribute(FLOAT, 0.0, "The value at the start.")
    max = Attribute(FLOAT, 1.0, "The value at the end.")
    thickness = Attribute(DISTANCE, 12.0, "The bar's thickness.", minimum=0, affects="content")
    bar_color = Attribute(COLOR, (255, 255, 255, 255), "The bar's colour up to the value.")
    track_color = Attribute(COLOR, CLEAR, "The bar's colour beyond the value.")

    @property
    def fraction(self) -> float:
        span = self.max - self.min
        return min(max((self.value - self.min) / span, 0), 1) if span else 0

    def yields(self, axis: int) -> bool:
        return axis == 0
