"""NaN or infinity in one widget harms no other, is reported once, and is over when it is mended."""

import math

import pytest

from coir import BadValueError, gui
from coir.core.properties import settable

bad_numbers = pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf])
TALL = '<Column height="2000"><Button id="inner" text="Inner"/></Column>'


def reports(ui):
    return [record.fields["property"] for record in ui.engine.logger.ring if record.message == "bad number"]


def between_buttons(ui, xml, **args):
    window = ui.open(f'<Button id="above" text="A"/>{xml}<Button id="below" text="B"/>', **args)
    ui.pilot.wait()
    return window


@bad_numbers
@pytest.mark.parametrize("way", ["set", "bound"])
@pytest.mark.parametrize(
    ("tag", "name"),
    [
        *(
            ("Button", name)
            for name in ("width", "height", "margin", "padding", "grow", "font_size", "radius")
        ),
        *(("Slider", name) for name in ("value", "max", "step")),
        ("ProgressBar", "value"),
        ("Grid", "columns"),
        ("PageView", "page"),
        ("ScrollView", "scroll_y"),
    ],
)
def test_a_property_keeps_its_last_value_until_it_is_mended(ui, tag, name, way, bad):
    binding = f'{name.replace("_", "-")}="{{number}}"' if way == "bound" else ""
    inside = TALL if tag == "ScrollView" else ""
    window = between_buttons(ui, f'<{tag} id="it" {binding}>{inside}</{tag}>', number=20)
    widget = window["it"]

    def write(number):
        setattr(*((window.data, "number") if way == "bound" else (widget, name)), number)
        ui.pilot.wait()
        return getattr(widget, name), window["above"].world_bounds, window["below"].world_bounds

    other, last = write(30), write(20)
    assert [write(bad), write(-bad), write(bad)] == [last] * 3
    assert reports(ui) == [name]
    assert write(30) == other != last


def test_a_window_opens_though_its_data_is_bad_from_the_start(ui):
    window = between_buttons(ui, '<ProgressBar id="bar" value="{share}" width="{share}"/>', share=math.nan)
    assert (window["bar"].value, sorted(reports(ui))) == (0, ["value", "width"])


def test_a_bad_number_in_a_percentage_or_a_nodes_property_is_ignored_too(ui):
    row = between_buttons(ui, '<Row id="row" width="{share}%" opacity="{share}"/>', share=0.5)["row"]
    row.window.data.share = math.nan
    assert (row.width, row.opacity, sorted(reports(ui))) == (3.6, 0.5, ["opacity", "width"])


def test_a_size_too_large_to_draw_is_bad_but_a_large_value_is_not(ui):
    bar = between_buttons(ui, '<ProgressBar id="bar" height="20"/>')["bar"]
    bar.height, bar.max, bar.value = 1e300, 4e300, 1e300
    assert (bar.height, bar.fraction, reports(ui)) == (20, 0.25, ["height"])


@bad_numbers
def test_a_custom_widget_that_measures_or_places_badly_moves_nothing_for_good(ui, bad):
    class Odd(gui.Widget):
        number = 50

        def measure(self, width, height):
            return 50, self.number

        def arrange(self, area):
            self.children[0].place(self.number, 0, 20, 20)

    ui.engine.gui.register_widget(Odd)
    window = between_buttons(ui, '<Odd id="odd"><Row id="part"/></Odd>')
    before = [window[name].world_bounds for name in ("part", "below")]
    for window["odd"].number in bad, 50:
        window["odd"].invalidate_layout()
        assert all(map(math.isfinite, window["below"].world_bounds))
    assert [window[name].world_bounds for name in ("part", "below")] == before
    assert reports(ui) == ["measure", "place"]


@bad_numbers
def test_the_focus_on_a_widget_at_a_bad_position_does_not_spoil_its_scroll_view(ui, bad):
    window = between_buttons(ui, f'<ScrollView id="view" height="300">{TALL}</ScrollView>')
    window["view"].scroll_y, window["inner"].y = 100, bad
    window["inner"].focus()
    ui.pilot.wait(0.5)
    assert window["view"].scroll_y == 100


