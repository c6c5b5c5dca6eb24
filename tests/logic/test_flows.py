import gc
from dataclasses import dataclass

import numpy as np
import pytest
from PIL import Image

from coir import (
    BadValueError,
    Camera,
    DragEnded,
    FadeTransition,
    Flow,
    FlowChanged,
    IWindow,
    KeyPressed,
    MoveBy,
    Node,
    Particles,
    Rectangle,
    SlideTransition,
    Sprite,
    State,
    StateMachine,
    Tap,
    TileMap,
    TouchCancelled,
    Transition,
)
from coir.testing import Pilot
from tests.files import write_silence
from tests.tiled import layer, tileset, write_map

RED, BLUE, LIME, BLACK = (255, 0, 0), (0, 0, 255), (0, 255, 0), (0, 0, 0)
LAYOUTS = {
    "assets/ui/hud.xml": """
        <Window><Button id="more" width="60" height="30" opens="menu" on-click="more"/></Window>""",
    "assets/ui/menu.xml": '<Window modal="true" cached="true"><Label text="Menu"/></Window>',
    "assets/ui/wait.xml": '<Window><Label id="count" text="{status.total}"/></Window>',
    "assets/ui/patch.xml": '<Window><Panel width="100%" height="20" fill="lime" radius="0"/></Window>',
}


@pytest.fixture
def folder(game_folder):
    folder = game_folder(LAYOUTS)
    Image.new("RGBA", (20, 20), "red").save(folder / "assets/red.png")
    write_silence(folder / "assets/hum.wav", 2)
    return folder


@pytest.fixture
def engine(open_engine, folder):
    return open_engine(folder, render=False, repeatable=True)


class Busy(Flow):
    """One of all that a flow can own."""

    def enter(self):
        engine, self.log = self.engine, []
        self.hero = Sprite("red.png", parent=self.scene, position=(150, 20))
        self.hero.run(MoveBy((0, 60), 1))
        self.hero.on(Tap, lambda _: self.log.append("tap"))
        self.timer = engine.after(1, lambda: self.log.append("timer"), owner=self.hero)
        engine.after(1, lambda: self.log.append("real"), owner=self, real_time=True)
        engine.events.on("coin", self.log.append, owner=self)
        self.frames = self.ticks = 0
        engine.on_tick(lambda _: setattr(self, "ticks", self.ticks + 1), owner=self)
        engine.start_task(self.script(), owner=self)
        self.hud = engine.gui.open("hud")

    async def script(self):
        await self.engine.wait(1)
        self.log.append("task")

    def update(self, dt):
        self.frames += 1


def counts(engine):
    stats = engine.stats()
    return {
        "nodes": stats["scene"]["nodes"],
        "actions": stats["scene"]["actions"],
        "listeners": stats["events"]["listeners"],
        "timers": stats["engine"]["timers"],
        "references": stats["db"]["image"]["references"],
        "widgets": stats["gui"]["widgets"],
    }


def test_a_covered_flow_stands_still_and_goes_on_where_it_was(engine, pilot):
    busy = engine.flows.run(Busy)
    pilot.wait(0.5)
    before = busy.hero.y, busy.frames, busy.ticks
    engine.flows.push(type("Glass", (Flow,), {"see_through": True}))
    engine.events.on("more", busy.log.append)
    pilot.wait(2)
    pilot.tap(busy.hero.position)
    pilot.tap((30, 85))
    engine.events.emit("coin", "coin")
    assert (busy.hero.y, busy.frames, busy.ticks, busy.log) == (*before, [])
    assert busy.timer.remaining == pytest.approx(0.5)
    assert (busy.hero.shown, busy.hud.root.shown, busy.suspended) == (True, True, True)

    engine.flows.pop()
    pilot.wait(0.5 - 1 / 60)
    assert busy.log == []
    pilot.wait()
    assert (sorted(busy.log), busy.hero.y, busy.frames) == (["real", "task", "timer"], pytest.approx(80), 60)
    pilot.tap(busy.hero)
    pilot.tap((30, 85))
    assert busy.log[3:] == ["tap", busy.hud["more"]]


def test_what_joins_a_covered_flow_waits_and_what_leaves_it_runs(engine, pilot):
    busy, heard = engine.flows.run(Busy), []
    engine.flows.push(Flow)
    born, moved_in = Node(parent=busy.scene), Node(parent=engine.scene)
    for node in born, moved_in:
        node.run(MoveBy((10, 0), 0.1))
    moved_in.parent, busy.hero.parent = busy.scene, engine.scene
    engine.after(0, lambda: heard.append("timer"), owner=born)
    engine.scene.on("poke", heard.append, owner=busy)
    engine.scene.emit("poke")
    pilot.wait(1)
    assert (born.x, moved_in.x, busy.hero.y, heard) == (0, 0, 80, [])
    engine.flows.pop()
    pilot.wait(0.2)
    assert (born.x, moved_in.x, heard) == (10, 10, ["timer"])


