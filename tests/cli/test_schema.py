from pathlib import Path

import pytest
from click.testing import CliRunner
from lxml import etree

import coir
from coir.cli import main

GUI = Path(coir.__file__).parent / "gui"
ROOT = Path(__file__).parents[2]
GAME = {
    "client/main.py": """
from coir import INT
from coir.gui import Attribute, Widget

class Stars(Widget):
    '''A rating.'''
    events = {**Widget.events, "rated-high": "It got five."}
    count = Attribute(INT, 3, "How many are lit.", minimum=0, maximum=5)

def main(engine):
    engine.gui.register_widget(Stars)
""",
    "assets/ui/components/Card.xml": """<Component><Param name="title"/><Param name="tint" default="red"/>
        <Panel fill="$tint"><Label text="$title"/><Slot/></Panel></Component>""",
    "assets/ui/components/Offer.xml": '<Component><Card title="Offer"/></Component>',
    "assets/ui/components/Loop.xml": "<Component><Loop/></Component>",
    "assets/ui/components/Card copy.xml": "<Component><Panel/></Component>",
    "assets/ui/shop.xml": """<Window>
        <Component name="Price"><Param name="gold"/><Label text="$gold"/></Component>
        <Price gold="5"/></Window>""",
    "assets/ui/bank.xml": """<Window>
        <Component name="Price"><Param name="gems"/><Label text="$gems"/></Component>
        <Price gems="5"/></Window>""",
    "assets/ui/broken.xml": "<Window>",
}


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    for name, text in GAME.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    result = CliRunner().invoke(main, ["schema", str(folder)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    assert "broken.xml" in result.stderr
    assert "Card copy" in result.stderr
    return folder


@pytest.fixture(scope="module")
def schema(game):
    return etree.XMLSchema(file=str(game / "assets/ui/coir.xsd"))


def test_the_built_in_files_and_the_games_own_are_valid(schema, game):
    own = [game / name for name in GAME if name.endswith(".xml") and "broken" not in name]
    for path in GUI / "style/theme.xml", *GUI.glob("layouts/*.xml"), *own:
        assert schema.validate(etree.parse(path)), schema.error_log


def test_the_demos_layouts_are_valid(tmp_path):
    CliRunner().invoke(main, ["schema", str(ROOT), "--out", str(tmp_path / "a.xsd")], catch_exceptions=False)
    schema = etree.XMLSchema(file=str(tmp_path / "a.xsd"))
    for path in GUI / "style/theme.xml", *ROOT.glob("assets/ui/**/*.xml"):
        assert schema.validate(etree.parse(path)), schema.error_log


@pytest.mark.parametrize(
    ("content", "valid"),
    [
        ('<Button id="buy" class="danger" on-click="shop.buy" if="not closed">Buy</Button>', True),
        ('<Label text="{n} coin" text-plural="{n} coins" width="50%" height="auto" margin="1 2 3"/>', True),
        ('<Label align="{side}" opacity="{fade}" visible="{gold >= 1}" width="{n}%" fill="{tint}"/>', True),
        ('<Panel fill="tomato" border-color="#fff8" shadow-offset="0, -2.5" clip="yes"/>', True),
        ('<Stars count="5" on-rated-high="thanks"/>', True),
        ('<Card title="Hi" padding="4"><Offer tint="blue">\n</Offer></Card>', True),
        ("<Buton/>", False),
        ('<Button txt="Buy"/>', False),
        ('<Label on-change="x"/>', False),
        ('<Label align="middle"/>', False),
        ('<Label opacity="2"/>', False),
        ('<Label width="wide"/>', False),
        ('<Label visible="maybe"/>', False),
        ('<Panel fill="tomatoe"/>', False),
        ('<Panel padding="1 2 3 4 5"/>', False),
        ("<Column>loose text</Column>", False),
        ("<Window/>", False),
        ('<Stars count="6"/>', False),
        ("<Card/>", False),
        ("<Offer><Label/></Offer>", False),
    ],
)
def test_the_schema_and_the_reader_agree(schema, game, open_engine, tmp_path, content, valid):
    layout = tmp_path / "layout.xml"
    layout.write_text(f"<Window>{content}</Window>")
    assert schema.validate(etree.parse(layout)) is valid, schema.error_log
    engine = open_engine(game, render=False)
    engine.start_client()
    if valid:
        engine.gui.open(layout, n=2)
    else:
        with pytest.raises(coir.ConfigError):
            engine.gui.open(layout)


@pytest.mark.parametrize(
    "rule", ['<style fill="red"/>', '<style select="Button" radius="round"/>', "<rule/>"]
)
def test_a_bad_theme_is_refused(schema, rule):
    assert not schema.validate(etree.fromstring(f"<theme>{rule}</theme>"))


def test_a_file_may_point_to_the_schema(schema, open_engine, tmp_path):
    pointer = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="coir.xsd"'
    for text in f"<Window {pointer}/>", '<?xml-model href="coir.xsd"?><Window/>':
        (tmp_path / "a.xml").write_text(text)
        assert schema.validate(etree.parse(tmp_path / "a.xml"))
        assert open_engine(render=False).gui.open(tmp_path / "a.xml").is_open


def test_editors_are_given_the_docs(game):
    text = (game / "assets/ui/coir.xsd").read_text("utf-8")
    assert all(doc in text for doc in ("A rating.", "How many are lit.", "It got five."))


def test_a_missing_folder_is_one_message(tmp_path):
    result = CliRunner().invoke(main, ["schema", str(tmp_path / "absent")])
    assert result.exit_code == 1
    assert "no such folder" in result.stderr
