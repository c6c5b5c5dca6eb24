"""Each gesture has one effect, whatever else listens on the widget, and whatever is still moving."""

import itertools

import pytest

from coir import STOP, DoubleTap, Drag, LongPress, Pinch, Rectangle, Swipe, Tap, TouchBegan, TouchEnded
from coir.platform.messages import FocusChanged, RawKey, RawTouch, RawWheel

BOX = 'id="it" width="400" height="200" anchor="center"'
X, Y = CENTRE = 360, 640


class Gestures:
    """Makes gestures at the screen's centre, either frame by frame or all within one frame."""

    def __init__(self, ui, *, one_frame=False):
        self.engine, self.pilot, self.one_frame = ui.engine, ui.pilot, one_frame

    def send(self, *messages):
        for message in messages:
            self.engine.inbox.put(message)
        if not self.one_frame:
            self.pilot.wait()

    def touch(self, phase, across=0, up=0, finger=0):
        self.send(RawTouch(phase, finger, (X + across, Y + up)))

    def hold(self, seconds):
        self.pilot.wait(seconds)

    def tap(self):
        self.touch("down")
        self.touch("up")

    def double_tap(self):
        self.tap()
        self.tap()

    def long_press(self):
        self.touch("down")
        self.hold(0.6)
        self.touch("up")

    def flick(self, across=-90, up=0, *, rest=0):
        self.touch("down")
        for share in 0.3, 0.6, 1:
            self.touch("move", across * share, up * share)
        if rest:
            self.hold(rest)
        self.touch("up", across, up)

    def drag(self, across=-90, up=0):
        self.flick(across, up, rest=0.2)

    def pinch(self):
        for phase, reach in ("down", 10), ("move", 15), ("move", 80), ("up", 80):
            self.send(*(RawTouch(phase, finger, (X + reach * way, Y)) for finger, way in enumerate((-1, 1))))

    def second_finger(self):
        self.touch("down")
        self.touch("down", 60, finger=1)
        self.touch("up", 60, finger=1)
        self.touch("up")

    def cancelled(self):
        self.touch("down")
        self.send(FocusChanged(False), FocusChanged(True))
        self.touch("up")

    def wheel(self, across=0, up=-1):
        self.send(RawWheel(CENTRE, (across, up)))

    def key(self, key="enter"):
        self.send(RawKey(key, down=True))
        self.send(RawKey(key, down=False))

    def pad(self):
        self.key("pad_a")


def listen(node, effects, *kinds):
    """A drag or a pinch counts once, however many events it takes."""

    def hear(event):
        name = type(event).__name__
        if not (isinstance(event, Drag | Pinch) and name in effects):
            effects.append(name)

    for kind in kinds:
        node.on(kind, hear)


def record(widget, *events):
    effects = []
    for event in events:
        widget.on(event, lambda _, event=event: effects.append(event))
    return effects


# Controls that are clicked

CLICKED = {
    "button": (f'<Button {BOX} text="Go"/>', "click"),
    "switch": (f"<Switch {BOX}/>", "change"),
    "check box": (f"<CheckBox {BOX}/>", "change"),
    "radio": (f"<Radio {BOX}/>", "click"),
    "panel": (f"<Panel {BOX}/>", "click"),
    "tabs": (f'<Tabs {BOX} items="only"/>', "tab"),
    "list row": (f'<ListView {BOX} items="only"><Row height="200"/></ListView>', "select"),
}
GESTURES = {
    # The kind of listener that takes it, and the clicks that it makes with no such listener.
    "tap": (None, 1),
    "double_tap": (None, 2),
    "long_press": (LongPress, 1),
    "drag": (Drag, 1),
    "flick": (Swipe, 1),
    "pinch": (Pinch, 1),
    "second_finger": (None, 1),
    "cancelled": (None, 0),
    "wheel": (None, 0),
    "key": (None, 1),
    "pad": (None, 1),
}


@pytest.mark.parametrize("one_frame", [False, True])
@pytest.mark.parametrize("listeners", [(), (LongPress, Swipe, Pinch), (Drag, TouchBegan)])
@pytest.mark.parametrize("control", CLICKED)
def test_each_pair_of_gestures_on_a_control_has_the_effects_of_one_and_then_the_other(
    ui, control, listeners, one_frame
):
    xml, event = CLICKED[control]
    widget, hand = ui.open(xml)["it"], Gestures(ui, one_frame=one_frame)
    focused = widget.row_at(0).parent if event == "select" else widget.tab_at(0) if event == "tab" else widget
    effects = record(focused, "click") if event == "click" else []
    if event == "tab":
        ui.engine.events.on("gui.click", lambda _: effects.append(event))
    elif event != "click":
        widget.on(event, lambda _: effects.append(event))
    listen(widget, effects, *(kind for kind in listeners if kind is not TouchBegan))
    if TouchBegan in listeners:
        widget.on(TouchBegan, lambda _: None)

    def expected(gesture):
        kind, clicks = GESTURES[gesture]
        kind = Drag if gesture in ("flick", "pinch") and Drag in listeners else kind
        return [kind.__name__] if kind in listeners else [event] * clicks

    for pair in itertools.product(GESTURES, repeat=2):
        if one_frame and pair[1] in ("key", "pad"):
            continue  # The focus has to be given between the two.
        for gesture in pair:
            if gesture in ("key", "pad"):
                focused.focus()
            getattr(hand, gesture)()
        ui.pilot.wait()
        wanted = [effect for gesture in pair for effect in expected(gesture)]
        if wanted in (["Drag"] * 2, ["Pinch"] * 2):
            wanted.pop()
        assert (pair, effects) == (pair, wanted)
        assert not any("pressed" in each.states for each in widget.widgets_within())
        effects.clear()


