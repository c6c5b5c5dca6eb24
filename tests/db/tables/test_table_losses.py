"""Nothing in a table's file is lost or misread without a word."""

import io
import json
import plistlib
import zipfile
from dataclasses import dataclass, make_dataclass
from datetime import datetime
from decimal import Decimal
from typing import Literal

import openpyxl
import pytest
from hypothesis import given, settings, strategies as st

from coir import AssetError, TableError, column
from tests.cli.command import coir


@dataclass(frozen=True)
class Row:
    id: str
    price: int = 0
    name: str = ""


HEADER = "id,price,name\n"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "game/assets/tables").mkdir(parents=True)
    return tmp_path / "game/assets/tables"


@pytest.fixture
def game(open_engine, folder):
    return open_engine(folder.parents[1], render=False)


@pytest.fixture
def load(game, folder):
    def load(content, kind=Row, file="items.csv", **options):
        (folder / file).write_bytes(content.encode() if isinstance(content, str) else content)
        return game.tables.load(file, kind, **options)

    return load


def workbook(rows, merged=(), formats=(), replace=None):
    book, data, edited = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    for cell, code in formats:
        book.active[cell].number_format = code
    book.save(data)
    with zipfile.ZipFile(data) as source, zipfile.ZipFile(edited, "w") as target:
        for name in source.namelist():
            part = source.read(name).replace(b"<v />", b"<v></v>").replace(b"<v/>", b"<v></v>")
            target.writestr(name, part.replace(*replace) if replace else part)
    return edited.getvalue()


def test_a_file_that_is_cut_before_its_last_cell_never_gives_a_wrong_row(load):
    text = HEADER + "épée,1500,Sword\nwand,900,Wand"
    for end in range(text.index("wand") + 1, text.index(",Wand") + 1):
        with pytest.raises(TableError, match=r"items\.csv:3: .*cut short"):
            load(text[:end])
    with pytest.raises(TableError, match="middle of a character"):
        load(f"{text}é".encode()[:-1])


@pytest.mark.parametrize(
    "rows", ["axe,1,Axe\nwand,900,", "axe,1,Axe\nwand,900\n", "axe,1\nwand,900", "wand,900,\n# end"]
)
def test_a_whole_file_needs_no_final_line_end(load, rows):
    assert load(HEADER + rows)["wand"] == Row("wand", 900)


@pytest.mark.parametrize("kind", [Row, None])
@pytest.mark.parametrize("last", ["sum,300,Sigma", "Total,300,Eclipse", "total,7,"])
def test_a_row_that_is_only_named_as_a_total_is_data(load, last, kind):
    table = load(f"{HEADER}add,100,Plus\nmul,200,Times\n{last}\n", kind)
    assert (len(table), table.left_out) == (3, ())


@pytest.mark.parametrize("rows", ["add,100\nmul,200\nsum,300\n", "Axe,100\nBow,200\nTotal,300\n"])
def test_a_row_that_could_be_a_total_is_refused(load, rows):
    with pytest.raises(TableError, match=r"csv:4: This row could be data, or the total"):
        load("id,price\n" + rows)


@pytest.mark.parametrize(
    "rows", ["long,Long\nshort,Short\n", "text,Text\nimage,Image\n", "(none),\naxe,Axe\n"]
)
def test_a_first_row_that_only_resembles_types_or_units_is_data(load, rows):
    assert len(load("id,name\n" + rows)) == 2


def test_every_row_that_is_left_out_is_listed_logged_and_inspected(game, load, folder):
    rows = "string,int,string\n#general,5,Chat\n\naxe,1,Axe\n---\n" + HEADER + "bow,2,Bow\nTotal,3,\n"
    table = load("Shop\n" + HEADER + rows)
    expected = [(1, "title"), (3, "types"), (4, "comment"), (7, "rule"), (8, "header"), (10, "total")]
    assert ([each[:2] for each in table.left_out], list(table)) == (expected, ["axe", "bow"])
    assert table.left_out[2].cells == ("#general", "5", "Chat")
    record = list(game.logger.ring)[-1]
    assert (record.message, record.fields["count"]) == ("rows of a table are left out", 6)
    assert game.tables.listing()[0][0] == "items.csv (left out: 6)"
    facts = json.loads(coir("inspect", folder / "items.csv", "--json").stdout)
    assert [(each["row"], each["reason"]) for each in facts["left_out"]] == expected


