import subprocess
import sys

import numpy as np
import pytest

from coir import (
    KeyPressed,
    MoveBy,
    Owner,
    PauseChanged,
    RecordingEngine,
    Rectangle,
    ReplayEngine,
    Tap,
    TouchEnded,
    UsageError,
    gui,
)
from coir.debugger import Page
from coir.debugger.pages import BUILT_IN
from coir.platform.messages import CloseRequested, RawText, RawTouch
from tests.debugger.hand import Hand


def test_f1_opens_it_over_a_modal_in_a_pause_and_the_game_hears_nothing(hand):
    engine, keys = hand.engine, []
    login = engine.gui.open("login")
    hand.type("Ann", into="login/name")
    engine.events.on(KeyPressed, keys.append, priority=1e99)
    engine.pause()
    before = engine.stats()
    hand.press("f1")
    hand.choose("tabs", "Variables")
    hand.type("vol", into=hand["search"])
    after = engine.stats()
    assert hand.shows("preferences.music_volume")
    assert (engine.gui.windows, login["name"].text, login["name"].has_focus) == ([login], "Ann", True)
    assert [after[name] for name in ("scene", "gui", "render")] == [
        before[n] for n in ("scene", "gui", "render")
    ]
    hand.press("f1")
    hand.type("a")
    assert (hand.texts(), keys, login["name"].text) == ([], [], "Anna")


def test_keys_go_to_the_game_unless_one_of_its_fields_has_them(hand):
    hand.open("Variables").key_down("left")
    hand.tap(hand["search"])
    hand.key_down("right")
    assert (hand.engine.input.held("left"), hand.engine.input.held("right")) == (True, False)
    hand.key_up("left")
    hand.key_up("right")
    hand.tap((100, 100))
    hand.key_down("up")
    assert (hand.engine.input.held("left"), hand.engine.input.held("up")) == (False, True)


def test_it_keeps_up_in_a_game_of_two_frames_a_second(hand):
    engine, pixel = hand.engine, hand.open("Variables")["search"].to_screen((0, 0))
    for message in RawTouch("down", 0, pixel), RawTouch("up", 0, pixel), RawText("run.late"):
        engine.inbox.put(message)
    engine.step(0.5)
    engine.variables["run.late"] = 1
    for _ in range(2):
        engine.step(0.5)
    assert hand.rows("variables") == [("run.late", "1", "game")]


def test_a_touch_stays_with_the_side_that_it_began_on(hand):
    taps, ends = [], []
    hand.engine.events.on(Tap, taps.append)
    hand.engine.events.on(TouchEnded, ends.append)
    hand.open("Variables").tap((1000, 400))
    hand.drag((1000, 400), (100, 400))
    assert ends == []
    hand.drag((100, 400), (1000, 400))
    hand.tap((100, 100))
    assert (len(ends), len(taps)) == (2, 1)


def test_the_strip_shows_the_games_gauges_lets_touches_through_and_can_be_moved(hand):
    engine, taps = hand.engine, []
    engine.events.on(Tap, taps.append)
    engine.debugger.counter("enemies", lambda: 12345)
    engine.debugger.curve("speed", lambda: 2.5)
    hand.open("Variables").tap(hand["strip"])
    hand.refresh()
    assert {"12,345", "enemies", "speed", "2.5"} <= set(hand.texts())
    assert hand.page is None
    hand.tap(hand["gauges"].to_screen((0, 0)))
    assert len(taps) == 1
    hand.drag(hand["pulse"], (640, 200))
    assert hand["pulse"].to_screen((0, 0))[1] == pytest.approx(200, abs=4)
    hand.tap(hand["strip"])
    hand.choose("tabs", "Game")
    assert {"12,345", "speed"} <= set(hand.texts(hand["page"]))


