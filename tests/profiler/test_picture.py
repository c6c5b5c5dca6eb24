import numpy as np
import pytest
from hypothesis import given, strategies as st
from PIL import Image

from coir import Node, Sprite, UsageError


def square(parent, x, y, **options):
    return Sprite("red", parent=parent, anchor=(0, 0), position=(x, y), **options)


def test_a_known_scene_gives_its_batches_vertices_and_pixels(screen):
    square(screen.scene, 0, 0), square(screen.scene, 10, 10, blend="add")
    porthole = Node(parent=screen.scene, name="porthole", clip=True, size=(10, 5), anchor=(0, 0), x=100)
    square(porthole, 0, 0)
    square(screen.scene, 190, 0), square(screen.scene, 50, 50, visible=False)
    screen.step()
    picture = screen.profiler.picture()
    assert picture.calls == [
        ("first of the frame", 2, 800),
        ("opens the clip of Node 'porthole'", 1, 0),
        ("inside the clip of Node 'porthole'", 1, 50),
        ("closes the clip of Node 'porthole'", 1, 0),
        ("after the clip of Node 'porthole'", 1, 200),
    ]
    assert (picture.vertices, picture.pixels_filled, picture.pixels_covered) == (24, 1050, 950)
    assert picture.overdraw == 1050 / (200 * 100)
    heat = picture.heat_map()
    assert len({tuple(heat[99 - y, x]) for x, y in [(5, 5), (15, 15), (60, 60)]}) == 3


def test_each_pixel_counts_the_sprites_over_it(screen):
    @given(st.lists(st.tuples(st.integers(-30, 210), st.integers(-30, 110)), max_size=20))
    def check(corners):
        screen.scene.clear()
        expected = np.zeros((100, 200), int)
        for x, y in corners:
            square(screen.scene, x, y, opacity=0.5)
            expected[max(y, 0) : max(y + 20, 0), max(x, 0) : max(x + 20, 0)] += 1
        screen.step()
        picture = screen.profiler.picture()
        assert (picture.layers[::-1] == expected).all()
        assert picture.pixels_filled == expected.sum()

    check()


def test_the_total_is_exact_past_255_layers(screen):
    for _ in range(300):
        square(screen.scene, 0, 0)
    screen.step()
    picture = screen.profiler.picture()
    assert (picture.pixels_filled, picture.layers.max()) == (300 * 400, 255)


def test_counting_leaves_the_picture_as_it_was(open_engine):
    overrides = {"app.background": "#336699", "app.design.width": 67, "app.design.height": 100}
    engine = open_engine(size=(200, 100), overrides=overrides)
    engine.images.add("red", Image.new("RGBA", (20, 20), "red"))
    square(engine.scene, 0, 0)
    before = engine.screenshot()
    picture = engine.profiler.picture()
    assert (picture.layers.shape, picture.pixels_covered) == ((100, 67), 400)
    assert engine.screenshot().tobytes() == before.tobytes()


def test_before_the_first_frame_nothing_was_drawn(screen):
    picture = screen.profiler.picture()
    assert (picture.calls, picture.overdraw, picture.heat_map().size) == ([], 0, 0)


def test_an_engine_that_draws_nothing_says_so(engine):
    with pytest.raises(UsageError, match="draws nothing"):
        engine.profiler.picture()


@pytest.mark.parametrize("step", [1, 2, 3, 7])
def test_an_atlas_page_shows_its_images(engine, step):
    Sprite("red", parent=engine.scene), Sprite("blue", parent=engine.scene)
    [page] = engine.profiler.atlas_pages()
    assert (page.bytes, page.used_bytes) == (engine.stats()["render"]["texture_bytes"], 2 * 20 * 20 * 4)
    assert [(page.pixels()[..., channel] == 255).sum() for channel in range(4)] == [400, 0, 400, 800]
    assert (page.pixels(step) == page.pixels()[::step, ::step]).all()
