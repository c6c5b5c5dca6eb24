import gc
import subprocess
import sys

import pytest

from coir import UsageError
from coir.core.properties import declarations
from coir.testing import Pilot

HOOKS = ["load", "open", "show", "update", "cover", "reveal", "hide", "close", "destroy"]
TELLING = "\n".join(f"function on_{hook}() say('{hook}') end" for hook in HOOKS)
BUSY = """
    local money = require("money")
    function on_load() events.on("coin", function(n) ui.title.text = money.show(n) end) end
    function on_open(args)
      window.data.gold = args.gold + 1
      every(1, function() say("tick") end)
      variables.watch("features.debugger", function() say("watch") end)
      ui.buy:on("click", function() say("click") end)
      ui.buy:run((FadeOut(1) + Call(say, "call")):forever())
      spawn(function() wait("coin") say("woke") end)
      wait(1)
      say("waited")
    end
"""
MONEY = {"scripts_lua/money.lua": "return { show = function(n) return n .. ' coins' end }"}


def test_a_script_hears_the_whole_life_cycle(game):
    window = game.open(TELLING)
    game.step()
    game.gui.alert("Hi").close()
    window.close()
    game.step(frames=2)
    assert game.said == HOOKS


def test_a_closing_engine_still_tells_its_scripts(game):
    game.open(TELLING)
    game.engine.close()
    assert game.said[-3:] == ["hide", "close", "destroy"]


def test_a_tap_reaches_the_listener_and_the_hook(game):
    game.open("""
        function on_open() ui.buy:on("click", function(widget) say(widget == ui.buy) end) end
        function on_click(widget) say(widget.id) end
    """)
    game.step()
    Pilot(game.engine).tap(game.gui["shop/buy"].world_bounds.center)
    assert game.said == [True, "buy"]


def test_on_back_can_keep_a_window_open(game):
    code = "function on_back() tries = (tries or 0) + 1 return tries < 2 end"
    window, still_open = game.open(code, attributes='modal="true"'), []
    for _ in range(2):
        Pilot(game.engine).press("escape")
        still_open.append(window.is_open)
    assert still_open == [True, False]


def test_properties_and_bound_data(game):
    window = game.open("""
        function on_open(args)
          ui.title.text = 42
          ui.buy.padding = {1, 2}
          ui.title.padding = ui.buy.padding
          window.root:find("buy").enabled = false
          window.data.gold = window.data.gold + args.bonus
          say({window.name, window.is_open, window.data.unset == nil, tostring(ui.buy)})
        end
    """, gold=5, bonus=2)  # fmt: skip
    game.step()
    assert (window["title"].text, window["title"].padding) == ("42", (1, 2, 1, 2))
    assert (window["gold"].text, window["buy"].enabled) == ("7 gold", False)
    assert game.said == [["shop", True, True, "Button 'buy'"]]


def test_an_id_leads_to_the_widget_that_has_it_now(game):
    window = game.open("events.on('ask', function() say(ui.title.text) end)")
    game.engine.events.emit("ask")
    window["title"].destroy()
    window["buy"].name = "title"
    game.engine.events.emit("ask")
    assert game.said == ["Shop", "Buy"]


def test_every_property_of_every_widget_can_be_read_and_written_back(game):
    tags = [tag for tag in game.gui.widgets if tag not in ("Window", "Option", "Key", "Keys")]
    window = game.open("""
        events.on("try", function(it)
          for _, name in ipairs(it.names) do it.widget[name] = it.widget[name] end
          say(it.widget)
        end)
    """)
    widgets = [game.gui.widgets.create(tag, parent=window.root) for tag in tags]
    for widget in widgets:
        members = {name: getattr(type(widget), name) for name in declarations(type(widget))}
        names = [name for name, member in members.items() if getattr(member, "fset", True)]
        game.engine.events.emit("try", {"widget": widget, "names": names})
    assert game.said == widgets


def test_two_windows_share_nothing(game):
    game.open("secret = 1; string.upper = nil; math.pi = 3", "other")
    assert game.value("{secret == nil, ('a'):upper(), math.pi > 3}") == [True, "A", True]