@bad_numbers
@pytest.mark.parametrize(
    ("xml", "name"),
    [
        (f'<ScrollView id="it" height="300">{TALL}</ScrollView>', "scroll_y"),
        ('<Slider id="it"/>', "value"),
        ('<Joystick id="it"/>', "value"),
        ('<TextField id="it" text="Some words"/>', "selection"),
    ],
)
def test_a_widget_that_goes_to_a_bad_position_under_a_finger_lets_go_and_works_afterwards(ui, xml, name, bad):
    widget = between_buttons(ui, xml)["it"]
    (x, y), home = widget.world_bounds.center, widget.position
    ui.pilot.touch_down((x, y))
    ui.pilot.touch_move((x + 40, y + 20))
    widget.x = bad
    ui.pilot.wait(0.2)
    ui.pilot.touch_move((x + 60, y + 30))
    ui.pilot.touch_up((x + 60, y + 30))
    widget.position = home
    before = getattr(widget, name)
    ui.pilot.touch_down((x, y))
    ui.pilot.touch_move((x - 280, y + 25))
    assert getattr(widget, name) != before
    assert "nan" not in str(getattr(widget, name))


@bad_numbers
def test_an_open_dropdown_list_stays_where_it_is_while_its_dropdown_is_nowhere(ui, bad):
    dropdown = between_buttons(ui, '<Dropdown id="it" items="a | b"/>')["it"]
    ui.pilot.tap(dropdown)
    before = ui.engine.gui["gui.dropdown/list"].world_bounds
    dropdown.y = bad
    ui.pilot.wait()
    assert ui.engine.gui["gui.dropdown/list"].world_bounds == before


@bad_numbers
@pytest.mark.parametrize("method", ["scroll_to", "scroll_by"])
def test_scrolling_to_a_bad_number_is_reported_and_ignored(ui, method, bad):
    view = between_buttons(ui, f'<ScrollView id="view" height="300">{TALL}</ScrollView>')["view"]
    for target in 100, bad, (0, bad):
        getattr(view, method)(target, animate=False)
    assert (view.scroll_y, reports(ui)) == (100, [method])


@pytest.mark.parametrize(
    "statement",
    ["it.opacity = share", "it.scale_x = share", "it.color = {255 * share, 0, 0}", "it:scroll_to(share)"],
)
def test_a_script_goes_on_after_it_has_divided_by_zero(ui, statement):
    ui.write(
        "scripts_lua/bar.lua",
        f"""function on_update()
          local it, share = ui.it, window.data.health / window.data.most
          {statement}
          window.data.done = share
        end""",
    )
    xml = f'<Window script="bar.lua"><ScrollView id="it" height="300">{TALL}</ScrollView></Window>'
    window = ui.open(xml, "bar", health=0, most=0)
    ui.pilot.wait(0.1)
    window.data.health, window.data.most = 5, 10
    ui.pilot.wait(0.1)
    assert (window.data.done, len(reports(ui))) == (0.5, 1)


@pytest.mark.parametrize("seconds", [math.nan, math.inf, -1, "soon"])
def test_a_toast_with_a_bad_time_is_refused_before_it_opens(ui, seconds):
    with pytest.raises(BadValueError, match="seconds cannot be"):
        ui.engine.gui.toast("Saved", seconds=seconds)
    assert ui.engine.gui.windows == []


@bad_numbers
def test_no_numeric_property_of_any_widget_raises_or_disturbs_a_neighbour(ui, bad):
    window = between_buttons(ui, '<Row id="holder" width="300" height="100"/>')
    values = {"float": bad, "int": bad, "length": bad, "edges": bad, "vector": (1, bad), "color": (bad, 0, 0)}
    below = window["below"].world_bounds
    for tag in sorted(set(ui.engine.gui.widgets) - {"Window", "Option", "Key", "Keys"}):
        widget = ui.engine.gui.widgets.create(tag, parent=window["holder"])
        for name, declaration in settable(type(widget)).items():
            if declaration.kind.name in values:
                setattr(widget, name, values[declaration.kind.name])
    ui.pilot.wait(0.1)
    assert window["below"].world_bounds == below
    assert {"opacity", "color", "width", "padding", "value", "scroll_y"} <= set(reports(ui))
