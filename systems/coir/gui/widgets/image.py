"""A picture."""

import math

from coir.core.kinds import STRING, Vector
from coir.gui.layout.box import Area
from coir.gui.style.attribute import Attribute
from coir.gui.widget import Widget
from coir.gui.widgets.image_slot import ImageSlot
from coir.render import columns as c


class Image(Widget):
    """Shows an image at the image's own size. Given only a width or a height, it keeps the aspect ratio."""

    src = Attribute(STRING, "", "An image under assets/.", affects="content")
    fit = Attribute(
        STRING,
        "contain",
        "How the image meets a box of another shape. Cover needs clip.",
        choices=("contain", "cover", "stretch", "none"),
        affects="content",
    )
    filter = Attribute(STRING, "linear", "Use nearest for pixel art.", choices=c.FILTERS)

    def build(self) -> None:
        self._image_slot = ImageSlot(self)

    def refresh(self) -> None:
        self._image_slot.load(self.src)
        if self._image_slot.sprite is not None:
            self._image_slot.sprite.filter = self.filter

    def measure(self, width: float, height: float) -> Vector:
        own_width, own_height = self._image_slot.natural_size
        if not own_width:
            return 0, 0
        if self._values["width"] is not None and width < math.inf:
            return width, width * own_height / own_width
        if self._values["height"] is not None and height < math.inf:
            return height * own_width / own_height, height
        scale = min(width / own_width, 1) if self.fit == "contain" else 1
        return own_width * scale, own_height * scale

    def arrange(self, area: Area) -> None:
        self._image_slot.place(area, self.fit)
        super().arrange(area)
