from itertools import product

import pytest
from hypothesis import given, strategies as st

from coir import Node
from coir.core.errors import CoirError, ConfigError, UnknownNameError
from coir.gui import Column, Widget

CARD = """<Component name="Card"><Param name="title"/><Param name="icon-size" default="8"/>
  <Column gap="$icon-size"><Label id="title" text="$(title)s: $$5"/><Slot/></Column>
</Component>"""


def footprint(ui):
    stats = ui.engine.stats()
    return stats["scene"]["nodes"], stats["events"]["listeners"], stats["gui"]


@pytest.fixture
def ui(ui):
    ui.start(overrides={"features.debugger": False})  # It would make nodes to show a fault.
    return ui


def test_spelling_letter_case_namespaces_and_comments_make_no_difference(ui):
    schema = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="ui.xsd"'
    window = ui.open(f"""<Window {schema}><!-- note -->
        <LABEL id="a" fontSize=" 30 " TEXT_COLOR="Red" anchor="Top-Left" enabled="False">
          Two
          words </LABEL></Window>""")
    widget = window["a"]
    assert (widget.text, widget.font_size, widget.text_color) == ("Two words", 30, (255, 0, 0, 255))
    assert (widget.anchor, widget.enabled) == ("top-left", False)


def test_content_keeps_its_no_break_spaces(ui):
    assert ui.open('<Label id="a"> 5\xa0km\n away </Label>')["a"].text == "5\xa0km away"


@pytest.mark.parametrize(
    ("text", "edges"),
    [("1", (1, 1, 1, 1)), ("1 2", (1, 2, 1, 2)), ("1, 2, 3", (1, 2, 3, 2)), ("1 2 3 4", (1, 2, 3, 4))],
)
def test_edges_are_written_as_in_css(ui, text, edges):
    assert ui.open(f'<Row id="a" padding="{text}"/>')["a"].padding == edges


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ("<Buton/>", "no widget named <Buton>. Did you mean 'Button'"),
        ('<Label font-sise="3"/>', "no attribute 'font-sise' for <Label>. Did you mean 'font-size'"),
        ('<Button on-clik="a"/>', "Did you mean 'on-click'"),
        ('<Row justify="centre"/>', "Did you mean 'center'"),
        ('<Row width="-3"/>', "width cannot be '-3'"),
        ('<Row width="nan"/>', "width cannot be 'nan'"),
        ('<Row padding="1 2 3 4 5"/>', "one to four numbers"),
        ('<Grid columns="0"/>', "The least it can be is 1"),
        ('<Row fill="nocolor"/>', "fill cannot be 'nocolor'"),
        ('<Row if="features.debuger"/>', "Did you mean 'features.debugger'"),
        ('<Row feature="features.debuger"/>', "Did you mean 'features.debugger'"),
        ('<Row width="{word}"/>', "width cannot be 'wide'"),
        ('<Row id="fine"/>', "'fine' is used twice"),
        ('<Row min-width="1" minWidth="2"/>', "given twice"),
        ('<Label text="a">b</Label>', "text is given twice"),
        ('<Label text="a" text-plural="b"/>', "no number to follow"),
        ('<Label text="{word:zz}"/>', "'zz' is not a format"),
        ("<Row/>stray", "loose text"),
        ("<Window/>", "cannot be inside another"),
        ("<Row></Column>", "mismatch"),
        ("<Card/>", "needs 'title'"),
        ('<Card title="a" titel="b"/>', "no attribute 'titel'"),
        ("<Cart/>", "Did you mean 'Card'"),
        ('<Component name="Row"><Label/></Component>', "a name of its own"),
        ('<Component name="A"><Row/><Row/></Component>', "not a whole component"),
        ('<Component name="A"><Row/></Component><A><Row/></A>', "no place for children"),
        (
            '<Component name="A"><Param name="size"/><Row gap="$sise"/></Component><A size="1"/>',
            "mean 'size'",
        ),
        ('<Component name="A"><Row><A/></Row></Component><A/>', "Does a component use itself"),
        ("<Row>" * 65 + "</Row>" * 65, "more than 64 deep"),
        (f'<Row if="{"not " * 40}word"/>', "too long"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_gives_the_file_line_and_remedy_and_leaves_nothing_behind(ui, mistake, message):
    ui.write("assets/ui/components/Card.xml", CARD)
    before = footprint(ui)
    with pytest.raises(ConfigError, match=rf"shop\.xml:3: .*{message}"):
        ui.open(f'<Window>\n<Button id="fine" text="{{word}}"/>\n{mistake}\n</Window>', "shop", word="wide")
    assert footprint(ui) == before


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ('<Image src="ui/shop.xnl"/>', "no such file: .*shop.xnl. Did you mean"),
        ('<Image src="ui/shop.xml"/>', "shop.xml"),
        ('<Button icon="{word}.png"/>', "no such file: .*wide.png"),
        ('<Panel skin="none.png"/>', "no such file"),
        ('<Label text="Hi" font="none.ttf"/>', "no such file"),
    ],
)
def test_an_asset_that_fails_in_layout_gives_the_line_once_and_the_rest_is_laid_out(ui, mistake, message):
    before = footprint(ui)
    layout = f'<Window>\n<Stack height="70">\n{mistake}</Stack><Row id="a" height="5"/></Window>'
    window = ui.open(layout, "shop", word="wide")
    with pytest.raises(ConfigError, match=rf"shop\.xml:3: .*{message}"):
        ui.engine.step()
    ui.engine.step()
    assert ui.box(window["a"]) == (0, 70, 720, 5)
    window.close()
    assert footprint(ui) == before