def test_the_badge_is_dragged_to_a_side_and_a_tap_opens_the_overlay(play):
    hand, taps = play(overrides={"debugger.badge": "always"}), []
    hand.engine.events.on(TouchEnded, taps.append)
    hand.wait()
    hand.drag(hand.badge.position, (300, 100))
    assert (hand.badge.position, hand.overlay) == ((21, 100), None)
    hand.tap(hand.badge.position)
    assert (hand.shows("Inspector"), hand.badge, taps) == (True, None, [])
    hand.tap(hand["close"])
    hand.wait()
    assert hand.badge.position == (21, 100)


def test_the_badge_is_in_the_games_draw_call_at_the_same_size_in_any_game_and_leaves_no_trace(play):
    def middle(hand):
        hand.wait()
        x, y = hand.engine.viewport.to_pixels(hand.badge.position)
        return np.asarray(hand.engine.screenshot().crop((x - 20, 380 - y, x + 20, 420 - y)))

    options, shown = {"render": True, "size": (400, 400)}, {"debugger.badge": "always"}
    tiny = play(overrides=shown | {"app.design.width": 32, "app.design.height": 32}, **options)
    hand = play(overrides=shown, **options)
    assert (middle(hand) == middle(tiny)).all()
    assert (88, 214, 141) in set(map(tuple, middle(hand).reshape(-1, 3).tolist()))
    Rectangle((5, 5), parent=hand.engine.scene)
    hand.resize(600, 400)
    assert (hand.badge.x, hand.engine.stats()["render"]["draw_calls"], hand.overlay) == (379, 1, None)
    hand.engine.variables["features.debugger"] = False
    hand.wait()
    stats = hand.engine.stats()
    assert (stats["scene"]["nodes"], stats["render"]["meshes"], stats["render"]["atlas_regions"]) == (1, 1, 0)


def test_errors_are_counted_on_the_badge_which_leads_to_them(play):
    hand = play(overrides={"debugger.badge": "always"})
    hand.engine.logger.error("the shop is empty")
    hand.engine.logger.error("so is the bank")
    hand.wait()
    assert [label.text for label in hand.badge.children] == ["2"]
    hand.tap(hand.badge.position)
    assert hand.shows("the shop is empty")
    hand.press("f1")
    assert (hand.texts(), hand.badge.children) == ([], [])


def test_a_fault_shows_its_place_for_a_while_without_secrets(play):
    def fail():
        raise ValueError("password=hunter22 {errors.1}")

    hand = play(strict=False)
    hand.engine.after(0, fail)
    hand.wait()
    assert hand.texts() == [
        f"test_overlay.py:{fail.__code__.co_firstlineno + 1}: ValueError: password=*** {{errors.1}}"
    ]
    hand.open("Variables")
    assert sum("ValueError" in text for text in hand.texts()) == 1
    hand.press("f1")
    hand.engine.step(9)
    assert hand.texts() == []


def test_a_broken_config_file_shows_until_it_is_mended(play, game_folder):
    hand = play({"config/game.xml": "<variables/>"})
    game_folder({"config/game.xml": '<variables>\n<int name="lives">many</int></variables>'})
    hand.engine.variables.reload()
    hand.engine.step(60)
    assert hand.shows("game.xml:2")
    game_folder({"config/game.xml": "<variables/>"})
    hand.engine.variables.reload()
    hand.engine.step(1)
    assert hand.texts() == []


def test_its_pause_holds_everything_and_leaves_the_games_own_pause_alone(hand):
    engine, heard = hand.engine, []
    engine.events.on(PauseChanged, heard.append)
    engine.every(0.01, lambda: heard.append("timer"), real_time=True)
    hand.open("Console").tap(hand["pause"])
    frame, heard[:] = engine.clock.frame, []
    hand.wait(0.5)
    assert (engine.clock.frame, heard, engine.paused, hand.shows("Paused")) == (frame, [], False, True)
    hand.tap(hand["step"])
    hand.wait(0.1)
    assert engine.clock.frame == frame + 1
    hand.press("f1")
    hand.wait(0.1)
    assert engine.clock.frame > frame + 5


