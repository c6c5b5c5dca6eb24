import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from coir.gui import Label
from coir.testing import Pilot

FORM = """
    <Window>
      <Label id="title" text="Shop"/>
      <Label id="gold" text="0"/>
      <TextField id="name"/>
      <Button id="buy" text="Buy"/>
      <Label id="hint" text="Tap"/>
      <ListView id="list" items="{rows}" height="100"><Label text="{item}" height="20"/></ListView>
    </Window>
"""


@pytest.fixture
def shop(studio):
    studio.write("assets/ui/shop.xml", FORM)
    return studio.start(size=(400, 500)).gui.open("shop", rows=list(range(100)))


def test_an_edit_keeps_widgets_listeners_typing_and_scrolling(studio, shop):
    pilot, clicks, buy = Pilot(studio.engine), [], shop["buy"]
    buy.on("click", clicks.append)
    shop["gold"].text = "30"
    shop["hint"].destroy()
    shop["list"].scroll_to_index(50, animate=False)
    extra = Label(parent=shop.root, text="From code")
    pilot.tap("shop/name")
    pilot.type("Ann")
    edited = FORM.replace('"Shop"', '"Store"').replace('text="{item}"', 'text="No. {item}"')
    studio.save(
        "assets/ui/shop.xml",
        edited.replace('<Button id="buy" text="Buy"/>', '<Row><Button id="buy" text="Get"/></Row>'),
    )
    pilot.type("e")
    pilot.tap("shop/buy")
    assert [shop[name].text for name in ("title", "gold", "name", "buy")] == ["Store", "30", "Anne", "Get"]
    assert (clicks, shop["list"].row_at(50).text, studio.faults) == ([buy], "No. 50", [])
    assert [child.name for child in shop.root.children] == ["title", "gold", "name", "", "list", ""]
    assert (shop.root.children[-1], buy.source.line) == (extra, 5)


@pytest.mark.parametrize("wrong", ["<Lable/>", "<Label>", '<Label text="{app.nothing}"/>'])
def test_a_broken_layout_changes_nothing_and_names_its_line(studio, shop, wrong):
    nodes = studio.engine.step() or studio.engine.stats()["scene"]["nodes"]
    studio.save("assets/ui/shop.xml", f'<Window><Label id="title" text="New"/>\n{wrong}</Window>')
    assert (shop["title"].text, studio.engine.stats()["scene"]["nodes"]) == ("Shop", nodes)
    assert [fault.split(" ")[0] for fault in studio.faults] == ["shop.xml:2:"]


def test_components_and_the_theme_reload(studio):
    studio.write("assets/ui/components/Card.xml", '<Component><Panel id="p" height="40"/></Component>')
    studio.write("assets/ui/theme.xml", '<Theme><style select="Panel" fill="#ff0000"/></Theme>')
    studio.write("assets/ui/w.xml", "<Window><Card/></Window>")
    window = studio.start().gui.open("w")
    studio.save("assets/ui/components/Card.xml", '<Component><Panel id="p" height="60"/></Component>')
    studio.save("assets/ui/theme.xml", '<Theme><style select="Panel" fill="#0000ff"/></Theme>')
    studio.save("assets/ui/theme.xml", '<Theme>\n<style select="Panel" fill="blurple"/></Theme>')
    assert (window["p"].height, studio.pixel(100, 70)) == (60, (0, 0, 255))
    assert [fault.split(" ")[0] for fault in studio.faults] == ["theme.xml:2:"]


_options = st.sampled_from(
    ["", 'class="title"', 'width="50"', 'fill="#804020"', 'if="no"', 'opacity="0.5"', 'margin="{n}"']
)
_leaves = st.builds(
    lambda tag, text, options: f'<{tag} ID text="{text}" {options}/>',
    st.sampled_from(["Label", "Button", "CheckBox"]),
    st.sampled_from(["A", "Bb", "{n}", "x {n}"]),
    _options,
)
_trees = st.recursive(
    _leaves,
    lambda inner: st.builds(
        lambda tag, options, children: f"<{tag} ID {options}>{''.join(children)}</{tag}>",
        st.sampled_from(["Row", "Column", "Panel", "ScrollView"]),
        _options,
        st.lists(inner, max_size=3),
    ),
    max_leaves=6,
)


@st.composite
def layouts(draw):
    text = "".join(draw(st.lists(_trees, max_size=3)))
    for name in draw(st.permutations([*"abcdef", "", "", ""])):
        text = text.replace(" ID", f' id="{name}"' if name else "", 1)
    return f"<Window>{text.replace(' ID', '')}</Window>"


def patched_and_fresh(studio, name, before, after):
    gui = studio.engine.gui
    studio.write(f"assets/ui/{name}.xml", before)
    window = gui.open(name, n=7, no=False)
    studio.engine.step()
    studio.save(f"assets/ui/{name}.xml", after + " " * len(before))
    studio.engine.step(1)
    patched = np.asarray(studio.engine.screenshot())
    window.close()
    window = gui.open(name, n=7, no=False)
    studio.engine.step(), studio.engine.step(1)
    fresh = np.asarray(studio.engine.screenshot())
    window.close()
    return patched, fresh


@settings(max_examples=60)
@given(layouts(), layouts())
def test_any_edit_looks_as_the_new_layout_does_when_opened(studio, before, after):
    studio.engine or studio.start(size=(240, 240))
    assert np.array_equal(*patched_and_fresh(studio, "w", before, after))
    assert studio.faults == []


