from typing import ClassVar

import numpy as np
import pytest
from PIL import Image

from coir import IWindow, gui
from coir.core.errors import BadValueError, UnknownNameError
from coir.core.kinds import INT

RED, BLUE, BLACK = (255, 0, 0), (0, 0, 255), (0, 0, 0)


def changes(widget, name):
    seen = []
    widget.on("change", lambda _: seen.append(getattr(widget, name)))
    return seen


@pytest.fixture
def painted(ui):
    """Draws a layout on 200x100 black pixels. `painted.where(color)` boxes a colour from the top left."""
    ui.start(render=True, size=(200, 100), overrides={"app.background": "black", "gui.scale": 1})

    def where(color):
        y, x = np.nonzero((np.asarray(ui.engine.screenshot())[..., :3] == color).all(axis=2))
        return (x.min(), y.min(), x.max() + 1 - x.min(), y.max() + 1 - y.min()) if len(x) else None

    ui.where = where
    return ui


@pytest.mark.parametrize("tag", ["Switch", "CheckBox"])
def test_a_toggle_flips_by_tap_or_key_and_announces_only_the_players_changes(ui, tag):
    toggle = ui.open(f'<{tag} id="a" text="Music" checked="true"/>')["a"]
    seen = changes(toggle, "checked")
    assert toggle.states == {"checked"}
    ui.pilot.tap(toggle)
    ui.pilot.press("tab")
    ui.pilot.press("space")
    toggle.checked = False
    assert (seen, toggle.states) == ([False, True], {"focused"})


@pytest.mark.parametrize(
    ("start", "one", "two", "chosen"),
    [("a", "", "", "b"), (1, 'value="1"', 'value="2"', 2), (True, 'value="true"', 'value="false"', False)],
)
def test_a_radio_group_keeps_one_checked_and_its_datas_type(ui, start, one, two, chosen):
    radios = f'<Row><Radio id="a" {one}/><Radio id="b" {two}/></Row>'
    window = ui.open(f'<RadioGroup id="group" value="{{pick}}">{radios}</RadioGroup>', pick=start)
    seen = changes(window["group"], "value")
    assert (window["a"].checked, window["b"].checked) == (True, False)
    ui.pilot.tap(window["b"])
    ui.pilot.tap(window["b"])
    assert (window["a"].checked, window["b"].checked) == (False, True)
    assert (repr(window.data.pick), seen) == (repr(chosen), [chosen])


@pytest.mark.parametrize(("group", "radio"), [('value="b"', ""), ("", 'checked="true"')])
def test_a_radio_is_checked_from_the_start_by_the_groups_value_or_its_own(ui, group, radio):
    window = ui.open(f'<RadioGroup id="g" {group}><Radio id="a"/><Radio id="b" {radio}/></RadioGroup>')
    assert (window["g"].value, window["a"].checked, window["b"].checked) == ("b", False, True)
    window["g"].value = None
    ui.engine.step()
    assert not window["b"].checked


@pytest.mark.parametrize(
    ("attributes", "x", "value"),
    [
        ("", 60, 0.25),
        ('min="10" max="20" step="3"', 110, 16),
        ('min="10" max="20" step="3"', 219, 20),
        ('min="1" max="-1"', 60, 0.5),
        ('step="0.1"', 72, 0.3),
        ('min="5" max="5"', 60, 5),
    ],
)
def test_a_tap_on_a_slider_picks_the_value_there(ui, attributes, x, value):
    slider = ui.open(f'<Slider id="a" width="220" knob-size="20" {attributes}/>')["a"]
    ui.pilot.tap((x, 1260))
    assert slider.value == value


def test_a_slider_follows_a_drag_past_its_end_and_the_arrows(ui):
    slider = ui.open('<Slider id="a" width="220" knob-size="20" max="4" step="1"/>')["a"]
    seen = changes(slider, "value")
    ui.pilot.drag((10, 1260), (400, 1200), 0.5)
    for key in "tab", "right", "left", "up":
        ui.pilot.press(key)
    assert seen == [1, 2, 3, 4, 3]


def test_a_slider_leaves_a_vertical_drag_to_a_parent_that_wants_it(ui):
    class Scroller(gui.Column):
        def wants_drag(self, touch):
            return True

    ui.engine.gui.register_widget(Scroller)
    slider = ui.open('<Scroller><Slider id="a"/></Scroller>')["a"]
    ui.pilot.drag((400, 1260), (400, 1000))
    assert (slider.value, slider.states) == (0, set())


@pytest.mark.parametrize("tag", ["Button", "Slider", "ProgressBar", "Image", "Label", "Spacer"])
def test_any_widget_lays_out_the_widgets_inside_it(ui, tag):
    assert ui.open(f'<{tag} width="90" height="70" padding="0"><Row id="a"/></{tag}>')["a"].size == (90, 70)


@pytest.mark.parametrize(
    ("attributes", "expected"),
    [
        ("", (0, 0, 40, 20)),
        ('width="100"', (0, 0, 100, 50)),
        ('height="40"', (0, 0, 80, 40)),
        ('width="80" height="80"', (0, 20, 80, 40)),
        ('width="80" height="80" fit="stretch"', (0, 0, 80, 80)),
        ('width="80" height="80" fit="none"', (20, 30, 40, 20)),
        ('width="80" height="80" fit="cover" clip="true"', (0, 0, 80, 80)),
    ],
)
def test_an_image_keeps_its_shape_as_fit_says(painted, attributes, expected):
    painted.engine.images.add("wide", Image.new("RGBA", (40, 20), "red"))
    painted.open(f'<Image src="wide" filter="nearest" anchor="top-left" {attributes}/>')
    assert painted.where(RED) == expected


