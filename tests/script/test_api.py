import enum
from collections import namedtuple
from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from coir.core.observable import Model

SCALARS = st.booleans() | st.integers(-(2**63), 2**63 - 1) | st.floats(allow_nan=False) | st.text()
DATA = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=40) | st.dictionaries(st.text(), inner, min_size=1)
)


def test_data_comes_back_as_it_went_in(game):
    game.open("events.on('echo', say)")

    @settings(max_examples=100)
    @given(DATA | st.just(list(range(1000))))
    def check(value):
        game.engine.events.emit("echo", value)
        assert game.said.pop() == value

    check()


def test_player_text_is_never_lua_or_a_template(game):
    window = game.open("""
        events.on("name", function(name) ui.title.text = tr("Hi {name}!", {name = name, gold = 1}) end)
    """)

    @settings(max_examples=50)
    @given(st.sampled_from(['"); error("x', "]] error() --", "{gold}", "%s %d", "\x1bLua"]) | st.text())
    def check(name):
        game.engine.events.emit("name", name)
        assert window["title"].text == f"Hi {name}!"

    check()


def test_broken_characters_fail_nothing(game):
    assert game.value("{args.who:sub(1, 2), args.half}", who="Jörg", half="\ud83d") == ["J\ufffd", "?"]


def test_records_and_numbers_arrive_as_plain_values(game):
    @dataclass
    class Sword:
        damage: int
        _price: int = 9

    given = [Sword(3), namedtuple("Row", "id")(1), {"b", "a"}, np.float32(0.5), np.arange(2), 2**70]
    expected = [{"damage": 3}, {"id": 1}, ["a", "b"], 0.5, [0, 1], 2.0**70, "RED"]
    assert game.value("args.all", all=[*given, enum.Enum("Colour", "RED").RED]) == expected


def test_models_are_shared_and_other_objects_only_passed_on(game):
    player, thing = Model(gold=1), object()
    code = "function on_open(args) args.player.gold = args.double(4) say(args.thing) end"
    game.open(code, player=player, thing=thing, double=lambda number: 2 * number)
    assert (player.gold, game.said) == (8, [thing])


def test_a_function_can_go_to_another_window_and_dies_with_its_own(game):
    game.add("function on_open(args) events.on('pick', function(n) say(args.pick(n)) end) end", "picker")
    shop = game.open("gui.open('picker', {gold = 1, pick = function(n) return n + 1 end})")
    game.engine.events.emit("pick", 1)
    shop.close()
    game.step()
    game.engine.events.emit("pick", 1)
    assert game.said == [2, None]


def test_variables(game):
    game.open("""
        variables["player.gold"] = 30
        variables.watch("player.gold", say)
        variables["player.gold"] = variables["player.gold"] + variables.get("player.bonus", 5)
        variables["preferences.language"] = "de"
        variables.reset("preferences.language")
    """)
    assert (game.said, game.engine.variables["preferences.language"]) == ([35], "")


def test_events_and_timers(game):
    game.open("""
        events.on("a", function() say("once") end, {once = true})
        events.on("a", function() say("first") end, {priority = 1})
        events.on("a", function() say("cancelled") end):cancel()
        events.emit("a")
        events.post("a")
        every(1, function() say(now()) end, {times = 2})
        local timer
        timer = every(0.1, function() timer:cancel() say(timer.alive) end)
    """)
    game.step(1, frames=3)
    assert game.said == ["first", "once", "first", False, 1, 2]


def test_actions_combine_and_run_while_the_game_is_paused(game):
    window = game.open("""
        local turn = RotateBy(10, 0.5, {ease = "out_quad"}) * 2 | Tween("opacity", 1, {to = 0.5})
        ui.buy:run(turn + Call(say, "done"))
        ui.title:run(RotateBy(10, 1), {game_time = true})
    """)
    game.engine.pause()
    game.step(0.5, frames=3)
    assert (window["buy"].rotation, window["buy"].opacity) == pytest.approx((20, 0.5))
    assert (window["title"].rotation, game.said) == (0, ["done"])


def test_an_action_made_in_a_function_can_be_kept_chained_and_reversed(game):
    window = game.open("""
        function on_open()
          local offset = {1, 0}
          local step = MoveBy(offset, 0.001) + Call(say, {"step", {n = 1}})
          offset[1] = 99
          local chain, nest, parts = step, step, {}
          for place = 1, 200 do chain, nest, parts[place] = chain + step, Delay(0) + nest, RotateBy(1, 0) end
          ui.buy:run(chain | Sequence(table.unpack(parts)))
          ui.buy:run(nest)
          ui.title:run(RotateBy(10, 1):reversed())
          say(tostring(Delay(1)))
        end
    """)
    game.step(0)
    left = window["buy"].x
    game.step(1)
    assert (window["buy"].x - left, window["buy"].rotation, window["title"].rotation) == (202, 200, -10)
    assert game.said == ["Action"] + [["step", {"n": 1}]] * 202


