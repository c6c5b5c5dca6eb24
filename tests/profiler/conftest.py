import gc

import pytest

from tests.profiler.fake_time import FakeTime


@pytest.fixture
def time(monkeypatch):
    return FakeTime(monkeypatch)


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