def test_resuming_keeps_other_reasons_to_stand_still(engine, pilot):
    flow, heard = engine.flows.run(Flow), []
    engine.events.on("coin", heard.append, owner=flow, feature="features.debugger")
    node = Node(parent=flow.scene)
    node.run(MoveBy((10, 0), 1)).pause()
    brain = StateMachine(engine, owner=node)
    engine.events.on("coin", heard.append, owner=brain.go(State))
    engine.events.on("coin", lambda _: heard.append("top"), owner=brain.push(State))
    engine.flows.push(Flow)
    engine.events.emit("coin")
    engine.variables["features.debugger"] = False
    engine.flows.pop()
    engine.events.emit("coin")
    pilot.wait(0.1)
    assert (heard, node.x) == (["top"], 0)


def test_a_flow_s_sounds_pause_with_it(engine, pilot):
    voice = engine.sound.play("hum.wav", owner=engine.flows.run(Flow))
    engine.flows.push(Flow)
    pilot.wait(0.5)
    assert (voice.paused, voice.time) == (True, 0)
    engine.flows.pop()
    assert not voice.paused


def test_the_key_that_pops_a_flow_does_not_reach_the_one_below(engine, pilot):
    class Level(Flow):
        def enter(self):
            self.engine.events.on(KeyPressed, lambda _: self.machine.push(Menu), owner=self, priority=-1)

    class Menu(Flow):
        def enter(self):
            self.engine.events.on(KeyPressed, lambda _: self.machine.pop(), owner=self)

    engine.flows.run(Level)
    for expected in ["level", "menu"], ["level"]:
        pilot.press("p")
        assert engine.stats()["flows"]["stack"] == expected


def test_a_flow_hears_its_touches_end_before_it_is_covered(engine, pilot):
    flow, heard = engine.flows.run(Flow), []
    for kind in DragEnded, TouchCancelled:
        engine.events.on(kind, lambda event: heard.append(type(event)), owner=flow)
    pilot.touch_down((10, 10))
    pilot.touch_move((90, 10))
    engine.flows.push(Flow)
    assert set(heard) == {DragEnded, TouchCancelled}


def test_windows_belong_to_the_flow_on_top_but_for_toasts_and_those_set_free(engine, pilot):
    older = engine.gui.open("patch")
    busy = engine.flows.run(Busy)
    pilot.tap("hud/more")
    menu, toast, freed = engine.gui["menu"], engine.gui.toast("Hi"), engine.gui.alert("Stay")
    freed.owner = None
    assert menu.owner is busy
    engine.flows.replace(Flow)
    assert engine.gui.windows == [older, freed, toast]
    assert (menu.is_open, menu.root.shown, busy.hud.alive) == (False, False, False)
    assert engine.gui.open("menu") is menu
    assert menu.root.shown


def test_a_covered_flow_s_windows_neither_block_nor_are_found(engine, pilot):
    log = []

    class Menu(IWindow):
        def on_show(self):
            log.append("show")

        def on_hide(self):
            log.append("hide")

        def on_update(self, dt):
            log.append("update")

    engine.gui.register("menu", Menu)
    below = engine.flows.run(Busy)
    menu = engine.gui.open("menu")
    above = engine.flows.push(Busy)
    pilot.tap(above.hero)
    assert (above.log, engine.gui.windows, menu.root.shown) == (["tap"], [above.hud], False)
    engine.flows.pop()
    assert (log, engine.gui.windows, menu.root.shown) == (["show", "hide", "show"], [below.hud, menu], True)


def test_results_keep_until_the_flow_that_awaits_them_is_on_top(engine, pilot):
    log = []

    class Asking(Flow):
        async def enter(self):
            self.question = self.engine.gui.confirm("Sure?")
            self.question.when_closed(lambda answer: log.append(f"told {answer}"), owner=self)
            log.append(await self.question)
            log.append(await self.machine.push(Flow))

    asking = engine.flows.run(Asking)
    engine.flows.push(Flow)
    asking.question.close(True)
    pilot.wait(0.5)
    assert (log, asking.question.alive) == (["told True"], False)
    for result in None, "sword":
        engine.flows.pop(result)
        engine.step()
    assert log == ["told True", True, "sword"]


