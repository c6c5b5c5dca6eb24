"""What a replay notices, and the differences between two runs that it must not mind."""

import os
import subprocess
import sys
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, strategies as st
from PIL import Image

from coir import (
    INT,
    Animate,
    Circle,
    Column,
    Component,
    DivergenceError,
    Label,
    Model,
    NineSlice,
    Node,
    Particles,
    Property,
    Rectangle,
    Sprite,
    TileMap,
    gui,
)
from coir.replay.canonical import Canonical
from coir.testing import Pilot
from tests.tiled import layer, write_map

LAYOUT = """<Window><Column>
  <Label id="label" text="10"/><Button id="button" text="a"/><Image id="image" src="red.png"/>
  <Panel id="skinned" skin="red.png" width="40" height="40"/>
  <RichText id="rich" text="[color=red]a[/color]b"/>
  <TextField id="field" text="1"/>
</Column></Window>"""


class Health(Component):
    points = Column(INT, 3, "")
    mood = "calm"


class Monster(Node):
    health = Property(INT, 10, "")


@dataclass
class Bag:
    items: list


@pytest.fixture
def game(rig, game_folder):
    rig.game = game_folder({"assets/ui/hud.xml": LAYOUT})
    for color in "red", "blue":
        Image.new("RGBA", (9, 9), color).save(rig.game / f"assets/{color}.png")
    write_map(rig.game / "assets", layer([[1] * 200] * 10), width=200)
    return rig.game


def world(engine):
    scene = engine.scene
    engine.variables["player.gold"], engine.variables["player.bag"] = 1, Model(bag=Bag(["sword"]))
    return Model(
        engine=engine,
        hud=engine.gui.open("hud"),
        label=Label("10", parent=scene),
        sprite=Sprite("red.png", parent=scene),
        box=Rectangle((9, 9), parent=scene),
        sliced=NineSlice("red.png", parent=scene),
        level=TileMap("map.tmx", parent=scene),
        sparks=Particles(parent=scene),
        health=Health(Node(parent=scene)),
    )


CHANGES = {
    "label": (lambda w, n: setattr(w.label, "text", ("12", "21")[n]), "a text differs.*'21'"),
    "text colour": (lambda w, n: setattr(w.label, "text_color", ("red", "blue")[n]), "a text differs"),
    "widget": (lambda w, n: setattr(w.hud["label"], "text", ("12", "21")[n]), "a text differs"),
    "field": (lambda w, n: setattr(w.hud["field"], "text", ("12", "21")[n]), "a text differs"),
    "span": (
        lambda w, n: setattr(w.hud["rich"], "text", f"[color={('lime', 'blue')[n]}]a[/color]b"),
        "a text",
    ),
    "image": (lambda w, n: setattr(w.sprite, "image", ("red.png", "blue.png")[n]), "its image"),
    "frame": (lambda w, n: w.sprite.run(Animate([("red.png", "blue.png")[n]], 1)), "its image"),
    "image widget": (lambda w, n: setattr(w.hud["image"], "src", ("red.png", "blue.png")[n]), "its image"),
    "skin": (lambda w, n: setattr(w.hud["skinned"], "skin", ("red.png", "blue.png")[n]), "its image"),
    "nine slice": (lambda w, n: NineSlice(("red.png", "blue.png")[n], parent=w.box), "its image"),
    "fill": (lambda w, n: setattr(w.box, "fill", ("red", "blue")[n]), "its shape"),
    "shape": (lambda w, n: Circle(4, parent=w.box) if n else Rectangle((8, 8), parent=w.box), "its shape"),
    "background": (lambda w, n: setattr(w.hud["button"], "fill", ("red", "blue")[n]), "background"),
    "tile out of view": (lambda w, n: w.level["ground"].__setitem__((199, 0), 2 + n), "its tiles"),
    "variable": (lambda w, n: w.engine.variables.__setitem__("player.gold", 2 + n), "'player.gold'.* 3"),
    "set in one run": (lambda w, n: n and w.engine.variables.__setitem__("player.gold", 2), "'player.gold'"),
    "not set": (lambda w, n: n or w.engine.variables.__setitem__("player.gold", 2), "'player.gold'"),
    "model": (lambda w, n: w.engine.variables["player.bag"].bag.items.append(n), "'player.bag'"),
    "save": (lambda w, n: w.engine.saves.save("main", Bag([n])), "what is saved differs.*'main'"),
    "summary": (lambda w, n: w.engine.saves.save("main", 1, summary=n), "a summary differs.*'main'"),
    "property": (lambda w, n: Monster(parent=w.box, health=n), "properties of a Monster"),
    "not saved": (lambda w, n: n or w.engine.saves.save("main", 1), "saves nothing"),
    "column": (lambda w, n: setattr(w.health, "points", n), "values of a Health"),
    "attribute": (lambda w, n: setattr(w.health, "mood", ("sad", "glad")[n]), "values of a Health"),
    "particles": (lambda w, n: w.sparks.burst(5 + n), "values of a Particles"),
}


