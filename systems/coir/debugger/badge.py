"""The small button that opens the overlay."""

import math
from collections.abc import Callable

import numpy as np

from coir.core.kinds import Color, Vector
from coir.debugger.palette import AMBER, BLUE, GREEN
from coir.engine.engine import EngineSystem
from coir.formats.images.pixels import Pixels
from coir.platform.messages import RawTouch
from coir.render.meshes import picture_quad
from coir.scene.nodes.drawing import Drawing, set_quads

RADIUS, REACH, MARGIN = 17, 22, 4
SLOP = 8
"""A finger that moves no further than this is a tap."""
LEAST_ROOM = (340, 300)
"""In a smaller window the whole overlay shrinks."""
_RIM, _CALM, _ALARMED = (255, 255, 255, 70), (13, 18, 28, 176), (217, 47, 61, 245)


def unit_of(engine: EngineSystem) -> float:
    """Pixels per unit of the overlay. A unit is about a point on a phone, at any design resolution."""
    width, height = engine.viewport.pixels
    natural = max(math.floor(4 * (width / 440 if width < height else height / 720)) / 4, 1)
    scale: float = engine.variables["debugger.scale"] or natural
    return min(scale, width / LEAST_ROOM[0], height / LEAST_ROOM[1])


class Badge:
    """Drawn as one quad in the game's own draw call, so it is nearly free. A drag snaps it to a side."""

    def __init__(self, engine: EngineSystem, tapped: Callable[[], object]) -> None:
        self.node: _BadgeNode | None = None
        self._engine, self._tapped = engine, tapped
        self._place = 1.0, 0.7
        """Its position as fractions of the width and height, so that it survives a resize."""
        self._finger: int | None = None
        self._pressed_at: Vector | None = None
        self._shown: object = None

    def show(self, errors: int) -> None:
        """Shows the badge. If there are `errors`, it is red and shows their number."""
        count, engine = "99+" if errors > 99 else str(errors or ""), self._engine
        if (wanted := (count, engine.viewport, unit_of(engine))) != self._shown:
            self.hide()
            self._shown = _, self._viewport, self._unit = wanted
            self.node = _BadgeNode(engine, self._unit, count)
            self._update_position()

    def hide(self) -> None:
        if self.node:
            self.node.destroy()
        self.node = self._shown = None

    def take(self, touch: RawTouch) -> bool:
        """Handles a touch, and returns whether it began on the badge."""
        if touch.phase == "down":
            if self.node and math.dist(touch.pixel, self._centre) <= REACH * self._unit:
                self._finger, self._pressed_at = touch.id, touch.pixel
            elif touch.id == self._finger:
                self._finger = None
            return touch.id == self._finger
        if touch.id != self._finger:
            return False
        if touch.phase == "up":
            self._finger = None
        if self._pressed_at is None or math.dist(touch.pixel, self._pressed_at) > SLOP * self._unit:
            (x, y), room, self._pressed_at = self._viewport.to_design(touch.pixel), self._room, None
            across = min(max((x - room.x) / (room.width or 1), 0), 1)
            up = min(max((y - room.y) / (room.height or 1), 0), 1)
            self._place = round(across) if touch.phase == "up" else across, up
            self._update_position()
        elif touch.phase == "up":
            self._tapped()
        return True

    def _update_position(self) -> None:
        view, (across, up) = self._viewport, self._place
        self._room = room = view.safe.inset(*[(RADIUS + MARGIN) * self._unit / view.scale] * 4)
        x, y = view.to_pixels((room.x + across * room.width, room.y + up * room.height))
        self._centre = round(x), round(y)
        if self.node:
            self.node.position = view.to_design(self._centre)


class _BadgeNode(Drawing):
    """Painted on the CPU: shape nodes would give the whole game a slower shader on a software driver."""

    def __init__(self, engine: EngineSystem, unit: float, count: str) -> None:
        pixels, zoom = _painted(unit, alarmed=bool(count)), engine.viewport.scale
        super().__init__(parent=engine.stage.overlay, name="badge", size=(len(pixels) / zoom,) * 2)
        self._atlas = engine.display.atlas
        self._region = self._atlas.add(pixels)
        set_quads(self, [picture_quad(self._region)])
        if count:
            from coir.scene.nodes.label import Label

            Label(count, parent=self, font_size=14, weight=700, scale=unit / zoom)

    def _release(self) -> None:
        super()._release()
        self._atlas.remove(self._region)


def _painted(unit: float, *, alarmed: bool) -> Pixels:
    half = math.ceil(RADIUS * unit) + 1
    y, x = (np.mgrid[-half:half, -half:half] + 0.5) / unit
    rim = np.hypot(x, y) - RADIUS
    shapes: list[tuple[np.ndarray, Color]] = [
        (rim, _ALARMED if alarmed else _CALM),
        (abs(rim + 0.5) - 0.5, _RIM),
    ]
    for at, height, color in () if alarmed else ((-6, 8, GREEN), (0, 15, BLUE), (6, 11, AMBER)):
        shapes.append((np.hypot(x - at, y - y.clip(9.5 - height, 5.5)) - 2, color))
    picture = np.zeros((*x.shape, 4))
    for distance, color in shapes:
        cover = (0.5 - distance * unit).clip(0, 1)[..., None] * color[3] / 255
        picture += cover * ((*color[:3], 255) - picture)
    return picture.round().astype(np.uint8)