def test_rules_change_flows_and_each_change_is_announced(engine):
    flows, changes = engine.flows, []
    engine.events.on(FlowChanged, lambda change: changes.append(f"{change.old}>{change.new}"))
    for name in "lobby", "battle", "shop":
        flows.add(name)
    flows.when("play", to="battle", source="lobby", transition=FadeTransition())
    flows.when("shop", push="shop")
    flows.when("done", pop=True, source="shop", transition=Transition())
    flows.run("lobby")
    for event in "play", "shop", "shop", "play", "done":
        engine.events.emit(event)
    flows.pop()
    flows.pop()
    assert changes == [">lobby", "lobby>battle", "battle>shop", "shop>battle", "battle>"]


@pytest.mark.parametrize("window", [None, "wait"])
def test_assets_load_before_enter_and_are_held_until_it_leaves(engine, pilot, window):
    class Level(Flow):
        assets, loading = ("red.png", "hum.wav"), window

        def enter(self, number):
            self.seen = number, "red.png" in self.engine.images

    old = engine.flows.run(Busy)
    level = engine.flows.replace(Level, number=2)
    assert (old.alive, old.hero.shown, hasattr(level, "seen")) == (False, window is None, False)
    assert window is None or engine.gui["wait/count"].text == "2"
    pilot.wait(0.2)
    assert (level.seen, old.hero.alive, engine.gui.windows) == ((2, True), False, [])
    assert counts(engine)["references"] == 1
    engine.flows.pop()
    assert counts(engine)["references"] == 0


def test_a_flow_that_leaves_while_loading_gets_no_hook(engine, pilot):
    class Level(Flow):
        assets, loading = ("red.png",), "wait"
        enter = exit = pause = resume = pytest.fail

    engine.flows.run(Level)
    engine.flows.push(Flow)
    pilot.wait(0.2)
    engine.flows.pop()
    engine.flows.replace(Flow)
    pilot.wait(0.2)
    assert (engine.gui.windows, counts(engine)["references"]) == ([], 0)


class Painted(Flow):
    def enter(self, color, window=None):
        camera = Camera(parent=self.scene)
        Rectangle((2000, 2000), parent=camera, fill=color)
        if window:
            self.engine.gui.open(window)


def corners(engine):
    picture = engine.screenshot().convert("RGB")
    return [picture.getpixel(point) for point in ((50, 10), (150, 10), (50, 90), (150, 90))]


def test_a_slide_moves_worlds_and_windows_and_a_pop_plays_it_backwards(open_engine, folder):
    engine = open_engine(folder)
    pilot = Pilot(engine)
    engine.flows.run(Painted, color="red", window="patch")
    engine.flows.push(Painted, color="blue", transition=SlideTransition(1))
    for end in [BLUE] * 4, [LIME, LIME, RED, RED]:
        pilot.wait(0.5)
        assert corners(engine) == [LIME, BLUE, RED, BLUE]
        pilot.wait(0.5)
        assert (corners(engine), engine.flows.in_transition) == (end, False)
        engine.flows.pop()


def test_a_fade_passes_through_its_colour_even_in_a_pause(open_engine, folder):
    engine, seen = open_engine(folder), []
    engine.pause()
    engine.flows.run(Painted, color="red", window="patch")
    engine.flows.replace(Painted, color="blue", transition=FadeTransition(0.2))
    for _ in range(3):
        seen.append(corners(engine))
        Pilot(engine).wait(0.1)
    assert seen == [[LIME, LIME, RED, RED], [BLACK] * 4, [BLUE] * 4]


def test_no_input_gets_through_a_transition_and_the_old_flow_is_over(engine, pilot):
    old = engine.flows.run(Busy)
    new = engine.flows.replace(Busy, transition=FadeTransition(2))
    for kind in Tap, KeyPressed:
        engine.events.on(kind, new.log.append)
    engine.events.emit("coin", "coin")
    pilot.tap((150, 20))
    pilot.press("a")
    assert (old.log, new.log, old.hero.y, old.hero.shown) == ([], ["coin"], 20, True)
    pilot.tap("hud/more")
    assert (old.log, old.hero.alive, old.hud.alive, "menu" in engine.gui) == ([], False, False, True)


def test_a_wrong_transition_changes_nothing(engine):
    first = engine.flows.run(Flow)
    for mistake in (
        lambda: engine.flows.replace(Flow, transition="fade"),
        lambda: engine.flows.pop(transition=FadeTransition),
        lambda: engine.flows.replace(State),
        lambda: FadeTransition(-1),
        lambda: FadeTransition(1, "blak"),
        lambda: SlideTransition(direction="lift"),
    ):
        with pytest.raises(BadValueError):
            mistake()
    assert engine.flows.stack == [first]


