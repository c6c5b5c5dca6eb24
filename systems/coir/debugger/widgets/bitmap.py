"""A picture that is given as pixels, and can be replaced in any frame."""

from itertools import count

import PIL.Image

from coir.core.kinds import Vector
from coir.gui.widgets.image import Image

LEAST_HEIGHT = 150
_numbers = count()


class PixelView(Image):
    """It fills the remaining space whatever the picture's size, so a new picture never moves the page."""

    def build(self) -> None:
        super().build()
        self._images = self.window.engine.images

    def show(self, picture: PIL.Image.Image) -> None:
        images, old = self._images, self.src
        self.src = images.add(f"bitmap {next(_numbers)}", picture)
        images.remove(old)

    def shrinkage(self, size: tuple[int, int]) -> float:
        """How many pixels of a picture of that size fall on one of the screen's."""
        self._gui.settle()
        zoom = self._stage.viewport.scale
        return max(size[0] / max(self.width * zoom, 1), size[1] / max(self.height * zoom, 1))

    def measure(self, width: float, height: float) -> Vector:
        return LEAST_HEIGHT, LEAST_HEIGHT

    def _release(self) -> None:
        self._images.remove(self.src)
        super()._release()
