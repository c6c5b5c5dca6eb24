import asyncio
import gc
import sys
from subprocess import run

import pytest
from hypothesis import given, settings, strategies as st

from coir import (
    BadValueError,
    Call,
    Cancelled,
    Destroy,
    FadeOut,
    IWindow,
    Mediator,
    Model,
    MoveBy,
    Node,
    ObservableList,
    Owner,
    Pending,
    RunawayError,
    Sprite,
    Tap,
    UsageError,
)


def awaiting(engine, awaitable, owner=None):
    async def body():
        return await awaitable

    return engine.start_task(body(), owner=owner)


def test_a_task_starts_at_once_and_waits_for_frames_and_seconds(engine, pilot):
    frames = []

    async def body():
        for seconds in None, 0.5, 0:
            frames.append(engine.clock.frame)
            await engine.wait(seconds)
        return engine.clock.frame

    task = engine.start_task(body())
    pilot.wait(1)
    assert (frames, task.result, task.done, task.alive) == ([0, 1, 31], 32, True, False)


def test_only_real_time_passes_in_a_pause(engine, pilot):
    game, real = awaiting(engine, engine.wait(0.1)), awaiting(engine, engine.wait(0.1, real_time=True))
    engine.pause()
    pilot.wait(0.2)
    assert (game.done, real.done) == (False, True)


def test_a_loop_of_waits_misses_no_event_and_hears_none_twice(engine):
    heard = []

    async def body():
        while True:
            heard.append(await engine.wait("coin"))

    engine.start_task(body())
    for value in range(3):
        engine.events.emit("coin", value)
    assert heard == [0, 1, 2]


def test_an_event_on_a_node_is_awaited_until_the_node_ends(engine, pilot):
    tapped, gone = (Sprite("red", parent=engine.scene, position=(x, 50)) for x in (50, 150))
    first, second = (awaiting(engine, engine.wait(Tap, on=node)) for node in (tapped, gone))
    pilot.tap(tapped)
    gone.destroy()
    engine.step()
    assert first.result.position == (50, 50)
    assert (second.alive, second.done) == (False, False)


def test_an_action_wakes_its_task_in_the_frame_that_it_ends(engine, pilot):
    node = Node(parent=engine.scene)
    whole, cut = awaiting(engine, node.run(MoveBy((9, 0), 0.5))), awaiting(engine, node.run(FadeOut(9)))
    last = awaiting(engine, Node(parent=engine.scene).run(FadeOut(0.1) + Destroy()))
    pilot.wait(0.5)
    assert (whole.result, node.x, last.done) == (True, 9, True)
    node.destroy()
    assert not cut.done
    engine.step()
    assert cut.result is False


def test_a_window_gives_its_result_even_in_a_pause_or_after_it_has_closed(engine, pilot):
    engine.pause()
    window = engine.gui.confirm("Sure?")
    early = awaiting(engine, window)
    pilot.tap("gui.confirm/yes")
    pilot.wait(1)
    late = awaiting(engine, window)
    engine.step()
    assert early.result is late.result is True


def test_a_window_s_hooks_can_be_async_and_end_with_it(open_engine, game_folder):
    engine, log = open_engine(game_folder({"assets/ui/w.xml": "<Window/>"}), render=False), []

    class Counter(IWindow):
        async def on_open(self):
            while True:
                log.append(await self.engine.wait("coin"))

    engine.gui.register("w", Counter)
    window = engine.gui.open("w")
    engine.events.emit("coin", 1)
    window.close()
    engine.events.emit("coin", 2)
    assert log == [1]


def test_a_group_gives_itself_once_loaded_and_cancels_if_it_is_cancelled(engine, pilot):
    kept, dropped = engine.db.load("red"), engine.db.load("blue")
    first, second = awaiting(engine, kept), awaiting(engine, dropped)
    dropped.cancel()
    pilot.wait_until(lambda: first.done)
    again = awaiting(engine, kept)
    engine.step()
    assert first.result is again.result is kept
    assert (second.alive, second.done) == (False, False)


def test_a_timeout_is_raised_at_the_await(engine, pilot):
    async def body(what):
        try:
            return await engine.wait(what, timeout=0.2)
        except TimeoutError:
            return "late"

    quick = Node(parent=engine.scene).run(FadeOut(0.1))
    tasks = [engine.start_task(body(what)) for what in ("coin", engine.gui.alert("Hm"), quick)]
    pilot.wait(0.3)
    assert [task.result for task in tasks] == ["late", "late", True]


def test_a_task_passes_its_result_error_or_cancellation_to_the_one_that_awaits_it(engine, pilot):
    async def child(divisor):
        await engine.wait()
        return 6 / divisor

    async def parent(task):
        try:
            return await task
        except (ZeroDivisionError, Cancelled) as error:
            return type(error)

    children = [engine.start_task(child(divisor)) for divisor in (2, 0, 1)]
    parents = [engine.start_task(parent(task)) for task in children]
    children[2].cancel()
    pilot.wait(0.1)
    assert [task.result for task in parents] == [3, ZeroDivisionError, Cancelled]
    assert engine.faults.count == 0


@pytest.mark.parametrize("ending", ["owner", "itself", "engine"])
def test_a_cancelled_task_runs_its_finally_blocks_and_nothing_else(engine, ending):
    node, log = Node(parent=engine.scene), []

    async def body():
        try:
            if ending == "itself":
                node.destroy()
            await engine.wait()
            log.append("went on")
        finally:
            log.append("cleaned up")

    task = engine.start_task(body(), owner=node)
    engine.close() if ending == "engine" else (node.destroy(), engine.step())
    task.cancel()
    assert (log, task.done) == (["cleaned up"], False)


