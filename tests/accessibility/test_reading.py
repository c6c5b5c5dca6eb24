import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies as st

from coir import Camera, Label, Node, PlatformError, Rectangle, Tap, UsageError, gui
from coir.backends.accesskit.nodes import accesskit_nodes
from coir.scene.nodes.accessibility import ROLES
from coir.testing import Pilot

EXAMPLES = Path(__file__).parents[2] / "examples"
ON = {"render": False, "repeatable": True, "overrides": {"plugins.accessibility": True}}


@pytest.fixture
def engine(open_engine):
    return open_engine(size=(800, 600), **ON)


@pytest.fixture
def reader(engine):
    return engine.get("accessibility")


@pytest.fixture
def show(engine, tmp_path):
    def open_window(body, attributes="", name="w", **args):
        (path := tmp_path / f"{name}.xml").write_text(f"<Window {attributes}>{body}</Window>", "utf-8")
        return engine.gui.open(path, **args)

    return open_window


def outline(reader):
    return textwrap.dedent("\n".join(str(reader.read()).split("\n")[2:])).split("\n")


def names(reader):
    return [each.name for each in reader.read().subtree() if each.name][1:]


def test_widgets_have_roles_names_values_and_states(show, reader):
    show(
        """<Label class="title" text="Shop"/><Label text=""/><Label text="Hidden" visible="false"/>
        <Row><Label text="Music"/><Slider value="9" max="4"/></Row>
        <CheckBox text="Hints" checked="true" enabled="false"/>
        <RadioGroup spoken="Level" value="a">
        <Radio id="a" text="Easy"/><Radio id="b" text="Hard"/></RadioGroup>
        <Tabs><Option text="One"/><Option text="Two"/></Tabs>
        <Dropdown spoken="Size" value="0"><Option text="Small"/></Dropdown>
        <Panel on-click="buy"><Label text="Sword"/><Label text="5 gold"/></Panel>
        <Button id="pause" autofocus="true"/><ProgressBar spin="true"/><Joystick/>
        <Column spoken-role="none"><Button text="Adornment"/></Column>"""
    )
    assert outline(reader) == [
        "heading 'Shop'",
        "label 'Music'",
        "slider 'Music' = 4.0",
        "check-box 'Hints' (disabled, checked)",
        "radio-group 'Level'",
        "  radio 'Easy' (checked)",
        "  radio 'Hard'",
        "tabs",
        "  tab 'One' (selected)",
        "  tab 'Two'",
        "dropdown 'Size' = 'Small'",
        "  option 'Small' (selected)",
        "button 'Sword 5 gold'",
        "button 'pause' (focused)",
        "progress",
    ]


def test_what_is_spoken_is_bound_and_translated(game_folder, open_engine):
    files = {
        "assets/ui/w.xml": '<Window><Button spoken="Buy {n}" spoken-hint="Shop"/></Window>',
        "assets/translations/de.po": 'msgid "Buy {n}"\nmsgstr "{n} kaufen"\n\nmsgid "Shop"\nmsgstr "Laden"\n',
    }
    engine = open_engine(game_folder(files), **ON)
    engine.gui.open("w", n=1).data.n = 2
    engine.variables["preferences.language"] = "de"
    assert engine.get("accessibility").read().find("2 kaufen").hint == "Laden"


@pytest.mark.parametrize("role", ROLES)
def test_no_role_gives_away_a_password(show, reader, role):
    field = f'<TextField password="true" text="xyzzy" spoken-role="{role}"/>'
    show(
        f'<Panel on-click="x">{field}<Slider/></Panel><ListView items="{{rows}}">{field}</ListView>', rows=[1]
    )
    elements = list(reader.read().subtree())
    sent = [
        (node.label, node.value, node.description) for e in elements for _, node in accesskit_nodes(0, e, [])
    ]
    assert "xyzzy" not in repr((elements, sent))
    assert ("•••••" in repr(sent)) == (role != "none")


def test_a_reader_edits_as_a_player_does_but_cannot_set_a_password(show, reader):
    body = '<TextField id="f" spoken="Name" text="{who}" max-length="3"/>'
    window = show(body + '<TextField spoken="Word" password="true"/>', who="")
    field = reader.read().find("Name")
    reader.perform(field, "set", "Annabel")
    reader.perform(field, "select", [1, 2])
    assert (window["f"].text, reader.read().find("Name").selection) == ("Ann", (1, 2))
    reader.perform(field, "set", "")
    assert window["f"].text == ""
    with pytest.raises(UsageError, match="does not take 'set'"):
        reader.perform(reader.read().find("Word"), "set", "xyzzy")


def test_a_slider_keeps_its_steps_and_range(show, reader):
    window = show('<Slider spoken="Volume" value="{volume}" max="10" step="2"/>', volume=0)
    slider, seen = reader.read().find("Volume"), []
    for action, value in ("set", 4.7), ("increase", None), ("set", float("nan")), ("set", "9"), ("set", 1e9):
        reader.perform(slider, action, value)
        seen.append(window.data.volume)
    assert seen == [4, 6, 6, 6, 10]


def test_each_link_can_be_followed(show, reader):
    window = show('<RichText id="t" text="[b]See[/b] the [link=a]terms[/link] or [link=b]help[/link]"/>')
    assert outline(reader) == ["label 'See the terms or help'", "  link 'terms'", "  link 'help'"]
    reader.perform(reader.read().find("help"))
    assert window["t"].link == "b"