def test_flows_exit_at_the_close_while_every_system_still_runs(engine):
    log = []

    class Last(Busy):
        def exit(self):
            log.append(
                (self.hero.alive, self.engine.sound.play("hum.wav").alive, "net" in self.engine.systems)
            )

    engine.flows.run(Last)
    engine.flows.push(Last, transition=FadeTransition())
    engine.net.register({})
    engine.close()
    assert log == [(True, True, True)] * 2


def test_a_thousand_changes_leave_everything_flat(engine):
    class Loaded(Busy):
        assets = ("red.png",)

    flows, transitions = engine.flows, [Transition(), FadeTransition(0.03), SlideTransition(9)]

    def settled():
        flows.run(Busy)
        engine.step()
        gc.collect()
        return counts(engine), sum(isinstance(each, Flow) for each in gc.get_objects())

    flows.run(Loaded)  # The first load starts the loader, which stays.
    before = settled()
    for number in range(1000):
        transition = transitions[number % 3]
        if number % 5 == 2:
            flows.pop()
        else:
            change = (flows.replace, flows.push, None, flows.push, flows.run)[number % 5]
            change(Loaded if number % 7 == 0 else Busy, transition=transition)
        for _ in range(number % 4 == 0 and 4):
            engine.step()
    assert settled() == before


class Glass(Flow):
    see_through = True


def test_flows_that_are_equal_are_still_told_apart(engine):
    @dataclass
    class Level(Flow):
        transition = FadeTransition()

    first = engine.flows.run(Level)
    second = engine.flows.replace(Level)
    Pilot(engine).wait(1)
    assert (first.scene.alive, second.scene.shown) == (False, True)


def test_a_broken_loading_window_does_not_keep_its_flow_out(open_engine, folder):
    class Level(Flow):
        assets, loading, entered = "red.png", "nothing", False

        def enter(self):
            self.entered = True

    engine = open_engine(folder, render=False, repeatable=True, strict=False)
    flow = engine.flows.run(Level)
    engine.step(), engine.step()
    assert (flow.entered, engine.faults.count) == (True, 1)


@pytest.mark.parametrize("seconds", [0.7, 600])
def test_particles_cameras_and_tiles_stand_still_in_sight_and_go_on_where_they_were(
    open_engine, folder, seconds
):
    frames = "".join(f'<frame tileid="{n}" duration="150"/>' for n in range(3))
    write_map(
        folder / "assets",
        layer([[1] * 20] * 10),
        tileset(f'<tile id="0"><animation>{frames}</animation></tile>'),
    )

    def played(covered):
        engine = open_engine(folder, repeatable=True, overrides={"systems.debugger": False})
        camera = Camera(parent=engine.flows.run(Flow).scene)
        TileMap("map.tmx", parent=camera)
        sparks = Particles(parent=camera, position=(100, 50), rate=50, duration=0.45, life=0.4, speed=60)
        camera.follow(Node(parent=camera, position=(150, 50)), lag=0.5)
        camera.shake(4, 1)
        engine.step(0.1), engine.step(0.1)
        sparks.burst(5)
        if covered:
            engine.flows.push(Glass)
            engine.step(0)
            before, count = np.asarray(engine.screenshot(), int), sparks.count
            engine.step(seconds), engine.step(0.2)
            assert abs(before - engine.screenshot()).max() <= 2
            assert sparks.count == count
            engine.flows.pop()
        engine.step(0.15)
        return np.asarray(engine.screenshot(), int), sparks.count, sparks.emitting, camera.focus

    (plain, *state), (resumed, *same) = played(False), played(True)
    assert same == state
    assert state[0] > 10
    assert abs(plain - resumed).max() <= 2


@pytest.mark.parametrize("transition", [Transition(), FadeTransition(0.1)])
def test_a_window_that_pops_its_flow_on_closing_never_pops_another(engine, transition):
    class Menu(Flow):
        def enter(self):
            self.engine.gui.open("patch").when_closed(self.machine.pop)

    flows = engine.flows
    bottom = flows.run(Flow)
    for leave in lambda: engine.gui.close("patch"), flows.pop:
        flows.push(Menu, transition=transition)
        leave()
        Pilot(engine).wait(0.5)
        assert flows.stack == [bottom]
    flows.push(Menu)
    last = flows.run(Flow, transition=transition)
    Pilot(engine).wait(0.5)
    assert flows.stack == [last]
