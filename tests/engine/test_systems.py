from dataclasses import dataclass, field

import pytest
from hypothesis import given, strategies as st

from coir import EngineSystem, InputSystem, System, UnknownNameError, UsageError


class Journal(list):
    def system(self, name, *requires, **hooks):
        """A class that notes each call, and then runs `hooks[method](self)`."""

        def noting(method):
            def call(system, *_):
                self.append(f"{method} {name}")
                hooks.get(method, id)(system)

            return call

        methods = {method: noting(method) for method in ("start", "update", "stop", "pause", "resume")}
        return type(name.title(), (System,), {"requires": requires, **methods})

    def take(self):
        taken, self[:] = ", ".join(self), []
        return taken


@pytest.fixture
def log():
    return Journal()


def fail(_):
    raise OSError("broken")


def states(engine):
    return {status.name: status.state for status in engine.systems}


@given(st.data())
def test_any_graph_added_in_any_order_starts_by_requirement_and_stops_in_reverse(data):
    log, names = Journal(), "abcdef"
    needs = {
        n: data.draw(st.lists(st.sampled_from(names[:i]), max_size=3)) if i else []
        for i, n in enumerate(names)
    }
    with EngineSystem(render=False) as engine:
        for name in data.draw(st.permutations(names)):
            engine.add(log.system(name, *needs[name]))
        engine.step()
    started, updated, stopped = ([line[-1] for line in log[at : at + 6]] for at in (0, 6, 12))
    assert sorted(started) == list(names)
    assert started == updated == stopped[::-1]
    assert all(started.index(need) < started.index(name) for name in names for need in needs[name])


def test_a_cycle_is_spelled_out_and_the_engine_stays_usable(engine, log):
    engine.add(log.system("a", "b"))
    with pytest.raises(UsageError, match="A -> B -> A"):
        engine.add(log.system("b", "a"))
    engine.add(log.system("b"))
    assert log.take() == "start b, start a"


def test_a_missing_requirement_is_named_at_the_next_frame(engine, log):
    engine.add(log.system("a", log.system("b")))
    with pytest.raises(UnknownNameError, match="A requires B, which was not added"):
        engine.step()


def test_a_failed_start_is_not_stopped_and_leaves_nothing(engine, log):
    engine.add(log.system("a"))
    with pytest.raises(OSError, match="broken"):
        engine.add(log.system("b", start=lambda b: fail(engine.events.on("x", print, owner=b))))
    assert "b" not in states(engine)
    assert not engine.events.has_listeners("x")
    engine.close()
    assert log.take() == "start a, start b, stop a"


def test_a_failed_start_holds_up_no_other_waiting_system(engine, log):
    engine.add(log.system("bad", "a", start=fail))
    engine.add(log.system("good", "a"))
    with pytest.raises(OSError, match="broken"):
        engine.add(log.system("a"))
    assert log.take() == "start a, start bad, start good"


def interrupt(_):
    raise KeyboardInterrupt


@pytest.mark.parametrize(("hook", "error"), [(fail, OSError), (interrupt, KeyboardInterrupt)])
def test_a_stop_that_fails_or_is_interrupted_holds_up_no_other(engine, log, hook, error):
    engine.add(log.system("a"))
    engine.add(log.system("b", stop=hook))
    with pytest.raises(error):
        engine.close()
    assert log[2:] == ["stop b", "stop a"]


def test_a_system_can_fetch_what_it_requires_while_it_stops(engine, log):
    a = engine.add(log.system("a"))
    engine.add(log.system("b", "a", stop=lambda _: log.append(engine.get("a"))))
    engine.close()
    assert log[2:] == ["stop b", a, "stop a"]


def test_look_up_is_by_class_base_or_name(engine):
    class Store:
        pass

    class HighScoreSystem(Store):
        pass

    scores = engine.add(HighScoreSystem)
    assert engine.get(HighScoreSystem) is engine.get(Store) is engine.get("high_score") is scores
    assert engine.get(InputSystem) is engine.input
    with pytest.raises(UnknownNameError, match="Did you mean 'high_score'"):
        engine.get("highscore")


@pytest.mark.parametrize("name", ["input", "engine", "render"])
def test_a_name_in_use_is_refused(engine, log, name):
    with pytest.raises(UsageError, match="already a system named"):
        engine.add(log.system(name))


def test_a_lazy_system_starts_when_fetched_or_required(engine, log):
    engine.systems.add_lazily(log.system("a"))
    engine.systems.add_lazily(log.system("b"))
    engine.step()
    assert (log.take(), states(engine)["a"]) == ("", "waiting")
    engine.get("a")
    engine.add(log.system("c", "b"))
    assert log.take() == "start a, start b, start c"


def test_a_double_takes_a_systems_place_and_dependants_restart(engine, log):
    real = log.system("real")
    engine.add(real)
    engine.add(log.system("user", real))
    log.clear()
    engine.replace(real, double := log.system("fake")())
    assert log.take() == "stop user, stop real, start fake, start user"
    assert engine.get(real) is double


