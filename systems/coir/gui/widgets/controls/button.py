"""A button."""

from coir.core.kinds import STRING, Vector
from coir.core.lifetime import Handle
from coir.gui.kinds import DISTANCE
from coir.gui.layout.anchors import largest
from coir.gui.layout.box import Area
from coir.gui.style.attribute import Attribute
from coir.gui.widgets.image_slot import ImageSlot
from coir.gui.widgets.text.text_widget import TextWidget
from coir.text.line import SLACK

_ICON_SHARE = 0.72
"""The most that the icon takes of the shorter side, in a button that is given a height."""


class Button(TextWidget):
    """Text, an icon, or both. Widgets inside it lie on top."""

    is_control = True

    icon = Attribute(STRING, "", "An image before the text.", affects="content")
    icon_size = Attribute(DISTANCE, 32.0, "The icon's width and height.", minimum=0, affects="content")
    gap = Attribute(DISTANCE, 0.0, "The space between the icon and the text.", minimum=0, affects="content")
    holds = Attribute(STRING, "", "An input action, such as jump, that is held while it is pressed.")

    _icon: ImageSlot | None = None
    _hold: Handle | None = None

    def set_state(self, state: str, on: bool) -> None:
        super().set_state(state, on)
        wanted = self.alive and "pressed" in self.states and "disabled" not in self.states and self.holds
        if wanted and not self._hold:
            self._hold = hold = Handle(self)  # Set first: a listener of the action may cancel the touch.
            self.window.engine.input.hold(self.holds, owner=hold)
        elif self._hold and not wanted:
            hold, self._hold = self._hold, None
            hold.cancel()

    @property
    def shares_finger(self) -> bool:
        return bool(self.holds)

    def refresh(self) -> None:
        if self._values["icon"] or self._icon:
            self._icon = self._icon or ImageSlot(self)
            self._icon.load(self.icon)
        super().refresh()

    def measure(self, width: float, height: float) -> Vector:
        lead = self._lead()
        text_width, text_height = self.text_size(max(width - lead, 0), height)
        children_width, children_height = largest(self.in_flow(), width, height)
        icon_height = self.icon_size if lead else 0
        return max(lead + text_width, children_width), max(text_height, icon_height, children_height)

    def show_text(self, area: Area) -> None:
        if not (self._icon and self._lead()):
            super().show_text(area)
            return
        area, room = self._take_area(area)
        scale = self._icon_scale(room) if self.overflow == "shrink" else 1
        lead, side = self._lead() * scale, self.icon_size * scale
        left = self._put(self._fitted(max(room.width - lead, 0), room.height), area, room, lead)
        self._icon.place(Area(left, area.top + (area.height - side) / 2, side, side))

    def _icon_scale(self, room: Area) -> float:
        """In a button that is too small, the icon shrinks along with the text."""
        is_chosen = "icon_size" in self._style.own or self._values["height"] is None
        scale = (
            min(self._layout_box.size or (0, 0)) * (1 if is_chosen else _ICON_SHARE) / (self.icon_size or 1)
        )
        lead, block, least = self._lead(), self._fitted(room.width, room.height), self.min_font_scale
        if (text := block.width / (block.scale or 1)) and lead + text > room.width + SLACK:
            # Once the text is at its least, the icon gives way alone, down to a third of the room.
            fitting = min(room.width / (lead + text), (room.width - text * least - SLACK) / lead)
            scale = min(scale, max(fitting, min(least, room.width / 3 / lead)))
        return min(scale, 1)

    def _lead(self) -> float:
        """The room that the icon takes."""
        return (self.icon_size + (self.gap if self.text else 0)) if self.icon else 0