@pytest.mark.parametrize("tag", ['Image src="red"', 'Button icon="red" padding="0" fill="black"'])
def test_a_widget_inside_lies_above_the_picture(painted, tag):
    painted.open(
        f'<{tag} width="80" height="80"><Row width="10" height="10" fill="blue"/></{tag.split()[0]}>'
    )
    assert painted.where(BLUE) == (35, 35, 10, 10)
    assert painted.where(RED)


def test_an_image_gives_back_what_it_no_longer_shows(ui):
    def references():
        ui.engine.step()
        return ui.engine.images.stats()["references"]

    before = references()
    image = ui.open('<Image id="a" src="red" skin="blue"/>')["a"]
    assert references() == before + 2
    image.src = "lime"
    assert references() == before + 2
    image.window.close()
    assert references() == before


@pytest.mark.parametrize(("value", "length"), [(0, None), (25, 50), (500, 200), (-5, None)])
def test_a_progress_bar_shows_its_share(painted, value, length):
    painted.open(f'<ProgressBar value="{value}" max="100" thickness="20" bar-color="red"/>')
    assert painted.where(RED) == (length and pytest.approx((0, 0, length, 20), abs=2))


def test_a_ring_fills_clockwise_from_the_top_and_a_spinner_turns_in_a_paused_game(painted):
    ring = painted.open(
        '<ProgressBar id="a" shape="ring" value="0.25" width="100" thickness="10" bar-color="red"/>'
    )
    assert painted.where(RED) == pytest.approx((45, 0, 55, 55), abs=2)
    ring["a"].spin = True
    painted.engine.pause()
    first = painted.where(RED)
    painted.pilot.wait(0.2)
    assert painted.where(RED) != first


def test_a_modal_dims_what_is_below(painted):
    painted.open('<Window fill="red"/>')
    painted.open('<Window modal="true" veil="#00000080"/>')
    assert painted.engine.screenshot().getpixel((5, 5))[:3] == pytest.approx((127, 0, 0), abs=1)


def test_a_widget_made_in_code_checks_its_properties_and_leaves_nothing_if_one_is_wrong(ui):
    root = ui.open("").root
    assert gui.Button(parent=root, text="Go", width=90, height="50%").size == (90, 640)
    with pytest.raises(UnknownNameError, match="Did you mean 'text'"):
        gui.Button(parent=root, txt="Go")
    with pytest.raises(BadValueError, match="width cannot be"):
        gui.Button(parent=root, width=-1)
    with pytest.raises(UnknownNameError, match="Did you mean 'click'"):
        root.children[0].on("clik", print)
    assert len(root.children) == 1


class Stars(gui.Widget):
    events: ClassVar = {**gui.Widget.events, "change": "Rated.", "close": "Finished."}
    two_way = ("count",)
    is_control = True

    count = gui.Attribute(INT, 1, "How many.", minimum=0, affects="content")

    def measure(self, width, height):
        return 30 * self.count, 30

    def activate(self):
        self.commit("count", self.count + 1)
        self.fire("close")


def test_a_games_own_widget_has_attributes_bindings_events_and_layout(ui):
    class Review(IWindow):
        def on_change(self, widget):
            heard.append(widget.count)

        def on_close(self):
            heard.append("the window closed")

    heard = []
    ui.engine.gui.register_widget(Stars, "Rating")
    ui.engine.gui.register("review", Review)
    ui.engine.events.on("done", lambda _: heard.append("done"))
    window = ui.open('<Rating id="a" count="{stars}" anchor="top" on-close="done"/>', "review", stars=2)
    ui.pilot.tap(window["a"])
    assert (window.data.stars, window["a"].size, heard) == (3, (90, 30), [3, "done"])


@pytest.mark.parametrize("hook", ["refresh", "measure", "arrange"])
def test_a_fault_in_a_games_widget_spares_its_neighbours(ui, hook):
    ui.start(strict=False).gui.register_widget(type("Broken", (gui.Widget,), {hook: lambda *_: 1 / 0}))
    window = ui.open('<Broken/><Row id="a" height="5"/>')
    assert ui.box(window["a"]) == (0, 0, 720, 5)
    assert "ZeroDivisionError" in ui.engine.faults.recent[0]


@pytest.mark.parametrize(("text", "width", "height"), [("Buy", 110, 50), ("Buy", 70, 36), ("", 30, 30)])
def test_a_small_button_shrinks_its_icon_and_keeps_its_text(ui, text, width, height):
    button = ui.open(f'<Button id="b" text="{text}" icon="red" width="{width}" height="{height}"/>')["b"]
    assert (button.block.line_texts, button.block.elided) == ([text], False)
    label, icon = button._label, button._icon.sprite
    assert -width / 2 < icon.x - icon.width / 2 < icon.x + icon.width / 2 < width / 2
    assert height / 3 < icon.height < height
    if text:
        assert icon.x + icon.width / 2 < label.x - button.block.width / 2
    else:
        assert icon.position == pytest.approx((0, 0))


def test_a_disabled_button_follows_the_themes_colours_and_dims_what_is_in_it(ui):
    ui.write("assets/ui/theme.xml", '<theme><define name="raised">#54409c</define></theme>')
    button = ui.open('<Button id="a" enabled="false"><Label text="2"/></Button>')["a"]
    assert button.fill == (0x54, 0x40, 0x9C, 255)
    assert button.opacity < 0.5


def test_a_wrong_id_names_its_window(ui):
    with pytest.raises(KeyError, match="<Window 'shop'> has no node named 'by'"):
        ui.open('<Button id="buy"/>', "shop")["by"]
