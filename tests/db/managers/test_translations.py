import json
import subprocess
import sys

import pytest
from hypothesis import given, settings, strategies as st

from coir import AssetError, BadValueError, LanguageChanged
from coir.formats.translations.po import read_po
from tests.files import CORPUS

GERMAN = """\
msgid ""
msgstr ""
"Plural-Forms: nplurals=2; plural=(n != 1);\\n"

msgid "January"
msgstr "Januar"

msgid "Open"
msgstr "Öffnen"

msgctxt "shop sign"
msgid "Open"
msgstr "Geöffnet"

msgid "{n} coin"
msgid_plural "{n} coins"
msgstr[0] "{n} Münze"
msgstr[1] "{n} Münzen"

#, fuzzy
msgid "Quit"
msgstr "Quitte"

msgid "Back"
msgstr ""

#, fuzzy
#~| msgid "Older"
#~ msgid "Old"
#~ msgstr "Alt"
"""
AUSTRIAN = 'msgid "January"\nmsgstr "Jänner"\n\nmsgid "Open"\nmsgstr ""\n'


@pytest.fixture
def speak(open_engine, game_folder):
    def start(language, strict=True, **files):
        files = {"de": GERMAN, "de_AT": AUSTRIAN} | files
        folder = game_folder({f"assets/translations/{name}.po": text for name, text in files.items()})
        return open_engine(folder, render=False, strict=strict, overrides={"preferences.language": language})

    return start


def test_texts_contexts_and_plurals(speak):
    texts = speak("de").translations
    assert (texts.gettext("Open"), texts.gettext("Open", "shop sign")) == ("Öffnen", "Geöffnet")
    forms = [texts.ngettext("{n} coin", "{n} coins", n) for n in (0, 1, -1, 1.0, 1.5, 10**400)]
    assert [form.removeprefix("{n} ") for form in forms] == ["Münzen", *["Münze"] * 3, *["Münzen"] * 2]
    with pytest.raises(BadValueError, match="Give a number"):
        texts.ngettext("a", "b", "3")


@pytest.mark.parametrize("text", ["Quit", "Back", "Old", "Unknown", ""])
def test_fuzzy_empty_obsolete_and_unknown_entries_give_the_source_text(speak, text):
    texts = speak("de").translations
    assert (texts.gettext(text), texts.ngettext(text, "many", 2)) == (text, "many")


@pytest.mark.parametrize("wish", ["de_AT", "de-at", " DE_AT.UTF-8@euro "])
def test_a_region_falls_back_to_its_language_text_by_text(speak, wish):
    texts = speak(wish).translations
    assert [texts.language, *map(texts.gettext, ["January", "Open"])] == ["de_AT", "Jänner", "Öffnen"]


@pytest.mark.parametrize(("system", "language"), [("de_CH.UTF-8", "de"), ("fr_FR.UTF-8", "en"), ("C", "en")])
def test_no_wish_means_the_systems_language(speak, monkeypatch, system, language):
    monkeypatch.setenv("LC_ALL", system)
    texts = speak("").translations
    assert (texts.language, texts.languages) == (language, ["de", "de_AT", "en"])


def test_a_change_of_language_is_announced_once_the_texts_are_ready(speak):
    engine, heard = speak("en"), []
    engine.events.on(LanguageChanged, lambda now: heard.append((now, engine.translations.gettext("Open"))))
    for wish in ("de", "de_CH", "fr"):
        engine.variables["preferences.language"] = wish
    assert heard == [(LanguageChanged("de"), "Öffnen"), (LanguageChanged("en"), "Open")]


def test_a_wish_is_never_a_path(speak, game_folder):
    outside = game_folder({"assets/outside.po": AUSTRIAN}) / "assets" / "outside"
    engine = speak("en")

    @settings(max_examples=50)
    @given(st.sampled_from(["../outside", str(outside), "*", "d?", "\0"]) | st.text("./\\*de\0", min_size=3))
    def check(wish):
        engine.variables.override("preferences.language", wish)
        assert engine.translations.language in ("de", "en")
        assert engine.translations.gettext("January") != "Jänner"

    check()


def test_with_no_header_the_files_name_gives_the_plural_rule(speak):
    russian = 'msgid "a"\nmsgid_plural "b"\nmsgstr[0] "one"\nmsgstr[1] "few"\nmsgstr[2] "many"\n'
    texts = speak("ru", ru=russian).translations
    assert [texts.ngettext("a", "b", n) for n in (21, 3, 11)] == ["one", "few", "many"]