@pytest.mark.parametrize("one_frame", [False, True])
def test_each_pair_of_gestures_on_a_plain_node_has_the_effects_of_one_and_then_the_other(ui, one_frame):
    node, effects = Rectangle((400, 200), position=CENTRE, parent=ui.engine.scene), []
    listen(node, effects, Tap, DoubleTap, LongPress, Swipe, Pinch)
    hand = Gestures(ui, one_frame=one_frame)
    alone = {"tap": ["Tap"], "long_press": ["LongPress"], "flick": ["Swipe"], "pinch": ["Pinch"]}
    alone |= {"drag": [], "cancelled": [], "wheel": [], "key": []}
    together = {("tap", "tap"): ["Tap", "Tap", "DoubleTap"], ("pinch", "pinch"): ["Pinch"]}
    for first, second in itertools.product(alone, repeat=2):
        getattr(hand, first)()
        getattr(hand, second)()
        ui.pilot.wait(0.4)
        assert effects == together.get((first, second), alone[first] + alone[second]), (first, second)
        effects.clear()


@pytest.mark.parametrize("between", ["flick", "cancelled", "two fingers at once", "a slow second press"])
def test_taps_that_do_not_follow_each_other_directly_are_no_double_tap(ui, between):
    node, effects, hand = Rectangle((400, 200), position=CENTRE, parent=ui.engine.scene), [], Gestures(ui)
    listen(node, effects, Tap, DoubleTap)
    if between == "two fingers at once":
        for phase, finger in itertools.product(("down", "up"), (0, 1)):
            hand.touch(phase, finger=finger)
    elif between == "a slow second press":
        hand.tap()
        hand.long_press()
    else:
        hand.tap()
        getattr(hand, between)()
        hand.tap()
    assert effects == ["Tap", "Tap"]


# Listeners in and round a control


@pytest.mark.parametrize(
    ("gesture", "kind", "effect"),
    [
        ("tap", Tap, ["click"]),
        ("double_tap", DoubleTap, ["click"] * 2),
        ("long_press", LongPress, ["LongPress"]),
        ("drag", Drag, ["Drag"]),
        ("flick", Swipe, ["Swipe"]),
        ("pinch", Pinch, ["Pinch"]),
    ],
)
def test_a_button_keeps_its_taps_from_a_listener_round_it_and_leaves_it_other_gestures(
    ui, gesture, kind, effect
):
    window = ui.open(f'<Stack id="card" grow="1"><Button {BOX}/></Stack>')
    effects = record(window["it"], "click")
    listen(window["card"], effects, kind)
    getattr(Gestures(ui), gesture)()
    assert effects == effect


@pytest.mark.parametrize(
    ("gesture", "kind"),
    [("tap", Tap), ("long_press", LongPress), ("drag", Drag), ("flick", Swipe), ("pinch", Pinch)],
)
def test_of_nested_listeners_the_innermost_hears_a_gesture(ui, gesture, kind):
    window, inner, outer = ui.open(f'<Stack id="card" grow="1"><Stack {BOX}/></Stack>'), [], []
    listen(window["it"], inner, kind)
    listen(window["card"], outer, kind)
    getattr(Gestures(ui), gesture)()
    assert (inner, outer) == ([kind.__name__], [])


@pytest.mark.parametrize("kind", [LongPress, DoubleTap, Drag, Swipe, TouchBegan, "click"])
def test_a_listener_on_a_rows_template_does_not_cost_the_row_its_tap(ui, kind):
    view = ui.open(CLICKED["list row"][0])["it"]
    view.row_at(0).on(kind, lambda _: None)
    Gestures(ui).tap()
    assert view.selected_index == 0


def test_a_list_hears_a_double_tap_on_its_rows(ui):
    view = ui.open(CLICKED["list row"][0])["it"]
    effects = record(view, "change")
    listen(view, effects, DoubleTap)
    Gestures(ui).double_tap()
    assert effects == ["change", "DoubleTap"]


def test_a_listener_that_has_ended_no_longer_keeps_clicks_from_the_button_round_it(ui):
    window = ui.open(f'<Button {BOX}><Stack id="badge"/></Button>')
    effects = record(window["it"], "click")
    window["badge"].on("click", lambda _: effects.append("badge"), once=True)
    Gestures(ui).double_tap()
    assert effects == ["badge", "click"]


