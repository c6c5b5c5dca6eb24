"""Runs the Python in the manual, on the sample game. The blocks of one page share an engine and a namespace.

A block that begins with a comment such as `# server/main.py` is that file of the game. One that defines a
test is run by pytest, and one that uses cocos2d in a process of its own.
"""

import builtins
import dis
import os
import re
import socket
import subprocess
import sys
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from types import CodeType

import pytest

import coir
from coir import Component, Label, Node, RecordingEngine, Server, Sprite, gui
from coir.db import Assets
from coir.logic.objects.prefabs import Prefabs
from coir.testing import Pilot
from tests.desktop import Desktop
from tests.docs.blocks import ROOT, blocks_in, blocks_of
from tests.docs.sample_game import supply_assets, write

COCOS2D = ROOT / ".venvs" / "cocos2d"
FILE = re.compile(r"# (\S+\.py)\n|<!-- (\S+\.xml) -->\n")


def way_to_run(block):
    if FILE.match(block.text):
        return "as a file"
    if re.search(r"^def test_", block.text, re.MULTILINE):
        return "by pytest"
    return (
        "with cocos2d" if re.search(r"^(import|from) (coir\.)?cocos\b", block.text, re.MULTILINE) else "here"
    )


def to_run(way):
    return [block for block in blocks_of("python") if way_to_run(block) == way]


def write_named_files(game, blocks):
    for block in blocks:
        supply_assets(game, block.text)
        if named := FILE.match(block.text):
            write(game, named[1] or named[2], block.text)
        elif block.language == "csv" and block.page.name == "tables.md" and "\nsword," in block.text:
            write(game, "assets/tables/items.csv", block.text)


@dataclass
class Row:
    id: str


def supplied_names(engine, page):
    """What a page's examples take for granted."""

    def node():
        return Node(parent=engine.scene)

    def ignore(*_):
        pass

    makers = {
        "atlases": lambda: {"level": node(), "hero": Sprite("hero.png", parent=engine.scene)},
        "check": lambda: {
            "Item": Row,
            "Species": Row,
            "Gauge": type("Gauge", (gui.Widget,), {}),
            "Walker": type("Walker", (Component,), {}),
            "CRIES": ["cry.wav"],
        },
        "lists": lambda: {"buy": ignore, "show": ignore},
        "objects": lambda: {"world": node(), "Prefabs": Prefabs, "Assets": Assets},
        "particles": lambda: {"torch": node()},
        "sound": lambda: {"bat": node()},
        "variables": lambda: {"show_gold": ignore, "label": Label(parent=engine.scene)},
        "widgets": lambda: {"window": engine.gui.open("hud"), "start": ignore},
    }
    usual = {name: getattr(coir, name) for name in coir.__all__}
    usual |= {"engine": engine, "dataclass": dataclass, "Enum": Enum, "Path": Path, "__name__": __name__}
    return usual | makers.get(page.stem, dict)()


