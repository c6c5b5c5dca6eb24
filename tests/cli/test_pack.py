"""All of `coir pack` but PyInstaller's own work, which test_wheel.py runs."""

import sys
import threading
import zipfile
from types import SimpleNamespace

import pytest

from coir.backends.desktop import storage
from coir.cli.packing import recipe
from coir.cli.packing.plan import FOR_PLAYERS
from coir.cli.packing.recipe import build
from tests.backends.test_other_systems import refuse_renames
from tests.cli.command import PROGRAM_SUFFIX, coir, link

MAIN = {"client/main.py": "def main(engine): ..."}
KEY = "-----BEGIN EC PRIVATE KEY-----\nAAAA\n-----END EC PRIVATE KEY-----\n"


@pytest.fixture
def builds(monkeypatch):
    """The recipes that were given to a stand-in, which writes only the program's file."""
    given = []

    def build(order, folder, step):
        given.append(order)
        folder.mkdir()
        (folder / order.name).write_text(str(len(given)), encoding="utf-8")
        return []

    monkeypatch.setattr(recipe, "build", build)
    return given


def pack(*arguments):
    return coir("pack", *arguments)


def shipped(order):
    return sorted(place.removeprefix("game/game/") for place in order.data if place.startswith("game/"))


def variables(text):
    return {"config/app.xml": f"<variables>{text}</variables>"}


def test_only_the_players_files_are_shipped(game_folder, builds):
    named = '<string name="app.asset_paths">more</string><string name="network.ca_file">ca.pem</string>'
    kept = MAIN | variables(named) | {"more/a.txt": "", "ca.pem": "", "assets/enter.key": "text"}
    left = {"server/main.py": "", "notes.txt": "", "assets/.git/x": "", "assets/ui/coir.xsd": ""}
    folder = game_folder(kept | left | {"config/key.txt": KEY, "assets/store.p12": ""})
    (folder / "assets/wide.pem").write_text(KEY, encoding="utf-16")
    link(folder / "assets/db", folder / "server")
    link(folder / "assets/loop", folder / "assets")
    result = pack(folder)
    assert shipped(builds[0]) == sorted(kept)
    assert "Left out assets/db/main.py: it belongs to the server." in result.stderr
    assert result.stderr.count("it holds a private key") == 3
    assert not [
        name for name in (*builds[0].modules, *builds[0].data) if "demo" in name or "templates" in name
    ]


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_a_key_in_a_zip_pack_stops_it(game_folder, builds, method):
    folder = game_folder(MAIN | variables('<string name="app.asset_paths">more.zip</string>'))
    with zipfile.ZipFile(folder / "more.zip", "w", method) as more:
        more.writestr("notes.txt", "no key")
    assert pack(folder).exit_code == 0
    assert "more.zip" in shipped(builds[0])
    with zipfile.ZipFile(folder / "more.zip", "a", method) as more:
        more.writestr(".tls/key.pem", KEY)
    assert "more.zip: .tls/key.pem in it holds a private key" in pack(folder).stderr
    assert len(builds) == 1


def test_the_tools_are_off_unless_it_is_a_debug_build(game_folder, builds):
    pack(folder := game_folder(MAIN))
    pack(folder, "--debug")
    assert builds[0].script.endswith("{'systems.debugger': 'false', 'app.hot_reload': 'false'})\n")
    assert builds[1].script.endswith("launch('game', 'game', {})\n")


def test_with_hot_reload_off_no_thread_watches_files(game_folder, open_engine):
    before = set(threading.enumerate())
    open_engine(game_folder(variables("")), render=False, overrides=FOR_PLAYERS)
    assert set(threading.enumerate()) <= before


