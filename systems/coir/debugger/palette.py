"""The overlay's colours. assets/ui/theme.xml has the same ones for the GUI's own widgets."""

from coir.core.kinds import Color

INK: Color = (232, 237, 246, 255)
DIM: Color = (143, 155, 179, 255)
BLUE: Color = (108, 182, 255, 255)
GREEN: Color = (88, 214, 141, 255)
AMBER: Color = (245, 196, 81, 255)
RED: Color = (255, 118, 118, 255)
VIOLET: Color = (195, 155, 255, 255)
TEAL: Color = (86, 212, 221, 255)
SERIES = (BLUE, GREEN, AMBER, VIOLET, TEAL, RED)


def faded(color: Color, alpha: int) -> Color:
    return *color[:3], alpha
