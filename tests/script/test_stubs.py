import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from lupa.lua54 import LuaRuntime

from coir.cli import main

CLIENT = '''
    from coir import INT, Property
    from coir.gui import Widget

    class Dial(Widget):
        methods = ("spin",)
        notch = Property(INT, 0, "Where it points.")

        def spin(self, turns: int, *, back: bool = False) -> int:
            """Turns it."""
            self.notch += -turns if back else turns
            return self.notch

    def main(engine):
        engine.gui.register_widget(Dial)
'''
LUA_OWN = """_G _VERSION assert coroutine error getmetatable ipairs math next pairs pcall print rawequal
    rawget rawlen rawset require select setmetatable string table tonumber tostring type utf8 xpcall"""


@pytest.fixture
def stubs(game_folder):
    folder = game_folder({"client/main.py": CLIENT})
    assert CliRunner().invoke(main, ["stubs", str(folder)]).exit_code == 0
    return (folder / "scripts_lua" / "coir.d.lua").read_text(encoding="utf-8")


@pytest.fixture
def provided(game):
    """Every global and member that a script really has, but Lua's own."""
    game.open("""
        for name, value in pairs(_G) do
          say(name)
          for member in next, type(value) == "table" and value or {} do say(name .. "." .. member) end
        end
    """)
    return {name for name in game.said if name.partition(".")[0] not in LUA_OWN.split()}


def test_the_annotations_are_lua_and_declare_exactly_what_scripts_get(stubs, provided):
    LuaRuntime().execute(stubs)
    assert set(re.findall(r"^(?:function )?([\w.]+)(?:\(| = )", stubs, re.MULTILINE)) == provided


def test_every_class_that_is_named_is_declared(stubs):
    assert set(re.findall(r"coir\.[A-Z]\w+", stubs)) == set(re.findall(r"@class (coir\.\w+)", stubs))


def test_a_games_own_widget_is_annotated_and_scriptable(stubs, game):
    assert "---@field notch integer # Where it points." in stubs
    assert "---Turns it.\n---@param turns integer\n---@param options? {back?: boolean}\n" in stubs
    game.engine.start_client()
    game.add("ui.dial.notch = 9 say(ui.dial:spin(4 / 2, {back = true}))")
    game.write({"assets/ui/shop.xml": '<Window script="shop.lua"><Dial id="dial"/></Window>'})
    game.gui.open("shop")
    assert game.said == [7]


def test_the_manual_names_everything_and_its_example_works(provided, game):
    manual = (Path(__file__).parents[2] / "docs" / "lua.md").read_text(encoding="utf-8")
    assert [name for name in provided if f"`{name}" not in manual] == []
    layout, code = (re.search(f"```{kind}\n(.*?)```", manual, re.DOTALL)[1] for kind in ("xml", "lua"))
    game.write({"assets/ui/store.xml": layout, "scripts_lua/shop.lua": code})
    game.engine.variables["player.gold"] = 30
    window = game.gui.open("store", price=20)
    window["buy"].activate()
    game.gui["gui.confirm"].close(True)
    game.step(0.5, frames=3)
    assert (window.result, game.engine.variables["player.gold"]) == ("sword", 10)
