"""A button."""

from coir.core.kinds import STRING, Vector
from coir.gui.box import Area, largest
from coir.gui.kinds import DISTANCE
from coir.gui.styled import Attribute
from coir.gui.widget import Widget
from coir.gui.widgets.picture import Picture
from coir.gui.widgets.text_widget import TextWidget


class Button(TextWidget):
    """Text, an icon, or both. Widgets inside it lie on top."""

    is_control = True

    icon = Attribute(STRING, "", "An image before the text.", affects="content")
    icon_size = Attribute(DISTANCE, 32.0, "The icon's side.", minimum=0, affects="content")
    gap = Attribute(DISTANCE, 0.0, "Between the icon and the text.", minimum=0, affects="content")

    _icon: Picture | None = None

    def refresh(self) -> None:
        super().refresh()
        if self.icon or self._icon:
            self._icon = self._icon or Picture(self)
            self._icon.load(self.icon)

    def measure(self, width: float, height: float) -> Vector:
        lead = self._lead()
        text_width, text_height = self.text_size(max(width - lead, 0), height)
        children_width, children_height = largest(self.in_flow(), width, height)
        return max(lead + text_width, children_width), max(
            text_height, self.icon_size if lead else 0, children_height
        )

    def arrange(self, area: Area) -> None:
        if self._icon and (lead := self._lead()):
            text_width = self.text_size(max(area.width - lead, 0), area.height)[0]
            left = area.left + (area.width - lead - text_width) * {"left": 0, "right": 1}.get(self.align, 0.5)
            self._icon.place(
                Area(left, area.top + (area.height - self.icon_size) / 2, self.icon_size, self.icon_size)
            )
            self.show_text(Area(left + lead, area.top, text_width, area.height))
            Widget.arrange(self, area)
        else:
            super().arrange(area)

    def _lead(self) -> float:
        """The room that the icon takes."""
        return (self.icon_size + (self.gap if self.text else 0)) if self.icon else 0
