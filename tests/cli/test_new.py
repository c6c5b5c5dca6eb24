import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from lxml import etree
from packaging.requirements import Requirement

from coir.testing import Pilot
from tests.cli.command import coir, link

ROOT = Path(__file__).parents[2]


def new(*args):
    return coir("new", *args)


def project_of(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text("utf-8"))["project"]


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("new") / "games" / "star_catcher"
    assert new(folder).exit_code == 0
    return folder


def test_the_new_games_own_tests_pass(game):
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=game, capture_output=True, text=True)
    assert "3 passed" in done.stdout, done.stdout


def test_the_new_game_is_drawn_and_pauses_with_no_warning(game, open_engine):
    engine = open_engine(game, size=(90, 160), repeatable=True)
    engine.start_client()
    pilot = Pilot(engine)
    pilot.press("enter")
    assert len(engine.screenshot().getcolors(1 << 20)) > 500
    pilot.press("escape")
    left = engine.gui["hud/time"].value
    engine.step(1)
    assert engine.gui["hud/time"].value == left
    pilot.tap("pause/resume")
    engine.step(1)
    assert engine.gui["hud/time"].value < left
    assert [record for record in engine.logger.ring if record.level in ("warning", "error")] == []


def test_the_new_games_layouts_fit_the_schema_beside_them(game):
    schema = etree.XMLSchema(file=game / "assets/ui/coir.xsd")
    assert [schema.validate(etree.parse(path)) for path in game.glob("assets/ui/*.xml")] == [True] * 4
    assert "function gui.confirm(" in (game / "scripts_lua/coir.d.lua").read_text("utf-8")


def test_it_depends_on_the_checkout_that_coir_is_installed_from(game):
    assert project_of(game)["dependencies"] == [f"coir @ {ROOT.as_uri()}"]


@pytest.mark.parametrize(
    ("record", "url"),
    [
        ({"url": "file:///a%20b/coir.whl", "archive_info": {}}, "file:///a%20b/coir.whl"),
        (
            {"url": "file:///c", "vcs_info": {"vcs": "git", "commit_id": "12ab"}, "subdirectory": "py"},
            "git+file:///c@12ab#subdirectory=py",
        ),
        (None, None),
    ],
)
def test_it_depends_on_the_recorded_source_and_never_on_the_bare_name(tmp_path, monkeypatch, record, url):
    installed = SimpleNamespace(read_text=lambda _: record and json.dumps(record))
    monkeypatch.setattr("coir.cli.origin.distribution", lambda _: installed)
    result = new(tmp_path / "game")
    if url:
        assert Requirement(*project_of(tmp_path / "game")["dependencies"]).url == url
    else:
        assert (result.exit_code, "--source" in result.stderr, files_in(tmp_path)) == (1, True, {})


def test_another_source_can_be_given(tmp_path):
    (source := tmp_path / ('my-project "2"' if os.name == "posix" else "my-project '2'")).mkdir()
    new(tmp_path / "a", "--source", source)
    assert Requirement(*project_of(tmp_path / "a")["dependencies"]).url == source.as_uri()
    assert "no URL, file or folder" in new(tmp_path / "b", "--source", tmp_path / "gone").stderr


@pytest.mark.parametrize(
    ("name", "title", "package"),
    [
        ("Tom & Jerry <2>" if os.name == "posix" else "Tom & Jerry (2)", "Tom Jerry 2", "tom-jerry-2"),
        ("café_RPG", "Café RPG", "cafe-rpg"),
        ("星の旅", "星の旅", "game"),
        ("--", "Game", "game"),
        ("coir", "Coir", "game-coir"),
    ],
)
def test_any_folder_name_gives_a_working_game(tmp_path, open_engine, name, title, package):
    new(tmp_path / name)
    assert project_of(tmp_path / name)["name"] == package
    assert open_engine(tmp_path / name, render=False).variables["app.title"] == title


def test_two_new_games_of_one_name_have_different_ids(tmp_path, open_engine):
    ids = set()
    for place in "ab":
        new(tmp_path / place / "game")
        ids.add(open_engine(tmp_path / place / "game", render=False).variables["app.id"])
    assert [id[:5] for id in ids] == ["game-", "game-"]


def test_nothing_is_written_if_any_file_is_in_the_way(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    link(tmp_path / "pyproject.toml", tmp_path / "elsewhere")
    result = new(tmp_path)
    assert result.exit_code == 1
    assert "already has README.md, pyproject.toml" in result.stderr
    assert files_in(tmp_path) == {tmp_path / "README.md": b"mine"}


def test_a_failure_half_way_leaves_no_file_to_block_the_next_try(tmp_path):
    (tmp_path / "tests").write_text("mine")
    assert "cannot be written" in new(tmp_path).stderr
    assert files_in(tmp_path) == {tmp_path / "tests": b"mine"}
    (tmp_path / "tests").rename(tmp_path / "notes")
    assert new(tmp_path).exit_code == 0


def test_check_finds_nothing_in_the_new_game(game):
    result = coir("check", game, "--json")
    assert (result.exit_code, "message" in result.stdout) == (0, False), result.output


@pytest.mark.parametrize(
    ("name", "module"), [("coir-rain", "coir_rain"), ("json", "plugin_json"), ("class", "plugin_class")]
)
def test_a_plugins_module_can_be_imported_and_hides_no_other(tmp_path, name, module):
    new("--plugin", tmp_path / name)
    project = project_of(tmp_path / name)
    assert project["entry-points"]["coir.plugins"] == {module: f"{module}:plug"}
    assert project["dependencies"] == [f"coir @ {ROOT.as_uri()}"]
    assert (tmp_path / name / "src" / module / "__init__.py").is_file()
