from dataclasses import dataclass
from enum import StrEnum

import pytest
from hypothesis import given, strategies as st

from coir import STOP, BadValueError, EngineSystem, Node, Owner, RunawayError, UnknownNameError


@dataclass
class Scored:
    points: int


def test_a_listener_gets_one_argument_which_is_none_without_a_payload(engine):
    heard = []
    engine.events.on("coin", heard.append)
    engine.events.emit("coin", 5)
    engine.events.emit("coin")
    engine.events.emit("other", 1)
    assert heard == [5, None]


def test_an_object_is_its_own_payload_and_its_class_the_event(engine):
    class Bonus(Scored):
        pass

    heard = []
    engine.events.on(Scored, heard.append)
    engine.events.emit(Scored(1))
    engine.events.emit(Bonus(9))
    engine.events.post(Scored(2))
    engine.step()
    assert heard == [Scored(1), Scored(2)]


@pytest.mark.parametrize("event", [Scored(1), object()], ids=["unhashable", "hashable"])
@pytest.mark.parametrize("way", ["emit", "post"])
def test_a_second_payload_is_refused_and_not_dropped(engine, way, event):
    with pytest.raises(BadValueError, match="its own payload"):
        getattr(engine.events, way)(event, 5)


def test_a_string_enum_is_the_same_event_as_its_text(engine):
    names, heard = StrEnum("Names", "coin"), []
    engine.events.on("coin", heard.append)
    engine.events.emit(names.coin, 1)
    assert heard == [1]


def test_posts_arrive_in_order_and_those_made_meanwhile_wait_a_frame(engine):
    heard = []
    engine.events.on("n", heard.append)
    engine.events.on("n", lambda _: engine.events.post("n", 3), once=True)
    engine.events.post("n", 1)
    engine.events.post("n", 2)
    assert heard == []
    engine.step()
    assert heard == [1, 2]
    engine.step()
    assert heard == [1, 2, 3]


def test_stop_keeps_the_event_from_later_listeners_and_true_does_not(engine):
    heard = []
    engine.events.on("a", lambda _: True, priority=2)
    engine.events.on("a", heard.append)
    stopper = engine.events.on("a", lambda _: STOP, priority=1)
    assert engine.events.emit("a", 1) is True
    stopper.cancel()
    stopper.cancel()
    assert engine.events.emit("a", 2) is False
    assert heard == [2]


def test_a_once_listener_that_emits_its_own_event_runs_once(engine):
    heard = []
    engine.events.on("a", lambda n: (heard.append(n), engine.events.emit("a", n + 1)), once=True)
    engine.events.emit("a", 0)
    assert heard == [0]


def test_a_listener_ends_with_its_owner_and_never_starts_for_a_dead_one(engine):
    node, heard = Node(parent=engine.scene), []
    before = engine.stats()["events"]["listeners"]
    engine.events.on("a", lambda _: node.destroy(), owner=node)
    engine.events.on("a", heard.append, owner=node)
    engine.events.emit("a")
    assert not engine.events.on("a", heard.append, owner=node).alive
    engine.events.emit("a")
    assert heard == []
    assert engine.stats()["events"]["listeners"] == before


def test_a_nodes_listener_ends_with_the_first_of_its_two_owners(engine):
    node, owner, heard = Node(parent=engine.scene), Owner(), []
    node.on("hit", heard.append, owner=owner)
    node.emit("hit", 1)
    engine.events.emit("hit", 2)
    owner.cancel_owned()
    node.emit("hit", 3)
    assert heard == [1]


@pytest.mark.parametrize(
    ("event", "callback", "options", "error"),
    [
        (Scored(1), print, {}, BadValueError),
        ("a", None, {}, BadValueError),
        ("a", print, {"owner": object()}, BadValueError),
        ("a", print, {"feature": "features.nope"}, UnknownNameError),
    ],
)
def test_a_refused_listener_leaves_nothing_behind(engine, event, callback, options, error):
    with pytest.raises(error):
        engine.events.on(event, callback, **options)
    assert not engine.events.has_listeners("a")


def test_a_failing_listener_holds_up_no_other_in_a_players_game(lenient):
    heard = []
    lenient.events.on("a", lambda _: 1 / 0)
    lenient.events.on("a", heard.append)
    lenient.events.emit("a", 1)
    assert heard == [1]
    assert "ZeroDivisionError" in lenient.logger.ring[-1].traceback


def test_after_a_strict_failure_the_rest_of_the_queue_is_still_delivered(engine):
    heard = []
    engine.events.on("a", lambda n: heard.append(1 / n))
    engine.events.post("a", 0)
    engine.events.post("a", 1)
    with pytest.raises(ZeroDivisionError):
        engine.step()
    engine.step()
    assert heard == [1]


def recurse(engine):
    engine.events.on("echo", lambda _: [engine.events.emit("echo") for _ in "ab"])
    engine.events.post("echo")


def storm(engine):
    engine.events.on("echo", lambda _: [engine.events.post("echo") for _ in range(1100)])
    engine.events.post("echo")


@pytest.mark.parametrize("runaway", [recurse, storm])
def test_a_runaway_fails_a_test_with_the_events_name(engine, runaway):
    runaway(engine)
    with pytest.raises(RunawayError, match="'echo'"):
        engine.run(3)


@pytest.mark.parametrize("runaway", [recurse, storm])
def test_a_runaway_is_reported_once_and_a_players_game_goes_on(lenient, runaway):
    beats = []
    lenient.events.on("beat", beats.append)
    lenient.on_update(lambda _: lenient.events.post("beat"))
    runaway(lenient)
    for _ in range(6):
        lenient.step()
    [fault] = lenient.faults.recent
    assert "'echo'" in fault
    assert len(beats) == 5
    assert lenient.stats()["events"]["queued"] == 1


def test_a_function_that_recurses_is_not_blamed_on_the_event(engine):
    def forever(payload):
        forever(payload)

    engine.events.on("a", forever)
    with pytest.raises(RecursionError):
        engine.events.emit("a")


class PlainDispatcher:
    def __init__(self):
        self.listeners = []

    def on(self, event, callback, priority, once):
        entry = [event, callback, priority, once, True]
        self.listeners.append(entry)
        return lambda: entry.__setitem__(4, False)

    def emit(self, event):
        for entry in sorted((e for e in self.listeners if e[0] == event), key=lambda e: -e[2]):
            if entry[4]:
                entry[4] = not entry[3]
                if entry[1](None) is STOP:
                    return


moves = st.tuples(st.sampled_from(["on", "on", "emit", "cancel", "stop"]), st.integers(0, 11))


def play(script, on, emit):
    """Each listener that is called makes the script's next two moves from inside the dispatch."""
    script, calls, cancels = iter(script), [], []

    def move():
        verb, n = next(script, ("", 0))
        if verb == "on":
            number = len(cancels)
            cancels.append(on("ab"[n % 2], lambda _: (calls.append(number), move(), move())[2], n % 3, n > 8))
        elif verb == "emit":
            emit("ab"[n % 2])
        elif verb == "cancel" and cancels:
            cancels[n % len(cancels)]()
        return STOP if verb == "stop" else None

    for _ in range(60):
        move()
    return calls


@given(st.lists(moves, min_size=20, max_size=60))
def test_nested_changes_match_a_plain_dispatcher(script):
    plain = PlainDispatcher()
    with EngineSystem(render=False) as engine:

        def on(event, callback, priority, once):
            return engine.events.on(event, callback, priority=priority, once=once).cancel

        assert play(script, on, engine.events.emit) == play(script, plain.on, plain.emit)
