"""What a Lua script keeps, and what it takes on, when its files are saved."""

import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from coir.testing import Pilot

ROOT = Path(__file__).parents[2]
LAYOUT = '<Window script="w.lua"><Label id="l"/><Button id="b" text="B"/></Window>'


class Scripted:
    """A window whose script answers the event "ask" with what its function `answer` returns."""

    def __init__(self, studio):
        self.studio, self.said = studio, []
        studio.write("assets/ui/w.xml", LAYOUT)

    def open(self, code, **modules):
        for name, text in modules.items():
            self.studio.write(f"scripts_lua/{name}.lua", text)
        self.studio.write("scripts_lua/w.lua", self._whole(code))
        self.engine = self.studio.engine or self.studio.start(render=False, strict=False, size=(300, 300))
        self.listener = self.engine.events.on("say", self.said.append)
        self.window = self.engine.gui.open("w")

    def save(self, code):
        self.studio.save("scripts_lua/w.lua", self._whole(code))

    def ask(self):
        self.engine.events.emit("ask")
        assert self.studio.faults == []
        return self.said.pop()

    def _whole(self, code):
        return f'{code}\nevents.on("ask", function() events.emit("say", answer()) end)'


@pytest.fixture
def script(studio):
    return Scripted(studio)


def test_every_global_that_coir_gives_outlasts_a_reload(script):
    code = """
        function answer()
          local names = {}
          for name, value in pairs(_G) do names[name] = type(value) == "table" and tostring(value) or true end
          return names
        end"""
    script.open(code)
    before = script.ask()
    for _ in range(2):
        script.save(code)
        assert script.ask() == before
    assert {"window", "ui", "variables", "wait", "require"} <= before.keys()


COUNTERS = {
    "a global": "n = 0 function answer() n = n + 1 return 'old' .. n end",
    "a global with a default": "n = n or 0 function answer() n = n + 1 return 'old' .. n end",
    "a global set through _G": "_G.n = 0 function _G.answer() _G.n = _G.n + 1 return 'old' .. n end",
    "a global that a function made": "function answer() n = (n or 0) + 1 return 'old' .. n end",
    "a table with a default": "S = S or {} S.n = 0 function answer() S.n = S.n + 1 return 'old' .. S.n end",
    "strict globals": """n = 0 function answer() n = n + 1 return 'old' .. n end
        setmetatable(_G, { __newindex = function() error("undeclared") end })""",
    "closures of one factory": """
        local function counter() local n = 0 return function() n = n + 1 return 'old' .. n end end
        other, answer = counter(), counter()""",
    "a function added to a library": """local n = -1
        function string.counted(text) n = n + 1 return text .. n end
        local start = ("x"):counted()
        function answer() return ('old'):counted() end""",
    "a wrapped built-in": """local n, plain = 0, tostring
        function tostring(value) return 'old' .. plain(value) end
        function answer() n = n + 1 return tostring(n) end""",
    "a variable that holds a function": """local n, state = 0
        local function later() n = n + 1 return 'old' .. n end
        local function first() state = later return n == 0 and later() or "restarted" end
        state = first
        function answer() return state() end""",
    "a variable that holds one of several tables": """
        local states = { a = { n = 100 }, b = { n = 0 } }
        local current = states.a
        function answer()
          if states.b.n == 0 then current = states.b end
          current.n = current.n + 1
          return 'old' .. states.b.n * (states.a.n == 100 and 1 or 0)
        end""",
    "a function that was stored while running": """local n, stored = 0, {}
        local function count() n = n + 1 return 'old' .. n end
        function on_open() stored.count = count end
        function answer() return stored.count() end""",
    "an object that was made while running": """local Class, object = {}
        Class.__index = Class
        function Class:count() self.n = self.n + 1 return 'old' .. self.n end
        function on_open() object = setmetatable({ n = 0 }, Class) end
        function answer() return getmetatable(object) == Class and object:count() end""",
    "the far end of a huge table": """local grid = {}
        for y = 1, 200 do grid[y] = {} for x = 1, 200 do grid[y][x] = 0 end end
        function answer() grid[200][200] = grid[200][200] + 1 return 'old' .. grid[200][200] end""",
    "a table with a table as its key": """local key = {} local counts = { [key] = 0 }
        function answer() counts[key] = counts[key] + 1 return 'old' .. counts[key] end""",
    "a waiting coroutine": """local n = 0
        local function count() n = n + 1 return 'old' .. n end
        function on_open() local held = count while true do wait("go") last = held() end end
        function answer() events.emit("go") return last end""",
    "a loop that the top level spawned": """local n = 0
        spawn(function() while true do wait("go") n = n + 1 last = 'old' .. n end end)
        function answer() events.emit("go") return last end""",
    "listeners that a loop registered": """
        for _, name in ipairs({ "other", "go" }) do
          local n = 0
          events.on(name, function() n = n + 1 last = 'old' .. n end)
        end
        function answer() events.emit("go") return last end""",
}


@pytest.mark.parametrize("code", COUNTERS.values(), ids=COUNTERS)
def test_repeated_reloads_bring_new_code_and_keep_the_count_in(script, code):
    script.open(code)
    assert script.ask() == "old1"
    for count, word in enumerate(["new", "newer", "newest"], 2):
        script.save(code.replace("old", word))
        assert script.ask() == f"{word}{count}"


@pytest.mark.parametrize("code", COUNTERS.values(), ids=COUNTERS)
def test_a_reload_that_fails_changes_nothing_in(script, code):
    script.open(code)
    script.ask()
    script.save(code.replace("old", "broken") + "\nerror('no')")
    assert len(script.studio.faults) == 1
    script.engine.faults.recent.clear()
    assert script.ask() == "old2"
    script.save(code.replace("old", "new"))
    assert script.ask() == "new3"


