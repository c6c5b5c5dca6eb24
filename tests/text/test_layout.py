import pytest

from coir import AssetError, BadValueError, Label, Tween
from coir.text.font import DEFAULT_FACE


@pytest.fixture
def size_of(engine):
    return lambda text, **properties: Label(text, parent=engine.scene, **properties).size


def test_text_is_shaped(size_of):
    assert size_of("AV")[0] < size_of("A")[0] + size_of("V")[0]
    assert size_of("e\u0301") == size_of("\u00e9")


def test_the_box_follows_size_weight_and_lines(size_of):
    width, height = size_of("Coir")
    assert size_of("Coir", font_size=48) == pytest.approx((2 * width, 2 * height))
    assert size_of("Coir", weight=700)[0] > width
    assert size_of("Coir\ni\n") == pytest.approx((width, 3 * height))
    assert size_of("") == (0, height)
    assert size_of("Coir", font=str(DEFAULT_FACE)) == (width, height)


@pytest.mark.parametrize("line_break", ["\r\n", "\r", "\u2028", "\x85"])
def test_every_kind_of_line_break_starts_one_line(size_of, line_break):
    assert size_of(f"a{line_break}b") == size_of("a\nb")


def test_tabs_are_spaces_and_other_control_characters_are_dropped(size_of):
    assert size_of("a\tb") == size_of("a\u2003b")
    assert size_of("a\0\x1b\x7fb") == size_of("ab")


@pytest.mark.parametrize(
    "text",
    ["\ud800", "😀\u200d😀", "漢字", "שלום", "a" + "\u0301" * 200, "<b>{x}</b>", "x" * 5000],
    ids=range(7),
)
def test_odd_text_is_drawn(screen, text):
    assert Label(text, parent=screen.scene).text == text
    screen.step()
    assert screen.stats()["render"]["quads"] > 0


@pytest.mark.parametrize("font_size", [0, 0.01, 1e6])
def test_extreme_sizes_take_a_bounded_texture(screen, font_size):
    Label("W", parent=screen.scene, font_size=font_size)
    screen.step()
    assert screen.stats()["render"]["texture_bytes"] <= 1 << 20


def test_a_refused_value_leaves_the_label_as_it_was(engine, tmp_path):
    (tmp_path / "notes.ttf").write_text("not a font")
    label = Label("Score", parent=engine.scene)
    for name, value, error, message in [
        ("text", "x" * 100_001, BadValueError, "100,000"),
        ("text", 5, BadValueError, "Expected text"),
        ("font", str(tmp_path / "missing.ttf"), AssetError, "no such file"),
        ("font", str(tmp_path / "notes.ttf"), AssetError, "not a font"),
    ]:
        with pytest.raises(error, match=message):
            setattr(label, name, value)
        assert (label.text, label.font) == ("Score", "")
    label.text = "Score 1"
    assert label.width > 0


def test_glyphs_and_meshes_are_given_back(screen):
    screen.step()
    meshes = screen.stats()["render"]["meshes"]
    label = Label("Wg", parent=screen.scene)
    label.run(Tween("font_size", 5, to=400))
    for frame in range(300):
        label.text = f"Wg{frame % 10}"
        screen.step()
    label.destroy()
    screen.step()
    stats = screen.stats()["render"]
    assert stats["meshes"] == meshes
    assert stats["atlas_regions"] < 30
    assert stats["atlas_pages"] == 1


def test_a_zoom_rasterises_rarely(screen):
    label = Label("W", parent=screen.scene)
    label.run(Tween("scale", 2, to=7))
    for _ in range(125):
        screen.step()
    assert screen.stats()["render"]["atlas_regions"] <= 6


def test_a_label_fits_its_room(engine):
    label = Label("The quick brown fox", parent=engine.scene, max_width=120)
    assert label.block.line_texts == ["The quick", "brown fox"]
    label.max_lines = 1
    assert label.block.elided
    label.overflow = "shrink"
    assert label.block.line_texts == [label.text]
    assert label.width <= 120


def test_a_long_chat_in_ideographs_takes_a_bounded_texture(screen):
    label = Label(parent=screen.scene, position=(100, 50), font_size=64)
    kept = Label("漢", parent=screen.scene, position=(30, 50), font_size=64)
    label.visible = False
    before = screen.screenshot().tobytes()
    for message in range(60):
        label.text = "".join(chr(0x4E00 + message * 30 + n) for n in range(30))
        screen.step()
    assert screen.stats()["render"]["atlas_regions"] < 200
    assert screen.stats()["render"]["texture_bytes"] <= 8 << 20
    assert kept.shown
    assert screen.screenshot().tobytes() == before
