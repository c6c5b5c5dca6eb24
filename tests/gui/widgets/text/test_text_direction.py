"""A value in a sentence keeps its direction to itself."""

import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from coir import Label, isolate_text

NAME, PAID = "שרה", "שילם"
TRICKY = st.text(
    "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\u200f\u061c\n\u2029\x1c\t()[aש\u06617 ",
    max_size=6,
)
reusing = settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])


def seen(block, start=0):
    """The visible characters from index `start` on, from left to right."""
    shown = [index for index in range(start, len(block.text)) if block.text[index].isprintable()]
    return "".join(
        block.text[index] for index in sorted(shown, key=lambda i: block.selection(i, i + 1)[0][0])
    )


@pytest.mark.parametrize("tag", ["Label", "RichText", "Button", "CheckBox"])
def test_no_value_changes_the_order_of_the_words_after_it(ui, tag):
    window = ui.open(f'<{tag} id="t" text="{{name}} 100 (gold), paid!" overflow="visible"/>', name="")
    after = " 100 (gold), paid!"

    @reusing
    @given(TRICKY)
    def check(name):
        window.data.name = name
        block = window["t"].block
        assert block.text == name + after
        assert seen(block, len(name)) == after
        assert block.selection(len(name), len(block.text))[0][0] >= block.caret(block.lines[-1].start)[0]

    check()


def test_text_that_code_isolates_changes_nothing_after_it(engine):
    @reusing
    @given(TRICKY)
    def check(name):
        label = Label(f"{isolate_text(name)} 100 (gold), paid!", parent=engine.scene)
        assert seen(label.block, len(isolate_text(name))) == " 100 (gold), paid!"

    check()


@pytest.mark.parametrize(
    ("template", "name", "expected"),
    [
        ("{name}: {n}", NAME, f"{NAME[::-1]}: 12"),
        ("{name} {name}!", NAME, f"{NAME[::-1]} {NAME[::-1]}!"),
        ("{name}:", NAME, f"{NAME[::-1]}:"),
        ("{name}", f"{NAME}!", f"!{NAME[::-1]}"),
        (f"{{name}} {PAID} {{n}}", "C++", f"12 {PAID[::-1]} C++"),
        (f"{PAID} {{n}}:{{m}}", "", f"12:34 {PAID[::-1]}"),
    ],
)
def test_the_sentence_decides_the_direction_and_its_text_stays_plain(ui, template, name, expected):
    label = ui.open(f'<Label id="t" text="{template}"/>', name=name, n=12, m=34)["t"]
    assert (seen(label.block), label.text) == (expected, template.format(name=name, n=12, m=34))


def test_a_sentence_with_no_words_follows_a_right_to_left_language(ui):
    ui.write("assets/translations/he.po", 'msgid "a"\nmsgstr "b"\n')
    ui.start(overrides={"preferences.language": "he"})
    assert (
        seen(ui.open('<Label id="t" text="{name}: {n}"/>', name=NAME, n=12)["t"].block) == f"12 :{NAME[::-1]}"
    )


def test_markup_round_a_value_and_values_in_tags_do_not_move_its_isolate(ui):
    text = "[[[color={c}][link={name}][b]{name}[/b][/link][/color]] 12 to {other} 34"
    rich = ui.open(f'<RichText id="t" text="{text}"/>', name=f"\u202e{NAME}", other="[\u202eab", c="red")["t"]
    assert seen(rich.block) == f"[{NAME[::-1]}] 12 to [ba 34"


def test_a_placeholder_and_a_scripts_translation_isolate_only_what_needs_it(ui):
    ui.write("scripts_lua/w.lua", 'function on_open(args) ui.t.text = tr("{name} 12 paid", args) end')
    xml = '<Window script="w.lua"><Label id="t"/><TextField id="f" placeholder="{name} 12 paid"/></Window>'
    for name, expected in ("Zoë", "Zoë 12 paid"), (NAME, f"\u2068{NAME}\u2069 12 paid"):
        window = ui.open(xml, name=name)
        assert window["t"].text == window["f"].placeholder == expected
    assert seen(window["t"].block) == f"{NAME[::-1]} 12 paid"
