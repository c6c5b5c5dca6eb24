import base64
import json

import numpy as np
import pytest
from PIL import Image

from coir import BadValueError, TileMap
from coir.db.managers.maps import KIND, MapManager
from tests.files import CORPUS
from tests.tiled import BLUE, GREEN, RED, layer, tileset, write_map


@pytest.mark.skipif(not CORPUS.is_dir(), reason="The corpus is absent")
def test_corpus_maps_have_their_facts_and_look_as_in_tiled(screen):
    entries = json.loads((CORPUS / "expected.json").read_text())
    maps = {CORPUS / name: entry for name, entry in entries.items() if entry["kind"] == "map"}
    assert maps
    for path, entry in maps.items():
        facts = KIND.facts(screen.db.assets, str(path))
        assert screen.db.kinds.of(path) is KIND, path
        for key in "orientation", "size", "tile_size", "infinite", "tile_layers":
            assert facts[key] == entry[key], path
        if entry["reference"]:
            with Image.open(CORPUS / entry["reference"]) as reference:
                pictures = KIND.preview(screen, str(path)), reference.convert("RGBA")
            ours, theirs = (np.asarray(picture.convert("RGBa"), np.int16) for picture in pictures)
            assert ours.shape == theirs.shape, path
            assert (abs(ours - theirs).max(axis=2) > 8).mean() < 0.01, path


def test_a_preview_larger_than_one_piece_is_whole_and_on_transparency(screen, tmp_path):
    objects = '<objectgroup><object gid="3" x="10" y="10"/></objectgroup>'
    body = layer([[1, 0] + [2] * 228], attributes='opacity="0.5" parallaxx="0.2" offsety="4"') + objects
    picture = KIND.preview(screen, str(write_map(tmp_path, body, width=230, height=1)))
    assert picture.size == (2300, 14)
    assert [picture.getpixel(at) for at in ((5, 9), (15, 5), (5, 1))] == [(*RED, 128), (0,) * 4, (0,) * 4]
    assert picture.crop((20, 4, 2300, 14)).getcolors() == [(22800, (*GREEN, 128))]
    assert screen.screenshot().size == (200, 100)
    assert screen.scene.children == []


def test_a_picture_too_large_for_memory_is_refused(screen):
    with pytest.raises(BadValueError, match="100,000 by 100,000"):
        screen.screenshot((0, 0, 100_000, 100_000))


@pytest.mark.parametrize("embedded", [False, True])
def test_the_transparent_colour_is_cut_out(screen, tmp_path, embedded):
    write_map(tmp_path, "")
    data = base64.b64encode((tmp_path / "tiles.png").read_bytes()).decode()
    inside = f'><data encoding="base64">{data}</data>' if embedded else 'source="tiles.png">'
    file = write_map(tmp_path, layer([[1, 3]]), tileset(image=f'<image trans="ff0000" {inside}</image>'))
    picture = KIND.preview(screen, str(file))
    assert (picture.getpixel((5, 5)), picture.getpixel((15, 5))) == ((0, 0, 0, 0), (*BLUE, 255))


def test_nodes_share_one_copy_of_a_file_and_free_it(screen, tmp_path):
    file = write_map(tmp_path, layer([[1]]), tileset(image='<image source="tiles.png" trans="00ff00"/>'))
    screen.images.keep_unused(0)
    before = screen.stats()["render"]
    levels = [TileMap(file, parent=screen.scene) for _ in range(2)]
    screen.step()
    assert screen.db.get(MapManager).stats()["items"] == 1
    for level in levels:
        level.destroy()
    screen.step()
    assert screen.db.get(MapManager).stats()["items"] == 0
    assert screen.stats()["render"] == before
