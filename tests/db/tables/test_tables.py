import csv
import io
import json
import subprocess
import sys
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from decimal import Decimal
from enum import Enum, Flag, auto
from typing import Literal

import openpyxl
import pytest
from hypothesis import given, settings, strategies as st

from coir import AssetError, TableError, UnknownNameError, UsageError, column
from coir.db.tables.files import TableFileManager
from tests.files import CORPUS


class Kind(Enum):
    WEAPON = 1
    MAGIC_ITEM = 2


@dataclass(frozen=True)
class Item:
    id: str
    kind: Kind
    price: int
    drop_chance: float
    tags: tuple[str, ...] = ()
    rare: bool = False


@dataclass
class Monster:
    id: int
    drops: list[str] = column(refers="items")
    becomes: int | None = column(refers="monsters", default=None)


ITEMS = (
    Item("épée", Kind.WEAPON, 1500, 0.25, ("old", "sharp"), True),
    Item("wand", Kind.MAGIC_ITEM, -20, 1234.5, ("old",)),
)
HEADER = "id,kind,price,drop_chance,tags,rare\n"
ROWS = "épée,weapon,1500,0.25,old|sharp,true\nwand,magic_item,-20,1234.5,old,\n"
CLEAN = HEADER + ROWS
GRID = list(csv.reader(io.StringIO(CLEAN)))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "game/assets/tables").mkdir(parents=True)
    return tmp_path / "game/assets/tables"


@pytest.fixture
def game(open_engine, folder):
    return open_engine(folder.parents[1], render=False, size=(400, 400))


@pytest.fixture
def load(game, folder):
    def load(content, kind=None, file="items.csv", **options):
        (folder / file).write_bytes(content.encode() if isinstance(content, str) else content)
        return game.tables.load(file.partition(".")[0], kind, **options)

    return load


@pytest.fixture
def values(load):
    """Reads cells as one column of a type."""

    def values(kind, *cells, separator=",", **options):
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows([("id", "value"), *enumerate(cells)])
        row_class = dataclass(type("Row", (), {"__annotations__": {"id": int, "value": kind}}))
        return [row.value for row in load(text.getvalue(), row_class, **options).rows]

    return values