def test_many_faults_in_layout_do_not_blank_a_players_window(ui):
    ui.start(strict=False).gui.register_widget(type("Broken", (Widget,), {"refresh": lambda _: 1 / 0}))
    window = ui.open('<Broken height="1"/>' * 80 + '<Row id="a" height="5"/>')
    assert (ui.box(window["a"]), ui.engine.faults.count) == ((0, 80, 720, 5), 80)


def test_in_a_players_game_a_missing_image_has_a_stand_in_and_the_log_gives_its_line(ui, capsys):
    ui.start(strict=False)
    assert ui.open('\n<Image id="a" src="none.png" anchor="top"/>', "shop")["a"].size == (64, 64)
    assert "shop.xml:2: The fault above" in capsys.readouterr().err


def test_a_missing_layout_suggests_the_nearest_and_a_link_to_one_gives_its_line(ui):
    window = ui.open('\n<Button id="a" opens="shpo"/>', "shop")
    with pytest.raises(CoirError, match=r"Did you mean 'ui/shop.xml'"):
        window.gui.open("shpo")
    with pytest.raises(ConfigError, match=r"shop\.xml:2: .*shpo"):
        ui.pilot.tap(window["a"])


def test_the_root_must_be_a_window(ui):
    ui.write("assets/ui/a.xml", "<Column/>")
    with pytest.raises(ConfigError, match=r"a\.xml:1: The root is <Column>"):
        ui.engine.gui.open("a")


@pytest.mark.parametrize("in_file", [True, False])
def test_a_component_takes_parameters_children_and_attributes_for_its_root(ui, in_file):
    if in_file:
        ui.write("assets/ui/components/Card.xml", CARD)
    uses = '<Card id="a" title="Hat" padding="3"><Row id="extra"/></Card>'
    uses += '<Card id="b" title="{w}" icon-size="2"/>'
    window = ui.open(("" if in_file else CARD) + uses, w="Cap")
    assert (window["a/title"].text, window["b/title"].text) == ("Hats: $5", "Caps: $5")
    assert (window["a"].gap, window["b"].gap, window["a"].padding.top) == (8, 2, 3)
    assert window["extra"].parent is window["a"]


def test_a_component_can_hand_its_parameters_and_slot_to_another(ui):
    outer = '<Component name="Big"><Param name="of"/><Card title="Big $of"><Slot/></Card></Component>'
    window = ui.open(f'{CARD}{outer}<Big id="a" of="hat"><Label id="inner" text="$of"/></Big>')
    assert (window["a/title"].text, window["a/inner"].text) == ("Big hats: $5", "$of")


def test_a_mistake_in_a_component_names_the_components_file(ui):
    ui.write("assets/ui/components/Card.xml", CARD.replace("<Slot/>", "\n<Lable/>"))
    with pytest.raises(ConfigError, match=r"Card\.xml:3: .*Did you mean 'Label'"):
        ui.open('<Card title="a"/>')


@pytest.mark.parametrize("body", ["<Row><C{0}/><C{0}/></Row>", "<C{0}><Slot/><Slot/></C{0}>"])
def test_components_that_multiply_are_stopped(ui, body):
    levels = "".join(f'<Component name="C{n + 1}">{body.format(n)}</Component>' for n in range(28))
    with pytest.raises(ConfigError, match="more than 50,000 widgets"):
        ui.open(f'<Component name="C0"><Row><Slot/></Row></Component>{levels}<C28/>')


def test_an_edited_layout_or_component_is_read_again_at_the_next_opening(ui):
    ui.write("assets/ui/components/Card.xml", CARD)
    ui.open('<Card title="Hat"/>', "a").close()
    ui.open('<Card title="Boot"/>', "a").close()
    ui.write("assets/ui/components/Card.xml", CARD.replace("$$5", "$$50"))
    assert ui.engine.gui.open("a")["title"].text == "Boots: $50"


@given(
    st.lists(
        st.tuples(st.sampled_from(["add", "name", "move", "end"]), *[st.integers(0, 5)] * 2), max_size=12
    )
)
def test_an_id_finds_what_a_search_of_the_tree_finds(ui, steps):
    window = ui.open('<Column id="a"><Column id="b"/></Column>')

    def outcome(find, widget, path):
        try:
            return find(widget, path)
        except UnknownNameError as error:
            return str(error)

    for verb, first, second in steps:
        widgets = list(window.root.widgets_within())
        one, other = widgets[first % len(widgets)], widgets[second % len(widgets)]
        if verb == "add":
            Column(parent=one, name="abc"[second % 3])
        elif verb == "name":
            one.name = "abc"[second % 3 :][: second // 3]
        elif verb == "move" and one not in other.lineage():
            one.parent = other
        elif verb == "end" and one is not window.root:
            one.destroy()
        for widget, path in product(window.root.widgets_within(), ["a", "b", "c", "a/b", "b/b"]):
            assert outcome(Column.find, widget, path) == outcome(Node.find, widget, path)
    window.close()