def test_a_function_runs_to_its_end_after_closing_its_own_window(game):
    window = game.open("""
        events.on("go", function()
          window:close({bought = 3})
          after(0, function() say("never") end)
          say(ui ~= nil)
        end)
    """)
    game.engine.events.emit("go")
    game.step(frames=3)
    assert (window.result, game.said, game.stats()["scripts"]) == ({"bought": 3}, [True], 0)


def test_what_a_script_registered_ends_with_its_window(game):
    game.write(MONEY)
    window = game.open(BUSY)
    button = window["buy"]
    window.close()
    game.engine.events.emit("coin", 1)
    game.engine.variables.override("features.debugger", False)
    button.fire("click")
    game.step(1, frames=3)
    assert (game.said, game.engine.stats()["engine"]["timers"]) == ([], 0)


def test_a_cached_window_keeps_only_what_it_took_on_while_loading(game):
    game.write(MONEY)
    window = game.open(BUSY, attributes='cached="true"')
    for _ in range(20):
        window.close()
        game.step()
        assert game.gui.open("shop", gold=1) is window
    window.close()
    game.engine.events.emit("coin", 9)
    game.step(1, frames=3)
    assert (window["title"].text, game.said, game.engine.stats()["engine"]["timers"]) == ("9 coins", [], 0)


def test_5000_windows_leave_nodes_listeners_and_both_heaps_flat(game):
    from lupa.lua54 import LuaRuntime

    def measure(openings):
        for number in range(openings):
            game.gui.open("shop", gold=1).close()
            game.step(frames=number % 10 == 0)
        game.step(frames=2)
        gc.collect()
        stats = game.engine.stats()
        states = sum(isinstance(thing, LuaRuntime) for thing in gc.get_objects())
        counts = stats["scene"]["nodes"], stats["events"]["listeners"], stats["engine"]["timers"], states
        return counts, stats["script"]["bytes"], sys.getallocatedblocks()

    game.add(BUSY)
    game.write(MONEY | {"assets/ui/shop.xml": '<Window script="shop.lua"><Panel id="buy"/></Window>'})
    before, after = measure(1000), measure(5000)
    assert after[:2] == before[:2]
    assert after[2] - before[2] < 2000  # Python's own caches drift. A leak would be 5,000 or more.
    assert game.stats()["loaded"] == 6000


def test_a_long_lived_script_lets_go_of_finished_callbacks(game):
    game.open("""
        events.on("go", function()
          local ballast = ("x"):rep(10000) .. now()
          after(0, function() return #ballast end)
          wait()
        end)
    """)
    for _ in range(1000):  # 10 MB in all, and the limit is 4.
        game.engine.events.emit("go")
        game.step(0.01)
    assert game.stats()["scripts"] == 1
    assert game.stats()["callbacks"] < 10


@pytest.mark.parametrize(("actions", "ballast"), [(12_000, 0), (1000, 10_000)])
def test_actions_that_lua_has_yet_to_collect_never_reach_a_limit(game, actions, ballast):
    game.open("""
        local done = 0
        events.on("go", function(size)
          for _ = 1, 100 do
            local ballast = ("x"):rep(size) .. now()
            ui.buy:run(Call(function() done = done + 1 return #ballast end))
          end
        end)
        events.on("ask", function() say(done) end)
    """)
    for _ in range(actions // 100):  # The limits are 10,000 callbacks and 4 MB.
        game.engine.events.emit("go", ballast)
        game.step(0.01)
    game.engine.events.emit("ask")
    assert game.said == [actions]


def test_switching_the_system_off_ends_its_scripts(game):
    game.open("every(1, function() say('tick') end) function on_update() say('update') end")
    game.engine.variables.override("systems.script", False)
    game.step(1)
    assert game.said == []
    with pytest.raises(UsageError, match=r"systems\.script"):
        game.open("", "other")


def test_lua_is_not_imported_until_its_system_is_asked_for():
    code = """if True:
        import sys, coir
        engine = coir.EngineSystem(render=False)
        print("lupa" in sys.modules, engine.get("script").stats()["scripts"], "lupa" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False", "0", "True"]
