"""Gives the manual's XML, Lua, tables and translations to Coir's own readers."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from msgspec import Struct

from coir import EngineSystem, Server
from coir.cli.checks import check_game
from coir.testing import Pilot
from tests.docs.blocks import blocks_in, blocks_of
from tests.docs.sample_game import supply_assets, write, write_game

COMPONENTS = """
from coir import Component, Property
from coir.core.kinds import FLOAT, INT


class Walker(Component):
    speed = Property(FLOAT, 0.0, "")


class Health(Component):
    points = Property(INT, 1, "")


def main(engine):
    engine.objects.register(Walker, Health)
    engine.atlases.acquire("art/sprites.json")
"""


def root_of(block):
    return re.search(r"<(\w+)", block.text)[1]


CONFIG = [block for block in blocks_of("xml") if root_of(block) in ("variables", "group")]
CUES = [block for block in blocks_of("xml") if root_of(block) == "cues"]
ASSETS = [block for block in blocks_of("xml", "csv", "po") if block not in CONFIG + CUES]


def as_asset(block, number):
    """The file that a block stands for, and its text. Widgets alone are put in a window."""
    if named := re.match(r"<!-- (\S+\.xml) -->\n", block.text):
        return named[1], block.text
    if block.language == "po":
        return "assets/translations/de.po", block.text
    if block.language == "csv":
        return (
            f"assets/{'translations' if block.page.stem == 'translations' else 'tables'}/n{number}.csv",
            block.text,
        )
    if root_of(block) == "theme":
        return f"assets/ui/n{number}.xml", block.text
    if root_of(block) != "Window":
        return f"assets/ui/n{number}.xml", f"<Window>{block.text.replace('>...<', '><')}</Window>"
    return f"assets/ui/n{number}.xml", block.text + "</Window>" * (block.text.count("<") == 1)


def write_with_needs(game, name, text):
    write(game, name, text)
    supply_assets(game, text)
    for script in re.findall(r'script="(.+?)"', text):
        write(game, f"scripts_lua/{script}", "")
    for window in re.findall(r'(?:opens|pushes)="(.+?)"', text):
        write(game, f"assets/ui/{window}.xml", "<Window/>")


WRONG = {
    "assets/ui/wrong.xml": '<Window><Label txet="a"/></Window>',
    "assets/prefabs/wrong.xml": '<Node><Walker sped="1"/></Node>',
    "assets/tables/wrong.csv": 'id,a\n"x',
    "assets/translations/fr.po": "msgid nonsense",
}


@pytest.fixture(scope="module")
def errors(tmp_path_factory):
    """What `coir check` finds in the files. Translations have a game to themselves, with no text to miss."""
    game, translated = write_game(tmp_path_factory.mktemp("game")), tmp_path_factory.mktemp("translated")
    write(game, "client/main.py", COMPONENTS)
    write(translated, "client/main.py", COMPONENTS)
    for name, text in (*WRONG.items(), *(as_asset(block, number) for number, block in enumerate(ASSETS))):
        write_with_needs(translated if "/translations/" in name else game, name, text)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        findings = [finding for folder in (game, translated) for finding in check_game(folder)]
    return [finding for finding in findings if finding.is_error]


def errors_of(name, errors):
    return [str(error) for error in errors if Path(error.file).match(name)]


@pytest.mark.parametrize("block", ASSETS, ids=str)
def test_coir_check_accepts_the_file(block, errors):
    assert errors_of(as_asset(block, ASSETS.index(block))[0], errors) == []


@pytest.mark.parametrize("name", WRONG)
def test_coir_check_sees_a_mistake_in_each_of_those_kinds_of_file(name, errors):
    assert errors_of(name, errors)


@pytest.mark.parametrize("block", CUES, ids=str)
def test_the_cues_load_and_play(block, game, open_engine):
    write_with_needs(game, "assets/cues.xml", block.text)
    engine = open_engine(game, render=False)
    engine.sound.load_cues("cues.xml")
    engine.events.emit(re.search(r'play-on="(.+?)"', block.text)[1])
    assert engine.sound.stats()["voices"] == 1


@pytest.mark.parametrize("block", CONFIG, ids=str)
def test_an_engine_starts_with_the_config(block, tmp_path):
    text = block.text if root_of(block) == "variables" else f"<variables>{block.text}</variables>"
    write_with_needs(tmp_path, "config/example.xml", text)
    plugins = re.findall(r'<bool name="(\w+)"', text) if 'name="plugins"' in text else []
    with EngineSystem(
        tmp_path, render=False, overrides={f"plugins.{name}": False for name in plugins}
    ) as engine:
        described = map(engine.variables.describe, engine.variables)
        assert any(variable and variable.path.name == "example.xml" for variable in described)
        assert engine.variables.problems == []


class Login(Struct):
    account: str
    password: str


@pytest.mark.parametrize("block", blocks_of("lua"), ids=str)
def test_the_script_runs_and_each_of_its_buttons_can_be_tapped(block, game, open_engine):
    """Its window is the page's layout with those ids, or else has a field for each."""
    script = block.text
    ids = set(re.findall(r"\bui\.(\w+)", block.text))
    layouts = [
        each.text for each in blocks_in(block.page) if each.language == "xml" and "script=" in each.text
    ]
    fields = "".join(f'<TextField id="{name}"/>' for name in sorted(ids))
    fitting = (text for text in layouts if ids <= set(re.findall(r' id="(\w+)"', text)))
    layout = next(fitting, f'<Window script="a.lua"><Column>{fields}</Column></Window>')
    write_with_needs(game, "assets/ui/example.xml", layout)
    write_with_needs(game, f"scripts_lua/{re.search('script=.([^.]+.lua)', layout)[1]}", script)
    with Server() as server:
        server.net.register({1: Login})
        server.answer(Login, lambda peer, login: login)
        url = server.listen("tcp://127.0.0.1:0", session=True)
        engine = open_engine(game, render=False, size=(640, 360), overrides={"network.endpoints.lobby": url})
        engine.net.register({1: Login})
        engine.variables["player.gold"] = 30
        window, pilot = engine.gui.open("example", price=10), Pilot(engine)
        pilot.wait(1)
        for name in re.findall(r'<Button id="(\w+)"', layout):
            pilot.tap(f"example/{name}")
            if "gui.confirm" in engine.gui:
                pilot.tap("gui.confirm/yes")
            pilot.wait(1)
        if "window:close" in block.text:
            server.run_until(lambda: not window.is_open, engine)
    assert list(engine.faults.recent) == []


@pytest.mark.parametrize("block", blocks_of("json"), ids=str)
def test_the_json_parses(block):
    is_setting = block.text.startswith('"')
    assert json.loads(f"{{{block.text}}}" if is_setting else block.text)


@pytest.mark.parametrize("block", blocks_of("toml"), ids=str)
def test_the_toml_parses(block):
    assert tomllib.loads(block.text)