def test_the_demo_is_packed_into_this_folder_without_its_server(builds, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert pack("--demo", "--no-check").stdout == f"{tmp_path / 'dist/coir-demo/coir-demo'}{PROGRAM_SUFFIX}\n"
    folders = {place.split("/")[2] for place in builds[0].data if place.startswith("game/")}
    assert folders == {"assets", "client", "config", "scripts_lua"}


def test_the_programs_name_leaves_out_the_random_end_of_the_id(game_folder, builds):
    pack(game_folder(MAIN | variables('<string name="app.id">my-game-3fa2c81d</string>')))
    assert (builds[0].name, "'my-game-3fa2c81d'" in builds[0].script) == ("my-game", True)


def test_a_tool_goes_in_only_if_the_game_asks_for_it(game_folder, builds):
    pack(game_folder({"client/main.py": "def main(engine):\n    import tkinter.ttk"}), "--package=pytest")
    assert "    import tkinter.ttk\n" in builds[0].script
    assert {"tkinter", "pytest", "readline"} & set(builds[0].excluded) == {"readline"}
    assert "pytest.__main__" in builds[0].modules


def test_it_replaces_its_own_output_and_nothing_else(game_folder, builds):
    folder = game_folder(MAIN)
    program = folder / "dist/game/game"
    assert [pack(folder).stdout for _ in range(2)] == [f"{program}{PROGRAM_SUFFIX}\n"] * 2
    assert program.read_text("utf-8") == "2"

    (mine := folder / "dist/game/licences/mine.txt").touch()
    for out, name in (program.parent, "licences/mine.txt"), (folder.parent, "game/"):
        result = pack(folder, "--out", out)
        assert result.exit_code == 1
        assert f"The folder holds {name}" in result.stderr
    assert mine.exists()
    assert len(builds) == 2


def test_a_failed_build_leaves_the_last_one(game_folder, builds, monkeypatch, tmp_path):
    pack(folder := game_folder(MAIN))
    monkeypatch.setattr(recipe, "build", build)
    (tmp_path / "PyInstaller.py").write_text("raise SystemExit(1)", encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    result = pack(folder)
    assert result.exit_code == 1
    assert "PyInstaller failed" in result.stderr
    assert [path.name for path in (folder / "dist").iterdir()] == ["game"]
    assert (folder / "dist/game/game").read_text("utf-8") == "1"


@pytest.mark.parametrize(("refusals", "kept"), [(3, "2"), (99, "1")])
def test_a_virus_scanner_in_the_new_build_never_costs_the_last(
    game_folder, builds, monkeypatch, refusals, kept
):
    pack(folder := game_folder(MAIN))
    scanning = iter([True] * refusals)
    refuse_renames(monkeypatch, lambda path: path.name == "new" and next(scanning, False))
    monkeypatch.setattr(storage, "sys", SimpleNamespace(platform="win32"))
    assert pack(folder).exit_code == (kept == "1")
    assert (folder / "dist/game/game").read_text("utf-8") == kept


def test_an_error_stops_it_unless_the_check_is_left_out(game_folder, builds):
    folder = game_folder(MAIN | {"assets/ui/a.xml": "<Window><Lable/></Window>"})
    result = pack(folder)
    assert (result.exit_code, builds) == (1, [])
    assert "a.xml:1: There is no widget named <Lable>" in result.stderr
    assert pack(folder, "--no-check").exit_code == 0


@pytest.mark.parametrize(
    ("files", "options", "cause"),
    [
        ({"assets/a.txt": ""}, [], "There is no client/main.py"),
        (MAIN | {"client/keys.py": f"KEY = {KEY!r}"}, [], "keys.py: The file holds a private key"),
        (MAIN, ["--name=../x"], "cannot name a program"),
        (MAIN, ["--package=no_such_package"], "There is no package named"),
        (MAIN, ["--out=client/out"], "inside client, which is packed"),
        (MAIN | variables('<string name="app.asset_paths">..</string>'), [], "not inside the game's folder"),
    ],
)
def test_a_mistake_is_refused_before_the_build(game_folder, builds, monkeypatch, files, options, cause):
    monkeypatch.chdir(game_folder(files))
    result = pack(*options)
    assert (result.exit_code, builds) == (1, [])
    assert cause in result.stderr


def test_without_pyinstaller_it_names_the_extra(game_folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "PyInstaller", None)
    assert "extra `pack`" in pack(game_folder(MAIN)).stderr
