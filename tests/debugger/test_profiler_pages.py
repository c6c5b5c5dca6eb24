import json
from contextlib import closing

import numpy as np
import pytest
from PIL import Image, ImageColor

from coir import Sprite
from coir.profiler.draw_report import HEAT
from tests.debugger.hand import Hand
from tests.net.rig import MESSAGES, Login, PlainPeer
from tests.profiler.fake_time import FakeTime


class PatientHand(Hand):
    """Waits for the figures after each tap."""

    def open(self, page, section=None):
        super().open(page).wait_for_figures()
        if section:
            self.tap_on(self["sections"].tab_at(self["sections"].items.index(section)))

    def tap_on(self, target):
        self.tap(self.on_screen(target) if isinstance(target, tuple) else target)
        self.wait_for_figures()

    def wait_for_figures(self):
        for _ in range(3):
            self.engine.step(0.3)


@pytest.fixture
def time(monkeypatch):
    return FakeTime(monkeypatch)


@pytest.fixture
def open_hand(open_engine, tmp_path):
    def make(**options):
        engine = open_engine(**{"size": (400, 700), "render": False, "user_dir": tmp_path} | options)
        engine.images.add("red", Image.new("RGBA", (100, 100), "red"))
        return PatientHand(engine)

    return make


def test_a_slow_frame_is_opened_zoomed_and_exported(open_hand, time, tmp_path):
    def load_level():
        time.spend(80)

    hand = open_hand()
    hand.open("Logic", "Slow")
    hand.engine.after(0, lambda: (time.spend(40), hand.engine.events.emit("level")))
    hand.engine.events.on("level", lambda _: load_level())
    hand.wait_for_figures()
    [(number, _, _, ms, frame)] = hand["slow"].rows
    assert ms == pytest.approx(120)
    hand.tap_on(hand["slow"].point_of(0))
    assert [(row[2], row[3]) for row in hand["spans"].rows] == [
        pytest.approx(each) for each in [(120, 0), (120, 40), (80, 80)]
    ]
    box = hand["timeline"].world_bounds
    hand.tap_on((box.right - 30, box.y + 18))
    assert hand["timeline"].picked == frame.culprit
    hand.tap_on(hand["export"])
    trace = json.loads((tmp_path / "traces" / f"frame-{number}.json").read_text())
    assert 80_000 in [event.get("dur") for event in trace["traceEvents"]]
    hand.tap_on(hand["back"])
    hand.tap_on(hand["clear"])
    assert hand["slow"].rows == []


def test_measuring_ends_with_the_page_unless_it_is_kept_on(open_hand):
    hand = open_hand()
    for keep in False, True:
        hand.open("Logic", "Slow")
        assert hand.engine.profiler.measuring
        if keep:
            hand.tap_on(hand["keep"])
        hand.tap_on(hand["close"])
        assert hand.engine.profiler.measuring == keep


def test_the_overlays_time_is_not_the_games(open_hand, time):
    hand = open_hand()
    hand.open("Logic")
    hand.engine.get("debugger").overlay.world.on_update(lambda dt: time.spend(50))
    hand.engine.on_update(lambda dt: time.spend(2))
    hand.engine.profiler.clear()
    hand.wait_for_figures()
    profiler = hand.engine.profiler
    assert (profiler.percentiles().worst, profiler.debugger_ms) == pytest.approx((2, 50))
    assert (profiler.slow_frames, hand["systems"].rows[0][0]) == ([], "game")


def test_the_overlays_drawing_is_not_the_games(open_hand):
    hand = open_hand(render=True)
    for x in 100, 150:
        Sprite("red", parent=hand.engine.scene, position=(x, 600))
    hand.open("Render")
    assert hand["calls"].rows == [(1, "first of the frame", 2, 20_000)]
    hand.open("Render", "Overdraw")
    pixels = np.asarray(hand.engine.screenshot())
    once, twice = ((pixels == ImageColor.getrgb(color)).all(axis=2).sum() for color in HEAT[1:3])
    assert (once > 1000, once / twice) == (True, pytest.approx(2, rel=0.3))
    assert tuple(pixels[100, 100]) == (255, 0, 0)
    hand.open("Render", "Atlas")
    assert (np.asarray(hand.engine.screenshot())[300:] == (255, 0, 0)).all(axis=2).sum() > 1000
    assert [len(page.regions) for page in hand.engine.profiler.atlas_pages()] == [1]