def test_a_paused_game_still_follows_its_window(hand):
    engine, asked = hand.engine, []
    engine.events.on(CloseRequested, asked.append)
    hand.open("Console").tap(hand["pause"])
    time = engine.clock.time
    hand.resize(400, 700)
    engine.inbox.put(CloseRequested())
    hand.wait(0.1)
    assert (hand.overlay.world.viewport.pixels, len(asked), engine.clock.time) == ((400, 700), 1, time)


def test_the_speed_scales_game_time_until_it_closes(hand):
    clock = hand.engine.clock
    hand.open("Console").choose("speed", 0.25)
    hand.engine.step(1)
    assert (clock.dt, clock.real_dt, clock.scale) == (0.25, 1, 1)
    hand.press("f1")
    hand.engine.step(1)
    assert clock.dt == 1


def toy(engine):
    box = Rectangle((50, 50), parent=engine.scene, position=(100, 100))
    engine.variables["toy.big"] = False
    engine.variables.watch("toy.big", lambda _: setattr(box, "scale", 2))
    engine.every(0.05, lambda: box.run(MoveBy((engine.random.random() * 9, 0), 0.1)))
    engine.events.on(Tap, lambda tap: setattr(box, "position", tap.position))
    return box


def test_a_run_is_recorded_and_its_replay_watched_with_every_page_a_pause_and_slow_motion(tmp_path):
    options = {"render": False, "size": (640, 360)}
    with RecordingEngine(tmp_path / "run", overrides={"debugger.badge": "always"}, **options) as engine:
        box, hand = toy(engine), Hand(engine)
        hand.wait()
        hand.drag(hand.badge.position, (10, 10))
        hand.open("Console").tap((60, 200))
        for line in "speed 0.5", "pause", "set toy.big true", "step 3", "x = math.random()", "resume":
            hand.enter(line, into="prompt")
        hand.press("f1")
        for _ in range(40):
            engine.step(0.1)
        end = box.position, box.scale, engine.random.random()
    with ReplayEngine(tmp_path / "run", render=False, overrides={"debugger.badge": "never"}) as engine:
        box, hand = toy(engine), Hand(engine)
        hand.press("f1")
        for page in BUILT_IN:
            hand.open(page)
        hand.tap((60, 60))
        for line in "speed 0.25", "pause", "step 2", "resume":
            hand.enter(line, into="prompt")
        engine.run()
        assert (box.position, box.scale, engine.random.random()) == end
        assert box.scale == 2


def test_a_game_adds_a_page_which_ends_with_its_owner(hand):
    engine, owner, ticks = hand.engine, Owner(), []

    class Weather(Page):
        def create(self):
            self.label = gui.Label(parent=self.root)
            self.engine.on_update(ticks.append, owner=self)

        def update(self):
            self.label.text = f"wind {self.engine.variables['wind']}"

    engine.variables["wind"] = 3
    engine.debugger.add_page("Weather", Weather, owner=owner)
    with pytest.raises(UsageError, match="already a page"):
        engine.debugger.add_page("Weather", Weather)
    hand.open("Console").choose("tabs", "Weather")
    engine.variables["wind"] = 4
    hand.refresh()
    assert hand.shows("wind 4")
    owner.cancel_owned()
    hand.refresh()
    ticks.clear()
    hand.wait()
    assert (ticks, hand.shows("Weather"), hand["tabs"].value) == ([], False, "Inspector")


def test_a_page_or_gauge_that_fails_is_reported_once(play):
    hand = play(strict=False)
    engine = hand.engine
    engine.debugger.add_page("Bad", type("Bad", (Page,), {"update": lambda _: 1 / 0}))
    engine.debugger.curve("text", lambda: "not a number")
    ended = engine.debugger.curve("ends itself", lambda: ended.cancel() or 0)
    hand.open("Bad").wait(1)
    assert (engine.faults.count, hand.shows("This page has failed"), engine.debugger.curves) == (2, True, {})
    hand.choose("tabs", "Variables")
    assert hand.shows("app.background")