def test_each_row_is_data_or_is_listed(load):
    names = st.sampled_from(
        ["axe", "#a", "# b", "//c", "sum", "Total", "---", "(g)", "int", "id", r"\#d", ""]
    )

    @settings(max_examples=100)
    @given(st.lists(st.tuples(names, st.sampled_from(["1", "2", "int", "(g)"])), max_size=5))
    def check(rows):
        kind = make_dataclass("Pair", [("name", str, ""), ("value", str, "")])
        text = "name,value\n" + "".join(f"{a},{b}\n" for a, b in [("bow", "9"), *rows])
        table = load(text, kind, strict=False)
        assert len(table) + len(table.left_out) + len(table.problems) == len(rows) + 1

    check()


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("items.csv", HEADER + "\\#general,5,\n"),
        ("items.csv", HEADER + '"#general",5,\n'),
        ("items.xlsx", workbook([["id", "price"], ["\\#general", 5]])),
        ("items.json", '[{"id": "#general", "price": 5}]'),
    ],
    ids=["backslash", "quotes", "xlsx", "json"],
)
def test_a_key_can_begin_with_a_comment_mark(load, file, content):
    assert load(content, file=file).rows == (Row("#general", 5),)


def test_a_comment_stays_one_where_every_cell_is_quoted(load):
    assert list(load('"id","price"\n"#axe","1"\n"bow","2"\n')) == ["bow"]


@pytest.mark.parametrize(
    ("file", "content"),
    [
        *(("items.csv", f"id,{name}\naxe,5\n") for name in ("prise", "Pirce (gold)", "prices", "pric")),
        ("items.xlsx", workbook([["id", "prise"], ["axe", 5]])),
        ("items.json", '[{"id": "bow", "price": 1}, {"id": "axe", "prise": 5}]'),
        ("items.xml", '<t><r id="bow" price="1"/><r id="axe" prise="5"/></t>'),
    ],
    ids=range(7),
)
def test_a_misspelt_heading_is_refused(load, file, content):
    with pytest.raises(TableError, match="looks like a misspelling of 'price'"):
        load(content, file=file)


@pytest.mark.parametrize(
    ("field", "heading"),
    [
        ("price", "notes"),
        ("weight", "height"),
        ("pos_x", "pos_y"),
        ("slot1", "slot2"),
        ("hp", "mp"),
        ("min_damage", "max_damage"),
        ("name", "name_de"),
    ],
)
def test_another_column_is_no_misspelling(load, field, heading):
    table = load(f"id,{heading}\naxe,5\n", make_dataclass("Row", [("id", str), (field, int, 0)]))
    assert (getattr(table["axe"], field), table.unread_columns) == (0, (heading,))


def test_an_empty_column_settles_a_near_heading(load):
    assert load("id,prize,price\naxe,5,\n")["axe"] == Row("axe")


