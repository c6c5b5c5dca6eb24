import math

import pytest

from coir import Circle, Line, Rectangle
from tests.render.pixels import BLACK, BLUE, RED, WHITE, colors_at, colors_in, ink, picture


def area(engine):
    return picture(engine)[..., 0].sum() / 255


def test_a_rectangle_on_whole_pixels_is_crisp_with_its_stroke_inside(screen):
    Rectangle((40, 20), parent=screen.scene, position=(50, 50), fill="red", stroke="blue", stroke_width=3)
    assert ink(screen) == (30, 40, 70, 60)
    assert colors_at(screen, (32, 50), (33, 50)) == [BLUE, RED]
    assert colors_in(picture(screen)) == {BLACK, RED, BLUE}


def test_corners_are_rounded_and_a_clear_fill_leaves_an_outline(screen):
    Rectangle((40, 40), parent=screen.scene, position=(50, 50), radius=12, fill=(0, 0, 0, 0), stroke_width=2)
    assert colors_at(screen, (30, 30), (30, 50), (50, 50)) == [BLACK, WHITE, BLACK]


@pytest.mark.parametrize("scale", [0.1, 1, 40])
def test_a_circle_has_its_area_and_a_smooth_edge_at_any_scale(screen, scale):
    Circle(40 / scale, parent=screen.scene, position=(50, 50), scale=scale)
    assert area(screen) == pytest.approx(math.pi * 40**2, rel=0.005)
    assert 100 < ((picture(screen)[..., 0] % 255) > 0).sum() < 400


def test_a_line_joins_its_ends(screen):
    Line((20, 20), (80, 60), parent=screen.scene, thickness=6)
    assert colors_at(screen, (20, 20), (50, 40), (79, 59), (50, 50), (20, 60)) == [WHITE] * 3 + [BLACK] * 2


def test_a_shape_thinner_than_a_pixel_fades_in_proportion(screen):
    Rectangle((160, 0.1), parent=screen.scene, position=(100, 50), rotation=10)
    assert area(screen) == pytest.approx(16, rel=0.15)


def test_a_shape_that_has_all_but_shrunk_away_leaves_no_dot(screen):
    Circle(20, parent=screen.scene, position=(50.5, 50.5), scale=1e-4)
    assert ink(screen) is None
