"""Phases, loops and parts: the ways to join or wrap a frame."""

import pytest

from coir import BadValueError, EnginePart, EngineSystem, Node, Phase, System


def test_phase_callbacks_run_in_the_frames_order_and_end_with_their_owner(engine):
    calls, owner = [], Node(parent=engine.scene)
    for phase in reversed(Phase):
        engine.on_phase(phase, lambda dt, phase=phase: calls.append(phase), owner=owner)
    engine.step()
    owner.destroy()
    engine.step()
    assert calls == list(Phase)


def test_a_phase_callback_gets_no_time_in_a_pause(engine):
    times = []
    engine.on_phase(Phase.UPDATE, times.append)
    engine.step(0.25)
    engine.pause()
    engine.step(0.25)
    assert times == [0.25, 0]
    with pytest.raises(BadValueError, match="is not a phase"):
        engine.on_phase("update", times.append)


def test_a_loop_that_returns_at_once_drives_the_engine_later():
    class CallsBack:
        real_time = True

        def run(self, frame, end):
            self.frame, self.end = frame, end

    engine = EngineSystem(render=False)
    engine.run_on(loop := CallsBack())
    assert loop.frame(5.0)
    assert (engine.clock.dt, engine.clock.real_dt) == (engine.variables["app.max_dt"], 5.0)
    engine.quit()
    assert (loop.frame(0.01), engine.clock.frame, engine.closed) == (False, 1, False)
    loop.end()
    assert engine.closed


def test_a_part_is_called_in_order_and_can_skip_a_frame(tmp_path):
    calls = []

    class EveryOtherFrame(EnginePart):
        def choose_user_dir(self, user_dir):
            return tmp_path

        def start(self, engine):
            calls.append("start")

        def ready(self):
            calls.append("ready")

        def run_frame(self, run, dt, real_dt):
            calls.append("frame")
            if calls.count("frame") % 2:
                run(dt, real_dt)

        def stop(self):
            calls.append("stop")

    with EngineSystem(render=False, parts=[EveryOtherFrame()]) as engine:
        engine.run(3)
        assert (engine.clock.frame, engine.platform.user_dir) == (2, tmp_path)
    assert calls == ["start", "ready", "frame", "frame", "frame", "stop"]


def test_an_idle_system_is_not_updated_but_still_runs(engine):
    class Counter(System):
        updates = 0

        def update(self, dt):
            self.updates += 1

    counter = engine.add(Counter)
    engine.systems.set_idle(Counter, True)
    engine.step()
    assert (counter.updates, [it.state for it in engine.systems if it.name == "counter"]) == (0, ["running"])
    engine.systems.set_idle(Counter, False)
    engine.step()
    assert counter.updates == 1
