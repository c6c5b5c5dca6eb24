import pytest
from hypothesis import given, settings, strategies as st

from coir import ScriptError


def test_an_error_gives_file_line_and_traceback(game):
    game.write(
        {"scripts_lua/lib/money.lua": "local M = {}\nfunction M.pay(n)\n  return n.price.gold\nend\nreturn M"}
    )
    error = game.failure("""
        local money = require("lib.money")
        function on_open()
          money.pay({})
        end
    """)
    assert (error.path.name, error.line) == ("money.lua", 3)
    assert str(error).endswith("Lua traceback: lib/money.lua:3 in pay, from shop.lua:3 in on_open")
    assert game.engine.faults.recent[-1] == "money.lua:3: attempt to index a nil value (field 'price')."


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("if then", "unexpected symbol near 'then'"),
        ("ui.titel.text = 'x'", "Did you mean 'title'?"),
        ("ui.title.txt = 'x'", "Label has no property or method 'txt'. Did you mean 'text'?"),
        ("ui.title.text = {}", "Expected text"),
        ("ui.title = 'x'", "Set one of its properties"),
        ("ui.buy.on('click', print)", "Call it with a colon"),
        ("ui.buy:on('clik', print)", "Did you mean 'click'?"),
        ("ui.buy:run(5)", "Give an action"),
        ("window.name = 'x'", "cannot be set"),
        ("local _ = window.engine", "no property or method 'engine'"),
        ("local _ = ui.buy.__class__", "no property or method"),
        ("local _ = window.data.__dict__", "cannot name a field"),
        ("after(print, 1)", "after needs a number for seconds, and was given a function"),
        ("after(1)", "Call it as after(seconds, callback, {game_time})"),
        ("every(1, print, {time = 2})", "Did you mean 'times'?"),
        ("events:emit('a', 1)", "was given 3 arguments"),
        ("local _ = variables['features.debuger']", "Did you mean 'features.debugger'?"),
        ("variables['app.frame_rate'] = 0", "The least it can be is 1"),
        ("local t = {} t.t = t events.emit('a', t)", "holds itself"),
        ("events.emit('a', (coroutine.running()))", "cannot leave its script"),
        ("setmetatable({}, {__gc = print})", "__gc is not allowed"),
        ("setmetatable(5, {})", "bad argument #1"),
        ("error({})", "given a table value"),
        ("error('\\xff')", "\ufffd"),
        ("require('nothing')", "There is no script 'nothing.lua'"),
        ("require('shop')", "Break the cycle"),
        ("coroutine.wrap(function() error('inner') end)()", "inner"),
    ],
)
def test_a_mistake_is_placed_and_explained(game, line, message):
    error = game.failure(f"-- The shop.\n{line}\n")
    assert (error.path.name, error.line) == ("shop.lua", 2)
    assert message in str(error)


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ("MoveBy({1, 2}, 1, {ease = 'out_qad'})", "Did you mean 'out_quad'?"),
        ("MoveBy({1, 2, 3}, 1)", "It takes 2 numbers"),
        ("Delay('long')", "Delay needs a number for duration"),
        ("JumpBy({1, 2}, 1)", "needs a number for height"),
        ("Repeat(Delay(1)) + Delay(1)", "never ends"),
        ("2 * Delay(1)", "* cannot follow a number"),
    ],
)
def test_a_mistake_in_an_action_is_placed_where_it_was_made(game, action, message):
    error = game.failure(f"-- The shop.\nlocal unused = {action}")
    assert (error.path.name, error.line, message in str(error)) == ("shop.lua", 2, True)
    game.write({"scripts_lua/moves.lua": f"return function()\n\nlocal made = {action}\nreturn made end"})
    error = game.failure("local make = require('moves')\nfunction on_open() ui.buy:run(Hide() + make()) end")
    assert (error.path.name, error.line, message in str(error)) == ("moves.lua", 3, True)


def test_a_refused_call_keeps_none_of_its_functions(game):
    game.open("function on_open() for _ = 1, 50 do pcall(ui.buy.run, ui.buy, say) end end")
    assert game.stats()["callbacks"] < 3


def test_a_failing_tail_call_is_placed_at_its_function(game):
    assert game.failure("local _\nfunction on_open() return ui.buy:find('x') end").line == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [(None, "no script"), (b"\n-- caf\xe9", ":2: The text is not"), (b"\x1bLuaT", "binary")],
)
def test_a_file_that_cannot_load_gives_a_disabled_script(running_game, content, message):
    game = running_game
    window = game.open("")
    if content:
        (game.engine.project.scripts / "bad.lua").write_bytes(content)
    script = game.engine.get("script").load("bad.lua", window)
    assert (script.enabled, script.defines("on_open"), script.call("on_open", {})) == (False, False, None)
    assert message in game.engine.faults.recent[-1]
    assert script.error.path.name == "bad.lua"


def test_scripts_and_modules_stay_inside_their_folder(game):
    folder = game.write({"outside.lua": "events.emit('say', 'ran')", "scripts_lua/other.lua": ""})
    (folder / "scripts_lua" / "link.lua").symlink_to(folder / "outside.lua")
    for name in ("../outside", "..\\outside", str(folder / "outside"), "link", "C:outside", ""):
        assert "scripts_lua/" in game.failure(f"require([[{name}]])").brief
    with pytest.raises(ScriptError, match="not inside"):
        game.engine.get("script").load("../outside.lua", game.open(""))
    assert game.said == []


def test_the_machine_is_out_of_reach(game):
    names = ["io", "os", "debug", "load", "dofile", "package", "python", "collectgarbage", "string.dump"]
    assert game.value(f"{{{', '.join(f'{name} == nil' for name in names)}}}") == [True] * len(names)