def workbook(merged=(), **sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(data)
    return data.getvalue()


AS_PEOPLE_SAVE_IT = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": CLEAN.replace(",", ";").replace(".", ",").replace("15", "1.5").replace("12", "1.2"),
    "thousands commas": CLEAN.replace("1500", '"1,500"').replace("1234.5", '"1,234.50"'),
    "thousands spaces": CLEAN.replace("1500", "1\u202f500"),
    "accounting": CLEAN.replace("-20", "(20)").replace("1500", "$1500.00").replace("0.25", "25%"),
    "sep line": "sep=;\r\n" + CLEAN.replace(",", ";"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "utf-16": CLEAN.encode("utf-16"),
    "headings": "ID, Kind ,Price (gold),Drop Chance,TAGS,Rare?\n" + ROWS,
    "title": "Items, second draft\nExported:,today\n\n" + CLEAN,
    "comments": "# id,kind,price\n" + HEADER + "// first\n,,,,,\n \n#axe,weapon,1,1,,\n" + ROWS + "---\n",
    "header again": CLEAN + HEADER,
    "types row": HEADER + "string,string,int,float,string[],bool\n" + ROWS,
    "units row": HEADER + ",,gold,%,,\n" + ROWS,
    "total row": CLEAN + "Total,,1480,,,\n",
    "short and long rows": CLEAN.replace("old,\n", "old\n").replace("true", "true,,"),
    "spellings": CLEAN.replace("magic_item", "Magic Item").replace("true", "YES").replace("|", "; "),
}


@pytest.mark.parametrize("form", AS_PEOPLE_SAVE_IT)
def test_a_table_reads_the_same_however_it_was_saved(load, form):
    assert load(AS_PEOPLE_SAVE_IT[form], Item).rows == ITEMS


@pytest.mark.parametrize("form", list(AS_PEOPLE_SAVE_IT)[:12])
def test_numbers_read_the_same_with_no_class(load, form):
    rows = load(AS_PEOPLE_SAVE_IT[form]).rows
    assert [repr((row["price"], row["drop_chance"])) for row in rows] == ["(1500, 0.25)", "(-20, 1234.5)"]


@pytest.mark.parametrize("form", ["title", "comments", "types row", "units row", "total row"])
def test_the_header_and_data_are_found_with_no_class(load, form):
    assert load(AS_PEOPLE_SAVE_IT[form]).rows == load(CLEAN).rows


@pytest.mark.parametrize("top", ["# id,name\n", "My items,v2\n\nid,name\n", "id,name\n\n"])
def test_a_header_that_looks_like_a_comment_or_a_title_is_told_apart(load, top):
    assert load(top + "1,axe\n2,bow\n").rows == ({"id": 1, "name": "axe"}, {"id": 2, "name": "bow"})


def test_one_column_of_lists_stays_one_column(load):
    assert list(load("name\naxe\nbow|arrow\n")) == ["axe", "bow|arrow"]


SWORD = {"kind": 1, "price": 1500, "dropChance": 0.25, "tags": ["old", "sharp"], "rare": True}
WAND = {"kind": "magic_item", "price": "-20", "drop_chance": 1234.5, "tags": "old", "rare": None}
RECORDS = [{"id": "épée"} | SWORD, {"id": "wand"} | WAND]
XML_ROWS = """
<item id="épée" kind="weapon" price="1500" drop-chance="0.25" rare="1">
<tags><t>old</t><t>sharp</t></tags></item>
<item id="wand"><kind>2</kind><price>-20</price><DropChance>1234,5</DropChance><tags>old</tags></item>"""


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("items.TSV", CLEAN.replace(",", "\t")),
        ("items.json", json.dumps(RECORDS)),
        ("items.json", json.dumps({"version": 3, "rows": RECORDS})),
        ("items.json", json.dumps({"épée": SWORD, "wand": WAND})),
        ("items.json", json.dumps(GRID)),
        ("items.json", f'// "Items\n{json.dumps(RECORDS)[:-1]}, /* more */ ]'),
        ("items.xml", f"<items>{XML_ROWS}</items>"),
        ("items.xml", f"<game><items>{XML_ROWS}</items></game>"),
        ("items.xlsx", workbook(Notes=[["Read me"]], Sheet2=[[], ["Title"], *([None, *r] for r in GRID)])),
    ],
    ids=lambda value: value[:10] if isinstance(value, str) else "",
)
def test_every_format_gives_the_same_rows(load, file, content):
    assert load(content, Item, file).rows == ITEMS


def test_a_sheet_is_chosen_by_name_and_keeps_its_own_types(game, folder):
    days = [["id", "on", "rate", "zone"], [1, date(2024, 1, 2), 1.125, "cave"], [2, None, 0.1 + 0.2, None]]
    (folder / "all.xlsx").write_bytes(workbook(["D2:D3"], Days=days, Other=[["a", "b"]]))
    assert game.tables["all#days"].rows == (
        {"id": 1, "on": "2024-01-02", "rate": 1.125, "zone": "cave"},
        {"id": 2, "on": None, "rate": 0.3, "zone": "cave"},
    )
    with pytest.raises(AssetError, match="several sheets: Days, Other"):
        game.tables["all"]
    with pytest.raises(AssetError, match="Did you mean 'Days'"):
        game.tables["all#dais"]


class Element(Flag):
    FIRE = auto()
    ICE = auto()


MARCH, JANUARY = date(2024, 3, 31), date(2024, 1, 2)


