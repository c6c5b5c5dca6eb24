import gc

import pytest


def test_waiting_for_time_goes_on_while_the_game_is_paused(game):
    game.open("""
        function on_open()
          spawn(function() wait(1, {game_time = true}) say("game") end)
          wait() say("frame")
          wait(1) say("real")
        end
    """)
    game.engine.pause()
    game.step(0.5, frames=2)
    assert game.said == ["frame"]
    game.step(0.5)
    game.engine.resume()
    assert game.said == ["frame", "real"]
    game.step(1)
    assert game.said[2:] == ["game"]


def test_waiting_for_an_event_gives_its_payload_once(game):
    game.open("function on_open() say(wait('coin').worth) end")
    for worth in (5, 6):
        game.engine.events.emit("coin", {"worth": worth})
    assert game.said == [5]


def test_a_wait_can_time_out(game):
    game.open(
        "function on_open() local a, b = wait('coin', {timeout = 1}) say({a == nil, b}) wait(9) say(0) end"
    )
    game.step(1)
    game.engine.events.emit("coin")
    assert game.said == [[True, "timeout"]]


def test_waiting_for_a_window_gives_its_result_even_if_it_has_closed(game):
    game.add("function on_open(args) if args.quick then window:close('quick') end end", "picker")
    game.open("""
        function on_open()
          say(wait(gui.confirm("Sure?")))
          say(wait(gui.open("picker", {gold = 1, quick = true})))
          say(wait(gui.push("picker", {gold = 1})))
        end
    """)
    game.gui["gui.confirm"].close(True)
    game.step(frames=2)
    game.gui.pop({"colour": "red"})
    assert game.said == [True, "quick", {"colour": "red"}]


def test_waiting_for_an_action(game):
    game.open("function on_open() wait(ui.buy:run(RotateBy(90, 1))) say(ui.buy.rotation) end")
    game.step(0.25, frames=3)
    assert game.said == []
    game.step(0.25, frames=2)
    assert game.said == [90]


def test_callbacks_outlive_the_coroutine_that_registered_them(game):
    window = game.open("""
        for number = 1, 50 do
          coroutine.wrap(function() events.on("coin", function(n) total = (total or 0) + n end) end)()
        end
        events.on("litter", function()
          for _ = 1, 2000 do local _ = {("x"):rep(2000), coroutine.create(print)} end
        end)
        events.on("tell", function() say(total) end)
    """)
    for event in ("litter", "litter", "coin", "tell"):
        game.engine.events.emit(event, 2)
        gc.collect(0)
    window.close()
    game.step()
    game.engine.events.emit("tell")
    assert game.said == [100]


def test_on_update_is_skipped_while_it_waits(game):
    game.open("function on_update(dt) say(dt) wait(1) end")
    game.step(0.25, frames=5)
    assert game.said == [0.25, 0.25]


def test_on_update_resumes_in_a_cached_window_that_closed_while_it_waited(game):
    game.add("function on_update() say('update') wait(9) end", attributes='cached="true"')
    for _ in range(2):
        window = game.gui.open("shop", gold=1)
        game.step(frames=2)
        window.close()
        game.step()
    assert game.said == ["update"] * 2


def test_a_wait_works_inside_pcall_and_the_scripts_own_coroutines(game):
    game.open("""
        function on_open()
          local co = coroutine.create(function() coroutine.yield(1) wait(1) say("own") end)
          say({coroutine.resume(co)})
          coroutine.resume(co)
          say((coroutine.resume(co)))
          coroutine.close(spawn(function() wait(1) say("cancelled") end))
          say((pcall(wait, 2)))
        end
    """)
    game.step(1, frames=2)
    assert game.said == [[True, 1], False, "own", True]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("wait(1)", "while the file loads"),
        ("function on_open() wait(true) end", "cannot wait for a boolean"),
        ("function on_open() wait(-1) end", "cannot wait -1 seconds"),
        ("function on_open() coroutine.yield() end", "Use wait()"),
        ("function on_open() string.gsub('a', 'a', wait) end", "string.gsub"),
    ],
)
def test_a_wait_that_cannot_work_says_why(game, code, cause):
    error = game.failure(code)
    assert cause in str(error)
    assert (error.line, game.engine.stats()["engine"]["timers"]) == (1, 0)
