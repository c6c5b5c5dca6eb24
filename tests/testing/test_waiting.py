"""`wait_until` with servers and threads, which do not speed up when the game is stepped quickly."""

import socket
import threading
import time
from types import SimpleNamespace

import pytest

from coir.testing import pilot as pilot_module


@pytest.fixture
def wall(monkeypatch):
    """A wall clock that only Pilot's sleeps move, in a process with no other thread."""
    clock = SimpleNamespace(now=0.0, threads=1)
    clock.perf_counter = lambda: clock.now
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(pilot_module, "time", clock)
    monkeypatch.setattr(pilot_module, "threading", SimpleNamespace(active_count=lambda: clock.threads))
    return clock


def test_a_slow_server_is_waited_for_and_the_game_does_not_run_ahead_of_it(engine, pilot):
    with socket.create_server(("127.0.0.1", 0)) as server:

        def echo_late():
            with server.accept()[0] as peer:
                packet = peer.recv(100)
                time.sleep(0.4)
                peer.sendall(packet)
                peer.recv(100)

        threading.Thread(target=echo_late, daemon=True).start()
        link, heard = engine.net.connect(f"tcp://127.0.0.1:{server.getsockname()[1]}"), []
        link.on(7, heard.append)
        link.send(7, b"hello")
        began = time.perf_counter()
        pilot.wait_until(lambda: heard)
        assert heard == [b"hello"]
        assert engine.clock.real_time <= time.perf_counter() - began + 0.02


def test_a_worker_thread_is_waited_for(engine, pilot):
    heard = []
    engine.events.on(float, heard.append)
    threading.Timer(0.4, engine.inbox.put, [1.5]).start()
    pilot.wait_until(lambda: heard)
    assert heard == [1.5]


@pytest.mark.parametrize(("threads", "slept"), [(1, 0), (2, 2)])
def test_a_wait_that_fails_takes_the_same_frames_whether_or_not_it_sleeps(
    engine, pilot, wall, threads, slept
):
    wall.threads = threads
    with pytest.raises(AssertionError, match="did not come true in 2 seconds"):
        pilot.wait_until(lambda: False, timeout=2)
    assert (engine.clock.frame, wall.now) == (120, pytest.approx(slept))


def test_an_idle_thread_does_not_slow_an_ordinary_wait(engine, pilot, wall):
    wall.threads = 2
    pilot.wait_until(lambda: engine.clock.time > 4)
    assert wall.now == 0
