import gc
import json
import sys
from functools import partial
from itertools import pairwise

import pytest
from hypothesis import given, strategies as st

from coir import (
    STOP,
    Call,
    Command,
    Component,
    Flow,
    Mediator,
    Node,
    Server,
    Sprite,
    System,
    UsageError,
    interest,
)


def step(engine, frames):
    for _ in range(frames):
        engine.step()


def named(costs):
    return {cost.name: cost for cost in costs}


def test_a_listener_made_slow_on_purpose_is_named(engine, profiler, time):
    def count_coins(_):
        time.spend(1)

    def rebuild_shop(_):
        time.spend(20)

    engine.events.on("coin", count_coins)
    engine.events.on("coin", rebuild_shop)
    engine.on_update(lambda dt: (time.spend(2), engine.events.emit("coin")))
    step(engine, 5)
    slowest, caller, quick = profiler.listeners()[:3]
    assert slowest[:3] == ("rebuild_shop", f"test_logic.py:{rebuild_shop.__code__.co_firstlineno}", "coin")
    assert (slowest.calls, slowest.ms, slowest.worst_ms) == pytest.approx((5, 20, 20))
    assert (caller.name[:16], caller.cause, caller.ms) == ("lambda in test_a", "update", pytest.approx(2))
    assert (quick.name, quick.ms) == ("count_coins", pytest.approx(1))
    assert profiler.slow_frames[-1].culprit.name == "rebuild_shop"


@pytest.mark.parametrize(
    "arrange",
    [
        lambda engine, slow: engine.after(0, slow),
        lambda engine, slow: engine.after(0, partial(slow, 1), real_time=True),
        lambda engine, slow: engine.on_tick(slow, once=True),
        lambda engine, slow: engine.on_update(slow, feature="features.debugger"),
        lambda engine, slow: Node(parent=engine.scene).run(Call(slow)),
        lambda engine, slow: engine.db.load().then(slow),
        lambda engine, slow: (
            (window := engine.gui.alert("Hi")).when_closed(slow),
            engine.after(0, window.close),
        ),
        lambda engine, slow: (engine.flows.run(Flow), engine.flows.when(slow, pop=True)),
        lambda engine, slow: (
            engine.flows.run(Flow),
            engine.flows.when("hit", pop=True, guard=slow),
            engine.events.post("hit"),
        ),
        lambda engine, slow: (
            engine.scene.on("hit", slow),
            engine.after(0, lambda: engine.scene.emit("hit")),
        ),
        lambda engine, slow: (
            engine.variables.watch("app.title", slow),
            engine.after(0, lambda: engine.variables.override("app.title", "New")),
        ),
    ],
)
@pytest.mark.parametrize("measured_first", [True, False])
def test_any_kind_of_callback_is_named(engine, time, arrange, measured_first):
    def slow(*_):
        time.spend(30)

    if measured_first:
        engine.profiler.measure()
    arrange(engine, slow)
    engine.profiler.measure()
    engine.step()
    assert (engine.profiler.listeners()[0].name, engine.profiler.listeners()[0].ms) == (
        "slow",
        pytest.approx(30),
    )


def test_an_emitter_is_not_charged_for_the_timing_of_its_listeners(engine, time, monkeypatch):
    def slow_clock():
        time.spend(0.001)
        return time.now

    def ring(dt):
        time.spend(1)
        engine.events.emit("bell")

    monkeypatch.setattr("coir.profiler.call_timer.perf_counter", slow_clock)
    for _ in range(1000):
        engine.events.on("bell", lambda _: None)
    engine.on_update(ring)
    engine.profiler.measure()
    engine.step()
    assert named(engine.profiler.listeners())["ring"].ms == pytest.approx(1, abs=0.05)


def test_each_system_is_charged_its_own_time(engine, profiler, time):
    class WeatherSystem(System):
        def update(self, dt):
            time.spend(9 if engine.clock.frame == 2 else 1)

    engine.add(WeatherSystem)
    engine.on_update(lambda dt: time.spend(2))
    step(engine, 4)
    assert [(cost.name, cost.ms, cost.worst_ms) for cost in profiler.systems()[:2]] == [
        ("weather", pytest.approx(3), pytest.approx(9)),
        ("game", pytest.approx(2), pytest.approx(2)),
    ]


def test_percentiles_are_those_of_the_frames(engine, profiler, time):
    lengths = iter([*range(51, 101), *range(1, 51)])
    engine.on_update(lambda dt: time.spend(next(lengths)))
    step(engine, 100)
    assert profiler.percentiles() == pytest.approx((50, 95, 99, 100))
    assert json.loads(json.dumps(engine.stats()))["profiler"]["frame_ms"]["p95"] == pytest.approx(95)