def test_a_button_lets_go_when_a_listener_stops_the_end_of_its_touch(ui):
    button = ui.open(f'<Button {BOX} holds="left"/>')["it"]
    effects = record(button, "click")
    button.on(TouchEnded, lambda _: STOP)
    Gestures(ui).tap()
    assert (effects, button.states, ui.engine.input.held("left")) == ([], set(), False)


@pytest.mark.parametrize("xml", [f"<Joystick {BOX}/>", f'<Button {BOX} holds="left"/>'])
def test_a_finger_that_steers_makes_no_gesture_for_the_widgets_round_it(ui, xml):
    window, effects, hand = ui.open(f'<Stack id="hud" grow="1">{xml}</Stack>'), [], Gestures(ui)
    listen(window["hud"], effects, LongPress, Drag, Swipe, Pinch)
    hand.touch("down", -50)
    hand.hold(0.6)
    hand.touch("down", 300, finger=1)
    hand.touch("move", -150)
    assert "pressed" in window["it"].states
    hand.touch("up", -190)
    assert effects == []


def test_a_long_press_does_not_move_a_slider_that_listens_for_it_but_a_drag_does(ui):
    slider, hand = ui.open(f"<Slider {BOX}/>")["it"], Gestures(ui)
    effects = record(slider, "change")
    listen(slider, effects, LongPress)
    listen(slider.parent, effects, Swipe, Drag)
    hand.long_press()
    assert (effects, slider.value) == (["LongPress"], 0)
    hand.flick()
    assert effects == ["LongPress", "change", "change", "change"]


def test_a_second_finger_does_not_move_a_slider_that_is_held(ui):
    slider, hand = ui.open(f"<Slider {BOX}/>")["it"], Gestures(ui)
    hand.touch("down")
    for phase, across in ("down", 100), ("move", 150), ("up", 150):
        hand.touch(phase, across, finger=1)
    assert slider.value == 0
    hand.touch("up")
    assert slider.value == pytest.approx(0.5)


@pytest.mark.parametrize("gesture", ["long_press", "tap", "pad"])
def test_a_dropdown_opens_once_and_not_on_a_long_press_that_is_heard(ui, gesture):
    dropdown = ui.open(f'<Dropdown {BOX} items="a | b"/>')["it"]
    effects = record(dropdown, "change")
    listen(dropdown, effects, LongPress)
    dropdown.focus()
    getattr(Gestures(ui), gesture)()
    ui.pilot.wait(1)
    assert (dropdown.is_open, effects) == ((False, ["LongPress"]) if gesture == "long_press" else (True, []))


def test_a_long_press_on_a_text_field_selects_all_and_brings_up_the_keyboard(ui):
    field, effects = ui.open(f'<TextField {BOX} text="two words"/>')["it"], []
    listen(field.parent, effects, LongPress)
    Gestures(ui).long_press()
    assert (field.selection, field.has_focus, "gui.keyboard" in ui.engine.gui, effects) == (
        (0, 9),
        True,
        True,
        [],
    )


def test_lifting_from_a_key_that_has_repeated_erases_no_more(ui):
    field = ui.open('<TextField id="it" text="a long line of text"/>')["it"]
    ui.pilot.tap(field)
    keys = ui.engine.gui["gui.keyboard"].root.widgets_within()
    erase = next(key for key in keys if getattr(key, "presses", "") == "backspace" and key.shown)
    ui.pilot.touch_down(erase)
    ui.pilot.wait_until(lambda: field.text == "a long line of ")
    ui.pilot.touch_up(erase)
    assert field.text == "a long line of "


@pytest.mark.parametrize("transition", ["slide-left", "slide-up", "pop"])
def test_a_tap_clicks_a_button_that_moves_from_under_the_finger_as_its_window_opens(ui, transition):
    ui.start(overrides={"gui.transition_time": 0.5})
    button = '<Button id="it" width="30" height="30" anchor="top-left"/>'
    button = ui.open(f'<Window transition="{transition}">{button}</Window>')["it"]
    effects = record(button, "click")
    ui.pilot.wait(0.05)
    point = button.world_bounds.center
    ui.pilot.touch_down(point)
    ui.pilot.wait(0.3)
    assert not button.hit_test(point)
    ui.pilot.touch_up(point)
    assert effects == ["click"]


@pytest.mark.parametrize(
    ("markup", "attributes", "expected"),
    [
        ("[link=a]A[/link] and plain words after it", "", ["Tap"]),
        ("A [link=a]link under the finger[/link] too", "", ["link"]),
        ("[link=a]A[/link] and plain words after it", 'on-click="own"', ["click"]),
    ],
)
def test_an_outer_listener_hears_the_taps_that_a_rich_text_does_not_use(ui, markup, attributes, expected):
    window = ui.open(
        f'<Stack {BOX}><RichText id="text" text="{markup}" anchor="center" {attributes}/></Stack>'
    )
    effects = record(window["text"], "link")
    ui.engine.events.on("own", lambda _: effects.append("click"))
    listen(window["it"], effects, Tap)
    Gestures(ui).tap()
    assert effects == expected