@pytest.mark.parametrize("name", CHANGES)
def test_a_difference_is_named_in_its_frame_and_the_same_change_is_none(rig, game, name):
    change, said = CHANGES[name]

    def main(engine, variant):
        made = world(engine)
        engine.on_update(lambda _: engine.clock.frame == 3 and change(made, variant))

    with rig.record() as engine:
        main(engine, 0)
        engine.run(6)
    with rig.replay(lambda engine: main(engine, 0)) as (engine, _):
        assert engine.finished
    with (
        pytest.raises(DivergenceError, match=f"frame {'[34]' if name == 'frame' else 3} .*{said}"),
        rig.replay(lambda engine: main(engine, 1)),
    ):
        pass


@pytest.mark.parametrize("drawn_first", [True, False])
def test_drawing_and_the_order_of_loading_make_no_difference(rig, game, drawn_first):
    def main(engine):
        made = world(engine)
        made.sprite.run(Animate(["red.png", "blue.png"], 0.05).forever())
        Particles(parent=engine.scene, position=(9000, 0), life=0.1)
        engine.every(0.05, lambda: setattr(made.hud["label"], "text", str(engine.random.random())))

    with rig.record(render=drawn_first) as engine:
        main(engine)
        engine.run(30)
    with rig.open(render=not drawn_first) as engine:
        engine.images.add("other", Image.new("RGBA", (30, 30)))
        engine.images.acquire("blue.png")
        main(engine)
        engine.run()
        assert engine.clock.frame == 30


def test_folders_and_variables_of_the_computer_make_no_difference(rig, game, tmp_path):
    def main(engine):
        Sprite(engine.project.root / "assets" / "red.png", parent=engine.scene)
        Label(f"Saved in {engine.platform.user_dir}", parent=engine.scene)
        engine.variables["run.folder"] = str(engine.project.root / "mods")
        engine.variables.override("log.level", "debug" if engine.inbox.is_replay else "error")
        engine.variables["run.difficulty"] = 2

    with rig.record(overrides={"run.difficulty": 1}) as engine:
        main(engine)
        engine.run(3)
    rig.game = game.rename(tmp_path / "moved")
    with rig.replay(main, overrides={"run.difficulty": 2}) as (engine, _):
        assert engine.finished


def test_another_font_leaves_out_the_layout_and_nothing_else(rig, game, monkeypatch):
    def main(engine, x=0):
        engine.gui.open("hud")["label"].text = "欢迎"
        Node(parent=engine.scene, position=(x, 0))

    with rig.record() as engine:
        main(engine)
        engine.run(3)
        if engine.gui["hud/label"].block.lines[0].runs[0].shaped.glyphs[0].codepoint == 0:
            pytest.skip("needs a Chinese font")
    monkeypatch.setattr("coir.text.system_fonts.best_first", lambda *_: [])
    with rig.replay(main) as (engine, _):
        assert any("layout is not compared" in record.message for record in engine.logger.ring)
    with pytest.raises(DivergenceError, match="position"), rig.replay(lambda engine: main(engine, 1)):
        pass


PROGRAM = """
import sys
from coir import RecordingEngine, ReplayEngine

with (ReplayEngine if sys.argv[2] == "2" else RecordingEngine)(sys.argv[1], render=False) as engine:
    names = {f"name {n}" for n in range(20)}
    engine.variables["run.data"] = data = [names, dict.fromkeys(names), frozenset(map(str, range(5000)))]
    engine.variables["run.object"] = object()
    engine.saves.save("main", data[1])
    engine.run(2)
"""


