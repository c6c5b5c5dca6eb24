"""The base of widgets that show text."""

from coir.core.kinds import COLOR, INT, STRING, Vector
from coir.gui.box import Area
from coir.gui.kinds import DISTANCE
from coir.gui.styled import Attribute
from coir.gui.widget import Widget
from coir.scene.label import Label
from coir.text.block import ALIGNMENTS


class TextWidget(Widget):
    """A subclass with more than text calls `text_size` in `measure`, and `show_text` in `arrange`."""

    translated = ("text",)

    text = Attribute(STRING, "", "Shown as it is.", affects="content")
    font = Attribute(STRING, "", "A font file under assets/.", affects="content")
    font_size = Attribute(DISTANCE, 24.0, "The em.", minimum=0, affects="content")
    weight = Attribute(INT, 400, "700 is bold.", minimum=1, maximum=1000, affects="content")
    text_color = Attribute(COLOR, (255, 255, 255, 255), "Of the text.")
    align = Attribute(STRING, "left", "Of the text in the widget.", choices=(*ALIGNMENTS,), affects="content")

    def build(self) -> None:
        self._label = Label(parent=self)

    def refresh(self) -> None:
        label = self._label
        label.text, label.font, label.font_size, label.weight = (
            self.text,
            self.font,
            self.font_size,
            self.weight,
        )
        label.color, label.opacity = self.text_color[:3], self.text_color[3] / 255

    def text_size(self, width: float, height: float) -> Vector:
        return self._label.size if self.text else (0, self._label.height)

    def show_text(self, area: Area) -> None:
        left = area.left + (area.width - self._label.width) * ALIGNMENTS[self.align]
        self._label.position = self.point_at(left + self._label.width / 2, area.top + area.height / 2)

    def measure(self, width: float, height: float) -> Vector:
        return self.text_size(width, height)

    def arrange(self, area: Area) -> None:
        self.show_text(area)
        super().arrange(area)

    def yields(self, axis: int) -> bool:
        return axis == 0