@pytest.mark.parametrize(
    ("good", "bad", "line", "cause"),
    [
        ('"Januar"\n', '"Januar\n', 6, "not a .po line"),
        ('"Januar"\n', "„Januar“\n", 6, "not a .po line"),
        ('"Januar"\n', '"Jan"uar"\n', 6, "not a .po line"),
        ('msgstr "Januar"\n', "", 5, "no msgstr"),
        ('msgid "January"\n', "", 5, "msgstr is out of place"),
        ('msgstr "Januar"\n', "# Later\n", 5, "no msgstr"),
        ("msgstr[1]", "msgstr[0]", 18, "out of place"),
        ("msgstr[1]", "msgstr[2]", 15, "has 3 plural forms"),
        ("nplurals=2", "nplurals=INTEGER", 3, "from 1 to 6"),
        ("(n != 1)", "n", 3, "beyond nplurals"),
        ("(n != 1)", "print(n)", 3, "plural rule"),
        ("(n != 1)", "1/n", 3, "plural rule"),
        ('"January"\n', '"January\n', 5, "not a .po line"),
        ('"Back"\nmsgstr ""', '"January"\nmsgstr "Jan."', 24, "translated twice"),
    ],
)
def test_a_broken_file_gives_file_line_and_cause(speak, good, bad, line, cause):
    with pytest.raises(AssetError, match=cause) as caught:
        use_every_text(speak("de", de=GERMAN.replace(good, bad)).translations)
    assert (caught.value.path.name, caught.value.line) == ("de.po", line)
    engine = speak("de", strict=False, de=GERMAN.replace(good, bad))
    for _ in range(3):
        use_every_text(engine.translations)
    assert (engine.translations.gettext("Open"), engine.faults.count) == ("Öffnen", 1)


def use_every_text(texts):
    texts.gettext("January")
    texts.ngettext("{n} coin", "{n} coins", 2)


def test_a_bad_entry_is_no_error_until_it_is_used(speak):
    engine = speak("de", de=GERMAN.replace('"Januar"', "Januar"))
    assert (engine.translations.gettext("Open"), engine.faults.count) == ("Öffnen", 0)
    assert [problem.line for problem in engine.translations.problems] == [6]


@pytest.mark.parametrize(
    "end",
    [
        'msgid "Lo',
        'msgid "Long"\n',
        'msgid "Long"\nmsgstr "La',
        'msgid "Long"\nmsgstr ""\n"Sehr "\n',
        "#: a.py:1\n",
    ],
)
def test_a_file_that_is_cut_short_is_reported_and_its_whole_entries_work(speak, end):
    engine = speak("de", strict=False, de=f"{AUSTRIAN}\n{end}")
    assert [*map(engine.translations.gettext, ["January", "Long"])] == ["Jänner", "Long"]
    assert [fault.partition(":")[0] for fault in engine.faults.recent] == ["de.po"]


def test_a_header_that_no_rule_needs_and_every_escape_are_read(speak):
    header = 'msgid ""\nmsgstr "PO-Revision-Date: today\\nLanguage: \\n"\n'
    texts = speak("de", de=header + r'msgid "a"' + "\n" + r'msgstr "\303\244\x21\t\"\\n\n"').translations
    assert texts.gettext("a") == 'ä!\t"\\n\n'


@pytest.mark.parametrize(
    ("wish", "expected"),
    [
        ("zh-Hans-CN", "zh_CN"),
        ("zh_HK", "zh-hant"),
        ("he-IL", "iw"),
        ("sr_RS.UTF-8@latin", "sr-Latn"),
        ("sr", "en"),
    ],
)
def test_a_file_is_found_by_language_script_and_region(speak, wish, expected):
    files = {name: f'msgid "Hi"\nmsgstr "{name}"\n' for name in ("zh_CN", "zh-hant", "iw", "sr-Latn")}
    texts = speak(wish, **files).translations
    assert (texts.language, texts.gettext("Hi")) == (expected, "Hi" if expected == "en" else expected)


