import json
import struct
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from PIL import Image

from coir import AssetError, Label
from coir.db.managers.fonts import KIND
from coir.formats.fonts.bmfont import read_bmfont
from tests.files import CORPUS

KEYS = "id", "x", "y", "width", "height", "xoffset", "yoffset", "xadvance", "page", "chnl"
GLYPHS = [
    (ord("A"), 0, 0, 6, 8, 1, 2, 9, 0, 15),
    (ord("V"), 0, 0, 4, 4, 0, 8, 7, 1, 15),
    (ord("é"), 0, 0, 2, 2, 0, 0, 3, 0, 15),
    (ord(" "), 0, 0, 0, 0, 0, 0, 5, 0, 15),
]
WHITE, RED = (255, 255, 255), (255, 0, 0)


def text_form(glyphs=GLYPHS, info="", common=""):
    chars = (" ".join(f"{key}={value}" for key, value in zip(KEYS, glyph, strict=True)) for glyph in glyphs)
    head = f'info face="My Font" size=-10 smooth=0 {info}\ncommon lineHeight=12 base=10 {common}\n'
    pages = 'page id=0 file="page 0.png"\npage id=1 file="page 1.png"\nchars count=1\n'
    return (
        head + pages + "".join(f"char {char}\n" for char in chars) + "kerning first=65 second=86 amount=-2\n"
    )


def xml_form():
    chars = (" ".join(f'{key}="{value}"' for key, value in zip(KEYS, glyph, strict=True)) for glyph in GLYPHS)
    return f"""<?xml version="1.0"?><font><info face="My Font" size="10" smooth="0"/>
    <common lineHeight="12" base="10"/><pages><page id="0" file="page 0.png"/><page id="1" file="page 1.png"/>
    </pages><chars>{"".join(f"<char {char}/>" for char in chars)}</chars>
    <kernings><kerning first="65" second="86" amount="-2"/></kernings></font>"""


def binary_form():
    blocks = (
        struct.pack("<hBBHB7x", 10, 0x40, 0, 100, 1) + b"My Font\0",
        struct.pack("<5H5B", 12, 10, 8, 8, 2, 0, 0, 4, 4, 4),
        b"page 0.png\0page 1.png\0",
        b"".join(struct.pack("<I4H3h2B", *glyph) for glyph in GLYPHS),
        struct.pack("<IIh", 65, 86, -2),
    )
    return b"BMF\3" + b"".join(struct.pack("<BI", n, len(b)) + b for n, b in enumerate(blocks, 1))


@pytest.fixture
def write(tmp_path):
    def write(content=None, page=(*WHITE, 255), mode="RGBA"):
        for name, color in ("page 0.png", page), ("page 1.png", (*RED, 255)):
            picture = Image.new("RGBA", (9, 9))
            picture.paste(color, (0, 0, 8, 8))
            picture.convert(mode).save(tmp_path / name)
        content = text_form() if content is None else content
        (tmp_path / "my.fnt").write_bytes(content.encode() if isinstance(content, str) else content)
        return str(tmp_path / "my.fnt")

    return write


def shown(screen, text, font, **properties):
    """The picture, from the label's top left."""
    Label(text, parent=screen.scene, font=font, position=(0, 100), anchor=(0, 1), **properties)
    return np.asarray(screen.screenshot())


FORMS = {
    "text": text_form(),
    "xml": xml_form(),
    "binary": binary_form(),
    "notepad": ("\n" + text_form()).replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": text_form().encode("utf-16"),
    "tabs": text_form().replace(" x", "\tx").replace("\n", " \r"),
    "letters": text_form().replace("chnl=15", 'chnl=0 letter="""').replace("xadvance=9", "xadvance=9.0"),
    "gbk": text_form().replace("My Font", "微软雅黑").encode("gbk"),
    "artist's path": text_form().replace('file="', 'file="D:\\art\\'),
}


@pytest.mark.parametrize("scale", [1, 3])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_draws_the_same_pixels(screen, write, form, scale):
    picture = shown(screen, "AV", write(FORMS[form]), **({"font_size": 30} if scale == 3 else {}))
    expected = np.tile(picture[-1, -1], (20, 20, 1))
    expected[2:10, 1:7], expected[8:12, 7:11] = WHITE, RED
    assert (picture[: 20 * scale, : 20 * scale] == expected.repeat(scale, 0).repeat(scale, 1)).all()


def test_a_label_has_the_size_of_its_font_until_given_one(engine, write):
    label = Label("AV", parent=engine.scene, font=write())
    assert (label.font_size, label.size) == (10, pytest.approx((14, 12)))
    label.font = ""
    assert label.font_size == 24
    assert Label("AV", parent=engine.scene, font_size=24, font=write()).height == pytest.approx(28.8)


def test_a_font_is_released_even_if_its_label_was_never_drawn(screen, write):
    Label("A", parent=screen.scene, font=write()).destroy()
    screen.step()
    assert screen.stats()["db"]["bitmap_font"]["references"] == 0


def test_a_dense_variant_has_half_the_size(engine, write):
    path = Path(write())
    path.rename(path.with_name("my-hd.fnt"))
    assert Label("AV", parent=engine.scene, font=str(path)).size == pytest.approx((7, 6))


@pytest.mark.parametrize("size", [4, 7, 13, 25])
def test_scaling_keeps_the_amount_of_ink(screen, write, size):
    picture = shown(screen, "A", write(), font_size=size)[..., 0].astype(float)
    ink = ((picture - picture[-1, -1]) / (255 - picture[-1, -1])).sum()
    assert ink == pytest.approx(48 * (size / 10) ** 2, rel=0.15)


