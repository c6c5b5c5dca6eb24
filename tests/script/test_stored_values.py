"""Every Lua value comes back from a save or a variable as it was."""

import pytest

SAME = """
local function same(a, b)
  if type(a) ~= type(b) or math.type(a) ~= math.type(b) then return false end
  if type(a) ~= "table" then return a == b and (a ~= 0 or 1 / a == 1 / b) or (a ~= a and b ~= b) end
  for key, item in pairs(a) do if not same(item, b[key]) then return false end end
  for key in pairs(b) do if a[key] == nil then return false end end
  return true
end
"""
VALUES = [
    'string.pack("<i4", -2)',
    '"\\0\\xed\\xa0\\x80\\xc3\\xf5\\x80\\x80\\x80 é"',
    '{ ["\\xff"] = "\\xfe", ["\\xfe"] = { "\\x80" }, text = "Jörg" }',
    "{ 1, 1.0, -0.0, 0/0, 1/0, math.maxinteger, math.mininteger, 2^63 }",
    '{ [1] = "a", [3] = "c", [1000000] = "far" }',
    '{ "a", "b", n = 2, [0] = "zero", [-1] = {}, [1.5] = false, ["1"] = "text" }',
    "{ [true] = 1, [false] = 0, [2] = {} }",
    "{ {}, { {} } }",
    "{}",
    "false",
]


@pytest.fixture
def run(open_engine, game_folder, tmp_path):
    folder = game_folder(
        {
            "assets/ui/w.xml": '<Window script="w.lua"/>',
            "scripts_lua/w.lua": "",
            "config/a.xml": '<variables><string name="preferences.blob"/></variables>',
        }
    )

    def run(code):
        """In an engine of its own, with the same user folder each time."""
        (folder / "scripts_lua/w.lua").write_text(f"{SAME} function on_open() {code} end", "utf-8")
        with open_engine(folder, render=False, user_dir=tmp_path / "user") as engine:
            return vars(engine.gui.open("w").data).get("result")

    return run


def test_values_come_back_from_a_save_and_its_summary_in_a_later_run(run):
    values = f"local values = {{ {', '.join(VALUES)} }} "
    run(values + "for n, value in ipairs(values) do saves.save(n, value, { summary = value }) end")
    check = """local result = {}
        for _, slot in ipairs(saves.slots()) do
          local n = tonumber(slot.name)
          result[n] = same(saves.load(n), values[n]) and same(slot.summary, values[n])
        end
        window.data.result = result"""
    assert run(values + check) == [True] * len(VALUES)


def test_values_come_back_whatever_the_slot_held_before(run):
    check = f"""local values, result = {{ {", ".join(VALUES)}, {{ [true] = "a", [3] = "c" }} }}, true
        for _, old in ipairs(values) do for _, new in ipairs(values) do
          saves.save("a", old); saves.load("a"); saves.save("a", new)
          result = result and same(saves.load("a"), new)
          saves.delete("a")
        end end
        window.data.result = result"""
    assert run(check) is True


def test_values_come_back_from_a_variable_and_as_a_default(run):
    check = f"""local result = {{}}
        for n, value in ipairs({{ {", ".join(VALUES)} }}) do
          variables.set("kept", value)
          result[n] = same(variables.get("kept"), value) and same(saves.load("empty", value), value)
        end
        window.data.result = result"""
    assert run(check) == [True] * len(VALUES)


def test_values_come_back_from_a_model_and_from_its_save(run):
    check = f"""local result = {{}}
        for n, value in ipairs({{ {", ".join(VALUES)} }}) do
          window.data.kept = value
          saves.save("a", window.data)
          result[n] = same(window.data.kept, value) and same(saves.load("a").kept, value)
        end
        window.data.result = result"""
    assert run(check) == [True] * len(VALUES)


def test_a_label_that_is_bound_to_half_a_character_is_drawn(open_engine, game_folder):
    layout = '<Window script="w.lua"><Label id="name" text="{name}"/></Window>'
    script = 'function on_open() window.data.name = ("Jörg"):sub(1, 2) end'
    engine = open_engine(game_folder({"assets/ui/w.xml": layout, "scripts_lua/w.lua": script}))
    window = engine.gui.open("w")
    engine.step()
    assert window["name"].text == "J\udcc3"


def test_a_binary_string_comes_back_from_a_saved_variable_in_a_later_run(run):
    run(f'variables.set("preferences.blob", {VALUES[1]})')
    assert run(f'window.data.result = variables.get("preferences.blob") == {VALUES[1]}') is True


@pytest.mark.parametrize("value", ["{ [true] = 1, [1] = 2 }", "{ [false] = 1, [0] = 2 }", "{ print }"])
def test_a_table_that_could_not_come_back_is_refused(run, value):
    code = f'window.data.result = {{ (pcall(saves.save, "a", {value})), saves.exists("a") }}'
    assert run(code) == [False, False]
