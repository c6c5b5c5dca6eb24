"""A sprite that is part of a widget."""

from coir.core.kinds import Vector
from coir.gui.layout.box import Area
from coir.gui.widget import Widget
from coir.scene.access import image_of, paint_last
from coir.scene.nodes.sprite import Sprite


class ImageSlot:
    """Holds a widget's optional sprite, which exists only while there is an image to show."""

    def __init__(self, widget: Widget) -> None:
        self.sprite: Sprite | None = None
        self._widget = widget
        self._source = ""

    @property
    def natural_size(self) -> Vector:
        if self.sprite is None:
            return 0, 0
        image = image_of(self.sprite)
        return image.width, image.height

    def load(self, source: str) -> None:
        if source == self._source:
            return
        if self.sprite is not None:
            self.sprite.destroy()
        self._source, self.sprite = source, None
        if source:
            self.sprite = Sprite(source, parent=(widget := self._widget), anchor=(0.5, 0.5))
            for child in widget.children:  # Child widgets stay in front of the new sprite.
                if isinstance(child, Widget):
                    paint_last(child)

    def place(self, area: Area, fit: str = "contain") -> None:
        if self.sprite is None:
            return
        width, height = self.natural_size
        across, down = area.width / width, area.height / height
        scale = min(across, down) if fit == "contain" else max(across, down) if fit == "cover" else 1
        self.sprite.size = (area.width, area.height) if fit == "stretch" else (width * scale, height * scale)
        self.sprite.position = self._widget.point_at(area.left + area.width / 2, area.top + area.height / 2)