@pytest.mark.parametrize(
    ("kind", "cells", "expected"),
    [
        (float, ["1.125", "2.250"], [1.125, 2.25]),
        (float, ["1.125", "2,5"], [1125, 2.5]),
        (float, ["1,125", "2,5", "\u22121e3", "7-", "1'000,5"], [1.125, 2.5, -1000, -7, 1000.5]),
        (int, ["9007199254740993", "1,500", "3.0"], [9007199254740993, 1500, 3]),
        (int | None, ["", "n/a", "4"], [None, None, 4]),
        (str, ["007", "n/a", "#ff8800", "two\nlines"], ["007", "n/a", "#ff8800", "two\nlines"]),
        (date, ["31/03/2024", "02/01/24"], [MARCH, JANUARY]),
        (date, ["3/31/2024", "1/2/2024"], [MARCH, JANUARY]),
        (date, ["02.01.2024", "Jan 2nd, 2024", "2-Jan-24", "2024/1/2", "2024年1月2日"], [JANUARY] * 5),
        (datetime, ["2 Jan 2024 6:30 PM UTC"], [datetime(2024, 1, 2, 18, 30, tzinfo=UTC)]),
        (time, ["6:30", "12:05 am"], [time(6, 30), time(0, 5)]),
        (list[int], ["1,500", "", "[2, 3]"], [[1, 500], [], [2, 3]]),
        (list[float], ["1,5;2,5"], [[1.5, 2.5]]),
        (list[float], ["1,5;2,5", "3,5"], [[1.5, 2.5], [3.5]]),
        (list[int], ["1,500;2,000", "7"], [[1500, 2000], [7]]),
        (tuple[str, int], ["gem|3"], [("gem", 3)]),
        (Element, ["Fire, ice"], [Element.FIRE | Element.ICE]),
        (Literal["up", "down"], ["UP"], ["up"]),
        (Decimal, ["0.10"], [Decimal("0.10")]),
        (dict[str, int], ['{"gem": 2}'], [{"gem": 2}]),
    ],
)
def test_cells_become_their_declared_type(values, kind, cells, expected):
    assert values(kind, *cells) == expected


@pytest.mark.parametrize(
    ("kind", "cell", "separator", "cause", "options", "expected"),
    [
        (float, "1,500", ",", "could be 1.5 or 1500", {"decimal": ","}, 1.5),
        (float, "1.500", ";", "could be 1.5 or 1500", {"decimal": ","}, 1500),
        (int, "1.500", ",", "could be 1.5 or 1500", {"decimal": ","}, 1500),
        (date, "01/02/2024", ",", "day or the month", {"day_first": False}, JANUARY),
    ],
)
def test_an_ambiguous_value_is_refused_until_it_is_settled(
    values, kind, cell, separator, cause, options, expected
):
    with pytest.raises(TableError, match=cause):
        values(kind, cell, separator=separator)
    assert values(kind, cell, separator=separator, **options) == [expected]


@pytest.mark.parametrize(
    ("kind", "cell"),
    [
        (int, "1.5"),
        (int, "1_0"),
        (float, "inf"),
        (float, "1,2,3"),
        (bool, "2"),
        (date, "45382"),
        (str, "#REF!"),
    ],
)
def test_a_wrong_value_is_never_guessed_at(values, kind, cell):
    with pytest.raises(TableError, match=r"items.csv:2: column 'value'"):
        values(kind, cell)


@pytest.mark.parametrize(
    ("kind", "cells"),
    [
        (list[int], ["101,102", "301;302"]),
        (list[int], ["101 102", "301"]),
        (set[int], ["[101,102]", "301|302"]),
        (list[float], ["101,102", "1.5;2.5"]),
        (tuple[float, ...], ["1,2", "3;4"]),
    ],
)
def test_a_list_with_another_separator_is_never_read_as_one_number(values, kind, cells):
    with pytest.raises(TableError, match=r"items.csv:2: column 'value'.*one number or several"):
        values(kind, *cells)


