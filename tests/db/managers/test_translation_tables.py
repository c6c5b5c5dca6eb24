import csv
import io

import pytest
from hypothesis import given, settings, strategies as st

from coir import AssetError
from coir.formats.tables.phrases import read_phrase_table
from tests.cli.command import coir


@pytest.fixture
def speak(open_engine, game_folder):
    def start(language, text, strict=True):
        folder = game_folder({"assets/translations/texts.csv": text})
        return open_engine(folder, render=False, strict=strict, overrides={"preferences.language": language})

    return start


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (r"a\nb\r\nc\td", "a\nb\nc\td"),
        (r"C:\\new", r"C:\new"),
        (r"a\u00a0b \ud83d\ude00", "a\u00a0b \U0001f600"),
        (r"o/ \o/ \ud83d", r"o/ \o/ \ud83d"),
    ],
)
def test_escapes_are_read_in_keys_and_translations(speak, typed, meant):
    texts = speak("de", f"key,de\nHINT,{typed}\n{typed},found\n").translations
    assert (texts.gettext("HINT"), texts.gettext(meant), texts.gettext(typed)) == (meant, "found", "found")


@settings(max_examples=60)
@given(st.lists(st.text('an\\|\n\t",', max_size=6).map("x{}x".format), min_size=2, max_size=2))
def test_any_plural_forms_can_be_typed(tmp_path, forms):
    escapes = str.maketrans({"\\": r"\\", "\n": r"\n", "|": r"\|"})
    cell, text = " | ".join(form.translate(escapes) for form in forms), io.StringIO()
    csv.writer(text).writerows([("key", "de", "plural"), ("a", cell, "b")])
    (tmp_path / "t.csv").write_text(text.getvalue(), newline="")
    assert read_phrase_table(tmp_path / "t.csv")["de"].forms[None, "a"] == tuple(forms)


@pytest.mark.parametrize(
    "text",
    ["Key,Id,en,de\nHI,17,Hello,Hallo\n", "No,key,en,de\n1,HI,Hello,Hallo\n", "de,en,key\nHallo,Hello,HI\n"],
)
def test_keys_and_row_numbers_may_stand_in_any_column(speak, text):
    texts = speak("de", text).translations
    assert (texts.gettext("HI"), texts.languages) == ("Hallo", ["de", "en"])


def test_two_forms_serve_a_language_with_a_form_for_millions(speak):
    texts = speak("es_MX", "key,es,plural\ncoin,moneda|monedas,coins\n").translations
    assert [texts.ngettext("coin", "coins", n) for n in (1, 5, 10**6)] == ["moneda", "monedas", "monedas"]


@pytest.mark.parametrize(
    ("heading", "wish"),
    [
        ("ZH-hant", "zh_TW"),
        ("Chinese (Traditional)", "zh_HK"),
        ("Simplified Chinese", "zh_CN"),
        ("繁體中文", "zh_TW"),
        ("Portuguese (Brazil)", "pt_BR"),
        ("Spanish - Latin America", "es_MX"),
        ("Japanese(ja)", "ja_JP"),
        ("Deutsch", "de"),
        ("GER", "de"),
        ("iw", "he"),
        ("sr@latin", "sr-Latn"),
        ("no", "nb_NO"),
    ],
)
def test_a_heading_names_its_language_in_many_ways(speak, heading, wish):
    texts = speak(wish, f"key,src,{heading},max,German notes\nHi,a,found,1,b\n").translations
    assert (texts.gettext("Hi"), len(texts.languages)) == ("found", 2)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Bad,a,\nBad,b,", "translated twice"),
        ("Bad,#REF!,", "formula gave"),
        ("Bad,one|many,Bads", "3 plural forms"),
        ("Bad,a,b,c", "4 cells"),
    ],
)
def test_a_bad_row_is_an_error_when_its_text_is_used(speak, row, cause):
    texts = speak("ru", f"key,ru,plural\n{row}\nYes ,Да,\n").translations
    assert texts.gettext("Yes") == "Да"
    with pytest.raises(AssetError, match=rf"texts\.csv:\d.*{cause}"):
        texts.gettext("Bad")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("key,de,fr\nYes,Ja,Oui\nNo,Ne", "cut short"),
        ("key,de\nYes,Ja\n,Nein\n", "no source text"),
        ("key,de,contxt\nYes,Ja,menu\n", "misspelling of 'context'"),
    ],
)
def test_a_mistake_that_belongs_to_no_text_is_reported_at_once(speak, text, cause):
    with pytest.raises(AssetError, match=cause):
        speak("de", text)


@pytest.mark.parametrize(
    ("heading", "tag"),
    [("Portugese", "pt"), ("Japenese", "ja"), ("jp", "ja"), ("Farsi", "fa"), ("French (Canadian)", "fr")],
)
def test_a_heading_that_nearly_names_a_language_is_reported_and_the_rest_works(speak, heading, tag):
    engine = speak("de", f"key,de,{heading}\nYes,Ja,other\n", strict=False)
    [problem] = engine.translations.problems
    assert (problem.column, problem.line, repr(tag) in problem.remedy) == (heading, 1, True)
    assert (engine.translations.gettext("Yes"), engine.faults.count) == ("Ja", 1)


def test_ordinary_extra_columns_are_no_mistake(speak):
    extras = ["Notes", "Name", "Menu", "Max", "Speaker", "QA", "German (notes)", "#jp", "#Portugese", "备注"]
    text = f"key,de,{','.join(extras)}\nYes,Ja{',words' * len(extras)}\n"
    assert speak("de", text).translations.problems == []


def test_check_names_each_bad_entry_and_each_language_once(game_folder):
    names = "简体中文", "繁體中文", "中文 (简体)", "Português (Brasil)", "Norsk", "Go", "Go", "Bad"
    layout = "<Window>" + "".join(f'<Label text="{name}"/>' for name in names) + "</Window>"
    files = {
        "assets/ui/a.xml": layout,
        "assets/translations/zh_CN.po": 'msgid "Bad"\nmsgstr x\n\nmsgid "Hi"\nmsgstr "a"\n',
        "assets/translations/t.csv": "key,zh-Hans,zh_TW,pt_BR,no\nBad,,a,#N/A,a\n",
    }
    lines = coir("check", game_folder(files)).stdout.splitlines()
    assert [line.partition("translations/")[2][:57] for line in lines if ":2:" in line] == [
        "t.csv:2: column 'pt_BR': The formula gave #N/A. Mend it i",
        "zh_CN.po:2: 'msgstr x' is not a .po line. Write a keyword",
    ]
    assert [line.partition("a.xml:1: ")[2].partition(".")[0] for line in lines if "a.xml" in line] == [
        "'Go' has no translation in no, pt_BR, zh_CN, zh_TW"
    ]