def test_old_figures_drop_out(engine, profiler, time):
    engine.after(0, lambda: time.spend(40))
    step(engine, 601)
    assert profiler.percentiles().worst == 0
    assert not any(cost.worst_ms for cost in profiler.listeners() + profiler.systems())
    assert len(profiler.slow_frames) == 1
    profiler.clear()
    assert profiler.slow_frames == profiler.frame_ms == profiler.systems() == []


def test_a_collection_is_not_blamed_on_the_listener_that_it_interrupts(
    engine, profiler, time, slow_collector
):
    def unlucky(dt):
        time.spend(1)
        gc.collect()

    engine.on_update(unlucky)
    engine.step()
    [pause] = profiler.gc_pauses()
    assert pause[:3] == (1, 2, pytest.approx(30))
    assert named(profiler.listeners())["unlucky"].ms == pytest.approx(1)
    assert profiler.slow_frames[0].culprit.name == "garbage collector"


def test_a_long_lag_does_not_push_out_a_hitch(engine, profiler, time):
    engine.on_update(lambda dt: time.spend(200 if engine.clock.frame == 3 else 20))
    step(engine, 50)
    numbers = [frame.number for frame in profiler.slow_frames]
    assert (len(numbers), 3 in numbers, numbers[-1]) == (12, True, 50)


def test_what_counts_as_slow_follows_the_variables(engine, profiler, time):
    engine.on_update(lambda dt: time.spend(10))
    for key, value in ("app.frame_rate", 60), ("app.frame_rate", 120), ("debugger.slow_ms", 11):
        engine.variables.override(key, value)
        engine.step()
    assert [frame.number for frame in profiler.slow_frames] == [2]


TREES = st.recursive(st.integers(1, 9), lambda tree: st.lists(tree, min_size=1, max_size=3), max_leaves=8)


def test_a_trace_nests_as_the_calls_did(engine, profiler, time, tmp_path):
    def work(tree):
        if isinstance(tree, int):
            time.spend(tree / 3)
        for branch in tree if isinstance(tree, list) else ():
            engine.events.emit("work", branch)

    def calls(tree, depth):
        """Each call's depth and length."""
        if isinstance(tree, int):
            return [(depth, tree / 3)]
        below = [call for branch in tree for call in calls(branch, depth + 1)]
        return [(depth, sum(ms for level, ms in below if level == depth + 1)), *below]

    engine.events.on("work", work)
    engine.variables.override("debugger.slow_ms", 0.1)

    @given(TREES)
    def check(tree):
        profiler.clear()
        engine.events.post("work", tree)
        engine.step()
        [frame], expected = profiler.slow_frames, calls(tree, 1)
        spans = [(span.depth, span.ms) for span in frame.spans if span.name == "work"]
        assert spans == [(depth, pytest.approx(ms)) for depth, ms in expected]
        assert sum(span.own_ms for span in frame.spans) == pytest.approx(frame.ms)
        profiler.export_trace(tmp_path / "new" / "trace.json")
        events = json.loads((tmp_path / "new" / "trace.json").read_text())["traceEvents"]
        bars = [(each["ts"], each["ts"] + each["dur"], each["name"]) for each in events if each["ph"] == "X"]
        lengths = [(end - start) / 1000 for start, end, name in bars if name == "work"]
        assert lengths == pytest.approx([ms for _, ms in expected], abs=0.002)
        assert all(late[0] >= early[1] or late[1] <= early[1] for early, late in pairwise(bars))

    check()


def test_a_trace_that_cannot_be_written_says_so(profiler, tmp_path):
    with pytest.raises(UsageError, match="cannot be written"):
        profiler.export_trace(tmp_path)


def test_objects_are_counted_by_class_with_their_update_time(engine, profiler, time):
    class Bee(Sprite):
        def fly(self, dt):
            time.spend(0.5)

    hive = Node(parent=engine.scene)
    engine.on_update(lambda dt: time.spend(1), owner=hive)
    for _ in range(6):
        bee = Bee("red", parent=hive)
        engine.on_update(bee.fly)
    Sprite("red", parent=bee), Sprite("red", parent=hive).destroy()
    step(engine, 3)
    bees, hives, *rest = profiler.objects()
    assert (bees.name, bees.instances, bees.ms) == ("Bee", 6, pytest.approx(3))
    assert 6 * sys.getsizeof(bee) < bees.bytes < 6 * 2000
    assert (hives.name, hives.ms, named(rest)["Sprite"].instances) == ("Node", pytest.approx(1), 1)