@pytest.mark.parametrize(
    ("name", "forms", "expected"),
    [
        ("fr", 2, "0011"),
        ("es-419", 2, "1011"),
        ("pt_BR", 2, "0011"),
        ("pt-PT", 2, "1011"),
        ("iw", 2, "1011"),
        ("SR-latn", 3, "2012"),
        ("in", 1, "0000"),
    ],
)
def test_the_plural_rule_follows_any_spelling_of_the_language(speak, name, forms, expected):
    entry = 'msgid "a"\nmsgid_plural "b"\n' + "".join(f'msgstr[{n}] "{n}"\n' for n in range(forms))
    texts = speak(name, **{name: entry}).translations
    assert "".join(texts.ngettext("a", "b", n) for n in (0, 1, 2, 5)) == expected


def test_a_running_game_passes_over_a_broken_file(speak):
    engine = speak("en", strict=False, de_AT="oops")
    engine.variables["preferences.language"] = "de_AT"
    assert (engine.translations.language, engine.faults.count) == ("de", 1)


def test_files_are_utf_8_as_any_editor_saves_it(tmp_path):
    path = tmp_path / "de.po"
    path.write_text(GERMAN.replace('msgstr "', 'msgstr\t"'), encoding="utf-8-sig", newline="\r\n")
    assert read_po(path).forms[None, "Open"] == ("Öffnen",)
    path.write_text(GERMAN, encoding="cp1252")
    assert "de.po:9: The text is not UTF-8" in str(read_po(path).bad_entries[None, "Open"])
    path.write_text(GERMAN, encoding="utf-16")
    with pytest.raises(AssetError, match=r"de\.po:1: The text is not UTF-8"):
        read_po(path)


@pytest.mark.parametrize(
    ("good", "bad", "lines", "lost"),
    [
        ("Öffnen".encode(), b"\xd6ffnen", [9], {(None, "Open")}),
        (b"January", b"J\xe4nuary", [5], {(None, "January")}),
        (b'"Plural-Forms', b'"Last-Translator: Jos\xe9\\n"\n"Plural-Forms', [], set()),
        (b'msgid "Back"', b'# zur\xfcck\nmsgid "Back"', [], set()),
    ],
)
def test_a_byte_that_is_not_utf_8_spoils_only_its_entry(tmp_path, good, bad, lines, lost):
    path = tmp_path / "de.po"
    path.write_bytes(GERMAN.encode())
    whole = read_po(path).forms
    path.write_bytes(GERMAN.encode().replace(good, bad))
    phrases = read_po(path)
    assert phrases.forms == {key: forms for key, forms in whole.items() if key not in lost}
    assert [problem.line for problem in phrases.problems] == lines


@settings(max_examples=150)
@given(st.integers(0, len(GERMAN)), st.integers(0, 30), st.text('"\\\n#~ []019n;=', max_size=3))
def test_any_damage_is_read_or_placed(tmp_path, start, length, filler):
    path = tmp_path / "de.po"
    path.write_text(GERMAN[:start] + filler + GERMAN[start + length :], encoding="utf-8")
    try:
        outcome = all(problem.line for problem in read_po(path).problems)
    except AssetError as error:
        outcome = error.line is not None
    assert outcome


def test_babel_waits_until_a_file_is_needed(game_folder):
    folder = game_folder({"assets/translations/de.po": GERMAN})
    code = f"""if True:
        import sys, coir
        engine = coir.EngineSystem({str(folder)!r}, render=False, overrides={{"preferences.language": "en"}})
        print(engine.translations.gettext("Open"), "babel" in sys.modules)"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["Open", "False"]


@pytest.mark.skipif(not CORPUS.is_dir(), reason="the corpus of real files is not beside the repository")
def test_real_files_read_as_gettext_reads_them(speak):
    expected = json.loads((CORPUS / "expected.json").read_text(encoding="utf-8"))
    files = {name: facts for name, facts in expected.items() if name.startswith("i18n/")}
    assert files
    for name, facts in files.items():
        phrases, sample = read_po(CORPUS / name), facts["sample"]
        assert (phrases.entry_count, phrases.plural_count) == (facts["entry_count"], facts["plural_count"])
        texts = speak("xx", xx=(CORPUS / name).read_text(encoding="utf-8")).translations
        found = {n: texts.ngettext(sample["msgid"], sample["msgid_plural"], int(n)) for n in sample["by_n"]}
        assert found == sample["by_n"]