@pytest.mark.parametrize(
    ("file", "content"),
    [
        ("items.csv", HEADER + "axe,dear,\nbow,2,\n"),
        ("items.csv", HEADER + "axe,1,500,Axe\nbow,2,\n"),
        ("items.csv", "id,price,\naxe,1,500\nbow,2,\n"),
        ("items.csv", HEADER + "axe,1,\nbow,2,\naxe,3,\n"),
        ("items.csv", HEADER + "bow,2,\naxe,1"),
        ("items.json", '[{"id": "axe", "price": 1, "price": 2}, {"id": "bow", "price": 2}]'),
        ("items.json", '{"axe": {"price": 1}, "axe": {}, "bow": {"price": 2}}'),
        ("items.xlsx", workbook([["id", "price"], ["bow", 2], ["axe", "=B2*2"]])),
        (
            "items.xlsx",
            workbook([["id", "price"], ["bow", 2], ["axe", "=B2"]], replace=(b"<v></v>", b"<v>0</v>")),
        ),
    ],
    ids=range(9),
)
def test_in_a_running_game_a_bad_row_is_an_error_when_it_is_used(game, load, file, content):
    with pytest.raises(TableError):
        load(content, file=file)
    game.faults.strict = False
    table = load(content, file=file)
    assert (table.rows, len(table.problems), game.faults.count) == ((Row("bow", 2),), 1, 1)
    for use in (table.__getitem__, table.get):
        with pytest.raises(TableError, match=file):
            use("axe")
    with pytest.raises(TableError):
        load(content, file=file, strict=True)


def test_a_bad_row_moves_no_other_row_and_changes_no_type(load):
    table = load("price,weight\n1,2\n1,x,y\n1,3\n", None, strict=False)
    assert dict(table) == {0: {"price": 1, "weight": 2}, 2: {"price": 1, "weight": 3}}


@pytest.mark.parametrize("text", ["id,prise\naxe,1\n", "price\n1\n", "id,price\naxe,dear\n"])
def test_a_mistake_in_every_row_refuses_the_table_in_any_game(load, text):
    with pytest.raises(TableError):
        load(text, strict=False)


def test_a_column_with_no_heading_is_listed_and_does_not_hide_the_header(load):
    table = load("id,price,,\naxe,1,old,dear\nbow,2,new,cheap\n", None)
    assert (table["axe"], table.unread_columns) == ({"id": "axe", "price": 1}, ("column 3", "column 4"))


def test_a_file_with_none_of_the_fields_is_refused(load):
    with pytest.raises(TableError, match="No heading names a field"):
        load("axe,1\nbow,2\n", make_dataclass("Row", [("price", int, 0)]))


def test_a_workbook_gives_what_its_cells_show(load):
    rows = [["id", "low", "high", "uid"], ["Weapons"], [7, 5, None, 1234], [12, 1, "=1+1", 1]]
    data = workbook(rows, ["A2:D2", "B3:C3"], [("A3", "000"), ("A4", "000")], (b"<v></v>", b"<v>2</v>"))
    table = load(data, None, "items.xlsx")
    assert [[*row.values()] for row in table.rows] == [["007", 5, 5, 1234], ["012", 1, 2, 1]]
    assert [each[:2] for each in table.left_out] == [(2, "title")]
    huge = workbook([["id"], [1234]], replace=(b">1234<", b">9007199254740993<"))
    assert list(load(huge, None, "items.xlsx")) == [9007199254740993]


@pytest.mark.parametrize(
    ("kind", "cell", "expected"),
    [
        (str, '"Big" sword', '"Big" sword'),
        (int, "9007199254740993.0", 9007199254740993),
        (list[str], "(a)|(b)", ["(a)", "(b)"]),
        (list[str], '["a,b", "c"]', ["a,b", "c"]),
        (list[list[int]], "[[1, 2], [3]]", [[1, 2], [3]]),
        (Decimal, "1.234,50", Decimal("1234.5")),
        (Literal["A+", "A-", "A"], "a+", "A+"),
        (int, "10²", None),
        (Literal["A", "B"], "A+", None),
    ],
)
def test_a_cell_is_read_as_meant_or_refused(load, kind, cell, expected):
    text, row = f"id\tvalue\n1\t{cell}\n", make_dataclass("Row", [("id", int), ("value", kind)])
    if expected is None:
        with pytest.raises(TableError, match="column 'value'"):
            load(text, row, "items.tsv")
    else:
        assert load(text, row, "items.tsv")[1].value == expected