def test_the_feature_takes_it_away_even_from_its_own_page(play):
    hand = play(render=True, size=(640, 480))
    engine, bare = hand.engine, hand.engine.screenshot()
    engine.debugger.counter("kept", lambda: 1)
    hand.open("Variables").choose("view", "Features")
    hand.tap(hand["pause"])
    hand.tap_row("variables", "features.debugger", field=1)
    hand.wait()
    assert "debugger" not in engine.systems
    assert engine.screenshot().tobytes() == bare.tobytes()
    engine.variables["features.debugger"] = True
    hand.wait()
    assert hand.shows("Game")
    assert engine.screenshot().tobytes() != bare.tobytes()


def test_it_looks_the_same_in_any_game_covers_the_bars_and_leaves_no_trace(play):
    def picture(hand):
        bare = hand.engine.screenshot()
        hand.engine.variables.override("debugger.size", "full")
        hand.open("Console").refresh()
        below_figures = np.asarray(hand.engine.screenshot())[42:76]
        hand.press("f1")
        assert hand.engine.screenshot().tobytes() == bare.tobytes()
        return below_figures

    plain = picture(play(render=True, size=(500, 400)))
    files = {
        "assets/ui/theme.xml": '<theme><style select="Button" fill="pink" font-size="90"/></theme>',
        "assets/translations/de.po": 'msgid "Console"\nmsgstr "Konsole"',
    }
    odd = {"app.design.width": 32, "app.design.height": 64, "app.background": "red", "gui.scale": 3}
    other = picture(play(files, render=True, size=(500, 400), overrides=odd | {"preferences.language": "de"}))
    assert (plain == other).all()
    assert len(np.unique(plain)) > 20


@pytest.mark.parametrize("size", [(360, 640), (844, 390), (1080, 1920), (160, 120)])
def test_every_page_fits_the_safe_area(play, size):
    hand = play(size=size, overrides={"app.safe_area.right": 12, "app.safe_area.bottom": 10})
    for page in BUILT_IN:
        hand.open(page)
        safe, panel = hand.overlay.world.viewport.safe.inset(*[-0.6] * 4), hand["panel"].world_bounds
        assert panel.intersection(safe) == pytest.approx(panel)
        for node in (hand["close"], *hand.text_nodes(hand["page"])):
            assert panel.x <= node.world_bounds.x <= node.world_bounds.right <= panel.right + 0.5, page


def test_it_needs_neither_the_games_gui_nor_its_input_and_types_by_touch(play):
    off = {f"systems.{name}": False for name in ("gui", "input", "sound", "net")}
    hand = play(size=(390, 844), overrides=off | {"debugger.visible": True})
    for page in BUILT_IN:
        hand.open(page)
    hand.tap(hand["prompt"])
    hand.wait(0.5)
    board = hand.overlay.world.gui["gui.keyboard"]
    keys = {node.types: node for node in board.root.subtree() if getattr(node, "types", "")}
    for letter in "help":
        hand.tap(keys[letter])
    assert hand["prompt"].text == "help"
    assert hand["prompt"].world_bounds.y > keys["q"].world_bounds.top


def test_at_rest_none_of_its_code_runs_in_a_frame(play):
    hand, files = play(overrides={"debugger.badge": "always"}), set()
    hand.wait()
    sys.setprofile(lambda frame, *_: files.add(frame.f_code.co_filename))
    try:
        hand.engine.step(60)
    finally:
        sys.setprofile(None)
    assert hand.badge.shown
    assert any("engine.py" in file for file in files)
    assert [file for file in files if "debugger" in file and file != __file__] == []


def test_closed_it_imports_one_module_with_its_badge_two_more_and_switched_off_none():
    program = """if True:
        import sys
        from coir import EngineSystem
        for on, badge in (False, "always"), (True, "never"), (True, "always"):
            engine = EngineSystem(render=False, overrides={"systems.debugger": on, "debugger.badge": badge})
            engine.debugger.command("give", print)
            engine.step(1)
            print(*sorted(name[5:] for name in sys.modules if "debugger" in name))
    """
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    with_badge = "debugger debugger.badge debugger.palette debugger.system"
    assert printed.splitlines() == ["", "debugger debugger.system", with_badge]
