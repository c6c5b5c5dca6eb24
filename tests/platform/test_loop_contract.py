"""The contract of the loop port, on every loop. Those for Windows and macOS run on models of the systems."""

import sys
import time
from functools import partial
from types import SimpleNamespace

import pytest

from coir import Phase
from coir.backends.desktop.loops import PacedLoop, UnpacedLoop
from coir.platform.loop import FIXED_DT, FixedLoop
from tests.backends.cocoa import Cocoa
from tests.backends.foreign import ON_SCREEN
from tests.backends.win32 import Windows

MODELS = {"win32": Windows, "cocoa": Cocoa}


class CallbackLoop:
    """Returns at once, and is called back for each frame, as a browser's requestAnimationFrame does."""

    real_time = True

    def __init__(self):
        self.requested = []

    def run(self, frame, end):
        def on_frame(last):
            now, goes_on = time.perf_counter(), False
            try:
                goes_on = frame(now - last)
            finally:
                if goes_on:
                    self.requested.append(partial(on_frame, now))
                else:
                    end()

        self.requested.append(partial(on_frame, time.perf_counter()))

    def call_back(self):
        while self.requested:
            self.requested.pop()()


@pytest.fixture(params=["fixed", "unpaced", "paced", "callback", *MODELS])
def rig(request, open_engine, monkeypatch, tmp_path):
    """An engine and a loop. `finish()` makes the calls that a platform makes after `run` has returned."""
    if model := MODELS.get(request.param):
        if sys.platform != "linux":
            pytest.skip("builds on pyglet's headless window")
        request.getfixturevalue("screen")
        model(monkeypatch)
        engine = open_engine(user_dir=tmp_path, **ON_SCREEN)
        loop = engine.display.loop(lambda: 500)
    else:
        engine = open_engine(user_dir=tmp_path, render=False)
        paced = partial(PacedLoop, lambda: 500)
        loop = {"fixed": FixedLoop, "unpaced": UnpacedLoop, "paced": paced, "callback": CallbackLoop}[
            request.param
        ]()
    yield SimpleNamespace(engine=engine, loop=loop, finish=getattr(loop, "call_back", lambda: None))
    engine.close()


def run(rig):
    rig.engine.run_on(rig.loop)
    rig.finish()


def reports(folder):
    return "".join(path.read_text("utf-8") for path in folder.glob("crashes/*/*.txt"))


def test_frames_run_until_one_returns_false_and_then_the_end_comes_once(rig):
    calls = []
    rig.loop.run(lambda elapsed: calls.append(elapsed > 0) or len(calls) < 3, lambda: calls.append("end"))
    rig.finish()
    assert calls == [True, True, True, "end"]


@pytest.mark.parametrize("error", [ValueError, KeyboardInterrupt])
def test_an_exception_in_a_frame_is_raised_after_the_end(rig, error):
    calls = []

    def frame(elapsed):
        calls.append("frame")
        raise error

    with pytest.raises(error):
        rig.loop.run(frame, lambda: calls.append("end")) or rig.finish()
    assert calls == ["frame", "end"]


@pytest.mark.parametrize("ending", ["quit", "close"])
def test_an_engine_is_closed_after_its_last_frame(rig, ending):
    engine = rig.engine
    engine.on_update(lambda dt: engine.clock.frame == 3 and getattr(engine, ending)())
    run(rig)
    assert (engine.clock.frame, engine.closed) == (3, True)


def test_a_stall_is_capped_in_real_time_and_unseen_in_fixed_time(rig):
    engine, dts = rig.engine, []
    engine.variables.override("app.max_dt", 0.01)
    engine.on_update(lambda dt: dts.append(dt) or (time.sleep(0.02) if len(dts) == 1 else engine.quit()))
    run(rig)
    assert dts[1] == (0.01 if rig.loop.real_time else FIXED_DT)
    assert engine.clock.real_time >= 0.02


def test_a_crash_leaves_a_report_and_closes_the_engine(rig, tmp_path):
    rig.engine.schedule.add(Phase.POLL, lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        run(rig)
    assert "crashed" in reports(tmp_path)
    assert rig.engine.closed


def test_an_engine_stays_open_and_survives_a_fault_after_a_callback_loop_has_returned(open_engine, tmp_path):
    engine, loop = open_engine(user_dir=tmp_path, render=False), CallbackLoop()
    engine.after(0, lambda: 1 / 0)
    engine.on_update(lambda dt: engine.clock.frame == 3 and engine.quit())
    engine.run_on(loop)
    assert (engine.clock.frame, engine.closed) == (0, False)
    loop.call_back()
    assert (engine.clock.frame, engine.closed) == (3, True)
    assert "survived a fault" in reports(tmp_path)
