from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from coir import AssetError, Sprite
from coir.render.atlas import Atlas
from coir.render.shelves import Shelves
from tests.render.pixels import BLUE, LIME, RED, add_plain, colors_at


def blank(width, height):
    return np.broadcast_to(np.uint8(0), (height, width, 4))


def assert_well_packed(atlas):
    width, height, pages = atlas.shape
    for region in atlas.regions:
        assert region.x + region.width <= width
        assert region.y + region.height <= height
        assert region.page < pages
    for a, b in combinations(atlas.regions, 2):
        across = a.x < b.x + b.width and b.x < a.x + a.width
        assert not (a.page == b.page and across and a.y < b.y + b.height and b.y < a.y + a.height)


sides = st.integers(1, 90) | st.integers(1, 2600)


@settings(max_examples=60)
@given(st.lists(st.tuples(sides, sides) | st.integers(0, 99), min_size=10, max_size=40))
def test_regions_never_overlap_or_leave_their_page(edits):
    atlas = Atlas()
    for edit in edits:
        if isinstance(edit, tuple):
            atlas.add(blank(*edit))
        elif atlas.regions:
            atlas.remove(list(atlas.regions)[edit % len(atlas.regions)])
        assert_well_packed(atlas)
    for region in list(atlas.regions):
        atlas.remove(region)
    assert atlas.shape == Atlas().shape


@settings(max_examples=60)
@given(st.lists(st.tuples(st.integers(1, 70), st.integers(1, 30)) | st.integers(0, 99), min_size=20))
def test_remembering_what_did_not_fit_changes_no_place(edits):
    page, forgetful, placed = Shelves(), Shelves(), []
    for edit in edits:
        if isinstance(edit, tuple):
            forgetful._refused.clear()
            place = page.place(*edit, (64, 64))
            assert place == forgetful.place(*edit, (64, 64))
            placed += [(*place, edit[0])] if place else []
        elif placed:
            gone = placed.pop(edit % len(placed))
            page.remove(*gone)
            forgetful.remove(*gone)


def test_a_shelf_cut_short_by_a_shrunken_page_takes_nothing_too_tall():
    atlas = Atlas()
    atlas.add(blank(10, 200))
    tall, _short = atlas.add(blank(10, 72)), atlas.add(blank(10, 50))
    atlas.remove(tall)
    atlas.remove(atlas.add(blank(3000, 8)))
    atlas.add(blank(10, 72))
    assert_well_packed(atlas)


def test_pages_shrink_when_the_last_thing_beyond_their_full_size_goes():
    atlas = Atlas()
    atlas.add(blank(8, 8))
    huge, beside = atlas.add(blank(3000, 100)), atlas.add(blank(100, 100))
    atlas.remove(huge)
    atlas.remove(beside)
    assert atlas.shape == Atlas().shape


def test_an_image_past_the_memory_limit_is_refused_and_costs_nothing():
    atlas = Atlas()
    for _ in range(20):
        atlas.add(blank(2048, 2048))
    before = atlas.shape
    with pytest.raises(AssetError, match="texture memory"):
        atlas.add(blank(8192, 8192))
    assert atlas.shape == before


def test_images_keep_their_pixels_as_the_atlas_grows_past_one_page(screen):
    places, colors = [(10 + 25 * n, 50) for n in range(6)], [(40 * n, 255, 9) for n in range(6)]
    for count, (place, color) in enumerate(zip(places, colors, strict=True), 1):
        Sprite(
            add_plain(screen, str(color), (1000, 1000), color),
            parent=screen.scene,
            position=place,
            size=(20, 20),
        )
        assert colors_at(screen, *places[:count]) == colors[:count]
    stats = screen.stats()["render"]
    assert (stats["atlas_pages"], stats["draw_calls"]) == (2, 1)


def test_a_huge_image_is_drawn_and_its_room_is_given_back(screen):
    screen.images.keep_unused(0)
    Sprite("red", parent=screen.scene, position=(20, 50))
    screen.step()
    before = screen.stats()["render"]["texture_bytes"]
    huge = Sprite(
        add_plain(screen, "huge", (8192, 300), "blue"), parent=screen.scene, position=(100, 50), size=(20, 20)
    )
    assert colors_at(screen, (20, 50), (100, 50)) == [RED, BLUE]
    huge.image = "lime"
    assert colors_at(screen, (20, 50), (100, 50)) == [RED, LIME]
    assert screen.stats()["render"]["texture_bytes"] == before


def test_freed_room_is_used_again(screen):
    screen.images.keep_unused(0)
    sprite = Sprite("red", parent=screen.scene, position=(50, 50))
    for n in range(60):
        sprite.image = add_plain(screen, f"image {n}", (60 + n % 7, 60 - n % 5), (n, 0, 255))
        assert colors_at(screen, (50, 50)) == [(n, 0, 255)]
    assert screen.stats()["render"]["texture_bytes"] == Atlas().bytes