@pytest.mark.parametrize(
    ("file", "content", "expected"),
    [
        ("a.csv", 'id,%\n1,9007199254740993\n2,"1,000,000"\n', {"id": 1, "%": 9007199254740993}),
        ("a.json", '{"axe": {"id": 1}}', {"id": 1, "key": "axe"}),
        ("a.json", '{"$schema": "x", "axe": {"hp": 1}}', {"id": "axe", "hp": 1}),
        ("a.json", '[null, {"id": 1}]', {"id": 1}),
        (
            "a.xml",
            '<t><r id="1"><tip>Deals <b>5</b> more</tip></r></t>',
            {"id": 1, "tip": "Deals <b>5</b> more"},
        ),
    ],
)
def test_with_no_class_no_value_is_dropped(load, file, content, expected):
    assert load(content, None, file).rows[0] == expected


def test_none_is_not_taken_for_a_default_that_is_something(load):
    text = "id,cap\naxe,none\n"
    assert load(text, make_dataclass("Row", [("id", str), ("cap", int | None, 100)]))["axe"].cap is None
    with pytest.raises(TableError, match="'none' does not fit"):
        load(text, make_dataclass("Row", [("id", str), ("cap", int, 100)]))


def test_names_that_differ_only_in_signs_stay_apart(load):
    kind = make_dataclass("Row", [("up", int, column(heading="HP+")), ("down", int, column(heading="HP-"))])
    assert load('[{"HP+": 1, "HP-": 2}]', kind, "items.json").rows == (kind(1, 2),)
    with pytest.raises(TableError, match="same heading"):
        load('[{"id": "axe", "Price": 1, "price": 2}]', file="items.json")


BY_NAME = {"axe": {"price": "5", "name": "Axe"}, "bow": {"price": 2}}
LISTED = [{"id": key} | row for key, row in BY_NAME.items()]


@pytest.mark.parametrize("form", [plistlib.FMT_XML, plistlib.FMT_BINARY])
@pytest.mark.parametrize("root", [BY_NAME, LISTED, {"version": 1, "rows": LISTED}, BY_NAME | {"version": 1}])
def test_a_plist_is_a_table_and_plain_data(game, load, folder, root, form):
    assert load(plistlib.dumps(root, fmt=form), file="items.plist").rows == (
        Row("axe", 5, "Axe"),
        Row("bow", 2),
    )
    assert game.tables.data("items") == root
    assert json.loads(coir("inspect", folder / "items.plist", "--json").stdout)["row_count"] == 3


def test_a_plist_with_no_rows_gives_its_values_and_a_nested_table_goes_by_name(game, load):
    flat = {"speed": 2.5, "title": "Cave", "made": datetime(2024, 3, 31), "items": BY_NAME}
    table = load(plistlib.dumps(flat), None, "level.plist")
    assert (table["speed"]["value"], table["made"]["value"]) == (2.5, "2024-03-31T00:00:00Z")
    assert game.tables.load("level#items", Row)["axe"].price == 5
    assert load(plistlib.dumps([[0, 1], [1, 0]]), None, "grid.plist")[0] == {"value": [0, 1]}


def test_a_script_reads_a_plist_and_check_names_a_damaged_one(game, folder, game_folder):
    (folder / "levels.plist").write_bytes(plistlib.dumps({"waves": [{"foes": ["bat", "rat"]}]}))
    script = 'function on_open() events.emit("said", tables.data("levels").waves[1].foes[2]) end'
    root = game_folder({"assets/ui/w.xml": '<Window script="w.lua"/>', "scripts_lua/w.lua": script})
    said = []
    game.events.on("said", said.append)
    game.gui.open("w")
    game.step()
    assert (said, coir("check", root).exit_code) == (["rat"], 0)
    game_folder({"assets/cut.plist": "<plist><dict><key>a</key>"})
    assert "cut.plist:1: The plist is damaged" in coir("check", root).stdout


