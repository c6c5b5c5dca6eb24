import json

import pytest

from coir import BadValueError, ConfigError, Node, Resized, System
from coir.testing import Pilot
from tests.desktop import wait_for

CONFIG = """
<variables>
  <bool name="features.shop">{shop}</bool>
  <string name="app.background">{background}</string>
  <string name="input.actions.fire">{fire}</string>
  <string name="input.actions.jump">{jump}</string>
  <float name="app.safe_area.top">{top}</float>
  <string name="log.level">{level}</string>
</variables>
"""
GOOD = {"shop": True, "background": "red", "fire": "f", "jump": "space", "top": 0, "level": "info"}


@pytest.fixture
def configure(game_folder):
    return lambda **changes: game_folder({"config/app.xml": CONFIG.format(**GOOD | changes)})


def step_until(engine, condition):
    wait_for(lambda: engine.step() or condition())


def test_one_live_edit_gates_a_system_a_listener_and_a_node_and_sets_the_log_level(configure, open_engine):
    class Shop(System):
        feature = "features.shop"

    engine, heard = open_engine(configure(), render=False), []
    engine.add(Shop)
    engine.events.on("buy", heard.append, feature="features.shop")
    node = Node(parent=engine.scene, feature="features.shop")
    for on in False, True:
        configure(shop=on, level="debug" if on else "error")
        step_until(engine, lambda on=on: engine.variables["features.shop"] == on)
        engine.events.emit("buy", on)
        engine.logger.debug("probe")
        assert (Shop in engine.systems, node.shown) == (on, on)
    assert heard == [True]
    assert (engine.platform.user_dir / "logs" / "all.log").read_text().count("probe") == 1


def test_a_broken_edit_shows_file_and_line_in_the_overlay_until_it_is_mended(configure, open_engine):
    engine = open_engine(configure(background="blue"))
    configure(top="<")
    step_until(engine, lambda: engine.screenshot().getpixel((100, 10)) != (0, 0, 255))
    [error] = engine.stats()["debugger"]["errors"]
    assert error.startswith("app.xml:6: ")
    configure(background="lime")
    step_until(engine, lambda: engine.screenshot().getcolors() == [(200 * 100, (0, 255, 0))])


def test_unusable_live_values_keep_their_last_and_hold_up_no_other_key(configure, open_engine):
    engine = open_engine(configure(), overrides={"features.debugger": False}, repeatable=True)
    configure(background="rde", fire="spcae", jump="x", top=10)
    engine.variables.reload()
    assert [problem.line for problem in engine.variables.problems] == [3, 4]
    assert (engine.screenshot().getpixel((0, 0)), engine.viewport.safe.top) == ((255, 0, 0), 90)
    Pilot(engine).key_down("f")
    Pilot(engine).key_down("x")
    assert (engine.input.held("fire"), engine.input.held("jump")) == (True, True)
    configure()
    engine.variables.reload()
    assert engine.variables.problems == []


def test_an_unusable_shipped_value_stops_the_start_with_its_line(configure, open_engine):
    with pytest.raises(ConfigError, match=r"app.xml:4: input.actions.fire: .*Did you mean 'space'"):
        open_engine(configure(fire="spcae"), render=False)


@pytest.mark.parametrize("key", ["app.background", "input.actions.left", "input.actions.new", "debugger.key"])
def test_an_unusable_value_cannot_be_written_and_so_is_never_saved(engine, key):
    before = engine.variables.get(key)
    with pytest.raises(BadValueError, match=key):
        engine.variables[key] = "nonsense"
    assert engine.variables.get(key) == before


def test_an_unusable_saved_value_does_not_lock_the_player_out(configure, open_engine):
    with open_engine(configure(), render=False) as engine:
        engine.variables["input.actions.fire"] = "lshift"
    saves = engine.platform.user_dir / "variables.json"
    saves.write_text(json.dumps(json.loads(saves.read_text())).replace("lshift", "gone"))
    assert open_engine(configure(), render=False).variables["input.actions.fire"] == "f"


@pytest.mark.parametrize(
    ("fit", "size", "scale", "visible"),
    [
        ("show_all", (200, 100), 2, (0, 0, 200, 100)),
        ("no_border", (200, 100), 4, (50, 0, 100, 100)),
        ("fixed_width", (200, 200), 2, (0, 0, 200, 200)),
        ("fixed_height", (100, 100), 4, (0, 0, 100, 100)),
    ],
)
def test_a_resize_refits_the_scene_before_the_game_hears_of_it(engine, pilot, fit, size, scale, visible):
    engine.variables["app.design.fit"] = fit
    sizes = []
    engine.events.on(Resized, lambda _: sizes.append(engine.scene.size))
    pilot.resize(400, 400)
    assert (sizes, engine.viewport.scale, engine.viewport.visible) == ([size], scale, visible)


def test_each_side_of_the_safe_area_is_its_own(engine):
    for inset, side in enumerate(("top", "right", "bottom", "left"), 1):
        engine.variables[f"app.safe_area.{side}"] = inset
    assert engine.viewport.safe == (4, 3, 194, 96)


@pytest.mark.parametrize(
    ("settings", "pixels", "design"),
    [
        ({}, (1280, 720), (1280, 720)),
        ({"design.width": 300, "design.height": 600}, (300, 600), (300, 600)),
        ({"design.width": 300, "design.height": 600, "window.height": 200}, (100, 200), (300, 600)),
        ({"window.width": 400, "window.height": 200, "design.width": 100}, (400, 200), (100, 50)),
    ],
)
def test_a_size_left_out_follows_from_the_others(open_engine, settings, pixels, design):
    engine = open_engine(render=False, size=None, overrides={f"app.{k}": v for k, v in settings.items()})
    assert (engine.viewport.pixels, engine.viewport.size) == (pixels, design)
