import string

import pytest

from coir import CoirError
from coir.gui import Key

FORM = """
<Window modal="true" dismiss="true">
  <Panel anchor="fill-bottom">
    <TextField id="name"/>
    <Button id="ok" text="OK" closes="true" result="done"/>
    <TextField id="city"/>
  </Panel>
</Window>
"""


@pytest.fixture
def form(ui):
    return ui.open(FORM, "form")


def tap_keys(ui, *names):
    for name in names:
        ui.pilot.tap(f"gui.keyboard/{name}")


def is_up(ui):
    ui.pilot.wait()
    return "gui.keyboard" in ui.engine.gui


def test_a_name_can_be_entered_by_touch_alone(ui, form):
    submits = []
    form["name"].on("submit", lambda field: submits.append(field.text))
    ui.pilot.tap("form/name")
    tap_keys(ui, "shift", "z", "o", "x", "backspace", "accents", "ë", "space", "digits", "7", "digits")
    tap_keys(ui, "shift", "shift", "o", "k", "shift", "left", "a", "enter")
    assert (submits, is_up(ui), form.is_open) == (["Zoë 7OaK"], False, True)


def test_every_ascii_sign_has_a_key(ui, form):
    form["name"].edit()
    keys = [node for node in ui.engine.gui["gui.keyboard"].root.subtree() if isinstance(node, Key)]
    assert {key.types for key in keys} >= set(string.ascii_lowercase + string.digits + string.punctuation)


def test_copy_paste_and_a_held_backspace(ui, form):
    form["name"].text = "abc"
    ui.pilot.tap("form/name")
    tap_keys(ui, "all", "copy", "right", "paste")
    assert form["name"].text == "abcabc"
    ui.pilot.tap("gui.keyboard/backspace", hold=1)
    tap_keys(ui, "a")
    ui.pilot.wait(0.5)
    assert form["name"].text == "a"


@pytest.mark.parametrize("size", [(720, 1280), (1280, 720), (400, 300)])
@pytest.mark.parametrize("seconds", [0.0, 0.1])
def test_it_never_hides_the_field_and_the_window_goes_back(ui, size, seconds):
    ui.start(size=size, overrides={"gui.transition_time": seconds})
    field = ui.open(FORM, "form")["city"]
    ui.pilot.wait(0.2)
    home = field.world_bounds
    ui.pilot.tap(field)
    ui.pilot.wait(0.3)
    keyboard = ui.engine.gui["gui.keyboard"].root.children[0].world_bounds
    assert keyboard.y == pytest.approx(0, abs=1e-3)
    assert keyboard.top <= field.world_bounds.y < field.world_bounds.top <= size[1]
    tap_keys(ui, "hide")
    ui.pilot.wait(0.2)
    assert (field.world_bounds, field.has_focus) == (pytest.approx(home, abs=1e-3), True)


def test_a_button_in_the_lifted_window_does_not_slide_from_under_the_finger(ui, form):
    ui.pilot.tap("form/city")
    ui.pilot.tap("form/ok", hold=0.3)
    assert (form.result, is_up(ui)) == ("done", False)


def test_it_moves_from_field_to_field(ui, form):
    ui.pilot.tap("form/city")
    tap_keys(ui, "a")
    ui.pilot.tap("form/name")
    tap_keys(ui, "b")
    assert (form["city"].text, form["name"].text) == ("a", "b")


@pytest.mark.parametrize(
    ("mode", "shown"), [("auto", [True, False, False]), ("always", [True] * 3), ("never", [False] * 3)]
)
def test_the_variable_chooses_and_auto_gives_way_to_real_keys(ui, form, mode, shown):
    ui.engine.variables["gui.keyboard"] = mode
    ui.pilot.tap("form/name")
    seen = [is_up(ui)]
    ui.pilot.type("a")
    seen.append(is_up(ui))
    ui.pilot.tap("form/name")
    assert ([*seen, is_up(ui)], form["name"].text) == (shown, "a")


def test_a_pad_types_with_it(ui, form):
    for key in "down", "a", "right", "a", "y", "down", "a", "a", "x":
        ui.pilot.press(f"pad_{key}")
    assert form["name"].text == "w s"
    ui.pilot.press("pad_b")
    assert (is_up(ui), form.is_open, form["name"].has_focus) == (False, True, True)


@pytest.mark.parametrize(
    "end",
    [
        lambda field: field.destroy(),
        lambda field: field.window.close(),
        lambda field: setattr(field, "visible", False),
        lambda field: field.window.gui.alert("Taken"),
    ],
)
def test_it_goes_when_its_field_does_in_the_middle_of_a_key(ui, form, end):
    form["city"].on("change", end)
    ui.pilot.tap("form/city")
    tap_keys(ui, "a")
    assert not is_up(ui)


def test_opening_it_again_leaves_nothing_behind(ui, form):
    def cycle():
        ui.pilot.tap("form/city")
        tap_keys(ui, "shift", "hide")
        ui.pilot.wait(0.1)
        return ui.engine.stats()["events"]["listeners"], ui.engine.stats()["scene"]["nodes"]

    assert cycle() == cycle() == cycle()


def test_a_game_brings_its_own_layout(ui):
    ui.write(
        "assets/ui/gui.keyboard.xml",
        """<Window layer="toast" takes-focus="false">
             <Keyboard anchor="fill-bottom"><Keys letters="жщя"/></Keyboard>
           </Window>""",
    )
    form = ui.open(FORM, "form")
    ui.pilot.tap("form/name")
    tap_keys(ui, "щ")
    assert form["name"].text == "щ"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<Label/>", "has no <Keyboard>"),
        ('<Key types="a"/>', "only inside a Keyboard"),
        ('<Keyboard><Key presses="crtl+v"/></Keyboard>', "Did you mean 'ctrl'"),
    ],
)
def test_a_mistake_in_its_layout_names_the_file(ui, content, message):
    ui.write("assets/ui/gui.keyboard.xml", f'<Window layer="toast">{content}</Window>')
    form = ui.open(FORM, "form")
    with pytest.raises(CoirError, match=rf"(?s)gui\.keyboard\.xml.*{message}"):
        ui.pilot.tap(form["name"])