def test_any_plist_comes_back_whole_and_can_be_inspected(game, folder):
    words = st.text("abI _", max_size=3)
    values = st.integers(-9, 9) | st.booleans() | words | st.binary(max_size=2) | st.floats(-9, 9)
    nested = st.recursive(
        values, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3)
    )

    @settings(max_examples=80)
    @given(st.lists(nested, max_size=3) | st.dictionaries(words.filter(bool), nested, max_size=3))
    def check(root):
        (folder / "any.plist").write_bytes(plistlib.dumps(root, fmt=plistlib.FMT_BINARY))
        assert game.tables.data("any") == root
        assert game.db.kinds["table"].facts(game.db.assets, "tables/any.plist")["format"] == "plist"

    check()


def test_a_plist_that_repeats_a_key_or_holds_itself_is_refused(game, folder):
    endless = []
    endless.append(endless)
    (folder / "endless.plist").write_bytes(plistlib.dumps(endless, fmt=plistlib.FMT_BINARY))
    (folder / "twice.plist").write_bytes(plistlib.dumps({"a": 1, "b": 2}).replace(b">b<", b">a<"))
    for name, cause in ("endless", "nested over"), ("twice", "'a' stands twice"):
        with pytest.raises(AssetError, match=cause):
            game.tables.data(name)


def named_rows(names):
    return "id,name\n" + "".join(f"i{number},{name}\n" for number, name in enumerate(names.split()))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "Épée Flèche Bâton"),
        ("mac_roman", "Rüstung Schlüssel Tür"),
        ("cp1251", "Меч Щит Зелье"),
        ("gbk", "盾牌 药水 金币"),
        ("cp950", "盾牌 藥水 金幣"),
        ("cp932", "剣 盾 ポーション"),
        ("cp949", "마법서 슬라임 드래곤"),
    ],
)
def test_a_short_table_in_a_code_page_is_read(load, encoding, names):
    assert [row.name for row in load(named_rows(names).encode(encoding)).rows] == names.split()


@pytest.mark.parametrize(
    ("data", "line"),
    [
        (named_rows("검 방패 물약 갑옷 활").encode("cp949"), 2),
        (named_rows("Épée_légère_à_côté " * 50).encode() + b"z,caf\xe9\n", 52),
        (named_rows("盾牌 药水 金币").encode() + b"z,caf\xe9\n", 5),
    ],
    ids=["Korean or Chinese", "French and a stray byte", "Chinese and a stray byte"],
)
def test_a_doubtful_encoding_is_refused_at_its_line(load, data, line):
    with pytest.raises(AssetError, match=rf"items\.csv:{line}: This line is not UTF-8.*Save it as UTF-8"):
        load(data)


def test_a_list_with_a_stated_separator_may_hold_one_number_with_a_thousands_mark(load):
    kind = make_dataclass("Drops", [("id", str), ("gold", list[int], column(separator=";"))])
    assert load('id,gold\na,"1,500"\nb,3;4\n', kind)["a"].gold == [1500]


@pytest.mark.parametrize("kind", [Row, None])
@pytest.mark.parametrize("is_keyed", [False, True])
@pytest.mark.parametrize("bad", ["<integer>1.5</integer>", "<real/>", "<date>May</date>"])
def test_a_bad_value_in_a_plist_spoils_only_its_row(game, load, bad, is_keyed, kind):
    rows = [{"id": name, "price": price} for price, name in enumerate("abc")]
    text = plistlib.dumps({row["id"]: row for row in rows} if is_keyed else rows).decode()
    line = text.count("\n", 0, text.index("<integer>1")) + 1
    table = load(text.replace("<integer>1</integer>", bad), kind, "items.plist", strict=False)
    assert table.rows == tuple((kind or dict)(**row) for row in rows[::2])
    with pytest.raises(TableError, match=f"{bad}' on line {line} "):
        table["b"]
    with pytest.raises(AssetError, match=f"{bad}' on line {line} "):
        game.tables.data("items.plist")
