import pytest

from coir import CoirError, Model, ObservableList

OPTIONS = '<Option value="1" text="One"/><Option value="2" text="Two"/><Option value="3" text="Three"/>'


def texts(tabs):
    return [tab.text + "*" * ("checked" in tab.states) for tab in map(tabs.tab_at, range(9)) if tab]


def test_value_goes_both_ways_and_keeps_its_type(ui):
    window, changes = ui.open(f'<Tabs id="t" value="{{level}}">{OPTIONS}</Tabs>', level=2), []
    window["t"].on("change", changes.append)
    assert texts(window["t"]) == ["One", "Two*", "Three"]
    ui.pilot.tap(window["t"].tab_at(2))
    ui.pilot.tap(window["t"].tab_at(2))
    assert (window.data.level, len(changes)) == (3, 1)
    window.data.level = 1
    assert (texts(window["t"]), len(changes)) == (["One*", "Two", "Three"], 1)


def test_tabs_and_pages_follow_each_other(ui):
    tabs = '<Tabs id="t" value="{tab}"><Option text="A"/><Option text="B"/></Tabs>'
    window = ui.open(tabs + '<PageView id="p" page="{tab}" grow="1"><Stack/><Stack/></PageView>', tab=0)
    ui.pilot.tap(window["t"].tab_at(1))
    assert window["p"].page == 1
    ui.pilot.wait(1)
    ui.pilot.drag((100, 600), (600, 600))
    assert texts(window["t"]) == ["A*", "B"]


def test_options_follow_their_bindings_and_gates(ui):
    options = '<Option id="a" text="{n} new"/><Option id="b" if="n"/><Option id="c" enabled="false"/>'
    window = ui.open(f'<Tabs id="t">{options}</Tabs>', n=0)
    assert texts(window["t"]) == ["0 new*", "c"]
    window.data.n = 4
    assert texts(window["t"]) == ["4 new*", "b", "c"]
    ui.pilot.tap(window["t"].tab_at(2).world_bounds.center)
    assert window["t"].value == "a"


def test_items_are_followed(ui):
    items = ObservableList([Model(id=7, name="Bow")])
    tabs = ui.open('<Tabs id="t" items="{items}" text-field="name" value-field="id"/>', items=items)["t"]
    assert texts(tabs) == ["Bow*"]
    items.insert(0, {"id": 8, "name": "{axe}"})
    assert texts(tabs) == ["{axe}", "Bow*"]
    items[1].name = "Longbow"
    assert (texts(tabs), tabs.value, tabs.selected_index) == (["{axe}", "Longbow*"], 7, 1)


def test_many_tabs_scroll_to_the_chosen_one(ui):
    tabs = ui.open('<Tabs id="t" items="{items}" value="20"/>', items=range(30))["t"]
    assert tabs.tab_at(20).world_bounds.center[0] == pytest.approx(360, abs=1)


def test_keys_choose(ui):
    tabs = ui.open(f'<Tabs id="t" value="2">{OPTIONS}</Tabs>')["t"]
    tabs.focus()
    ui.pilot.press("right")
    ui.pilot.press("enter")
    assert tabs.value == "3"


def test_change_can_remove_the_chosen_tab(ui):
    tabs = ui.open('<Tabs id="t" items="{items}"/>', items=(items := ObservableList("abc")))["t"]
    tabs.on("change", lambda _: items.remove(tabs.value))
    ui.pilot.tap(tabs.tab_at(2))
    assert texts(tabs) == ["a", "b"]


@pytest.mark.parametrize(
    ("xml", "words"),
    [
        ("<Option/>", "directly in <Tabs>"),
        ("<Tabs><Label/></Tabs>", "cannot hold a <Label>"),
        ('<Tabs items="{items}"/>', "text-field"),
    ],
)
def test_mistakes_name_the_file_and_the_remedy(ui, xml, words):
    with pytest.raises(CoirError, match=rf"(?s)window1\.xml.*{words}"):
        assert ui.open(xml, items=[{"name": "a"}]).root.size