def test_heat_maps_do_not_pile_up(open_hand):
    hand = open_hand(render=True)
    hand.open("Render", "Overdraw")
    images = hand.engine.get("debugger").overlay.world.images
    for _ in range(5):
        hand.engine.step(1)
    hand.open("Logic")
    assert not [name for name in (*images._added, *images._cache) if name.startswith("bitmap")]


def test_the_sliders_and_the_simulation_follow_each_other(open_hand):
    hand = open_hand()
    hand.open("Net", "Bad network")
    hand.tap_on(hand["3G"])
    assert hand["delay_ms"].value == 150
    hand.tap_on(hand["loss"])
    simulated = hand.engine.variables.group("network.simulate")
    assert simulated == {"delay_ms": 150, "jitter_ms": 40, "loss": 0.25, "reorder": 0.01}
    assert "net" not in hand.engine.systems


def test_a_tapped_packet_is_held_and_shown_masked(open_hand):
    hand = open_hand()
    hand.engine.net.register(MESSAGES)
    with closing(PlainPeer()) as peer:
        link = peer.link(hand.engine)
        hand.open("Net", "Packets")
        link.send(Login("{ann}", "sesame"))
        hand.wait_for_figures()
        hand.tap_on(hand["packets"].point_of(0))
        link.send(7, b"")
        hand.wait_for_figures()
        assert len(hand["packets"].rows) == 1
        assert hand["packet"].text.endswith("account='{ann}' password=***")
        hand.open("Net", "Messages")
        assert [row[:3] for row in hand["messages"].rows] == [("Login", "out", 1), ("7", "out", 1)]


@pytest.mark.parametrize("page", ["Logic", "Render", "Net"])
def test_every_section_opens_on_an_empty_game(open_hand, page):
    hand = open_hand(size=(340, 600))
    hand.open(page)
    for section in hand["sections"].items:
        hand["sections"].commit("value", section)
        hand.wait_for_figures()
        assert hand.engine.get("debugger").overlay.shell.page.memory["section"] == section


def test_each_atlas_page_can_be_chosen(open_hand):
    hand = open_hand()
    for color in "red", "blue":
        name = hand.engine.images.add(f"large {color}", Image.new("RGBA", (1500, 1500), color))
        Sprite(name, parent=hand.engine.scene)
    hand.open("Render", "Atlas")
    hand.tap_on(hand["atlas pages"].tab_at(1))
    hand.wait_for_figures()
    shown = hand.engine.get("debugger").overlay.world.images.acquire(hand["atlas"].src)
    assert tuple(shown.region.pixels[0, 0]) == (0, 0, 255, 255)


def test_the_lua_tab_tells_scripts_apart_on_a_phone_and_no_figure_is_made_up(open_hand, game_folder):
    files = {f"assets/ui/{name}.xml": f'<Window script="{name}.lua"/>' for name in "ab"}
    files |= {f"scripts_lua/{name}.lua": "function on_update(dt) end" for name in "ab"}
    hand = open_hand(folder=game_folder(files), overrides={"debugger.paused": True})
    hand.engine.gui.open("a"), hand.engine.gui.open("b")
    hand.open("Logic", "Lua")
    assert set(hand["percentiles"]._figures.values()) == {"\N{EN DASH}"}
    hand.tap_on(hand["step"])
    table = hand["functions"]
    shown = sorted((row[0], table.fields[1].spelled(row[1]), row[2]) for row in table.rows)
    assert shown == [("on_update", "a.lua:1", 1), ("on_update", "b.lua:1", 1)]
