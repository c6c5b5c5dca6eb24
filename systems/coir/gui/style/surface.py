"""A box that draws a background."""

from collections.abc import Mapping
from operator import itemgetter
from typing import Any

from coir.core.kinds import COLOR, FLOAT, STRING
from coir.gui.kinds import DISTANCE, EDGES, NO_EDGES, OFFSET
from coir.gui.layout.box import Box
from coir.gui.style.background import CLEAR, Background
from coir.gui.style.styled import Attribute
from coir.render.image import Image

_background_of = itemgetter(*Background._fields)


class Surface(Box):
    fill = Attribute(COLOR, CLEAR, "The background.")
    shade = Attribute(FLOAT, 0.0, "Lightens the fill, or below 0 darkens it.", minimum=-1, maximum=1)
    radius = Attribute(DISTANCE, 0.0, "Of the corners.", minimum=0)
    border_color = Attribute(COLOR, CLEAR, "Of a line inside the edge.")
    border_width = Attribute(DISTANCE, 0.0, "Of that line.", minimum=0)
    ring_color = Attribute(COLOR, CLEAR, "Of a line round the outside, which marks the focus.")
    ring_width = Attribute(DISTANCE, 0.0, "Of that line.", minimum=0)
    shadow_color = Attribute(COLOR, CLEAR, "Of a shadow behind the background.")
    shadow_offset = Attribute(OFFSET, (0.0, 0.0), "To the right and down.")
    shadow_blur = Attribute(DISTANCE, 0.0, "How far its edge fades.", minimum=0)
    skin = Attribute(STRING, "", "A nine-slice image, in place of the fill and the border.")
    skin_insets = Attribute(EDGES, NO_EDGES, "The skin's borders. The default is a third of it.")

    _background: Background | None = None
    _painted = False
    """Whether the background is known to be up to date."""

    def _refresh(self) -> None:
        if not self._painted:
            if (look := _background_of(self._values)) != self._background:
                self._show_background(Background._make(look))
            self._painted = self._background is not None
        self.refresh()

    def _attribute_changed(self, attribute: Attribute[Any]) -> None:
        self._painted = False
        super()._attribute_changed(attribute)

    def _show_background(self, background: Background) -> None:
        before, self._background = self._background, None
        try:
            mesh = self._gui.backgrounds.acquire(background)
        except Exception as error:
            self._show_mesh(0, 0)
            self._gui.layout.failed(self, error)
        else:
            self._background = background
            self._show_mesh(mesh.first, mesh.quads)
        finally:
            if before:
                self._gui.backgrounds.release(before)

    def _follow_reload(self, before: Mapping[Image, Image]) -> None:
        if before:
            self.invalidate_layout()
            if self._background and self._background.skin:
                self._gui.backgrounds.release(self._background)
                self._background, self._painted = None, False
                self.invalidate()

    def _release(self) -> None:
        super()._release()
        if self._background:
            self._gui.backgrounds.release(self._background)