def test_wrapping_carets_and_ellipsis_use_its_advances(lay_out, write):
    font = {"font": write(), "size": 10}
    assert lay_out("AV AV A", width=34, **font).line_texts == ["AV AV", "A"]
    assert [lay_out("AV A", **font).caret(n)[0] for n in range(5)] == pytest.approx([0, 7, 14, 19, 28])
    assert lay_out("e\u0301\u200b\u00a0", **font).width == pytest.approx(8)
    cut = lay_out("AAAAAAAA", width=40, wrap=False, overflow="ellipsis", **font)
    assert cut.line_texts == ["AAA"]
    assert 30 < cut.width <= 40


def test_a_missing_character_comes_from_another_font(lay_out, write):
    block = lay_out("Ab", font=write(), size=10)
    assert (block.width, block.height) == pytest.approx((9 + lay_out("b", size=10).width, 12))


def test_a_bitmap_font_can_supply_icons_to_other_text(engine, lay_out, write):
    engine.variables["text.fonts"] = write(text_form([(0xE000, *GLYPHS[0][1:])]))
    assert lay_out("\ue000", size=20).width == pytest.approx(18)


def test_an_ansi_font_is_found_by_unicode(lay_out, write):
    font = write(text_form([(0x80, *GLYPHS[0][1:])], info='charset="ANSI" unicode=0'))
    assert lay_out("€", font=font, size=10).width == pytest.approx(9)


@pytest.mark.parametrize(
    ("common", "channels", "page", "mode", "color"),
    [
        ("", 15, (255, 0, 255, 255), "RGBA", (255, 0, 0)),
        ("alphaChnl=0 redChnl=3", 15, (0, 0, 0, 255), "RGBA", (255, 255, 0)),
        ("alphaChnl=4 redChnl=0", 15, (128, 128, 128, 255), "L", (128, 128, 0)),
        ("alphaChnl=1 redChnl=0", 15, (128, 128, 128, 128), "RGBA", (128, 128, 0)),
        ("packed=1", 4, (255, 9, 9, 0), "RGBA", (255, 255, 0)),
        ("packed=1", 2, (9, 128, 9, 0), "RGBA", (128, 128, 0)),
        ("packed=1", 1, (9, 9, 64, 0), "RGBA", (64, 64, 0)),
        ("packed=1", 8, (9, 9, 9, 255), "RGBA", (255, 255, 0)),
        ("packed=1 alphaChnl=2", 4, (128, 9, 9, 0), "RGBA", (1, 1, 0)),
    ],
)
def test_ink_comes_from_the_right_channel_and_takes_the_text_colour(
    screen, write, common, channels, page, mode, color
):
    screen.variables["app.background"] = "#000"
    font = write(text_form([(*GLYPHS[0][:-1], channels)], common=common), page, mode)
    assert tuple(shown(screen, "A", font, text_color="#ff0")[5, 3]) == color


def test_an_outline_goes_round_its_glyphs(screen, write):
    picture = shown(screen, " A", write(), outline_width=2, outline_color="#00f")
    assert picture[5, [5, 8]].tolist() == [[0, 0, 255], [*WHITE]]


def test_widgets_take_it(open_engine, game_folder, write, tmp_path):
    widgets = "".join(
        f'<{kind} id="{kind}" text="AV" font="{write()}" font-size="10"/>'
        for kind in ("Label", "Button", "RichText", "TextField")
    )
    engine = open_engine(
        game_folder({"assets/ui/a.xml": f"<Window><Row>{widgets}</Row></Window>"}), size=(600, 100)
    )
    engine.gui.open("a")
    picture = np.asarray(engine.screenshot()).astype(int)
    assert ((picture[..., 0] > 150) & (picture[..., 1:].sum(axis=2) == 0)).sum() == 4 * 16


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (text_form() + "distanceField fieldType=msdf", "Distance-field"),
        (xml_form()[:-9], "my.fnt:4"),
        (binary_form()[:-3], "cut short"),
        (b"BMF\2", "version 2"),
        ("", "no BMFont characters"),
    ],
    ids=range(5),
)
def test_a_bad_font_is_named_and_the_label_keeps_its_own(engine, write, content, message):
    label = Label("A", parent=engine.scene)
    with pytest.raises(AssetError, match=message):
        label.font = write(content)
    assert label.font == ""


@settings(max_examples=60)
@given(st.sampled_from(["text", "xml", "binary"]), st.integers(0, 400), st.binary(max_size=4))
def test_damage_is_read_or_refused(write, form, place, noise):
    data = FORMS[form] if form == "binary" else FORMS[form].encode()
    path = Path(write(data[:place] + noise + data[place + 2 :]))
    try:
        outcome = bool(read_bmfont(path).glyphs)
    except AssetError as error:
        outcome = error.path == path
    assert outcome


def test_every_font_of_the_corpus_has_its_facts_and_a_preview(screen):
    if not CORPUS.exists():
        pytest.skip("The corpus is absent")
    for name, expected in json.loads((CORPUS / "expected.json").read_text()).items():
        if expected.pop("kind") == "font":
            facts = KIND.facts(screen.db.assets, str(CORPUS / name))
            # The corpus lists only the first page of its XML font, whose file names two.
            pages = expected.pop("pages")
            assert facts["pages"][: len(pages)] == pages
            assert expected.items() <= facts.items()
            preview = KIND.preview(screen, str(CORPUS / name))
            assert len(screen.screenshot().getcolors(1 << 16)) > 20, name
            preview.destroy()
