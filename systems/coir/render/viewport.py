"""How design units meet the window's pixels. Drawing and input share this one transform."""

from collections.abc import Callable
from dataclasses import dataclass

from coir.core.geometry import Rect
from coir.core.kinds import Vector

FITS: dict[str, Callable[[float, float], float]] = {
    "show_all": min,
    "no_border": max,
    "fixed_width": lambda across, down: across,
    "fixed_height": lambda across, down: down,
}


@dataclass(frozen=True, slots=True)
class Viewport:
    pixels: tuple[int, int]
    design: Vector
    """The design resolution, as it was asked for."""
    size: Vector
    """The design area. It equals `design`, except that the fixed fits stretch one side to the window."""
    scale: float
    """Pixels in a design unit."""
    origin: tuple[int, int]
    """The pixel at design (0, 0)."""
    visible: Rect
    """The part of the design area that is on screen."""
    safe: Rect
    """The part of `visible` that no notch or system bar covers."""

    @classmethod
    def fit(
        cls,
        pixels: tuple[int, int],
        design: Vector,
        policy: str,
        insets: tuple[float, float, float, float] = (0, 0, 0, 0),
    ) -> "Viewport":
        """`insets` are design units from the window's left, bottom, right and top edges."""
        scale = FITS[policy](pixels[0] / design[0], pixels[1] / design[1])
        across, down = pixels[0] / scale, pixels[1] / scale
        width = across if policy == "fixed_height" else design[0]
        height = down if policy == "fixed_width" else design[1]
        left, bottom = round((across - width) * scale / 2), round((down - height) * scale / 2)
        window = Rect(-left / scale, -bottom / scale, across, down)
        visible = Rect(0, 0, width, height).intersection(window)
        safe = visible.intersection(window.inset(*insets))
        return cls(pixels, design, (width, height), scale, (left, bottom), visible, safe)

    def to_design(self, pixel: Vector) -> Vector:
        return (pixel[0] - self.origin[0]) / self.scale, (pixel[1] - self.origin[1]) / self.scale

    def to_pixels(self, point: Vector) -> Vector:
        return point[0] * self.scale + self.origin[0], point[1] * self.scale + self.origin[1]