def test_lua_functions_are_named_with_their_lines(open_engine, game_folder, time):
    script = """
        local function search()
          for _ = 1, 200 do
            for _ = 1, 2000 do end
            events.emit("tick")
          end
        end
        function on_update(dt)
          search()
          return nil
        end
        function on_open()
          events.on("coin", function() events.emit("slow") end)
          wait(0.01)
          events.emit("slow")
        end
    """
    files = {"assets/ui/hud.xml": '<Window script="hud.lua"/>', "scripts_lua/hud.lua": script}
    engine = open_engine(game_folder(files), render=False)
    engine.profiler.measure()
    # The time passes inside the call from Lua, and not in a listener, which would be charged for it.
    emit = engine.events.emit
    costs = {"tick": 0.1, "slow": 5}
    engine.events.emit = lambda event, *rest: time.spend(costs.get(event, 0)) or emit(event, *rest)
    engine.gui.open("hud")
    engine.events.post("coin")
    engine.step()
    found = {cost.place: cost for cost in engine.profiler.lua_functions()}
    assert (found["hud.lua:1"].name, found["hud.lua:1"].ms) == ("search", pytest.approx(20, abs=2))
    assert (found["hud.lua:7"].name, found["hud.lua:7"].calls) == ("on_update", 1)
    assert found["hud.lua:1"].ms + found["hud.lua:7"].ms == pytest.approx(20)
    assert (found["hud.lua:11"].name, found["hud.lua:11"].ms) == ("on_open", pytest.approx(5))
    assert found["hud.lua:12"].ms == pytest.approx(5)


def test_measuring_changes_nothing_that_a_game_sees(lenient, time):
    heard = []
    lenient.profiler.measure()
    first = lenient.events.on("go", lambda _: (first.cancel(), doomed.cancel(), 1 / 0))
    doomed = lenient.events.on("go", lambda _: heard.append("cancelled"))
    lenient.events.on("go", lambda _: heard.append("stopper") or STOP)
    lenient.events.on("go", lambda _: heard.append("stopped"))
    assert lenient.events.emit("go")
    assert (heard, lenient.faults.count) == (["stopper"], 1)


def test_measuring_can_start_and_end_inside_a_listener(engine, time):
    handles, calls = [], []
    engine.on_update(lambda dt: time.spend(1))
    engine.on_update(
        lambda dt: handles.pop().cancel() if handles else handles.append(engine.profiler.measure())
    )
    engine.on_update(lambda dt: calls.append(time.spend(20)))
    step(engine, 4)
    assert (len(calls), engine.profiler.frame_ms, engine.profiler.measuring) == (4, [], False)