MODULE = """local M, calls = { total = 0 }, 0
    events.on("go", function() M.total = M.total + 1 end)
    function M.count() calls = calls + 1 events.emit("go") return 'old' .. calls .. M.total end
    return M"""


@pytest.mark.parametrize(
    "code",
    [
        "local m = require('m') function answer() return m.count() end",
        "function answer() return require('m').count() end",
    ],
    ids=["at the top", "in a function"],
)
def test_a_module_keeps_its_state_and_its_one_listener_when_it_is_required(script, code):
    script.open(code, m=MODULE)
    assert script.ask() == "old11"
    script.studio.save("scripts_lua/m.lua", MODULE.replace("old", "new"))
    assert script.ask() == "new22"
    script.save("local same = require('m') function answer() return same.count() end")
    assert script.ask() == "new33"


def test_a_timer_that_starts_itself_again_is_not_doubled(script):
    code = """n = 0 local function tick() n = n + 1 after(1, tick) end after(1, tick)
        function answer() return n end"""
    script.open(code)
    script.engine.step(1.01)
    script.save(code)
    for _ in range(3):
        script.engine.step(1.01)
    assert script.ask() == 4


def test_a_new_alias_works_and_a_built_in_comes_back_when_its_replacement_is_deleted(script):
    script.open("function tr() return 'mine' end function answer() return tr('x') end")
    assert script.ask() == "mine"
    script.save("t, w = tr, window function answer() return t('x') .. w.name end")
    assert script.ask() == "xw"


def test_an_edit_can_point_a_variable_at_another_function_or_table(script):
    code = """local function a() return "a" end local function b() return "b" end
        local left, right = { a }, { b } local f, t = a, left
        function answer() return a() .. b() .. left[1]() .. right[1]() .. f() .. t[1]() end"""
    script.open(code)
    script.save(code.replace("= a, left", "= b, right"))
    assert script.ask() == "ababbb"


def test_a_table_that_the_script_has_replaced_gains_a_new_field(script):
    code = "state = { n = 0 } function on_open() state = { n = 5 } end function answer() return state end"
    script.open(code)
    script.save(code.replace("n = 0", "n = 0, lives = 3"))
    assert script.ask() == {"n": 5, "lives": 3}


FIELDS = st.dictionaries(st.sampled_from("abcd"), st.integers(0, 2))


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(first=FIELDS, changes=FIELDS, edited=FIELDS)
def test_a_field_keeps_its_value_unless_the_edit_starts_it_at_another(script, first, changes, edited):
    def code(fields):
        table = ", ".join(f"{key} = {value}" for key, value in fields.items())
        writes = " ".join(f"t.inner.{key} = {value}" for key, value in changes.items())
        return f"""local t = {{ inner = {{ {table} }} }} function on_open() {writes} end
            function answer() return t end"""

    script.open(code(first))
    script.save(code(edited))
    live = first | changes
    expected = {key: (live if first.get(key) == edited.get(key) else edited).get(key) for key in "abcd"}
    found = dict(script.ask()["inner"])
    script.window.close()
    script.listener.cancel()
    assert found == {key: value for key, value in expected.items() if value is not None}


def test_a_script_near_its_memory_limit_can_be_reloaded(script):
    script.studio.start(render=False, strict=False, overrides={"script.memory_mb": 4})
    code = """local rows = {} for i = 1, 25000 do rows[i] = { n = 0 } end
        function answer() for _ = 1, 2000 do end rows[25000].n = rows[25000].n + 1 return rows[25000].n end"""
    script.open(code)
    script.ask()
    script.save(code)
    assert script.ask() == 2


def test_the_top_level_finds_a_widget_that_an_edit_of_the_layout_replaced(script):
    script.open("""local n, button = 0, ui.b
        button:on("click", function() n = n + 1 end)
        function answer() return button == ui.b and n end""")
    Pilot(script.engine).tap("w/b")
    script.studio.save("assets/ui/w.xml", LAYOUT.replace("Button", "Switch"))
    Pilot(script.engine).tap("w/b")
    assert script.ask() == 2


def test_a_script_that_is_saved_before_its_layout_is_taken_on_with_the_layout(script):
    script.open("function answer() return 'old' end")
    script.save("local label = ui.added function answer() return label.text end")
    script.engine.faults.recent.clear()
    script.studio.save("assets/ui/w.xml", LAYOUT.replace('id="l"', 'id="added" text="new"'))
    assert script.ask() == "new"


@pytest.mark.parametrize(
    ("game", "name", "button", "event", "stays_open"),
    [
        (ROOT / "systems/coir/cli/templates/game", "pause", "leave", "game.finish", False),
        (ROOT, "settings", "forget", "scores.forget", True),
    ],
    ids=["the starter's pause menu", "the demo's settings"],
)
def test_a_shipped_script_works_after_reloads_around_its_question(
    studio, game, name, button, event, stays_open
):
    for file in f"assets/ui/{name}.xml", f"scripts_lua/{name}.lua":
        (studio.folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(game / file, studio.folder / file)
    if game == ROOT:
        shutil.copytree(game / "config", studio.folder / "config", dirs_exist_ok=True)
    engine, heard = studio.start(render=False, size=(720, 1280)), []
    engine.events.on(event, heard.append)
    window, path = engine.gui.open(name), studio.folder / f"scripts_lua/{name}.lua"
    studio.announce(path)
    Pilot(engine).tap(f"{name}/{button}")
    studio.announce(path)
    engine.gui.windows[-1].close(True)
    engine.step()
    assert (heard, window.is_open, studio.faults) == ([None], stays_open, [])