def test_the_latest_double_put_in_first_wins_over_a_later_add(engine, log):
    real, double = log.system("real"), object()
    engine.replace(real, object())
    engine.replace(real, double)
    assert engine.add(real) is double
    assert log == []


def test_input_can_be_replaced_but_what_all_stands_on_cannot(engine):
    engine.replace(InputSystem, double := object())
    assert engine.input is double
    with pytest.raises(UsageError, match="cannot be paused, replaced or removed"):
        engine.systems.remove("events")


def test_pausing_the_game_and_pausing_one_system_add_up(engine, log):
    engine.add(log.system("a"))
    engine.add(log.system("b"))
    log.clear()
    engine.pause()
    engine.step()
    engine.systems.pause("b")
    engine.resume()
    engine.step()
    assert (log.take(), states(engine)["b"]) == ("pause b, pause a, resume a, update a", "paused")
    engine.systems.resume("b")
    assert log.take() == "resume b"


def test_a_system_that_undoes_the_pause_leaves_none_paused(engine, log):
    engine.add(log.system("a"))
    engine.add(log.system("b", pause=lambda _: engine.resume()))
    engine.pause()
    assert not engine.paused
    assert "paused" not in states(engine).values()


def test_a_feature_stops_a_system_after_its_dependants_and_ends_what_it_owns(engine, log):
    engine.variables["mode.on"] = True
    engine.add(log.system("a", start=lambda a: engine.every(1, print, owner=a)), feature="mode.on")
    engine.add(log.system("b", "a"))
    log.clear()
    engine.variables["mode.on"] = False
    assert (states(engine)["a"], states(engine)["b"], engine.stats()["engine"]["timers"]) == (
        "off",
        "waiting",
        0,
    )
    with pytest.raises(UsageError, match=r"Set mode\.on to true"):
        engine.get("b")
    engine.variables["mode.on"] = True
    assert log.take() == "stop b, stop a, start a, start b"


def test_in_an_update_the_removed_never_run_and_the_added_wait(engine, log):
    def rearrange(_):
        engine.systems.remove("a")
        engine.systems.remove("b")
        engine.add(log.system("d"))

    for system in log.system("a", update=rearrange), log.system("b"), log.system("c"):
        engine.add(system)
    log.clear()
    engine.step()
    assert log.take() == "update a, stop a, stop b, start d, update c"


@pytest.mark.parametrize(
    "end",
    [lambda e: e.systems.remove("a"), lambda e: e.variables.override("mode.on", False), EngineSystem.close],
)
def test_a_system_that_ends_itself_while_starting_is_stopped(engine, log, end):
    engine.variables["mode.on"] = True
    engine.add(log.system("a", start=lambda _: end(engine)), feature="mode.on")
    assert log.take() == "start a, stop a"


def test_what_requires_a_system_waits_for_the_end_of_its_start(engine, log):
    engine.add(log.system("early", "a"))
    engine.add(log.system("a", start=lambda _: (engine.add(log.system("child", "a")), log.append("ready"))))
    engine.close()
    assert log.take() == "start a, ready, start early, start child, stop child, stop early, stop a"


@pytest.mark.parametrize("base", [object, System])
def test_a_dataclass_is_a_system_even_with_fields_named_like_the_contract(engine, base):
    @dataclass
    class Weather(base):
        engine: object = None
        rain: float = 0
        start: tuple = (0, 0)
        stats: dict = field(default_factory=dict)

        def update(self, dt):
            self.rain += dt

    weather = engine.add(Weather)
    engine.step(2)
    assert (weather.rain, weather.engine, engine.stats()["weather"]) == (2, engine, {})


def test_a_constructor_with_arguments_asks_for_an_instance_which_can_own_things(engine):
    class Waves(System):
        def __init__(self, count):
            self.count = count

        def start(self):
            self.timer = self.engine.every(1, print, owner=self)

    with pytest.raises(UsageError, match=r"Give an instance, as in Waves\(...\)"):
        engine.add(Waves)
    waves = engine.add(Waves(3))
    engine.systems.remove(Waves)
    assert not waves.timer.alive


def test_a_function_is_not_taken_for_a_system(engine):
    with pytest.raises(UsageError, match="on_update"):
        engine.add(lambda dt: None)


@pytest.mark.parametrize("method", ["update", "pause", "resume", "stats"])
def test_a_fault_in_any_method_is_reported_and_a_players_game_goes_on(lenient, log, method):
    lenient.add(log.system("a"))
    lenient.add(type("Bad", (), {method: lambda *_: fail(_)}))
    lenient.pause()
    lenient.resume()
    lenient.step()
    assert lenient.stats()["bad"] == {}
    assert (log.take(), lenient.faults.count) == ("start a, pause a, resume a, update a", 1)
