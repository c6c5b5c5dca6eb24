import math

import pytest

from coir import Arc
from coir.gui import Stack
from tests.render.pixels import BLACK, BLUE, RED, WHITE, colors_at, colors_in, ink, picture


def panel(screen, **properties):
    """60x40, in the middle of the screen."""
    window = screen.gui.loading()
    window.root.clear()
    window.root.veil = (0, 0, 0, 0)
    screen.step(1)
    return Stack(parent=window.root, anchor="center", **{"width": 60, "height": 40} | properties)


@pytest.mark.parametrize("sweep", [30, 90, 180, 270, 360])
def test_an_arc_has_its_area_with_round_ends(screen, sweep):
    Arc(40, parent=screen.scene, position=(50, 50), thickness=10, sweep=sweep)
    ends = math.pi * 5**2 if sweep < 360 else 0
    area = picture(screen)[..., 0].sum() / 255
    assert area == pytest.approx(math.radians(sweep) * 35 * 10 + ends, rel=0.02)


def test_an_arc_runs_clockwise_from_the_top_and_an_empty_one_draws_nothing(screen):
    arc = Arc(40, parent=screen.scene, position=(50, 50), thickness=10, sweep=90)
    assert colors_at(screen, (75, 75), (25, 75), (75, 25), (50, 50)) == [WHITE, BLACK, BLACK, BLACK]
    arc.rotation = 90
    assert colors_at(screen, (75, 75), (75, 25)) == [BLACK, WHITE]
    arc.sweep = 0
    assert ink(screen) is None


@pytest.mark.parametrize("width", [60, 60.4, 61, 61.7])
def test_a_panels_edges_and_border_land_on_whole_pixels(screen, width):
    panel(screen, width=width, fill="red", border_color="blue", border_width=2)
    assert colors_in(picture(screen)) == {BLACK, RED, BLUE}


def test_a_thin_border_is_as_crisp_at_a_fractional_scale(screen):
    panel(screen, fill="red", border_color="blue", border_width=1, scale=1.37)
    assert colors_in(picture(screen)) == {BLACK, RED, BLUE}


def test_a_ring_lies_outside_with_a_gap(screen):
    panel(screen, fill="red", ring_color="blue", ring_width=3)
    assert ink(screen) == (64, 24, 136, 76)
    assert colors_at(screen, (65, 50), (68, 50), (71, 50)) == [BLUE, BLACK, RED]


def test_a_shadow_falls_right_and_down_and_fades_with_its_blur(screen):
    widget = panel(screen, fill="red", shadow_color="white", shadow_offset=(4, 6))
    assert ink(screen) == (70, 24, 134, 70)
    widget.fill, widget.shadow_offset, widget.shadow_blur = (0, 0, 0, 0), (0, 0), 10
    across = picture(screen)[55:85, 50, 0].tolist()
    assert across == sorted(across)
    assert (across[0], across[15], across[-1]) == (0, pytest.approx(128, abs=15), 255)
