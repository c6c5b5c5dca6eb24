import pytest

from coir import Hover, IWindow, KeyPressed, KeyReleased, Tap, TextTyped, TouchBegan, TouchCancelled, Wheel

BUTTON = '<Button id="{}" width="200" height="100" align-self="start" on-click="click" {}/>'
ON_BUTTON, ON_NOTHING = (100, 1230), (600, 100)


def button(name="a", more=""):
    return BUTTON.format(name, more)


def heard(ui, *kinds):
    log = []
    for kind in kinds:
        ui.engine.events.on(
            kind, lambda event, kind=kind: log.append(event.name if kind == "click" else kind)
        )
    return log


def try_everything(ui, point):
    ui.pilot.tap(point)
    ui.pilot.hover(point)
    ui.pilot.wheel(point, 1)
    ui.pilot.press("x")
    ui.pilot.type("x")


EVERYTHING = [TouchBegan, Tap, Hover, Wheel, KeyPressed, KeyReleased, TextTyped]


def test_input_passes_a_plain_window_where_it_shows_nothing(ui):
    ui.open(button())
    log = heard(ui, *EVERYTHING, "click")
    try_everything(ui, ON_NOTHING)
    assert log == EVERYTHING
    log.clear()
    try_everything(ui, ON_BUTTON)
    assert log == ["a", KeyPressed, KeyReleased, TextTyped]


@pytest.mark.parametrize(("more", "taps"), [("", []), ('blocks-touches="false"', [Tap])])
def test_a_background_stops_touches_unless_told_not_to(ui, more, taps):
    ui.open(f'<Panel height="200" {more}/>')
    log = heard(ui, Tap)
    ui.pilot.tap(ON_BUTTON)
    assert log == taps


def test_a_modal_takes_touches_hover_wheel_and_keys_nested_too(ui):
    below = ui.open(button("a"))["a"]
    first = ui.open(f'<Window modal="true">{button("b", "autofocus=" + repr("true"))}</Window>')
    second = ui.open('<Window modal="true"/>')
    log = heard(ui, *EVERYTHING, "click")
    try_everything(ui, ON_BUTTON)
    ui.pilot.press("enter")
    assert (log, "hover" in below.states | first["b"].states) == ([], False)
    second.close()
    ui.pilot.press("enter")
    try_everything(ui, ON_BUTTON)
    assert (log, below.states, first["b"].states) == (["b", "b"], set(), {"hover"})
    first.close()
    ui.pilot.tap(ON_BUTTON)
    assert log[-1] == "a"


def test_a_modal_takes_input_on_the_bars_beside_the_screen_too(ui):
    window = ui.open('<Window modal="true"/>')
    ui.pilot.resize(2000, 1280)
    log = heard(ui, *EVERYTHING)
    try_everything(ui, (-200, 600))
    assert log == []
    window.close()
    try_everything(ui, (-200, 600))
    assert log == EVERYTHING


def test_a_modal_ends_what_was_held_and_hovered_when_it_opens(ui):
    below, pilot = ui.open(button())["a"], ui.pilot
    log = heard(ui, TouchCancelled, KeyReleased, Tap, "click")
    pilot.hover(ON_BUTTON)
    pilot.touch_down(ON_BUTTON)
    pilot.touch_down(ON_NOTHING, finger=1)
    pilot.key_down("x")
    assert below.states == {"hover", "pressed"}
    ui.open('<Window modal="true"/>').close()
    assert (below.states, ui.engine.input.key_held("x")) == (set(), False)
    pilot.touch_up(ON_BUTTON)
    pilot.touch_up(ON_NOTHING, finger=1)
    assert log == [TouchCancelled, KeyReleased]


def test_a_closing_window_takes_no_input(ui):
    ui.start(overrides={"gui.transition_time": 1.0})
    ui.open(button("below"))
    window = ui.open(f'<Window modal="true" transition="fade">{button()}</Window>')
    log = heard(ui, "click", KeyPressed)
    window["a"].focus()
    window.close()
    ui.pilot.press("enter")
    ui.pilot.tap(ON_BUTTON)
    assert (log, window.root.alive) == ([KeyPressed, "below"], True)


@pytest.mark.parametrize("event", [TouchBegan, "click"])
@pytest.mark.parametrize("end", [lambda w: w.destroy(), lambda w: w.window.close()], ids=["itself", "window"])
def test_a_button_that_removes_itself_keeps_its_touch(ui, event, end):
    ui.open(button("below"))
    top = ui.open(button())["a"]
    top.on(event, lambda _: end(top))
    log = heard(ui, Tap, TouchBegan, "click")
    ui.pilot.tap(ON_BUTTON)
    assert (top.alive, log) == (False, ["a"] if event == "click" else [])


def test_a_tap_beside_a_dismissable_modal_closes_it_and_one_on_a_vanishing_button_does_not(ui):
    window = ui.open(f'<Window modal="true" dismiss="true">{button()}</Window>')
    window["a"].on("click", lambda widget: widget.destroy())
    ui.pilot.tap(ON_BUTTON)
    assert window.is_open
    ui.pilot.tap(ON_BUTTON)
    assert not window.is_open