def test_a_long_list_gives_its_rows_in_order_with_their_places(show, reader):
    window = show('<ListView id="l" spoken="Rows" items="{rows}" height="200"/>', rows=range(100_000))
    reader.read()
    for index in 500, 498:
        window["l"].scroll_to_index(index, animate=False)
        rows = reader.read().find("Rows")
    places = [row.place for row in rows.children]
    assert (rows.count, places) == (100_000, list(range(places[0], places[-1] + 1)))
    assert len(places) < 20
    reader.perform(rows.find("499"))
    assert (window["l"].selected_index, reader.read().find("499").states) == (499, ("selected",))


def test_only_the_page_in_view_is_read(show, reader):
    window = show('<PageView id="p"><Label text="One"/><Label text="Two"/></PageView>')
    window["p"].next_page()
    assert names(reader) == ["Two"]


def test_a_modal_puts_all_below_it_out_of_reach(engine, show, reader):
    Rectangle((9, 9), parent=engine.scene, spoken="Coin")
    show('<Button text="Buy"/>')
    buy = reader.read().find("Buy")
    question = engine.gui.confirm("Sure?", "Leave")
    engine.gui.toast("Saved")
    assert names(reader) == ["Leave", "Leave", "Sure?", "Cancel", "OK", "Saved"]
    assert [reader.read().find(name).role for name in ("Leave", "Saved")] == ["dialog", "status"]
    with pytest.raises(UsageError, match="out of reach"):
        reader.perform(buy)
    reader.perform(ok := reader.read().find("OK"))
    assert (question.result, "Coin" in names(reader)) == (True, True)
    with pytest.raises(UsageError, match="out of reach"):
        reader.perform(ok)


def test_labelled_nodes_are_read_while_they_are_in_view(engine, reader):
    camera = Camera(parent=engine.scene, zoom=2, focus=(1000, 1000))
    near = Rectangle((20, 10), parent=camera, position=(1050, 1000), spoken="Chest")
    Rectangle((20, 10), parent=camera, position=(100, 100), spoken="Far")
    Rectangle((20, 10), parent=near, spoken="Hidden", visible=False)
    Rectangle((20, 10), parent=Node(parent=near, spoken_role="none"), spoken="Silent")
    Label("Not labelled", parent=near)
    Label("Score 3", parent=near, spoken_role="status")
    taps = []
    near.on(Tap, lambda tap: (taps.append(tap.position), near.destroy()))
    engine.step()
    assert names(reader) == ["Chest", "Score 3"]
    chest = reader.read().find("Chest", "button")
    assert chest.bounds == (480, 290, 520, 310)
    reader.perform(chest)
    assert (taps, names(reader)) == ([(500, 300)], [])


def test_a_crowd_is_cut_short_and_leaves_nothing_behind(engine, reader):
    for _ in range(1200):
        Node(parent=engine.scene, spoken="Ant")
    assert len(reader.read().children) == 1000
    engine.scene.clear()
    assert len(engine.scene._stage.spoken) == 0


def test_a_widget_of_the_games_own_takes_a_role(engine, show, reader):
    class Stars(gui.Widget):
        value, max = 3, 5

        def nudge(self, direction):
            self.value += 1 if direction == "right" else -1

    engine.gui.register_widget(Stars)
    show('<Stars spoken="Rating" spoken-role="slider"/>')
    reader.perform(reader.read().find("Rating"), "decrease")
    assert outline(reader) == ["slider 'Rating' = 2"]


def test_announcements_repeat_and_then_go(engine, reader):
    for _ in range(2):
        engine.events.emit("accessibility.announce", "Hit")
    assert len({each.key for each in reader.read().children}) == 2
    engine.step(6)
    assert names(reader) == []


def test_any_text_is_fit_to_send(engine, show, reader):
    window = show('<TextField id="f" spoken="Field"/>')

    @settings(max_examples=40)
    @given(st.text(st.characters() | st.sampled_from("\0\ud800 "), max_size=8), st.integers(1, 300))
    def check(text, times):
        window["f"].text = window["f"].spoken_hint = text * times
        (_, run), (_, node) = accesskit_nodes(0, reader.read().find("Field"), [])
        assert "\0" not in node.value + (node.description or "")
        assert sum(run.character_lengths) == len(run.value.encode())
        assert sum(run.word_lengths) == len(run.value)

    check()


def test_a_window_without_the_extra_says_what_to_install(open_engine, monkeypatch):
    monkeypatch.setattr("coir.platform.window.Window.on_screen", True)
    monkeypatch.setitem(sys.modules, "accesskit", None)
    monkeypatch.delitem(sys.modules, "coir.backends.accesskit.bridge", raising=False)
    monkeypatch.delitem(sys.modules, "coir.backends.accesskit.adapters", raising=False)
    with pytest.raises(PlatformError, match="a11y extra"):
        open_engine(**ON)


def test_the_example_can_be_played_by_name(open_engine):
    engine = open_engine(EXAMPLES / "accessibility", **ON)
    engine.start_client()
    reader = engine.get("accessibility")
    for name in "Gold coin", "Copper coin", "Deposit":
        reader.perform(reader.read().find(name))
        Pilot(engine).wait(0.1)
    assert {"Silver coin", "0 coins", "Deposited 2"} <= set(names(reader))