def test_hash_randomisation_makes_no_difference(rig):
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-c", PROGRAM, rig.file, seed], env=environment, check=True)
    assert list(rig.frames[0].state.values) == ["variables", "saves"]


DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text("ab"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab"), inner, max_size=3),
    max_leaves=8,
)


@given(DATA, DATA)
def test_data_is_spelled_alike_only_if_it_is_equal(one, other):
    if Canonical(1000).text(one) == Canonical(1000).text(other):
        assert one == other


def test_data_that_is_huge_or_holds_itself_is_read_in_bounded_time():
    endless = [np.zeros(10**6), list(range(10**5))]
    endless.insert(0, endless)
    assert len(Canonical(100).text(endless)) < 2000


def login(engine):
    """Shows and keeps the password in every way."""
    engine.variables["login.word"] = ""
    window = engine.gui.open("login")
    engine.variables.watch(
        "login.word", lambda word: engine.variables.__setitem__("login.upper", word.upper())
    )
    window["word"].on("submit", lambda field: engine.saves.save(f"of {field.text}", [field.text]))
    engine.variables["player.gold"] = 0
    return window


@pytest.fixture
def login_game(rig, game_folder):
    layout = """<Window><Row>
      <Label text="Is it {login.word}?"/><Label text="{player.gold}"/><TextField id="name" width="100"/>
      <TextField id="word" password="true" text="{login.word}" width="100"/>
    </Row></Window>"""
    rig.game = game_folder({"assets/ui/login.xml": layout})


@pytest.mark.parametrize("passwords", [("hunter22", "WWWWiiii"), ("4821", "1111"), ("ab", "WM")])
def test_no_checksum_depends_on_a_password_and_the_rest_is_still_checked(rig, login_game, passwords):
    def main(engine, gold=5):
        login(engine)
        engine.after(1.5, lambda: engine.variables.__setitem__("player.gold", gold))

    states = []
    for password in passwords:
        with rig.record(repeatable=True, size=(1280, 720), user_dir=None) as engine:
            main(engine)
            Pilot(engine).tap("login/word")
            Pilot(engine).type(password)
            Pilot(engine).press("enter")
            Pilot(engine).wait(1.5)
        states.append([frame.state for frame in rig.frames])
        with rig.replay(main) as (engine, _):
            assert engine.variables["login.word"] == "x" * len(password)
    assert states[0] == states[1]
    with pytest.raises(DivergenceError, match=r"player\.gold"), rig.replay(lambda e: main(e, 6)):
        pass


def test_checksums_of_a_secret_that_is_learnt_late_are_dropped(rig):
    def main(engine):
        label = Label(parent=engine.scene)
        engine.after(0.04, lambda: setattr(label, "text", engine.platform.clipboard))
        engine.after(0.09, lambda: engine.logger.conceal("pasted", label.text))

    with rig.record() as engine:
        engine.platform.clipboard = "hunter22"
        main(engine)
        engine.run(9)
    assert [frame.state is None for frame in rig.frames] == [False] * 2 + [True] * 4 + [False] * 3
    with rig.replay(main) as (engine, _):
        assert (engine.finished, rig.holds("hunter22")) == (True, False)


def test_a_secret_number_on_screen_is_no_difference(rig):
    def main(engine):
        gui.Label(parent=engine.gui.toast("Hi").root, text=f"PIN {engine.variables['run.pin']}")

    with rig.record(overrides={"run.pin": 4821}) as engine:
        main(engine)
        engine.run(3)
    with rig.replay(main) as (engine, _):
        assert engine.variables["run.pin"] == 1111


def test_a_recording_without_properties_and_summaries_still_matches(rig, monkeypatch):
    def main(engine):
        Monster(parent=engine.scene, health=3)
        engine.saves.save("main", 1, summary=2)

    with monkeypatch.context() as patch, rig.record() as engine:
        patch.setattr("coir.replay.values._own_properties", lambda cls: [])
        patch.setattr(engine.saves, "on_change", engine.saves.on_change[:1])
        main(engine)
        engine.run(2)
    assert list(rig.frames[0].state.values) == ["saves"]
    with rig.replay(main) as (engine, _):
        assert engine.finished