def test_translations(game):
    german = (
        'msgid "{n} coin"\nmsgid_plural "{n} coins"\nmsgstr[0] "{n} Münze"\nmsgstr[1] "{n:,} Münzen {x}"\n'
    )
    game.write({"assets/translations/de.po": german + 'msgctxt "sign"\nmsgid "Open"\nmsgstr "{{Offen}}"'})
    game.engine.variables["preferences.language"] = "de"
    texts = "trn('{n} coin', '{n} coins', 2 / 2), trn('{n} coin', '{n} coins', 1500), tr('Open', nil, 'sign')"
    expected = ["1 Münze", "1,500 Münzen {x}", "{Offen}", "de", ["de", "en"]]
    assert game.value(f"{{{texts}, language(), languages()}}") == expected


def test_logs_name_the_script_and_mask_secrets(game):
    game.open(
        "print('gold', 5, nil) log.debug(5) log.warning('signed in', {user = 'Ann', password = 'hunter22'})"
    )
    records = [
        (r.level, r.message, r.fields)
        for r in game.engine.logger.ring
        if r.logger == "lua.shop" and r.level != "debug"
    ]
    assert records == [
        ("info", "gold 5 nil", {}),
        ("warning", "signed in", {"user": "Ann", "password": "***"}),
    ]


def test_random_numbers_follow_the_engines_seed_and_leave_its_own_alone(open_game):
    dice = "{math.random(1 << 40), math.random()}"
    games = [open_game(app__seed=seed) for seed in (7, 7, 8)]
    random_state = games[0].engine.random.getstate()
    first, again, other = ([game.value(dice), game.value(dice)] for game in games)
    assert first == again != other
    assert first[0] != first[1]
    assert games[0].engine.random.getstate() == random_state


def test_pairs_visits_numbers_and_then_strings_in_order(game):
    game.open("""
        events.on("walk", function(keys)
          local subject, seen = {}, {}
          for _, key in ipairs(keys) do subject[key] = false end
          for key in pairs(subject) do seen[#seen + 1] = key subject[key] = nil end
          say(seen)
        end)
    """)

    @settings(max_examples=100)
    @given(st.lists(st.integers(-5, 9) | st.floats(-99, 99) | st.text("abZ_é1"), unique=True))
    def check(keys):
        game.engine.events.emit("walk", keys)
        assert game.said.pop() == sorted(keys, key=lambda key: (isinstance(key, str), key))

    check()


def test_sorting_keeps_ties_in_order(game):
    game.open("""
        local function by_rank(a, b) return a[1] < b[1] end
        events.on("sort", function(rows) table.sort(rows, by_rank) say(rows) end)
    """)

    @settings(max_examples=100)
    @given(st.lists(st.integers(0, 3), max_size=40))
    def check(ranks):
        rows = [[rank, place] for place, rank in enumerate(ranks)]
        game.engine.events.emit("sort", rows)
        assert game.said.pop() == sorted(rows)

    check()


def test_a_module_runs_once_for_each_script_and_shares_its_globals(game):
    game.write({"scripts_lua/lib/count.lua": "\ufeffruns = (runs or 0) + 1\r\nreturn {name = window.name}"})
    expression = "{require('lib.count') == require('lib.count'), require('lib.count').name, runs}"
    assert game.value(expression) == game.value(expression) == [True, "shop", 1]


@pytest.mark.parametrize("first", ["nil", "{}", "{'old'}"])
def test_a_script_appends_to_a_bound_list(game, first):
    layout = """<Window script="chat.lua">
        <Label id="count" text="{lines.length}"/><ListView id="log" items="{lines}" grow="1"/>
    </Window>"""
    code = f"""window.data.lines = {first}
        events.on("line", function(text) lists.append(window.data, "lines", text, {{keep = 3}}) end)"""
    game.write({"assets/ui/chat.xml": layout, "scripts_lua/chat.lua": code})
    window, changes = game.gui.open("chat"), []
    game.engine.events.emit("line", "a")
    window.data.lines.watch(changes.append)
    for line in "bcd":
        game.engine.events.emit("line", line)
    assert [window["log"].row_at(index).text for index in range(3)] == ["b", "c", "d"]
    assert window["count"].text == "3"
    assert all(change.added + change.removed == 1 for change in changes)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("{}, 'lines', 1", "Give window.data"),
        ("window.data, 'gold', 1", "gold is not a list"),
        ("window.data, '_watchers', 1", "cannot name a field"),
        ("window.data, 'lines', 1, {keep = 0}", "keep cannot be 0"),
    ],
)
def test_appending_to_what_is_no_list_is_refused(game, arguments, complaint):
    assert complaint in str(game.failure(f"lists.append({arguments})"))
