"""Soft hyphens, joiners, presentation selectors, and fonts that cannot be drawn."""

import find_system_fonts_filename
import numpy as np
import pytest
from fontTools.ttLib import TTFont, newTable
from hypothesis import HealthCheck, given, settings, strategies as st
from PIL import Image

from coir import Label
from coir.text import system_fonts
from tests.render.pixels import picture

WORD = "Drachen\xadfeuer\xadschutz\xadtrank"


def test_a_soft_hyphen_shows_only_where_the_line_breaks(screen):
    pictures = []
    for text in WORD, "Drachenfeuer-\nschutztrank":
        screen.scene.clear()
        Label(text, parent=screen.scene, position=(100, 50), max_width=190, align="left")
        pictures.append(picture(screen))
    assert pictures[0][..., :3].any()
    assert np.abs(pictures[0] - pictures[1]).mean() < 0.5


def test_a_break_is_passed_over_where_its_hyphen_does_not_fit(lay_out):
    block = lay_out(WORD, width=lay_out("Drachenfeuer").width + 1)
    assert block.line_texts[0] == "Drachen\xad"


def test_a_hyphen_follows_right_to_left_letters_on_their_left(lay_out):
    block = lay_out("שרה\xadשרה", width=lay_out("שרה-").width + 1)
    assert block.selection(0, 3)[0][0] > 3
    assert len(block.lines) == 2


def test_an_ellipsis_takes_the_place_of_the_hyphen(lay_out):
    block = lay_out(WORD, width=lay_out("Drachenfeuer…").width + 6, max_lines=1, overflow="ellipsis")
    assert block.width == pytest.approx(lay_out("Drachenfeuer").width + lay_out("…").width)


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("ab \xad\u200b\u2060\xa0\u2011-ש", max_size=14), st.integers(0, 90))
def test_lines_fit_and_lose_no_character_and_every_caret_has_a_place(lay_out, text, width):
    block = lay_out(text, width=width)
    assert "".join(block.line_texts).replace(" ", "") == text.replace(" ", "")
    assert all(line.width <= width + 1e-6 or line.stop - line.start <= 1 for line in block.lines)
    assert all(-1e-6 <= block.caret(index)[0] <= block.width + 1e-6 for index in range(len(text) + 1))


@pytest.mark.parametrize(
    ("joint", "first"),
    [
        ("\u200b", "a bbb\u200b"),
        ("-", "a bbb-"),
        ("\u2011", "a"),
        ("\xa0", "a"),
        ("-\u2060", "a"),
        (" \u2060", "a"),
    ],
)
def test_joiners_forbid_a_break_and_a_zero_width_space_allows_one(lay_out, joint, first):
    text = f"a bbb{joint}ccc"
    assert lay_out(text, width=lay_out(text).width - 1).line_texts[0] == first


def test_a_bitmap_font_hides_its_picture_of_a_soft_hyphen_and_lends_its_hyphen(open_engine, tmp_path):
    glyphs = (
        f"char id={ord(c)} x=0 y=0 width=4 height=4 xadvance={n}"
        for c, n in zip("a-\xad", (10, 4, 7), strict=True)
    )
    head = 'info size=10\ncommon lineHeight=12 base=10\npage id=0 file="f.png"\n'
    (tmp_path / "assets").mkdir()
    (tmp_path / "assets/f.fnt").write_text(head + "\n".join(glyphs))
    Image.new("RGBA", (4, 4), "white").save(tmp_path / "assets/f.png")
    scene = open_engine(tmp_path, render=False).scene
    cases = ("aa\xadaa", 0), ("aa\xadaa", 30), ("a\u2011a", 0)
    assert [
        Label(text, parent=scene, font="f.fnt", max_width=most).width for text, most in cases
    ] == pytest.approx([40, 24, 24])


@pytest.fixture
def install(monkeypatch):
    """Makes these files the computer's only fonts."""

    def forget():
        system_fonts.installed_faces.cache_clear()
        system_fonts.best_first.cache_clear()

    def install(*paths):
        monkeypatch.setattr(find_system_fonts_filename, "get_system_fonts_filename", lambda: set(paths))
        forget()

    yield install
    forget()


@pytest.mark.parametrize("own_is_colored", [False, True])
def test_a_selector_or_sequence_chooses_the_form_whatever_the_own_font(
    lay_out, tmp_path, write_font, install, own_is_colored
):
    fonts = [write_font(tmp_path / f"{n}.ttf", "❤🔥1\u20e3☝\U0001f3fd", colored=bool(n)) for n in range(2)]
    install(fonts[not own_is_colored])

    def is_colored(text):
        [run] = lay_out(text, font=fonts[own_is_colored]).lines[0].runs
        return run.shaped.font.face.colored

    assert all(map(is_colored, ["❤\ufe0f", "1\ufe0f\u20e3", "1\u20e3", "❤\u200d🔥", "☝\U0001f3fd"]))
    assert not any(map(is_colored, ["❤\ufe0e", "🔥\ufe0e"]))
    assert is_colored("❤") == own_is_colored


def test_a_form_that_no_font_has_falls_back_to_the_games_font(lay_out, tmp_path, write_font, install):
    install(write_font(tmp_path / "system.ttf", "❤", ems=3))
    assert lay_out("❤\ufe0f", font=write_font(tmp_path / "own.ttf", "❤"), size=10).width == pytest.approx(20)


def with_only_hvgl(path):
    font = TTFont(path, recalcBBoxes=False)
    del font["glyf"], font["loca"]
    font["hvgl"] = newTable("hvgl")
    font["hvgl"].data = bytes(32)
    font.save(path)
    return path


@pytest.mark.parametrize("where", ["system", "own"])
def test_a_face_that_cannot_be_drawn_is_passed_over(screen, tmp_path, write_font, install, where):
    blank = with_only_hvgl(write_font(tmp_path / "a.ttf", "漢x", ems=1))
    install(blank, write_font(tmp_path / "b.ttf", "漢", ems=2))
    label = Label("漢", parent=screen.scene, position=(100, 50), font=blank if where == "own" else "")
    assert (label.width, picture(screen)[..., :3].max()) == (pytest.approx(48), 255)


@pytest.mark.parametrize(
    ("language", "region"),
    [("zh", "SC"), ("zh-SG", "SC"), ("zh-Hans-HK", "SC"), ("zh_TW", "TC"), ("zh-MO", "HK"), ("ja-JP", "JP")],
)
def test_ideographs_go_by_the_languages_script_and_region(
    open_engine, game_folder, tmp_path, write_font, install, language, region
):
    regions = "HK", "JP", "SC", "TC"
    for ems, name in enumerate(regions, 1):
        font = TTFont(path := write_font(tmp_path / f"{name}.ttf", "漢", ems=ems))
        font["name"] = newTable("name")
        font["name"].setName(f"Noto Sans CJK {name}", 1, 3, 1, 0x409)
        font.save(path)
    install(*(str(tmp_path / f"{name}.ttf") for name in regions))
    folder = game_folder({f"assets/translations/{language}.po": 'msgid "a"\nmsgstr "b"\n'})
    engine = open_engine(folder, render=False, overrides={"preferences.language": language})
    assert Label("漢", parent=engine.scene, font_size=1).width == pytest.approx(regions.index(region) + 1)
