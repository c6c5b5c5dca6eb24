import json
import random
import signal
import time
from types import SimpleNamespace

import pytest

from coir import BadValueError, ConfigError, EngineSystem, Node, UsageError
from coir.backends.desktop import loops
from coir.platform.messages import EnteredBackground


@pytest.fixture
def wall(monkeypatch):
    """A clock that moves only by sleeping, or when a test says that a frame took time."""
    wall = SimpleNamespace(now=0.0, sleeps=[])

    def sleep(seconds):
        wall.sleeps.append(seconds)
        wall.now += seconds

    monkeypatch.setattr(loops, "time", SimpleNamespace(perf_counter=lambda: wall.now, sleep=sleep))
    return wall


def run_with_work(engine, wall, work):
    dts = []

    def frame(dt):
        dts.append(dt)
        wall.now += work.pop(0)
        if not work:
            engine.quit()

    engine.on_update(frame)
    engine.run()
    return dts


def test_run_sleeps_once_a_frame_for_the_time_that_is_left(engine, wall):
    engine.variables["app.frame_rate"] = 50
    assert run_with_work(engine, wall, [0.005] * 4) == pytest.approx([0.02] * 4)
    assert wall.sleeps == pytest.approx([0.015] * 4)


def test_a_stall_is_capped_in_game_time_and_not_made_up(engine, wall):
    assert run_with_work(engine, wall, [3, 0, 0]) == pytest.approx([1 / 60, 0.1, 1 / 60])
    assert engine.clock.real_time == pytest.approx(3 + 2 / 60)


def test_a_game_paused_in_the_background_slows_down(engine, wall):
    engine.inbox.put(EnteredBackground())
    engine.after(0.25, engine.quit, real_time=True)
    engine.run()
    assert wall.sleeps == pytest.approx([0.1] * 4)


def test_a_real_run_leaves_the_processor_mostly_idle(engine):
    engine.after(0.3, engine.quit, real_time=True)
    before = time.thread_time()
    engine.run()
    assert time.thread_time() - before < 0.15


@pytest.mark.parametrize("ending", ["quit", "close"])
def test_ending_from_a_callback_finishes_the_frame_first(screen, ending):
    nodes = []
    screen.after(0, getattr(screen, ending))
    screen.on_update(lambda _: nodes.append(Node(parent=screen.scene)))
    screen.run()
    assert [node.alive for node in nodes] == [False]
    assert screen.closed


def test_in_a_with_block_an_engine_outlasts_its_runs_and_restores_sigterm():
    before = signal.getsignal(signal.SIGTERM)
    with EngineSystem(render=False) as engine:
        engine.after(0, engine.quit)
        engine.run(9)
        engine.run(3)
        assert engine.clock.frame == 4
        assert signal.getsignal(signal.SIGTERM) is before
    engine.close()
    assert engine.closed


@pytest.mark.parametrize(
    "use",
    [
        EngineSystem.step,
        EngineSystem.run,
        EngineSystem.screenshot,
        lambda e: e.input,
        lambda e: e.add(object),
    ],
)
def test_a_closed_engine_says_so(engine, use):
    engine.close()
    with pytest.raises(UsageError, match="closed"):
        use(engine)


def test_a_fault_fails_a_run_with_a_frame_count(engine):
    engine.on_update(lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        engine.run(5)
    assert engine.closed


def test_a_fault_in_every_frame_of_an_open_run_does_not_flood_the_log(engine, wall):
    engine.on_update(lambda _: 1 / 0)
    engine.after(5, engine.quit)
    engine.run()
    assert engine.faults.count == 300
    assert len(engine.logger.ring) < 20


def test_a_fault_inside_a_library_is_placed_at_the_games_line(lenient):
    lenient.after(0, lambda: random.choice([]))
    lenient.step()
    assert lenient.faults.recent[0].startswith("test_run.py:")


@pytest.mark.parametrize("steps", [0, 31])
def test_stats_are_plain_json(screen, steps):
    Node(parent=screen.scene)
    for _ in range(steps):
        screen.step()
    stats = screen.stats()
    assert json.loads(json.dumps(stats, allow_nan=False)) == stats
    assert (stats["engine"]["frame"], len(stats["engine"]["frame_ms"]), stats["scene"]["nodes"]) == (
        steps,
        steps,
        1,
    )


@pytest.mark.parametrize("size", [800, (0, 5), (1, 2, 3), (1.5, 2), "ab", (float("nan"), 1), (20_000, 1)])
def test_an_impossible_size_is_refused(size):
    with pytest.raises(BadValueError, match="two whole numbers"):
        EngineSystem(render=False, size=size)


def test_an_engine_that_draws_nothing_says_how_to_get_a_screenshot(engine):
    with pytest.raises(UsageError, match="headless=True"):
        engine.screenshot()


def test_with_no_folder_the_current_one_is_not_read(game_folder, open_engine, monkeypatch):
    monkeypatch.chdir(game_folder({"config/app.xml": "<broken", "client/main.py": "1 / 0"}))
    engine = open_engine(render=False)
    assert (engine.start_client(), engine.project, engine.platform.user_dir) == (None, None, None)


def test_two_engines_on_one_project_share_no_module(game_folder, open_engine):
    main = "def main(engine):\n    from .parts.state import calls\n    calls.append(1)\n    return len(calls)"
    folder = game_folder({"client/main.py": main, "client/parts/state.py": "calls = []"})
    first, second = open_engine(folder, render=False), open_engine(folder, render=False)
    assert [first.start_client(), first.start_client(), second.start_client()] == [1, 2, 1]
    first.close()
    assert second.start_client() == 2


def test_the_user_folder_is_named_by_app_id_which_cannot_be_a_path(game_folder, open_engine):
    folder = game_folder({})
    assert open_engine(folder, render=False).platform.user_dir.name == "game"
    platform = open_engine(folder, render=False, overrides={"app.id": "org.a.b"}).platform
    assert (platform.user_dir.name, platform.cache_dir.parent) == ("org.a.b", platform.user_dir)
    with pytest.raises(ConfigError, match="cannot name a folder"):
        open_engine(folder, render=False, overrides={"app.id": "../b"})
