import json
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
from lxml import etree
from PIL import Image

from coir.db.managers import sheets
from tests.cli.command import coir
from tests.engine.test_imports import modules_after
from tests.files import CORPUS

EXPECTED = json.loads((CORPUS / "expected.json").read_bytes()) if CORPUS.is_dir() else {}
FACTS = {
    "atlas": "format frame_count alias_count",
    "animation": "format",
    "font": "format glyph_count kerning_count line_height",
    "particle": "max_particles mode embedded_texture",
    "map": "orientation size tile_size infinite tile_layers",
    "i18n": "entry_count translated_count plural_count",
    "table": "format row_count first_row sheets child_count",
    "sound": "",
}


@pytest.mark.skipif(not EXPECTED, reason="There is no corpus")
@pytest.mark.parametrize("name", EXPECTED)
def test_each_corpus_file_has_the_expected_facts(name):
    result, expected = coir("inspect", CORPUS / name, "--json"), EXPECTED[name]
    assert result.exit_code == 0, result.stderr
    facts = json.loads(result.stdout)
    keys = [key for key in ("kind", *FACTS[expected["kind"]].split()) if key in expected]
    assert {key: facts[key] for key in keys} == {key: expected[key] for key in keys}
    if expected["kind"] == "atlas":
        assert [frame for frame in expected["frames"] if frame not in facts["frames"]] == []
    if expected["kind"] == "animation":
        assert facts["animations"] == expected["animations"]
    if expected["kind"] == "sound":
        assert facts["duration"] == pytest.approx(expected["frames"] / expected["rate"], abs=0.06)


def test_an_image_is_described_and_shown_in_the_middle(tmp_path):
    Image.new("RGB", (4000, 20), "red").save(file := tmp_path / "wide.png")
    assert coir("inspect", file).stdout == "kind: image\nsize: [4000, 20]\nopaque: true\n"
    coir("preview", file, "--out", out := tmp_path / "out.png")
    with Image.open(out) as shot:
        assert shot.getpixel((640, 360)) == (255, 0, 0) != shot.getpixel((5, 360))


def test_a_layout_is_shown_with_its_games_assets(game_folder):
    folder = game_folder({"assets/ui/w.xml": '<Window><Image id="logo" src="a.png"/></Window>'})
    Image.new("RGB", (40, 40), "red").save(folder / "assets/a.png")
    assert json.loads(coir("inspect", folder / "assets/ui/w.xml", "--json").stdout)["ids"] == ["logo"]
    coir("preview", folder / "assets/ui/w.xml", "--out", folder / "out.png")
    with Image.open(folder / "out.png") as shot:
        assert (255, 0, 0) in [color for _, color in shot.getcolors(1 << 20)]


def test_a_layout_is_shown_with_the_frames_that_it_gives_by_bare_names(game_folder):
    sheet = {"frames": {"coin": {"frame": {"x": 0, "y": 0, "w": 40, "h": 40}}}, "meta": {"image": "a.png"}}
    folder = game_folder(
        {
            "assets/ui/w.xml": '<Window><Image src="coin"/></Window>',
            "assets/art/broken.json": json.dumps(sheet)[:-9],
            "assets/art/other.json": json.dumps(sheet).replace("coin", "gem"),
            "assets/art/sheet.json": json.dumps(sheet),
        }
    )
    Image.new("RGB", (40, 40), "red").save(folder / "assets/art/a.png")
    with patch.object(sheets, "read_sheet", wraps=sheets.read_sheet) as read:
        assert coir("preview", folder / "assets/ui/w.xml", "--out", folder / "out.png").exit_code == 0
    assert [call.args[1] for call in read.call_args_list] == ["art/sheet.json"]
    with Image.open(folder / "out.png") as shot:
        assert (255, 0, 0) in [color for _, color in shot.getcolors(1 << 20)]


@pytest.mark.parametrize("command", ["inspect", "preview"])
@pytest.mark.parametrize(
    "name", ["missing.png", "a.png", "a.plist", "a.json", "a.psd", "a.po", "a.tmx", "a.xml"]
)
def test_a_bad_file_ends_in_one_line(tmp_path, command, name):
    if name != "missing.png":
        (tmp_path / name).write_text("<Window {")
    result = coir(command, tmp_path / name, *(["--out", tmp_path / "o.png"] if command == "preview" else []))
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert name in result.stderr


