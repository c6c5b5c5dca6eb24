import subprocess
import sys

import numpy as np
import pytest

from coir import CoirError, Label
from tests.render.pixels import BLUE, RED, colors_at, picture


def warnings_of(engine):
    return [record for record in engine.logger.ring if "No font has" in record.message]


def test_the_systems_fonts_are_fallbacks(engine):
    assert Label("漢字", parent=engine.scene).width == pytest.approx(48)
    Label("مرحبا שלום 한글 ไทย 😀 ★", parent=engine.scene)
    assert warnings_of(engine) == []


def test_arabic_letters_join(lay_out):
    assert lay_out("ببب").width < lay_out("ب\u200cب\u200cب").width * 0.8


def test_each_script_of_a_line_is_shaped_by_its_own_rules(lay_out):
    assert lay_out("AVक्षि").width == pytest.approx(lay_out("AV").width + lay_out("क्षि").width)


def test_the_games_fonts_come_before_the_systems(open_engine, tmp_path, write_font):
    write_font(tmp_path / "assets/first.ttf", "漢", ems=2)
    write_font(tmp_path / "assets/second.ttf", "漢字a", ems=3)
    engine = open_engine(tmp_path, render=False, overrides={"text.fonts": "first.ttf, second.ttf"})
    widths = [Label(text, parent=engine.scene, font_size=10).width for text in "漢字語a"]
    assert widths == pytest.approx([20, 30, 10, 5.61])
    with pytest.raises(CoirError, match=r"Did you mean 'first\.ttf'"):
        engine.variables["text.fonts"] = "frist.ttf"


def test_the_default_font_fills_the_gaps_of_a_games_font(lay_out, tmp_path, write_font):
    digits = write_font(tmp_path / "digits.ttf", "0123456789")
    assert lay_out("7x", font=digits).width == pytest.approx(48 + lay_out("x").width)


def test_a_missing_character_is_logged_once_with_the_remedy(open_engine):
    engine = open_engine(render=False, overrides={"text.system_fonts": False})
    for size, weight in (10, 400), (20, 700):
        Label("a漢漢\u200d\u2060\t", parent=engine.scene, font_size=size, weight=weight)
    [warning] = warnings_of(engine)
    assert "text.fonts" in warning.message
    assert warning.fields["character"] == "U+6F22"


def test_ideographs_follow_the_language(open_engine, game_folder):
    folder = game_folder({"assets/translations/ja.po": 'msgid "a"\nmsgstr "b"\n'})
    engine = open_engine(folder, overrides={"preferences.language": "en"})
    pictures = []
    for language in "en", "ja":
        engine.variables["preferences.language"] = language
        engine.scene.clear()
        Label("直骨", parent=engine.scene, position=(100, 50), font_size=60)
        pictures.append(picture(engine))
    assert np.abs(pictures[0] - pictures[1]).max() > 200


def test_a_layered_colour_glyph_keeps_its_colours(screen, tmp_path, write_font):
    font = write_font(tmp_path / "color.ttf", "x", colored=True)
    Label("x", parent=screen.scene, position=(100, 50), font=font, font_size=50, text_color="lime")
    assert colors_at(screen, (100, 65), (100, 45)) == [RED, BLUE]


def test_an_emoji_is_drawn_in_colour(screen):
    Label("😀", parent=screen.scene, position=(100, 50), font_size=60)
    [(red, green, blue)] = colors_at(screen, (100, 72))
    assert red > 200
    assert green > 170
    assert blue < 130


def test_a_font_with_one_face_is_thickened_and_slanted(screen, tmp_path, write_font):
    font = write_font(tmp_path / "bars.ttf", "x", ems=1)
    label = Label("x", parent=screen.scene, position=(100, 50), font=font, font_size=50)
    regular = picture(screen)[..., 0]
    label.weight = 700
    assert picture(screen)[..., 0].sum() > regular.sum() * 1.02
    label.italic = True
    red = picture(screen)[..., 0]
    assert np.flatnonzero(red[:, 70])[0] > np.flatnonzero(red[:, 40])[0] + 4


def test_latin_text_loads_nothing_for_other_scripts():
    code = """
import sys
from coir import EngineSystem, Label
with EngineSystem(headless=True, render=False) as engine:
    Label("Größe 1…", parent=engine.scene), Label("two\\nlines", parent=engine.scene)
    Label("wrapped, and in outline", parent=engine.scene, max_width=90, outline_width=2)
    engine.step()
    print(sorted({"bidi", "regex", "find_system_fonts_filename", "PIL.Image"} & set(sys.modules)))
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"