def test_rows_never_share_a_list(values):
    first, second = values(list[str], "a|b", "a|b")
    assert first == second
    assert first is not second


def test_all_mistakes_come_at_once_with_their_places(game, folder):
    bad = [["Items"], GRID[0], ["axe", "wepon", 1.5, 1], ["bow", 1, None, "#DIV/0!"], ["axe", 1, 1, 1]]
    (folder / "items.xlsx").write_bytes(workbook(Gear=bad))
    (folder / "monsters.csv").write_text('id,drops,becomes\n1,"axe\nbow",2\n2,bows,3\n3,a,b,c\n')
    with pytest.raises(TableError) as caught:
        game.tables.load_all({"items": Item, "monsters": Monster})
    assert [(p.path.name, p.sheet, p.row, p.column) for p in caught.value.problems] == [
        *(
            ("items.xlsx", "Gear", *at)
            for at in [(3, "kind"), (3, "price"), (4, "price"), (4, "drop_chance")]
        ),
        ("items.xlsx", "Gear", 5, "id"),
        *(("monsters.csv", "", *at) for at in [(4, "drops"), (4, "becomes"), (5, "")]),
    ]
    lines = str(caught.value).splitlines()
    assert lines[0].endswith(
        "row 3, column 'kind': 'wepon' is not one of the choices. Did you mean 'WEAPON'?"
    )
    assert lines[5].endswith("monsters.csv:4: column 'drops': items has no row 'bows'. Did you mean 'bow'?")
    assert game.stats()["db"]["table"]["items"] == game.stats()["db"]["table_file"]["references"] == 0


def test_references_are_checked_against_a_table_that_is_not_loaded(load, folder):
    (folder / "items.csv").write_text(CLEAN, "utf-8")
    monsters = load("id,drops,becomes\n1,wand|épée,2\n2,,\n", Monster, "monsters.csv")
    assert monsters.rows == (Monster(1, ["wand", "épée"], 2), Monster(2, [], None))


def test_a_failed_reload_keeps_the_table_that_was_loaded(game, load):
    items = load(CLEAN, Item)
    with pytest.raises(TableError, match=r"no column 'price'\. Did you mean 'prize'"):
        load(CLEAN.replace("price", "prize"), Item)
    assert game.tables["items"] is items


def test_a_column_can_be_renamed_bounded_unique_parsed_and_part_of_the_key(load):
    @dataclass(kw_only=True)
    class Step:
        quest: str = column(key=True)
        step: int = column(key=True, min=1, max=9)
        code: int = column(heading="Hex", unique=True, parse=lambda text: int(text, 16))
        seen: list[str] = field(default_factory=list)

        def __post_init__(self):
            if self.code == 13:
                raise ValueError("That is unlucky")

    assert load("quest,step,hex\na,1,ff\na,2,10\n", Step)["a", 2].code == 16
    with pytest.raises(TableError) as caught:
        load("quest,step,hex\na,0,1\na,2,1\na,2,z\nb,1,d\n", Step)
    assert [problem.row for problem in caught.value.problems] == [2, 3, 4, 4, 5]


def test_rows_are_found_by_key_and_by_value(load):
    items = load(CLEAN, Item)
    assert (items["wand"], items.get("axe"), list(items)) == (ITEMS[1], None, ["épée", "wand"])
    assert items.where(tags="old") == list(ITEMS)
    assert items.where(tags="old", kind=Kind.WEAPON) == [ITEMS[0]]
    assert items.where(price=3) == []
    with pytest.raises(UnknownNameError, match="Did you mean 'wand'"):
        items["wnd"]
    with pytest.raises(UnknownNameError, match="Did you mean 'price'"):
        items.where(prize=3)