COUNTER = """
    local util = require("util")
    local STEP, count = 1, 0
    seen = {}
    local function show() ui.l.text = util.format(count) end
    local function tick() variables["ticks"] = "old" end
    every(1, function() variables["top"] = (variables.get("top", 0)) + 1 end)

    function on_open() every(1, tick) end
    function on_click()
      count = count + STEP
      seen[#seen + 1] = count
      show()
      variables["seen"] = #seen
    end
"""


@pytest.fixture
def counter(studio):
    studio.write("scripts_lua/util.lua", 'return { format = function(n) return "n=" .. n end }')
    studio.write("scripts_lua/c.lua", COUNTER)
    studio.write(
        "assets/ui/c.xml", '<Window script="c.lua"><Label id="l"/><Button id="b" text="+"/></Window>'
    )
    window = studio.start(render=False, strict=False, size=(300, 300)).gui.open("c")

    def click():
        Pilot(studio.engine).tap("c/b")
        return window["l"].text

    return click


def test_a_script_takes_new_code_and_constants_and_keeps_its_variables(studio, counter):
    variables = studio.engine.variables
    assert [counter(), counter()] == ["n=1", "n=2"]
    studio.save("scripts_lua/c.lua", COUNTER.replace("= 1, 0", "= 10, 0").replace('"old"', '"new"'))
    assert counter() == "n=12"
    studio.save("scripts_lua/util.lua", 'return { format = function(n) return n .. "!" end }')
    assert (counter(), variables["seen"]) == ("22!", 4)
    studio.engine.step(1)
    assert (variables["ticks"], variables["top"], studio.faults) == ("new", 1, [])


@pytest.mark.parametrize("wrong", ["if then", "error('no')", "while true do end"])
def test_a_broken_script_leaves_the_old_one_running(studio, counter, wrong):
    counter()
    studio.save("scripts_lua/c.lua", COUNTER.replace("+ STEP", "+ 100") + wrong)
    studio.engine.step(1)
    assert (counter(), studio.engine.variables["top"]) == ("n=2", 1)
    assert [fault.split(" ")[0] for fault in studio.faults] == ["c.lua:15:"]


def test_a_script_that_has_failed_starts_again_when_it_is_mended(studio, counter):
    studio.save("scripts_lua/c.lua", "function on_click() nothing() end")
    assert (counter(), len(studio.faults)) == ("", 1)
    studio.save("scripts_lua/c.lua", COUNTER + "function on_update() variables['updated'] = true end")
    assert (counter(), studio.engine.variables["updated"]) == ("n=1", True)


def test_every_widget_of_the_gallery_can_be_added_by_an_edit(studio):
    gallery = Path(__file__).parents[2] / "examples/gallery"
    shutil.copytree(gallery / "assets", studio.folder / "assets")
    studio.start(size=(360, 640))
    text = (gallery / "assets/ui/gallery.xml").read_text(encoding="utf-8")
    patched, fresh = patched_and_fresh(studio, "gallery", "<Window/>", text)
    assert (np.array_equal(patched, fresh), len(np.unique(fresh)) > 100) == (True, True)


@pytest.mark.parametrize("wrong", ["<Lable/>", '<Label text="{app.nothing}"/>'])
def test_a_window_opens_as_it_was_after_a_broken_save(studio, shop, wrong):
    studio.save("assets/ui/shop.xml", f"<Window>\n{wrong}</Window>")
    shop.close()
    studio.engine.step()
    assert (studio.engine.gui.open("shop", rows=[])["title"].text, len(studio.faults)) == ("Shop", 1)


def test_a_closed_window_shows_its_mistake_once_and_takes_the_component_that_it_lacked(studio, shop):
    shop.close()
    studio.engine.step()
    studio.save("assets/ui/shop.xml", "<Window>\n<Card/></Window>")
    studio.save("assets/ui/other.xml", "<Window/>")
    assert [fault.split(" ")[0] for fault in studio.faults] == ["shop.xml:2:"]
    studio.save("assets/ui/components/Card.xml", '<Component><Label id="l" text="Ace"/></Component>')
    assert studio.engine.gui.open("shop")["l"].text == "Ace"


def test_a_save_that_keeps_the_size_and_the_time_counts(studio, shop):
    before = (studio.folder / "assets/ui/shop.xml").stat()
    path = studio.write("assets/ui/shop.xml", FORM.replace("Shop", "Mall"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    studio.announce(path)
    assert shop["title"].text == "Mall"


@pytest.mark.parametrize(
    "script",
    [
        """
        local Class = {}
        Class.__index = Class
        function Class:count() self.n = self.n + 1 return "old" .. self.n end
        local object = setmetatable({ n = 0 }, Class)
        function on_click() ui.l.text = object:count() end""",
        """
        cells = {}
        for i = 1, 30000 do cells[i] = i end
        local n = 0
        function on_click() n = n + 1 ui.l.text = "old" .. n end""",
    ],
    ids=["a class that only its objects reach", "a huge table"],
)
def test_a_script_keeps_its_count_with(studio, counter, script):
    studio.save("scripts_lua/c.lua", script)
    assert counter() == "old1"
    studio.save("scripts_lua/c.lua", script.replace("old", "new"))
    assert (counter(), studio.faults) == ("new2", [])


def test_a_layout_can_drop_its_script_and_take_it_again(studio, counter):
    layout = (studio.folder / "assets/ui/c.xml").read_text(encoding="utf-8")
    counter(), counter()
    studio.save("assets/ui/c.xml", layout.replace(' script="c.lua"', ""))
    assert counter() == "n=2"
    studio.save("assets/ui/c.xml", layout)
    assert (counter(), studio.faults) == ("n=1", [])
