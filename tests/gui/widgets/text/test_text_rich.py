import numpy as np
import pytest
from PIL import Image

from coir import BadValueError, CoirError, FilesSaved
from tests.render.pixels import picture


def point_on(widget, words):
    """For a widget that is as large as its text."""
    block = widget.block
    start = block.text.index(words)
    left, top, width, height = block.selection(start, start + len(words))[0]
    return widget.to_screen((left + width / 2 - block.width / 2, block.height / 2 - top - height / 2))


def where(ui, color):
    return np.nonzero((picture(ui.engine) == color).all(axis=2))


def open_text(ui, text, more=""):
    return ui.open(f'<RichText id="a" anchor="center" text="{text}" {more}/>')["a"]


def test_tags_set_weight_slant_and_size(ui):
    for markup, same in [
        ("[b]Wide[/b]", 'weight="700"'),
        ("[i]Wide[/i]", 'italic="true"'),
        ("[size=50]Wide[/size]", 'font-size="50"'),
        ("[size=50%]Wide[/size]", 'font-size="14"'),
    ]:
        plain = ui.open(f'<Label id="a" anchor="center" text="Wide" {same}/>')["a"]
        assert open_text(ui, markup).size == pytest.approx(plain.size)


def test_colours_and_icons_stand_in_the_line(ui):
    ui.start(size=(300, 100), render=True)
    text = open_text(ui, "[color=red]H[/color][icon=lime][color=blue]H[/color]", 'font-size="40"')
    red, icon, blue = (where(ui, color) for color in ((255, 0, 0), (0, 255, 0), (0, 0, 255)))
    assert red[0].max() < icon[0].min() < icon[0].max() < blue[0].min()
    assert np.ptp(icon[1]) == pytest.approx(44, abs=2)
    assert icon[1].mean() == pytest.approx(red[1].mean(), abs=2)
    text.text = "none"
    assert not where(ui, (0, 255, 0))[0].size


def test_an_icon_wraps_and_is_cut_like_a_character(ui):
    ui.start(size=(300, 200), render=True)
    text = open_text(ui, "HHH[icon=lime]", 'font-size="40" width="100"')
    assert len(text.block.lines) == 2
    assert where(ui, (0, 255, 0))[1].mean() < 100
    text.max_lines = 1
    assert not where(ui, (0, 255, 0))[0].size


def test_a_link_is_underlined(ui):
    ui.start(size=(300, 100), render=True)
    text = open_text(ui, "see [link=a]a a[/link]", 'font-size="40" link-color="red"')
    x, y = where(ui, (255, 0, 0))
    [(_, _, width, _)] = text.block.selection(4, 7)
    assert len(x[y == y.min()]) == pytest.approx(width, abs=2)


def test_a_tap_on_a_link_says_which(ui):
    text = open_text(ui, "[link=terms]Terms[/link] and also the [link=privacy]Privacy[/link]", 'on-link="go"')
    followed = []
    ui.engine.events.on("go", lambda widget: followed.append(widget.link))
    for words in "Privacy", "also", "Terms":
        ui.pilot.tap(point_on(text, words))
    ui.pilot.drag(point_on(text, "Terms"), point_on(text, "Privacy"))
    assert followed == ["privacy", "terms"]


def test_a_tap_beside_a_link_goes_to_the_widget_round_it(ui):
    rich = '<RichText id="a" text="[link=a]Name[/link] says hello"/>'
    window = ui.open(f'<Row anchor="center" on-click="row">{rich}</Row>')
    clicks = []
    ui.engine.events.on("row", clicks.append)
    ui.pilot.tap(point_on(window["a"], "Name"))
    assert clicks == []
    ui.pilot.tap(point_on(window["a"], "hello"))
    assert len(clicks) == 1


def test_links_can_be_followed_from_the_keyboard(ui):
    text = open_text(ui, "[link=a]A[/link] [link=b]B[/link]")
    ui.pilot.press("tab")
    ui.pilot.press("right")
    ui.pilot.press("enter")
    assert text.link == "b"


@pytest.mark.parametrize("name", ["[b]x", "]", "a][size=900]", "[icon=missing.png]", "[/link]", "[[rb]"])
def test_a_players_text_is_never_markup(ui, name):
    ui.engine.variables["player.name"] = name
    text = open_text(ui, "[link={player.name}]{player.name}[/link]!")
    assert text.block.text == f"{name}!"
    ui.pilot.tap(point_on(text, name))
    assert text.link == name


def test_bad_markup_in_a_layout_gives_file_and_line(ui):
    with pytest.raises(CoirError, match=r"chat\.xml:2: There is no tag \[bold]"):
        ui.open('<Window>\n<RichText text="[bold]a[/bold]"/></Window>', "chat")


def test_bad_markup_from_code_is_refused_and_the_text_stays(ui):
    text = open_text(ui, "[b]a[/b]")
    with pytest.raises(BadValueError, match="never closed"):
        text.text = "[b]b"
    assert text.block.text == "a"


@pytest.mark.parametrize("clan", ["b", "/b", "icon=red", "rb", "[", "]", ""])
@pytest.mark.parametrize("text", ["[{clan}]", "[r{clan}]", "[{clan}={clan}]", "[Lv {clan}] [{clan}"])
def test_a_bound_value_never_names_a_tag(ui, text, clan):
    window = ui.open(f'<RichText id="a" text="[i]{text}[/i]"/>', clan=clan)
    assert window["a"].block.text == text.format(clan=clan)


def test_a_tag_does_nothing_until_its_bound_value_comes(ui):
    window = ui.open('<RichText id="a" text="[color={c}][link={to}]go[/link][/color][icon={c}]"/>')
    assert (window["a"].block.text, window["a"].interactive) == ("go", False)
    window.data.c, window.data.to = "red", "shop"
    assert (window["a"].block.text, window["a"].interactive) == ("go\ufffc", True)


@pytest.mark.parametrize("font_size", [20, 40])  # At 20 the icon is shown at the size of its file.
def test_an_icon_follows_its_saved_image(ui, font_size):
    path = ui.write("assets/gem.png", "")
    Image.new("RGBA", (22, 22), "red").save(path)
    ui.start(render=True)
    shown = "[icon=gem.png] 12", f'font-size="{font_size}"'
    text = open_text(ui, *shown)
    ui.engine.step()
    Image.new("RGBA", (88, 44), "lime").save(path)
    ui.engine.events.emit(FilesSaved((path,)))
    followed = picture(ui.engine)
    text.window.close()
    open_text(ui, *shown)
    assert np.array_equal(followed, picture(ui.engine))
    assert len(where(ui, (0, 255, 0))[0])