def test_an_error_disables_only_that_windows_script(running_game):
    game = running_game
    game.open("events.on('go', function() say('other') end)", "other")
    window = game.open("""
        every(1, function() say("tick") end)
        events.on("go", function() gui.loading() error("boom") end, {priority = 1})
        function on_update() say("update") end
        function on_close() say("close") end
    """)
    for _ in range(2):
        game.engine.events.emit("go")
        game.step(1)
    assert [each.name for each in game.gui.windows] == ["other", "shop"]
    window.close()
    assert (game.said, game.engine.faults.count, game.stats()["failed"]) == (["other"] * 2, 1, 1)


def test_a_script_that_fails_in_a_nested_callback_goes_no_further(running_game):
    running_game.open("events.on('a', function() error('inner') end) pcall(events.emit, 'a') say('on')")
    assert (running_game.said, running_game.engine.faults.count) == ([], 1)


@pytest.mark.parametrize("exception", [ZeroDivisionError, KeyboardInterrupt])
def test_a_python_listeners_exception_passes_through_and_is_not_the_scripts(game, exception):
    def fail(_):
        raise exception

    game.engine.events.on("boom", fail)
    game.open("events.on('go', function(event) pcall(events.emit, event) say(event) end)")
    with pytest.raises(exception):
        game.engine.events.emit("go", "boom")
    game.engine.events.emit("go", "calm")
    assert game.said == ["calm"]


def test_a_script_can_catch_its_own_mistakes(game):
    ok, message = game.value("{pcall(function() ui.title.txt = 1 end)}")
    assert (ok, "Did you mean 'text'?" in message, game.engine.faults.count) == (False, True, 0)


def test_a_secret_stays_out_of_an_error(game):
    game.engine.logger.conceal("password", "hunter22")
    assert "hunter22" not in str(game.failure("error('bad login hunter22')"))


LOOP = "function() while true do end end"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("while true do end", "1,000,000 steps"),
        (f"while true do pcall({LOOP}) end", "steps"),
        (f"while true do xpcall({LOOP}, {LOOP}) end", "steps"),
        (f"while true do xpcall(error, {LOOP}) end", "steps"),
        (f"while true do coroutine.resume(coroutine.create({LOOP})) end", "steps"),
        (f"while true do pcall(coroutine.wrap({LOOP})) end", "steps"),
        ("while true do spawn(function() end) end", "steps"),
        (f"local _ <close> = setmetatable({{}}, {{__close = {LOOP}}})", "steps"),
        ("events.on('a', function() end) while true do events.emit('a') end", "steps"),
        ("local function f() return f() end f()", "steps"),
        ("local function f() f() end f()", "4 MB"),
        ("events.on('a', function() events.emit('a') end) events.emit('a')", "events.post"),
        ("local t = {} while true do t[#t + 1] = {1, 2, 3, 4} end", "4 MB"),
        ("local s = 'x' while true do pcall(function() s = s .. s end) end", "4 MB"),
        (
            "window.data.s = ('x'):rep(1 << 20) t = {} while true do t[#t + 1] = window.data.s end",
            "4 MB",
        ),
        ("local _ = ('x'):rep(1 << 40)", "script.memory_mb"),
        ("local _ = (''):rep(math.maxinteger)", "script.memory_mb"),
        ("table.move({}, 1, 1 << 50, 2)", "script.memory_mb"),
    ],
)
def test_a_runaway_is_stopped_and_the_next_script_runs(game, code, message):
    error = game.failure(f"-- The shop.\n{code}")
    assert message in str(error)
    assert (error.line, game.value("1 + 1")) == (2, 2)


def test_running_out_of_memory_anywhere_is_only_a_fault(open_game):
    game = open_game(script__memory_mb=1, script__max_steps=10**9)
    game.engine.variables["player.rows"] = [{"name": "x" * 500}] * 20
    calls = [
        "ui.title.text",
        "variables['player.rows']",
        "MoveBy({1, 2}, 1)",
        "{pcall(after)}",
        "tostring(ui.buy)",
    ]

    @settings(max_examples=40)
    @given(st.integers(1000, 1_000_000), st.sampled_from(calls))
    def check(size, call):
        code = f"s, t = ('x'):rep({size}), {{}} while true do t[#t + 1] = {{s .. #t, {call}}} end"
        assert "more than 1 MB" in str(game.failure(code))

    check()


def test_timers_cannot_pile_up_without_end(open_game):
    game = open_game(script__max_steps=10**8, script__max_seconds=600)
    assert "10,000 timers" in str(game.failure("while true do after(9, print) end"))
    assert game.engine.stats()["engine"]["timers"] == 0


def test_a_loop_of_slow_calls_is_stopped_by_the_clock(open_game):
    game = open_game(script__max_steps=10**15, script__max_seconds=0.05)
    assert "script.max_seconds" in str(game.failure("while true do now() end"))


def test_a_wait_renews_the_budget_and_garbage_is_not_held_against_a_script(game):
    game.open("""
        function on_open()
          for _ = 1, 10 do
            for _ = 1, 300000 do end
            for _ = 1, 10 do ui.title.text = #("x"):rep(1 << 20) end
            wait()
          end
          say("done")
        end
    """)
    game.step(frames=10)
    assert game.said == ["done"]


def test_a_payload_that_does_not_fit_fails_only_the_script(running_game):
    looped = []
    looped.append(looped)
    for payload in ("x" * 2**24, [["y" * 1000] * 100] * 200, looped):
        window = running_game.open("events.on('big', print)")
        running_game.engine.events.emit("big", payload)
        window.close()
    assert [fault.startswith("shop.lua") for fault in running_game.engine.faults.recent] == [True] * 3