@pytest.mark.parametrize("spoil", ["enabled", "visible"])
def test_a_button_that_is_disabled_or_hidden_under_the_finger_does_not_click(ui, spoil):
    widget, log = ui.open(button())["a"], heard(ui, "click", Tap)
    ui.pilot.touch_down(ON_BUTTON)
    setattr(widget, spoil, False)
    ui.pilot.touch_up(ON_BUTTON)
    assert (log, "pressed" in widget.states) == ([], False)


def test_sliding_off_a_button_lets_it_go_and_a_second_finger_adds_no_click(ui):
    widget, log, pilot = ui.open(button())["a"], heard(ui, "click"), ui.pilot
    pilot.touch_down(ON_BUTTON)
    pilot.tap(ON_BUTTON, finger=1)
    assert widget.states == {"pressed"}
    pilot.touch_move(ON_NOTHING)
    assert widget.states == set()
    pilot.touch_up(ON_NOTHING)
    assert log == []


def test_a_click_goes_to_its_listeners_the_named_event_and_the_window_once_each(ui):
    class Shop(IWindow):
        def on_click(self, widget):
            log.append("window")

    log = heard(ui, "click")
    ui.engine.gui.register("shop", Shop)
    window = ui.open('<Panel id="card" on-click="click"><Label id="inside" text="Hi"/></Panel>', "shop")
    window["card"].on("click", lambda _: log.append("listener"))
    ui.pilot.tap(window["inside"].to_screen((0, 0)))
    assert log == ["listener", "card", "window"]


@pytest.mark.parametrize("layout", ['<Window enabled="false">{}</Window>', '<Row enabled="false">{}</Row>'])
def test_all_in_a_disabled_widget_is_disabled_and_still_stops_touches(ui, layout):
    widget, log = ui.open(layout.format(button()))["a"], heard(ui, "click", Tap)
    ui.pilot.tap(ON_BUTTON)
    assert (log, widget.states) == ([], {"disabled"})
    widget.parent.enabled = True
    ui.pilot.tap(ON_BUTTON)
    assert log == ["a"]


def test_a_moved_widget_follows_its_new_parents_enabled(ui):
    window = ui.open(f'<Row id="off" enabled="false"/><Row id="row">{button()}</Row>')
    window["row"].parent = window["off"]
    assert window["a"].states == {"disabled"}
    window["row"].parent = window.root
    assert window["a"].states == set()


def test_touches_and_drawing_agree_at_a_fractional_scale(ui):
    ui.open(button())
    ui.pilot.resize(450, 800)
    log = heard(ui, "click", Tap)
    ui.pilot.tap((199.5, 1180.5))
    ui.pilot.tap((200.5, 1180.5))
    assert log == ["a", Tap]


def focused(window):
    return getattr(window.root.focus_manager.focused, "name", None)


def focus_after(ui, window, keys):
    return [ui.pilot.press(key) or focused(window) for key in keys.split()]


def test_tab_goes_round_the_usable_widgets_and_shift_goes_back(ui):
    unusable = button("off", 'enabled="false"') + f'<Row visible="false">{button("hid")}</Row><Label/>'
    window = ui.open(button("a") + unusable + '<Switch id="b"/><Slider id="c"/>')
    assert focus_after(ui, window, "tab tab tab tab") == ["a", "b", "c", "a"]
    with ui.pilot.holding("lshift"):
        assert focus_after(ui, window, "tab tab") == ["c", "b"]


def test_arrows_move_to_the_nearest_widget_that_way_and_stop_at_the_edge(ui):
    window = ui.open(
        f'<Window modal="true"><Grid columns="3">{"".join(map(button, "abcde"))}</Grid></Window>'
    )
    assert focus_after(ui, window, "down right right right down left up up") == list("abccedaa")


def test_a_hud_leaves_the_keys_to_the_game(ui):
    window, log = ui.open(f'<Window layer="hud">{button()}</Window>'), heard(ui, KeyPressed)
    assert focus_after(ui, window, "tab down enter") == [None] * 3
    assert len(log) == 3


def test_the_accept_key_clicks_and_can_be_rebound(ui):
    ui.open(button("a") + button("b", 'autofocus="true"'))
    log = heard(ui, "click", KeyPressed)
    ui.pilot.press("enter", hold=1)
    ui.engine.variables["gui.keys.accept"] = "x"
    ui.pilot.press("enter")
    ui.pilot.press("x")
    assert log == ["b", KeyPressed, "b"]


@pytest.mark.parametrize(
    "lose",
    [lambda w: w.destroy(), lambda w: setattr(w, "enabled", False), lambda w: setattr(w, "visible", False)],
)
def test_a_focused_widget_that_goes_is_not_clicked(ui, lose):
    window, log = ui.open(button("a", 'autofocus="true"')), heard(ui, "click")
    lose(window["a"])
    ui.pilot.press("enter")
    assert (log, focused(window)) == ([], None)


def test_windows_side_by_side_share_one_focus_and_a_covered_one_keeps_its_own(ui):
    lower, upper = ui.open(button("a")), ui.open(button("b", 'anchor="bottom" autofocus="true"'))
    lower["a"].focus()
    assert (focused(lower), focused(upper)) == ("a", None)
    ui.engine.gui.alert("Hello")
    ui.pilot.press("tab")
    ui.pilot.press("enter")
    assert (focused(lower), len(ui.engine.gui.windows)) == ("a", 2)
    ui.pilot.tap(upper["b"])
    assert focused(lower) is None