def test_with_no_class_the_first_column_is_the_key_and_codes_stay_text(load):
    levels = load("Level,Zip Code,Color,Open\n1,007,#7ade76,TRUE\n2,12,,false\n")
    assert levels[1] == {"level": 1, "zip_code": "007", "color": "#7ade76", "open": True}
    assert levels[2]["color"] is None


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("items.csv", "", "is empty"),
        ("items.csv", 'id,name\n1,"axe\n2,"bow"\n', r"csv:2: A quote is never closed"),
        ("items.csv", 'id,name\n1,"axe', r"csv:2: A quote is never closed"),
        ("items.csv", "id,Name,name\n1,a,b\n", "Columns 2 and 3 have the same heading"),
        ("items.json", '[\n{"id": 1}\n{"id": 2}]', "json:3: This is not JSON"),
        ("items.json", '{"a": {}, "a": {}}', "stands twice"),
        ("items.json", "[" * 100_000, "nested too deeply"),
        ("items.json", "3", "holds no table"),
        ("items.xml", "<a>\n<b></a>", "xml:2"),
        ("items.xlsx", "id,name", "cannot be read"),
    ],
    ids=lambda value: value[:12],
)
def test_a_broken_file_is_refused_with_its_cause(load, file, content, message):
    with pytest.raises(AssetError, match=message):
        load(content, None, file)


def test_a_workbook_with_a_stray_far_cell_is_refused_before_it_is_read(game, folder):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD5000"] = "x"
    book.save(folder / "items.xlsx")
    with pytest.raises(AssetError, match="5,000 rows and 16,384 columns"):
        game.tables["items"]


def test_a_wrong_name_or_class_is_explained(game, load):
    load(CLEAN)
    with pytest.raises(AssetError, match="Did you mean 'items'"):
        game.tables["itens"]
    with pytest.raises(UsageError, match="@dataclass"):
        game.tables.load("items", dict)


def test_a_file_that_is_held_is_not_read_again(game, folder):
    (folder / "items.csv").write_text(CLEAN, "utf-8")
    game.db.get(TableFileManager).acquire("tables/items.csv")
    (folder / "items.csv").write_text("")
    assert game.tables.load("items", Item).rows == ITEMS


def test_any_text_and_numbers_survive_any_separator(load):
    @dataclass
    class Row:
        id: int
        name: str
        weight: float

    names = st.text('ab é中,;|"\t\n', min_size=1).map(lambda text: f"x{text}x")

    @settings(max_examples=60)
    @given(st.lists(st.tuples(names, st.floats(-1e9, 1e9)), min_size=1, max_size=5), st.sampled_from(",;\t"))
    def check(records, separator):
        rows, text = [Row(number, *record) for number, record in enumerate(records)], io.StringIO()
        lines = [("id", "name", "weight"), *(vars(row).values() for row in rows)]
        csv.writer(text, delimiter=separator).writerows(lines)
        assert list(load(text.getvalue(), Row, decimal=".").rows) == rows

    check()


def test_numbers_read_the_same_in_every_locale(values):
    @settings(max_examples=60)
    @given(st.lists(st.integers(-(10**9), 10**9), min_size=1), st.sampled_from([",.", ".,", " ,", "'."]))
    def check(cents, marks):
        cells = [f"{each / 100:,.2f}".translate(str.maketrans(",.", marks)) for each in cents]
        assert values(float, *cells) == [each / 100 for each in cents]

    check()


def test_any_text_gives_a_table_or_a_message(load):
    @settings(max_examples=150)
    @given(st.lists(st.sampled_from([*',;\n\n"#.-1( ', "id", "tags", "Total", "price"])), st.booleans())
    def check(parts, is_typed):
        try:
            outcome = repr(load("".join(parts), Item if is_typed else None))
        except AssetError as error:
            outcome = str(error)
        assert "items" in outcome

    check()


