import numpy as np
import pytest

from coir import CoirError, Label
from tests.render.pixels import picture

SENTENCE = "The quick brown fox jumps over the lazy dog"


def white_box(ui):
    """Left, top, right and bottom of the bright pixels."""
    x, y = np.nonzero(picture(ui.engine)[:, ::-1].min(axis=2) > 190)
    return x.min(), y.min(), x.max() + 1, y.max() + 1


def test_a_label_wraps_in_its_room_and_moves_what_follows(ui):
    window = ui.open('<Column width="240"><Label id="a" text="Short"/><Label id="b" text="Next"/></Column>')
    line = window["a"].height
    window["a"].text = SENTENCE
    assert window["a"].block.line_texts == ["The quick brown", "fox jumps over", "the lazy dog"]
    assert window["a"].height == pytest.approx(3 * line)
    assert window["a"].y - window["b"].y == pytest.approx(2 * line)


def test_a_label_follows_its_room_both_ways(ui):
    label = ui.open(f'<Label id="a" width="700" text="{SENTENCE}"/>')["a"]
    counts = []
    for width in 700, 240, 400, 700:
        label.width = width
        counts.append(len(label.block.lines))
    assert counts == [1, 3, 2, 1]


def test_a_label_of_fixed_size_ends_in_an_ellipsis(ui):
    label = ui.open(f'<Label id="a" width="240" height="80" text="{SENTENCE}"/>')["a"]
    assert (len(label.block.lines), label.block.elided) == (2, True)
    label.text = "Short"
    assert (label.block.line_texts, label.block.elided) == (["Short"], False)


@pytest.mark.parametrize(("text", "on_the_left"), [("abc", True), ("שלום", False)])
def test_text_starts_on_the_side_that_its_script_does(ui, text, on_the_left):
    ui.start(size=(300, 100), render=True)
    ui.open(f'<Label width="300" font-size="20" text="{text}"/>')
    left, _, right, _ = white_box(ui)
    assert left < 5 if on_the_left else right > 295


@pytest.mark.parametrize("text", ["OK", "Buy now", SENTENCE, "购买全部物品", "two&#10;lines"])
@pytest.mark.parametrize("box", ['width="120" height="30"', 'width="120" height="30" padding="90"'])
def test_a_buttons_text_stays_in_its_middle(ui, text, box):
    ui.start(size=(200, 100), render=True, overrides={"gui.scale": 1.0})
    ui.open(f'<Button anchor="center" {box} text="{text}"/>')
    left, top, right, bottom = white_box(ui)
    assert 45 <= left < right <= 155
    assert 35 <= top < bottom <= 65
    assert (left + right) / 2 == pytest.approx(100, abs=2)


def test_a_button_gives_up_padding_and_then_size_and_then_letters(ui):
    button = ui.open('<Button id="a" width="150" height="50" text="Buy"/>')["a"]
    seen = []
    for text in "Buy now", "Buy them all", SENTENCE:
        button.text = text
        seen.append((button.block.scale, button.block.elided))
    assert seen == [(1, False), (0.625, False), (0.5, True)]


def test_a_new_look_shows_without_new_text(ui):
    ui.start(size=(200, 100), render=True)
    label = ui.open('<Label id="a" font-size="60" text="H"/>')["a"]
    ui.engine.step()
    label.text_color, label.outline_width, label.outline_color = "red", 3, "lime"
    pixels = picture(ui.engine).reshape(-1, 3).tolist()
    assert [255, 0, 0] in pixels
    assert [0, 255, 0] in pixels
    assert label.text_style().color == (255, 0, 0, 255)


def test_a_missing_font_is_reported(ui):
    with pytest.raises(CoirError, match=r"nope\.ttf"):
        ui.open('<Label id="a" font="nope.ttf" text="a"/>')["a"].size  # noqa: B018


@pytest.mark.parametrize("tag", ["Label", "Button", "RichText", "TextField"])
def test_ideographs_on_show_take_the_forms_of_a_new_language(ui, tag):
    ui.write("assets/translations/ja.po", 'msgid "a"\nmsgstr "b"\n')
    engine = ui.start(size=(200, 100), render=True, overrides={"preferences.language": "en"})
    layout = f'<{tag} text="直骨" font-size="60"/>'
    window = ui.open(layout)
    before = picture(engine)
    engine.variables["preferences.language"] = "ja"
    followed = picture(engine)
    window.close()
    ui.open(layout)
    assert np.array_equal(followed, picture(engine))
    assert not np.array_equal(followed, before)


def test_a_label_in_the_scene_takes_the_forms_of_a_new_language(ui):
    ui.write("assets/translations/ja.po", 'msgid "a"\nmsgstr "b"\n')
    engine = ui.start(size=(200, 100), render=True, overrides={"preferences.language": "en"})
    look = {"parent": engine.scene, "position": (100, 50), "font_size": 60}
    label = Label("直骨", **look)
    before = picture(engine)
    engine.variables["preferences.language"] = "ja"
    followed = picture(engine)
    label.destroy()
    Label("直骨", **look)
    assert np.array_equal(followed, picture(engine))
    assert not np.array_equal(followed, before)
