"""A short run of the fuzzer, and the right answer to each thing that a long run has found."""

import re
import subprocess
import sys
import zipfile
from contextlib import closing
from pathlib import Path

import openpyxl
import pytest

from coir import AssetError, ConfigError, RecordingError, ReplayEngine, Sprite
from coir.formats.saves.save import Save, encode_save, pack
from coir.replay.recording_file import FrameRecord, RecordWriter, Start
from coir.testing import Pilot
from tests.endurance.readers import READERS, SAMPLES, Walker, open_game, write_samples


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")
def test_every_spoilt_file_loads_or_is_clearly_refused():
    command = [sys.executable, "-m", "tests.endurance.fuzz"]
    run = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert re.findall(r"(?m)^([\w-]+): [1-9]\d* loaded", run.stdout) == list(READERS)


@pytest.fixture
def game(tmp_path):
    write_samples(tmp_path / "game")
    with open_game(tmp_path / "game", render=False) as engine:
        engine.objects.register(Walker)
        yield engine


def spoil(game, name, old, new):
    text = (SAMPLES / "assets" / name).read_text("utf-8")
    assert old in text
    (game.project.assets / name).write_text(text.replace(old, new, 1), "utf-8")


USES = {
    "ui/shop.xml": lambda game: game.gui.open("shop"),
    "ui/night.xml": lambda game: (game.variables.override("gui.theme", "night"), game.gui.open("shop")),
    "prefabs/bee.xml": lambda game: game.objects.spawn("bee", parent=game.scene),
    "art/hash.json": lambda game: [Sprite(f"art/hash.json#{n}", parent=game.scene) for n in "ab"],
    "art/aseprite.json": lambda game: game.atlases.animation("art/aseprite.json#run"),
    "art/moves.plist": lambda game: game.atlases.animation("art/moves.plist#walk"),
}


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("ui/shop.xml", '"80%"', '"1e300%"', r"shop.xml:7: width cannot be '1e300%'"),
        (
            "ui/shop.xml",
            '"8 4"',
            '"8 3e38"',
            r"shop.xml:1: padding .* no number beyond 1,000,000,000,000,000",
        ),
        ("ui/shop.xml", "{player.name}", "{player.gold > ²}", r"shop.xml:5: .* is not a binding"),
        ("ui/shop.xml", "<Spacer/>", f"<{'Spacer' * 999}/>", r"no widget named <Spacer.{400,700}$"),
        (
            "ui/shop.xml",
            "<Spacer/>",
            '<Tabs selected-index="1"/>',
            r"shop.xml:14: selected-index can only be",
        ),
        (
            "ui/night.xml",
            '"Slider" height',
            '"Tabs" selected-index',
            r"night.xml:8: .* no attribute 'selected-",
        ),
        (
            "art/moves.plist",
            "<key>frames</key>",
            "<key>frames</key><array/><key>x</key>",
            "'walk' has no frames",
        ),
        ("ui/night.xml", '"4 8"', '"1e308"', r"night.xml:4: padding cannot be '1e308'"),
        ("prefabs/bee.xml", 'lives="3"', f'lives="{2**64}"', r"bee.xml:2: lives cannot be"),
        ("art/hash.json", "[16, 8]", "[3e38, 8]", r"hash.json: The frame 'b.png' is damaged \(3e\+38 is not"),
        ("art/hash.json", '"y": 1}}', '"y": NaN}}', r"hash.json: The frame 'a.png' is damaged \(nan is not"),
        (
            "art/aseprite.json",
            ": 50",
            ": -50",
            r"aseprite.json: The frame '1' is damaged \(-50 is not from 0",
        ),
        ("art/moves.plist", "0.1", "1e10", r"moves.plist: The animation 'walk' is damaged"),
    ],
    ids=range(13),
)
def test_what_would_fail_later_is_refused_in_its_file(game, name, old, new, message):
    spoil(game, name, old, new)
    with pytest.raises((AssetError, ConfigError), match=message):
        USES[name](game)


@pytest.mark.parametrize(("tag", "most"), [("Column", 63), ("ScrollView", 21), ("PageView", 21)])
def test_the_deepest_layout_that_is_allowed_can_be_laid_out(game, tag, most):
    for name, depth in ("deep", most), ("deeper", most + 1):
        nest = f"<{tag}>" * depth + "<Panel id='last' width='9' height='9'/>" + f"</{tag}>" * depth
        (game.project.assets / "ui" / f"{name}.xml").write_text(f"<Window>{nest}</Window>")
    assert game.gui.open("deep")["last"].width > 0
    with pytest.raises(ConfigError, match="nested more than 64 deep"):
        game.gui.open("deeper")


def test_a_workbook_that_makes_its_library_panic_is_refused(game, tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A1"].number_format = -1e18, "yyyy-mm-dd"
    book.save(tmp_path / "dates.xlsx")
    with pytest.raises(AssetError, match=r"dates\.xlsx: The workbook cannot be read"):
        game.tables.load(str(tmp_path / "dates.xlsx"))


def test_a_packs_member_with_no_name_is_passed_over(game, tmp_path):
    with zipfile.ZipFile(tmp_path / "odd.zip", "w") as odd:
        odd.writestr("X", "x"), odd.writestr("a.txt", "a")
    data = (tmp_path / "odd.zip").read_bytes()
    (tmp_path / "odd.zip").write_bytes(data.replace(b"XPK\1\2", b"\0PK\1\2"))
    game.db.assets.add_path(tmp_path / "odd.zip")
    assert game.db.assets.names("*") == ["a.txt"]


def test_a_saved_key_that_does_not_exist_gives_way_to_the_default(open_engine, tmp_path):
    saved = '{"format": 1, "variables": {"gui.keys.accept": {"value": "entre", "replaced": null}}}'
    (tmp_path / "variables.json").write_text(saved)
    engine = open_engine(render=False, user_dir=tmp_path)
    alert = engine.gui.alert("Hello")
    for key in "tab", "enter":
        Pilot(engine).press(key, hold=0.5)
    assert not alert.is_open


@pytest.mark.parametrize("time", [1e15, -1e18, float("nan")])
def test_a_save_from_no_possible_time_gives_way_to_its_backup(game, time):
    game.saves.save("one", "good")
    (file,) = (game.platform.user_dir / "saves").glob("*.save")
    file.write_bytes(encode_save(Save(1, "one", 1, time, "", None, "bad")))
    assert [game.saves.load(slot.name) for slot in game.saves.slots()] == ["good"]


@pytest.mark.parametrize(
    "message",
    [
        ("RawHover", {"pixel": [float("nan"), 0]}),
        ("RawPadTrigger", {"pad": 0, "key": "pad_lt", "value": 1e300}),
        ("RawPadStick", {"pad": 0, "side": "middle", "value": [0, 0]}),
    ],
)
def test_recorded_input_that_no_device_gives_is_damage(tmp_path, message):
    with closing(RecordWriter(tmp_path / "run.replay")) as writer:
        writer.write(pack(Start((9, 9), True, True, {}, [])))
        writer.write(pack(FrameRecord(0.1, 0.1, True, [message])))
    with pytest.raises(RecordingError, match=f"holds a {message[0]} that cannot be"):
        ReplayEngine(tmp_path / "run.replay", render=False).run()