def test_a_frame_that_fails_does_not_spoil_the_next(engine, profiler, time):
    engine.events.on("slow", lambda _: time.spend(50))
    engine.events.post("slow")
    engine.after(0, lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        engine.step()
    time.spend(1)
    engine.step()
    assert profiler.frame_ms == [0]


def test_nothing_is_left_behind_when_the_last_user_ends(engine):
    depths, callbacks, owner = [], list(gc.callbacks), Node(parent=engine.scene)
    engine.events.on("go", lambda _: depths.append(sys._getframe(1).f_code.co_name))
    engine.profiler.measure(owner=owner)
    with engine.profiler.measure():
        owner.destroy()
        engine.events.emit("go")
    engine.events.emit("go")
    assert (depths, gc.callbacks) == (["call", "emit"], callbacks)
    engine.profiler.measure()
    engine.close()
    assert gc.callbacks == callbacks


def test_a_variable_measures_from_the_first_frame(open_engine):
    engine = open_engine(render=False, overrides={"debugger.profile": True})
    step(engine, 2)
    engine.variables.override("debugger.profile", False)
    step(engine, 2)
    assert len(engine.profiler.frame_ms) == 2


def test_it_is_off_with_the_debugger(open_engine):
    engine = open_engine(render=False, overrides={"debugger.profile": True, "systems.debugger": False})
    with pytest.raises(UsageError, match="switched off"):
        engine.profiler.measure()


@pytest.mark.parametrize("measured_first", [True, False])
def test_components_are_counted_with_their_update_time(engine, time, measured_first):
    class Walker(Component):
        def update(self, dt):
            time.spend(2)

    class Runner(Walker):
        def late_update(self, dt):
            time.spend(1)

    if measured_first:
        engine.profiler.measure()
    for kind in Walker, Walker, Runner:
        kind(Node(parent=engine.scene))
    engine.step()
    engine.profiler.measure()
    engine.step()
    assert [(each.name, each.instances, each.ms) for each in engine.profiler.objects()] == [
        ("Walker", 2, pytest.approx(4)),
        ("Runner", 1, pytest.approx(3)),
        ("Node", 3, 0),
    ]
    assert [(cost.name.partition(".")[0], cost.ms) for cost in engine.profiler.listeners()[:2]] == [
        ("Walker", pytest.approx(6)),
        ("Runner", pytest.approx(1)),
    ]


def test_many_components_are_sampled_in_their_own_order_and_their_total_is_true(engine, profiler, time):
    order = []

    class Bat(Component):
        def update(self, dt):
            order.append(self)
            time.spend(0.001)

    class Ghost(Component):
        def update(self, dt):
            order.append(self)
            time.spend(0.003)

    class Boss(Component):
        def update(self, dt):
            time.spend(40 * (engine.clock.frame == 7))

    crowd = [kind(Node(parent=engine.scene)) for _ in range(640) for kind in (Bat, Ghost)]
    Boss(Node(parent=engine.scene))
    for _ in range(10):
        engine.step()
    assert order == crowd * 10
    assert [(cost.name, cost.calls, cost.ms) for cost in profiler.listeners()[:3]] == [
        ("Boss.update", 10, pytest.approx(4)),
        ("Ghost.update", 6400, pytest.approx(1.92)),
        ("Bat.update", 6400, pytest.approx(0.64)),
    ]
    assert [frame.culprit.name for frame in profiler.slow_frames] == ["Boss.update"]


def test_a_hitch_in_a_sample_does_not_make_its_class_look_slow_afterwards(engine, profiler, time):
    hitches = [50]

    class Bat(Component):
        def update(self, dt):
            time.spend(0.001)

    class Ghost(Component):
        def update(self, dt):
            is_timed = sys._getframe(1).f_code.co_name == "call"
            time.spend(hitches.pop() if hitches and is_timed else 0.001)

    for kind in (Bat, Ghost) * 320:
        kind(Node(parent=engine.scene))
    for _ in range(50):
        engine.step()
    costs = {cost.name: cost.ms for cost in profiler.listeners()}
    assert (costs["Bat.update"], costs["Ghost.update"]) == pytest.approx((0.32, 1.32), rel=0.1)


def test_a_slow_one_among_many_is_charged_to_its_class_while_they_end_themselves(engine, profiler, time):
    class Bat(Component):
        def update(self, dt):
            time.spend(30 * (self is bats[50]))
            self.destroy()

    bats = [Bat(Node(parent=engine.scene)) for _ in range(100)]
    engine.step(), engine.step()
    assert (profiler.slow_frames[0].culprit.name, profiler.listeners()[0].ms) == (
        "Bat.update",
        pytest.approx(15),
    )


def test_a_slow_task_is_named(engine, profiler, time):
    async def cutscene():
        await engine.wait(0.01)
        time.spend(30)

    engine.start_task(cutscene())
    step(engine, 2)
    assert profiler.slow_frames[0].culprit.name == "cutscene"


def test_slow_mediators_and_commands_are_named(engine, profiler, time):
    class Hud(Mediator):
        @interest("coin")
        def redraw(self, _):
            time.spend(30)

    class Buy(Command):
        def execute(self, _):
            time.spend(20)

    class Save(Command):
        async def execute(self, _):
            await engine.wait()
            time.spend(10)

    engine.facade.register(Hud())
    engine.facade.bind("coin", Buy, Save)
    engine.events.post("coin")
    step(engine, 3)
    assert [cost.name for cost in profiler.listeners()[:3]] == ["Hud.redraw", "Buy.execute", "Save.execute"]


def test_each_async_command_is_charged_its_own_time(engine, profiler, time):
    class Ask(Command):
        async def execute(self, _):
            time.spend(30)
            await engine.wait()

    class Pay(Command):
        async def execute(self, _):
            time.spend(20)

    engine.facade.bind("coin", Ask, Pay)
    engine.events.post("coin")
    step(engine, 3)
    costs = [(cost.name, round(cost.worst_ms)) for cost in profiler.listeners()[:2]]
    assert costs == [("Ask.execute", 30), ("Pay.execute", 20)]


def test_a_slow_callback_of_a_reply_is_named(engine, profiler, time):
    def welcome(_):
        time.spend(30)

    with Server() as server:
        server.answer(1, lambda peer, body: None)
        link = engine.net.connect(server.listen("tcp://127.0.0.1:0", session=True), session=True)
        reply = link.request(1, b"").then(welcome)
        server.run_until(lambda: reply.done, engine)
    assert profiler.listeners()[0].name == "welcome"
