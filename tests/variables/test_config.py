import pytest

from coir.core.errors import BadValueError, ConfigError
from tests.variables.rig import GAME


def file_with(body):
    return f"<variables>\n{body}\n</variables>"


def in_group(name, body):
    return f'<group name="{name}">{body}</group>'


def test_values_have_their_declared_types(variables):
    values = [
        variables[key] for key in ("features.shop", "rules.lives", "preferences.volume", "account.name")
    ]
    assert values == [True, 3, 0.8, "guest"]
    assert list(map(type, values)) == [bool, int, float, str]


def test_a_game_needs_no_config_folder(project):
    (project.folder / "config" / "game.xml").unlink()
    (project.folder / "config").rmdir()
    variables = project.start().variables
    assert (variables["app.frame_rate"], variables.source("app.frame_rate")) == (60, "default")


def test_a_framework_key_keeps_its_range_and_doc_under_a_new_value(project):
    body = '<int name="frame_rate" min="20" max="9999">30</int><string name="title">Mine</string>'
    path = project.write(file_with(in_group("app", body)), "any name.XML")
    variables = project.start().variables
    assert (variables["app.frame_rate"], variables.source("app.frame_rate")) == (30, "shipped")
    title = variables.describe("app.title")
    assert (title.declaration.doc, title.path, title.line) == ("The window's title.", path, 2)
    for outside in (19, 1001):
        with pytest.raises(BadValueError):
            variables["app.frame_rate"] = outside


def test_a_group_lists_its_keys_in_declaration_order(project):
    body = '<string name="up">w</string><string name="fire">f</string><string name="menu.back">esc</string>'
    project.write(file_with(in_group("keys", body) + in_group("empty", "")), "keys.xml")
    variables = project.start().variables
    assert list(variables.group("keys").items()) == [("up", "w"), ("fire", "f"), ("menu.back", "esc")]
    assert variables.group("empty") == {}


def test_hidden_and_other_files_are_passed_over(project):
    for name in ("._game.xml", ".#game.xml", "game.xml~", "notes.txt"):
        project.write("not XML", name)
    assert project.start().variables["rules.lives"] == 3


@pytest.mark.parametrize(
    "data",
    [
        GAME.encode("utf-8-sig"),
        GAME.encode("utf-16"),
        f'<?xml version="1.0" encoding="UTF-16"?>\n{GAME}'.encode("utf-16"),
        f'<?xml version="1.0" encoding="utf-8"?>\n{GAME}'.encode("utf-16"),
        GAME.replace("\n", "\r\n"),
        f'\n\n  <?xml version="1.0"?>\n{GAME}',
        GAME.replace("bool", "Bool").replace("variables", "VARIABLES").replace("name=", "Name="),
        GAME.replace(">true<", ">\n  TRUE\n<")
        .replace(">guest<", "> guest\t<")
        .replace('"lives"', '" lives "'),
        GAME.replace(">0.8<", ">0,8<").replace(">guest<", ">gu<!-- aside -->e<![CDATA[st]]><"),
        GAME.replace("<variables>", '<variables xmlns="urn:game">'),
    ],
    ids=[
        "bom",
        "utf-16",
        "declared",
        "resaved",
        "crlf",
        "late-declaration",
        "case",
        "padding",
        "asides",
        "namespace",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(project, variables, data):
    project.write(data)
    other = project.start().variables
    assert {key: other[key] for key in other} == {key: variables[key] for key in variables}


def test_white_space_is_kept_where_the_file_asks_for_it(project):
    project.write(file_with('<string name="prompt" xml:space="preserve"> &gt; </string>'))
    assert project.start().variables["prompt"] == " > "


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ('<int name="a">1</float>', "mismatch"),
        ('<boolean name="a">true</boolean>', "Did you mean 'bool'?"),
        ('<int name="a" maxi="2">1</int>', "Did you mean 'max'?"),
        ('<int name="a" Name="b">1</int>', "twice"),
        ('<int name="a" value="1"/>', "between the tags"),
        ("<int>1</int>", "has no name"),
        ('<int name="a b">1</int>', "cannot be a name"),
        ('<int name="a">1.5</int>', "a whole number"),
        ('<int name="a"/>', "a whole number"),
        ('<float name="a">1,500</float>', "such as 1.5 or 1500"),
        ('<float name="a">nan</float>', "a number"),
        ('<int name="a" min="2">1</int>', "The least it can be is 2"),
        ('<int name="a" min="few">1</int>', "'min' of a"),
        ('<int name="a" saved="maybe">1</int>', "true or false"),
        ('<string name="a" choices="easy|hard">hrad</string>', "Did you mean 'hard'?"),
        ('<string name="a">x<b>y</b></string>', "holds an element"),
        ('<bool name="a"/>true', "text outside"),
        ('<group name="a">3</group>', "text outside"),
        ('<group name="a" closed="true"/>', "framework's own"),
        (in_group("app", '<string name="titel">x</string>'), "Did you mean 'title'?"),
        (in_group("app.desing", ""), "Did you mean 'design'?"),
        ('<string name="app.design.fitt">x</string>', "Did you mean 'fit'?"),
        (in_group("app", '<string name="frame_rate">30</string>'), "Use the tag <int>"),
        (in_group("app", '<int name="frame_rate">1001</int>'), "The most it can be is 1000"),
        (in_group("log.levels", '<string name="net">loud</string>'), "Use one of"),
        (in_group("Features", ""), "Write 'features'"),
        (in_group("features", '<bool name="shop">false</bool>'), "also declared at game.xml:3"),
        ('<int name="rules">1</int>', "both a variable and a group"),
        ('<int name="rules.lives.extra">1</int>', "both a variable and a group"),
    ],
)
def test_a_mistake_gives_file_line_and_remedy(project, body, words):
    path = project.write(file_with(body), "more.xml")
    with pytest.raises(ConfigError) as caught:
        project.start()
    assert (caught.value.path, caught.value.line) == (path, 2)
    assert words in str(caught.value)
    assert caught.value.remedy


def test_another_kind_of_xml_file_is_named(project):
    project.write("<Window/>", "shop.xml")
    with pytest.raises(ConfigError, match=r"shop\.xml:1: The root element is <window>"):
        project.start()


@pytest.mark.parametrize("attributes", ['name="password"', 'name="pin" secret="true"'])
def test_an_error_leaves_a_secret_value_out(project, attributes):
    project.write(file_with(f"<int {attributes}>hunter2</int>"))
    with pytest.raises(ConfigError) as caught:
        project.start()
    assert "hunter2" not in str(caught.value)