def test_a_task_of_an_ended_owner_never_starts(engine):
    node = Node(parent=engine.scene)
    node.destroy()
    assert not awaiting(engine, None, owner=node).alive


def test_awaiting_while_being_cancelled_is_a_fault_that_interrupts_nothing(engine):
    async def body():
        try:
            await engine.wait(1)
        finally:
            await engine.wait(1)

    owner = Owner()
    timer = engine.after(1, print, owner=owner)
    engine.start_task(body(), owner=owner)
    owner.cancel_owned()
    assert not timer.alive
    assert "ignored GeneratorExit" in engine.faults.recent[0]


def test_a_fault_names_the_game_s_line_and_stops_that_task_alone(lenient):
    async def body():
        await lenient.wait()
        raise ValueError("oops")

    lenient.start_task(body())
    other = awaiting(lenient, lenient.wait())
    lenient.step()
    assert other.done
    assert lenient.faults.recent[0].startswith("test_tasks.py:")


class Foreign:
    def __await__(self):
        yield "a future"


@pytest.mark.parametrize(
    "make",
    [lambda: asyncio.sleep(0), lambda: asyncio.sleep(1), lambda: asyncio.Event().wait(), Foreign],
    ids=["yield", "sleep", "event", "other"],
)
def test_a_foreign_awaitable_gets_a_clear_error(engine, make):
    with pytest.raises(UsageError, match=r"another event loop.*Await engine.wait"):
        awaiting(engine, make())
    assert engine.faults.recent[0].startswith("test_tasks.py:")


def test_mistakes_are_refused(engine):
    async def body(_=None):
        pass

    for mistake in (
        lambda: engine.start_task(body),
        lambda: engine.wait([1]),
        lambda: engine.wait(1, on=engine.scene),
        lambda: awaiting(engine, engine.wait(-1)),
        lambda: engine.events.on("coin", body),
        lambda: engine.after(1, body),
    ):
        with pytest.raises(BadValueError):
            mistake()


@pytest.mark.filterwarnings(
    "ignore:coroutine .* was never awaited"
)  # The stack may end between any two calls.
def test_tasks_that_keep_starting_each_other_through_events_are_stopped(lenient):
    async def body():
        lenient.events.emit("again")
        lenient.events.emit("again")

    lenient.events.on("again", lambda _: lenient.start_task(body()))
    with pytest.raises(RunawayError):
        lenient.events.emit("again")
    lenient.close()
    gc.collect()


def test_asyncio_is_never_imported():
    code = "import sys; from coir import Facade, Flow, Task; sys.exit('asyncio' in sys.modules)"
    assert run([sys.executable, "-c", code], check=False).returncode == 0


def test_tasks_leave_nothing_behind_however_they_end(engine):
    def counts():
        stats = engine.stats()
        return stats["events"]["listeners"], stats["engine"]["timers"]

    before = counts()

    @settings(max_examples=30)
    @given(st.lists(st.sampled_from([0.01, 1, "coin", "step", "emit", "cancel"]), max_size=12))
    def check(script):
        owner, tasks = Owner(), []
        for step in script:
            if step == "step":
                engine.step()
            elif step == "emit":
                engine.events.emit("coin")
            elif step != "cancel":
                tasks.append(awaiting(engine, engine.wait(step, timeout=99), owner))
            elif tasks:
                tasks.pop(0).cancel()
        owner.cancel_owned()
        assert counts() == before

    check()


def test_a_task_cannot_await_itself(engine):
    async def body():
        await engine.wait()
        await task

    task = engine.start_task(body())
    with pytest.raises(UsageError, match="itself"):
        engine.step()


def test_an_exception_is_a_fault_if_its_awaiter_is_cancelled_before_it_arrives(lenient):
    async def fail():
        await lenient.wait("now")
        raise KeyError("lost")

    waiter = awaiting(lenient, lenient.start_task(fail()))
    lenient.events.emit("now")
    waiter.cancel()
    assert ["lost" in fault for fault in lenient.faults.recent] == [True]


@pytest.mark.parametrize(
    "give",
    [
        lambda engine, call: engine.db.load("red").then(call),
        lambda engine, call: engine.gui.alert("Hi").when_closed(call),
        lambda engine, call: Pending(engine.faults).then(call),
        lambda engine, call: Pending(engine.faults).then(print, call),
        lambda engine, call: Model().watch("gold", call),
        lambda engine, call: ObservableList().watch(call),
        lambda engine, call: engine.flows.when("hit", pop=True, guard=call),
        lambda engine, call: engine.flows.when(call, pop=True),
        lambda engine, call: Call(call),
        lambda engine, call: engine.debugger.command("go", call),
        lambda engine, call: engine.add(type("Weather", (), {"start": call})),
        lambda engine, call: engine.add(type("Weather", (), {"update": call})()),
        lambda engine, call: engine.facade.register(type("Hud", (Mediator,), {"on_remove": call})()),
    ],
)
def test_an_async_callback_that_nothing_would_await_is_refused(engine, give):
    async def never_awaited(*_): ...

    with pytest.raises(BadValueError, match="never_awaited is async"):
        give(engine, never_awaited)
