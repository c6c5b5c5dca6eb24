import gc

import pytest


class Time:
    """Stands in for the clock that the profiler reads. It moves only when a test spends time."""

    now = 1.0

    def spend(self, ms):
        self.now += ms / 1000


@pytest.fixture
def time(monkeypatch):
    time = Time()
    for module in (
        "core.meter",
        "debugger.world",
        "profiler.call_timer",
        "profiler.history",
    ):
        monkeypatch.setattr(f"coir.{module}.perf_counter", lambda: time.now)
    return time


@pytest.fixture
def profiler(time, engine):
    engine.profiler.measure()
    return engine.profiler


@pytest.fixture
def slow_collector(time):
    """Each full collection takes 30 ms."""

    def drag(phase, info):
        if phase == "stop" and info["generation"] == 2:
            time.spend(30)

    gc.disable()
    gc.callbacks.insert(0, drag)
    yield
    gc.callbacks.remove(drag)
    gc.enable()