def globals_read_by(code):
    names = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return names.union(*(globals_read_by(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


@pytest.mark.parametrize("page", sorted({block.page for block in to_run("here")}), ids=lambda page: page.name)
def test_the_examples_run(page, game, open_engine):
    write_named_files(game, blocks_in(page))
    supply_assets(game, "cry.wav")
    engine = open_engine(game, size=(640, 360), repeatable=True)
    if page.stem == "windows":
        engine.variables["player.gold"] = 30
    namespace, read = supplied_names(engine, page), set()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"127.0.0.1:{listener.getsockname()[1]}"
        for block in to_run("here"):
            if block.page == page:
                code = block._replace(text=block.text.replace("127.0.0.1:9000", address)).compiled()
                exec(code, namespace)
                if "def main(engine)" in block.text and "main(" not in block.text.partition("def main(")[2]:
                    namespace["main"](engine)
                read |= globals_read_by(code)
        for _ in range(5):
            engine.step(0.5)
    assert list(engine.faults.recent) == []
    assert read - {*namespace, *vars(builtins)} == set(), "a function that was not called names these"


def test_the_example_tests_pass(game):
    write_named_files(game, to_run("as a file"))
    with RecordingEngine(game / "tests" / "shop_crash.replay", game, render=False, size=(640, 360)) as engine:
        engine.start_client()
        Pilot(engine).tap("title/shop")
        Pilot(engine).wait(2)
        Pilot(engine).tap("shop/buy")
    tests = to_run("by pytest")
    for block in tests:
        head = "import pytest\nfrom coir import *\n"
        write(game, f"tests/test_{block.page.stem.replace('-', '_')}_{block.line}.py", head + block.text)
    write(game, "tests/conftest.py", SHOP_IS_OPEN_TO_A_READER)
    command = [sys.executable, "-m", "pytest", "-q", "--update-screenshots", "my_game/tests"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert f"{sum(block.text.count('def test_') for block in tests)} passed" in done.stdout, done.stdout
    assert done.returncode == 0, done.stdout


SHOP_IS_OPEN_TO_A_READER = """
import pytest


def pytest_collection_modifyitems(items):
    for item in items:
        if "accessibility" in item.path.name:
            item.add_marker(pytest.mark.coir(overrides={"plugins.accessibility": True}))


@pytest.fixture(autouse=True)
def shop(request):
    if "accessibility" in request.path.name:
        request.getfixturevalue("pilot").tap("title/shop")
        request.getfixturevalue("pilot").wait(1)
"""


def test_the_example_server_logs_in_and_passes_chat_on(game, open_engine, tmp_path):
    write_named_files(game, to_run("as a file"))
    for block in to_run("as a file"):
        block.compiled()
    write(game, "client/main.py", "from . import messages\n\n\ndef main(engine):\n    return messages\n")
    engine, heard = open_engine(game, render=False), []
    messages = engine.start_client()
    engine.net.register(messages.MESSAGES)
    with Server(game, user_dir=tmp_path / "server") as server:
        server.start(port=0)
        link = engine.net.connect("lobby", url=server.urls["lobby"], pin=server.identity.pin)
        link.on(messages.Chat, lambda chat: heard.append(chat.text))
        for password in "a guess", "correct horse":
            reply = link.request(messages.Login("ann", password))
            reply.then(lambda _: heard.append("welcome"), heard.append)
            server.run_until(lambda reply=reply: reply.done, engine)
        link.send(messages.Chat("hello"))
        server.run_until(lambda: len(heard) == 3, engine)
    assert heard == ["Wrong account or password", "welcome", "ann: hello"]


IN_A_COIR_GAME = """
from coir import EngineSystem

with EngineSystem("my_game", headless=True) as engine:
    engine.start_client()
    engine.run(3)
"""
IN_A_COCOS2D_GAME = """
import pyglet
from cocos.director import director
from cocos.layer import Layer
from cocos.scene import Scene


class MyGameLayer(Layer):
    def on_enter(self):
        super().on_enter()
        self.schedule(lambda _: layer.engine.clock.frame > 3 and pyglet.app.exit())

"""


@pytest.mark.skipif(not COCOS2D.is_dir(), reason="`make test` installs cocos2d")
@pytest.mark.parametrize("block", to_run("with cocos2d"), ids=str)
def test_the_cocos2d_examples_run(block, game):
    is_client = "def main(engine)" in block.text
    write(game, "client/main.py", block.text if is_client else "")
    program = IN_A_COIR_GAME if is_client else IN_A_COCOS2D_GAME + block.text
    with Desktop() as desktop:
        paths = os.pathsep.join(filter(None, (str(COCOS2D), os.environ.get("PYTHONPATH"))))
        options = {"env": desktop.env | {"PYTHONPATH": paths}, "stderr": subprocess.PIPE, "text": True}
        process = desktop.start([sys.executable, "-c", program], **options)
        said = process.communicate(timeout=120)[1]
    assert (process.returncode, "Traceback" in said) == (0, False), said