@pytest.mark.parametrize("command", ["inspect", "preview"])
@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "", "The file is empty"),
        ("a.png", "id,name", "The file is not an image"),
        ("Info.plist", "<plist/>", "The plist is empty"),
    ],
)
def test_a_file_that_is_not_what_it_seems_gets_its_cause(tmp_path, command, name, content, cause):
    (file := tmp_path / name).write_text(content)
    result = coir(command, file)
    assert result.exit_code == 1
    assert result.stderr.startswith(f"{file}: {cause}.")


def test_a_table_is_shown_as_a_grid_that_grows_with_its_rows(tmp_path):
    heights = []
    for rows in 1, 5:
        (file := tmp_path / "items.csv").write_text("id,name\n" + "1,sword,extra\n" * rows)
        coir("preview", file, "--out", out := tmp_path / "out.png")
        with Image.open(out) as shot:
            column = [shot.getpixel((640, y)) for y in range(720)]
        heights.append(sum(pixel != column[0] for pixel in column))
    assert heights[1] - heights[0] == pytest.approx(4 * 28, abs=8)


def test_a_tileset_and_a_template_are_described(tmp_path):
    Image.new("RGB", (16, 8), "red").save(tmp_path / "t.png")
    tiles = '<image source="t.png"/><tile id="1" type="wall"/>'
    (tmp_path / "t.tsx").write_text(f'<tileset name="t" tilewidth="8" tileheight="8">{tiles}</tileset>')
    (tmp_path / "t.tx").write_text('<template><object type="coin" width="4" height="5"/></template>')
    tileset, template = (
        json.loads(coir("inspect", tmp_path / n, "--json").output) for n in ("t.tsx", "t.tx")
    )
    assert (tileset["tile_size"], tileset["classes"]) == ([8, 8], {"1": "wall"})
    assert (template["class"], template["size"]) == ("coin", [4, 5])
    coir("preview", tmp_path / "t.tsx", "--out", tmp_path / "out.png")
    with Image.open(tmp_path / "out.png") as shown:
        assert shown.getpixel((shown.width // 2, shown.height // 2)) == (255, 0, 0)


@pytest.mark.parametrize(
    ("name", "text", "facts"),
    [
        (
            "bat.xml",
            '<Prefab source="monster"><Walker/></Prefab>',
            {"kind": "prefab", "sources": ["monster"]},
        ),
        ("assets/prefabs/a/b.xml", '<Ship name="b"/>', {"kind": "prefab", "root": "Ship", "names": ["b"]}),
        ("theme.xml", '<Theme><style select="Label"/></Theme>', {"kind": "theme", "selectors": ["Label"]}),
        ("Card.xml", '<Component><Label id="a"/></Component>', {"kind": "component", "ids": ["a"]}),
        ("items.xml", '<items><item id="a"/></items>', {"kind": "table"}),
    ],
)
def test_xml_that_is_no_table_is_not_called_one(game_folder, name, text, facts):
    with patch.object(etree, "fromstring", wraps=etree.fromstring) as parse:
        result = coir("inspect", game_folder({name: text}) / name, "--json")
    assert json.loads(result.stdout).items() >= facts.items()
    assert parse.call_count == 1 or facts["kind"] == "table"


def test_an_image_is_described_without_an_engine(tmp_path):
    Image.new("RGB", (4, 4)).save(tmp_path / "a.png")
    code = 'from coir.cli import main; main(["inspect", sys.argv[1]], standalone_mode=False)'
    assert modules_after(code, tmp_path / "a.png").isdisjoint({"coir.engine", "coir.logic", "coir.gui"})


@pytest.mark.parametrize("suffix", [".ogg", ".png", ".tmx", ".csv", ".po"])
def test_an_asset_is_read_by_a_process_that_has_started_no_engine(suffix):
    file = min((Path(__file__).parents[2] / "assets").rglob(f"*{suffix}"))
    printed = subprocess.check_output([sys.executable, "-m", "coir", "inspect", file, "--json"])
    assert json.loads(printed) == json.loads(coir("inspect", file, "--json").stdout)