@pytest.mark.parametrize("kind", [Item, None])
def test_layouts_and_scripts_read_tables(game, load, game_folder, kind):
    load(CLEAN, kind)
    game_folder(
        {
            "assets/ui/shop.xml": """
                <Window script="shop.lua"><Column>
                  <Label id="top" text="{tables.items.length}, {tables.items.wand.price}"/>
                  <ListView id="list" height="200" items="{tables.items}"><Label text="{item.id}"/></ListView>
                </Column></Window>""",
            "scripts_lua/shop.lua": """
                function on_open(args)
                  events.emit("said", { tables.count("items"), tables.get("items", "wand").price,
                    tables.get("items", "axe") == nil, tables.rows("items")[1].id,
                    tables.rows("items", { kind = args.kind })[1].id })
                end""",
        }
    )
    said = []
    game.events.on("said", said.append)
    window = game.gui.open("shop", kind="MAGIC_ITEM" if kind else "magic_item")
    game.step()
    assert said == [[2, -20, True, "épée", "wand"]]
    assert window["top"].text == "2, -20"
    assert {"épée", "wand"} <= {getattr(node, "text", "") for node in window["list"].subtree()}


TEXTS = """\
,en,DE,Russian,context,plural,notes
KEY_HELLO,Hello!,Hallo!,,,,a greeting
Open,,Öffnen,,,,
Open,,Geöffnet,,sign,,
# A comment
# of players,,Spielerzahl,,,,
{n} coin,,{n} Münze | {n} Münzen,{n} монета|{n} монеты|{n} монет,,{n} coins,
"""


def test_translations_come_from_a_column_for_each_language(open_engine, game_folder):
    po = 'msgid "KEY_HELLO"\nmsgstr "Servus!"\n'
    folder = game_folder({"assets/translations/texts.csv": TEXTS, "assets/translations/de_AT.po": po})
    engine = open_engine(folder, render=False, overrides={"preferences.language": "de_AT"})
    texts = engine.translations
    assert texts.languages == ["de", "de_AT", "en", "ru"]
    assert [*map(texts.gettext, ["KEY_HELLO", "Open", "# of players"])] == [
        "Servus!",
        "Öffnen",
        "Spielerzahl",
    ]
    assert texts.gettext("Open", context="sign") == "Geöffnet"
    engine.variables["preferences.language"] = "ru"
    assert (texts.language, texts.gettext("KEY_HELLO")) == ("ru", "Hello!")
    assert texts.ngettext("{n} coin", "{n} coins", 5) == "{n} монет"


def test_a_text_that_is_translated_twice_is_reported(open_engine, game_folder):
    with pytest.raises(TableError, match=r"texts.csv:3: column 'de': 'Open' is translated twice"):
        open_engine(
            game_folder({"assets/translations/texts.csv": "en,de\nOpen,Auf\nOpen,Offen\n"}), render=False
        )


def test_a_game_with_no_tables_or_saves_imports_nothing_for_them():
    code = "import coir, sys; coir.EngineSystem(render=False).step(); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"chardet", "python_calamine", "coir.db.tables.manager", "coir.db.saves.manager"} & set(
        modules.split()
    )


@pytest.mark.skipif(not CORPUS.is_dir(), reason="The corpus is absent")
def test_real_tables_give_their_facts_and_rows(engine):
    entries = json.loads((CORPUS / "expected.json").read_text("utf-8"))
    tables = {CORPUS / name: facts for name, facts in entries.items() if facts["kind"] == "table"}
    assert tables
    for path, expected in tables.items():
        kind = engine.db.kinds.of(path)
        facts = kind.facts(engine.db.assets, str(path)) | {"kind": kind.name}
        assert (
            facts.pop("left_out_count", 0)
            == len(facts.pop("left_out", ()))
            == 2 * len(expected.get("sheets", ()))
        )
        assert facts == {name: value for name, value in expected.items() if name != "encoding"}
        for name, sheet in expected.get("sheets", {}).items():
            assert len(engine.tables[f"{path}#{name}"]) == sheet["row_count"] - 3
        if "sheets" not in expected:
            assert len(engine.tables[str(path)]) == expected.get(
                "child_count", expected.get("row_count", 0) - 1
            )
