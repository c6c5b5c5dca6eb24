from dataclasses import dataclass

import pytest
from hypothesis import given, strategies as st

from coir import STOP, Command, Mediator, VariableChanged, interest
from coir.debugger.describe import describe


@pytest.fixture
def hand(play):
    return play(strict=False).open("Events")


def test_an_event_is_shown_with_its_payload_and_its_listeners_in_order(hand):
    def pay(_):
        return STOP

    def cheer(_):
        pass

    events = hand.engine.events
    events.on("coin", cheer)
    events.on("coin", pay, priority=1)
    assert events.emit("coin", {"value": 5})
    events.emit("unheard")
    hand.type("-variable -fps", into=hand["search"])
    assert [row[1:] for row in hand.rows("events")] == [("coin", "{value=5}", "2"), ("unheard", "", "0")]
    hand.tap_row("events", "coin")
    lines = [f"    {f.__name__}  test_events_page.py:{f.__code__.co_firstlineno}" for f in (pay, cheer)]
    assert hand["detail"].text.splitlines()[-2:] == lines
    events.emit("later")
    hand.refresh()
    assert not hand.shows("later")
    hand.tap(hand["hold"])
    assert hand.shows("later")


def test_frequent_events_come_only_when_asked_for_and_a_flood_is_counted(hand):
    for number in range(5000):
        hand.engine.events.emit("hit", number)
    hand.refresh()
    assert [row[1] for row in hand.rows("events")] == ["hit", "hit", "hit", "4,997\u00d7 hit"]
    hand.type("engine.tick", into=hand["search"])
    hand.wait(0.3)
    assert {row[1] for row in hand.rows("events")} == {"engine.tick"}


def test_what_comes_in_every_frame_shares_a_row_unless_it_is_asked_for(hand):
    hand.engine.on_update(lambda _: hand.engine.events.emit("moved"))
    hand.wait(0.5)
    hand.page.update()
    assert [row[1] for row in hand.rows("events")] == ["moved", "moved", "28\u00d7 moved"]
    hand.type("moved", into=hand["search"])
    hand.wait(0.5)
    assert len(hand.rows("events")) > 15


def test_the_trace_goes_on_behind_other_pages_and_ends_with_the_overlay(hand):
    hand.open("Console").engine.events.emit("meanwhile")
    assert hand.open("Events").shows("meanwhile")
    hand.press("f1")
    assert "emit" not in vars(hand.engine.events)


def test_nothing_gives_away_a_password_as_it_is_typed(hand):
    hand.engine.gui.open("login")
    hand.tap("login/pin")
    for key in "qz":
        hand.press(key)
    hand.type("qz")
    hand.engine.gui.close("login")
    hand.engine.events.emit("account.password", "qz")
    hand.refresh()
    rows = hand.rows("events")
    assert any(row[1] == "KeyPressed" for row in rows)
    assert not any("'q" in row[2] or "z'" in row[2] for row in rows)


def test_the_log_is_filtered_and_an_error_opens_with_its_traceback(hand):
    def fail():
        raise KeyError("sword")

    engine = hand.engine
    engine.logger.info("bought", item="hat", token="abc")
    engine.after(0, fail)
    hand.refresh()
    assert "alarmed" in hand["tabs"].tab_at(6).classes
    hand.choose("view", "Log")
    gist = f"test_events_page.py:{fail.__code__.co_firstlineno + 1}: KeyError: 'sword'"
    assert [row[2] for row in hand.rows("log")] == ["bought  item=hat  token=***", gist]
    hand.choose("view", "Errors")
    hand.tap_row("log", gist)
    hand.refresh()
    assert len(hand.rows("log")) == 1
    assert 'raise KeyError("sword")' in hand["detail"].text
    assert "alarmed" not in hand["tabs"].tab_at(6).classes


@dataclass
class Login:
    name: str
    password: str
    body: bytes = b"1234"


class Broken:
    def __repr__(self):
        raise RuntimeError


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Login("ann", "pw"), "name='ann', password=***, body=4 bytes"),
        (VariableChanged("pin", 1, 2, secret=True), "VariableChanged(key='pin', value=***, old=***)"),
        ([0.1 + 0.2, None, Broken()], "[0.3, none, <Broken>]"),
        (list(range(10**5)), "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, …]"),
    ],
)
def test_a_value_is_described_briefly(value, text):
    assert describe(value, str) == text


@given(st.lists(st.booleans(), max_size=6))
def test_a_secret_field_is_masked_at_any_depth(levels):
    value = {"apiKey": "hush"}
    for in_list in levels:
        value = [value] if in_list else Login(value, "hush")
    assert "hush" not in describe(value, str)


def test_a_games_event_is_not_taken_for_a_frequent_one_by_the_start_of_its_name(hand):
    hand.open("Events")
    for event in type("DragonSlain", (), {})(), "scroll.found", "engine.repaired":
        hand.engine.events.emit(event)
    hand.refresh()
    assert [row[1:3] for row in hand.rows("events")] == [
        ("DragonSlain", "<DragonSlain>"),
        ("scroll.found", ""),
        ("engine.repaired", ""),
    ]


def test_mediators_commands_tasks_and_lua_are_listed_by_their_own_names(play):
    class Hud(Mediator):
        @interest("coin")
        def redraw(self, _): ...

    class Buy(Command):
        def execute(self, _): ...

    class Purchase(Command):
        steps = (Buy,)

    async def collect():
        await engine.wait("coin")

    script = """
        function heard() end
        events.on("coin", heard)
        function on_open() wait("coin") end
    """
    hand = play({"assets/ui/w.xml": '<Window script="w.lua"/>', "scripts_lua/w.lua": script}).open("Events")
    engine = hand.engine
    engine.facade.register(Hud())
    engine.facade.bind("coin", Purchase)
    engine.start_task(collect())
    engine.gui.open("w")
    engine.events.emit("coin")
    hand.type("coin", into=hand["search"])
    hand.tap_row("events", "coin")
    named = {"Hud.redraw": Hud.redraw, "Buy.execute": Buy.execute, "collect": collect}
    lines = [f"{name}  test_events_page.py:{f.__code__.co_firstlineno}" for name, f in named.items()]
    shown = [line.strip() for line in hand["detail"].text.splitlines()[-5:]]
    assert shown == [*lines, "heard  w.lua:1", "on_open  w.lua:3"]
