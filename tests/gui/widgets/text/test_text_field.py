from contextlib import ExitStack

import pytest
from hypothesis import given, settings, strategies as st
from lxml import etree
from PIL import ImageChops

from coir import (
    ActionPressed,
    BadValueError,
    DoubleTap,
    Drag,
    KeyPressed,
    LongPress,
    Model,
    Rectangle,
    Swipe,
    Tap,
    TextTyped,
)
from coir.platform.messages import RawKey, RawText

FAMILY, FLAG, ACCENTED = "👨\u200d👩\u200d👧", "🇯🇵", "e\u0301"
CHARACTERS = ["a", "B", "7", " ", "-", "ß", "世", FAMILY, FLAG, ACCENTED]


def open_field(ui, attributes="", *, render=False, **args):
    ui.start(size=(720, 200), render=render, overrides={"gui.keyboard": "never", "gui.scale": 1.0})
    layout = f'<TextField id="field" autofocus="true" {attributes}/><Button id="ok" text="OK"/>'
    return ui.open(layout, "form", **args)["field"]


@pytest.fixture
def field(ui):
    return open_field(ui)


def press(ui, *chords):
    for chord in chords:
        *modifiers, key = chord.split("+")
        with ExitStack() as held:
            for modifier in modifiers:
                held.enter_context(ui.pilot.holding(f"l{modifier}"))
            ui.pilot.press(key)


def selected(field):
    return field.text[slice(*field.selection)]


def point_at(field, index):
    return field.to_screen((field.padding.left - field.width / 2 + 2 + field.block.caret(index)[0], 0))


class Reference:
    """A list of characters, with the same keys."""

    def __init__(self, limit):
        self.limit, self.items, self.anchor, self.caret, self.clipboard = limit, [], 0, 0, []

    def put(self, items):
        start, stop = sorted((self.anchor, self.caret))
        items = items[: self.limit - len(self.items) + stop - start]
        self.items[start:stop] = items
        self.anchor = self.caret = start + len(items)

    def press(self, chord):
        start, stop = sorted((self.anchor, self.caret))
        key, end = chord.removeprefix("shift+"), len(self.items)
        places = {"left": max(self.caret - 1, 0), "right": min(self.caret + 1, end), "home": 0, "end": end}
        if chord in ("left", "right") and start != stop:
            self.anchor = self.caret = start if chord == "left" else stop
        elif key in places:
            self.anchor, self.caret = self.anchor if key != chord else places[key], places[key]
        elif chord == "ctrl+a":
            self.anchor, self.caret = 0, end
        elif chord == "ctrl+v" and self.clipboard:
            self.put(self.clipboard)
        elif chord in ("ctrl+c", "ctrl+x"):
            self.clipboard = self.items[start:stop] or self.clipboard
        elif chord in ("backspace", "delete") and start == stop:
            self.caret = places["left" if chord == "backspace" else "right"]
        if chord in ("backspace", "delete", "ctrl+x"):
            self.put([])

    def state(self):
        start, stop = (len("".join(self.items[:end])) for end in sorted((self.anchor, self.caret)))
        return "".join(self.items), (start, stop)


def test_random_editing_matches_a_list_of_characters_and_can_all_be_undone(ui):
    field = open_field(ui, 'max-length="6"')
    moves = [shift + key for shift in ("", "shift+") for key in ("left", "right", "home", "end")]
    chords = [*moves, "backspace", "delete", "ctrl+a", "ctrl+c", "ctrl+x", "ctrl+v"]

    @settings(max_examples=40)
    @given(st.lists(st.sampled_from(CHARACTERS) | st.sampled_from(chords), min_size=8, max_size=25))
    def check(steps):
        field.text, ui.engine.platform.clipboard, reference = "start", "", Reference(6)
        field.text = ""
        for step in steps:
            if step in chords:
                press(ui, step)
                reference.press(step)
            else:
                field.insert(step)
                reference.put([step])
            assert (field.text, field.selection) == reference.state()
        for _ in steps:
            field.undo()
        assert field.text == ""
        for _ in steps:
            field.redo()
        assert field.text == reference.state()[0]

    check()


def test_any_paste_leaves_one_short_line_that_xml_accepts(ui):
    field = open_field(ui, 'max-length="5"')

    @settings(max_examples=60)
    @given(st.text(st.characters(max_codepoint=0x2FF) | st.sampled_from("\ud83d\uffff\u2028\u202e\u0301")))
    def check(text):
        field.select_all()
        field.insert(text)
        assert len(field.text.splitlines()) <= 1
        assert etree.Element("name", value=field.text).get("value") == field.text
        field.select_all()
        press(ui, "backspace")
        assert field.text == ""

    check()


def test_pasted_text_loses_breaks_and_controls(ui, field):
    ui.engine.platform.clipboard = "\none\r\ntwo\x00\x1b\u202e\tthree\n"
    press(ui, "ctrl+v")
    assert field.text == "one two three"


def test_the_limit_counts_whole_characters_that_arrive_in_pieces(ui):
    field = open_field(ui, 'max-length="3"')
    ui.pilot.type(FLAG + ACCENTED + FAMILY + "x")
    assert field.text == FLAG + ACCENTED + FAMILY
    press(ui, "backspace", "left", "backspace")
    assert field.text == ACCENTED
    field.insert("a" + "\u0301" * 100_000)
    assert len(field.text) < 100


def test_a_longer_text_from_the_game_is_kept_and_can_only_shrink(ui):
    field = open_field(ui, 'max-length="2" text="long"')
    ui.pilot.type("x")
    press(ui, "backspace")
    assert field.text == "lon"


def test_word_keys(ui, field):
    ui.pilot.type("one two, don't")
    press(ui, "ctrl+shift+left")
    assert selected(field) == "don't"
    press(ui, "home", "ctrl+right", "ctrl+delete")
    assert field.text == "one, don't"
    press(ui, "end", "alt+backspace")
    assert field.text == "one, "
    press(ui, "command+backspace")
    assert field.text == ""


def test_undo_takes_back_a_word_at_a_time(ui, field):
    ui.pilot.type("one two")
    press(ui, "ctrl+z")
    assert field.text == "one "
    press(ui, "ctrl+z", "ctrl+z", "ctrl+shift+z", "ctrl+y")
    assert field.text == "one two"


def test_altgr_is_no_shortcut(ui, field):
    ui.pilot.type("abc")
    press(ui, "ctrl+alt+a", "ctrl+alt+z")
    assert (field.text, selected(field)) == ("abc", "")


def test_a_held_backspace_repeats_and_a_held_enter_submits_once(ui, field):
    submits = []
    field.on("submit", submits.append)
    ui.pilot.type("abcdef")
    ui.pilot.press("backspace", hold=0.7)
    ui.pilot.press("enter", hold=0.7)
    assert (field.text, submits) == ("", [field])


def test_touch_places_the_caret_and_selects(ui, field):
    field.text = "one two three"
    ui.pilot.tap(point_at(field, 2))
    assert field.selection == (2, 2)
    with ui.pilot.holding("lshift"):
        ui.pilot.tap(point_at(field, 9))
    assert selected(field) == "e two t"
    ui.pilot.drag(point_at(field, 12), point_at(field, 4))
    assert selected(field) == "two thre"
    ui.pilot.tap(point_at(field, 5))
    ui.pilot.tap(point_at(field, 5))
    assert selected(field) == "two"
    ui.pilot.tap(point_at(field, 1), hold=0.6)
    assert selected(field) == field.text


def test_a_finger_that_rests_beyond_the_edge_goes_on_selecting(ui):
    field = open_field(ui, f'width="200" text="{"word " * 20}"')
    field.select(0, 0)
    ui.pilot.touch_down(point_at(field, 0))
    ui.pilot.touch_move((300, point_at(field, 0)[1]))
    ui.pilot.wait(1.5)
    assert selected(field) == field.text


def test_arrows_follow_the_direction_of_right_to_left_text(ui, field):
    field.text = "שלום"
    press(ui, "home", "left", "shift+left")
    assert selected(field) == "ל"
    ui.pilot.tap((719 - field.padding.right, field.to_screen((0, 0))[1]))
    assert field.selection == (0, 0)


def test_text_is_two_way_and_change_is_for_the_player_alone(ui):
    player, changes = Model(name="Ann"), []
    field = open_field(ui, 'text="{player.name}"', player=player)
    field.on("change", lambda _: changes.append(player.name))
    ui.pilot.type("a")
    player.name = "Bo"
    ui.pilot.type("b")
    press(ui, "left", "ctrl+z", "ctrl+z")
    assert changes == ["Anna", "Bob", "Bo"]


def test_a_listener_can_rewrite_the_text_as_it_is_typed(ui, field):
    field.on("change", lambda _: setattr(field, "text", field.text.upper()))
    ui.pilot.type("ac")
    press(ui, "left")
    ui.pilot.type("bx")
    assert field.text == "ABXC"


def test_a_players_text_stays_text(ui):
    field = open_field(ui, 'text="{name}"', name="")
    ui.pilot.type("{app.title} [b]<b>$x")
    assert field.block.text == field.window.data.name == "{app.title} [b]<b>$x"


def test_typed_keys_reach_the_game_only_without_the_focus(ui, field):
    heard = []
    for kind in ActionPressed, KeyPressed, TextTyped:
        ui.engine.events.on(kind, heard.append)
    for key in "a", "w", "space", "left", "up", "enter", "j", "escape":
        ui.pilot.type("x")
        ui.pilot.press(key)
    assert (heard, field.has_focus) == ([], False)
    ui.pilot.press("a")
    assert heard == [KeyPressed("a"), ActionPressed("left")]


def test_tab_moves_on(ui, field):
    press(ui, "tab")
    assert ("focused" in field.window["ok"].states, field.has_focus) == (True, False)


def test_a_touch_on_the_scene_ends_the_editing_and_still_arrives(ui, field):
    taps = []
    Rectangle((40, 40), position=(20, 20), parent=ui.engine.scene).on(Tap, taps.append)
    ui.pilot.tap((20, 20))
    assert (field.has_focus, len(taps)) == (False, 1)


def test_the_key_that_opens_a_chat_is_not_typed_into_it(ui, field):
    field.blur()
    ui.engine.events.on(KeyPressed, lambda _: field.focus())
    for message in RawKey("t", down=True), RawText("t"), RawKey("h", down=True), RawText("h"):
        ui.engine.inbox.put(message)
    ui.pilot.wait()
    assert field.text == "h"


def test_a_password_is_never_shown_copied_or_logged(ui):
    field, secret = open_field(ui, 'password="true"'), f"tr0ub {ACCENTED}4dor"
    ui.engine.platform.clipboard = "before"
    field.on("change", lambda _: ui.engine.logger.get("game").info("typed", value=field.text))
    ui.pilot.type(secret)
    press(ui, "ctrl+shift+left")
    assert selected(field) == secret
    press(ui, "ctrl+c", "ctrl+x", "shift+delete", "ctrl+insert", "ctrl+z")
    assert (field.text, field.block.text, ui.engine.platform.clipboard) == (secret, "•" * 11, "before")
    assert "4dor" not in f"{field!r} {list(ui.engine.logger.ring)} {ui.engine.stats()}"
    ui.pilot.tap(point_at(field, 7))
    assert field.selection == (8, 8)


@pytest.mark.parametrize("event", ["change", "submit"])
@pytest.mark.parametrize("end", [lambda field: field.destroy(), lambda field: field.window.close()])
def test_it_can_end_in_its_own_event_and_leaves_nothing_behind(ui, event, end):
    open_field(ui).window.close()
    ui.pilot.wait()
    before = ui.engine.stats()["events"]["listeners"], ui.engine.stats()["scene"]["nodes"]
    field = ui.engine.gui.open("form")["field"]
    field.on(event, end)
    ui.pilot.type("abc")
    press(ui, "enter")
    assert not field.alive
    field.paste(), field.select_all(), field.edit(), field.blur()
    ui.engine.gui.close_all()
    ui.pilot.wait(0.6)
    assert (ui.engine.stats()["events"]["listeners"], ui.engine.stats()["scene"]["nodes"]) == before


def test_bad_arguments_are_refused(field):
    with pytest.raises(BadValueError, match="start cannot be -1"):
        field.select(-1, 2)
    with pytest.raises(BadValueError, match="Expected text"):
        field.insert(5)
    with pytest.raises(BadValueError, match="The least it can be is 1"):
        field.max_length = 0


def test_only_the_caret_changes_and_only_twice_a_second(ui):
    field = open_field(ui, 'placeholder="Name"', render=True)
    ui.engine.clock.scale = 0
    assert field.block.text == "Name"
    pictures = []
    for _ in range(12):
        ui.engine.step(0.1)
        pictures.append(ui.engine.screenshot())
    changes = list(
        filter(None, (change.getbbox() for change in map(ImageChops.difference, pictures, pictures[1:])))
    )
    assert len(changes) == 2
    assert all(right - left <= 3 for left, _, right, _ in changes)


def test_long_text_scrolls_to_the_caret_and_stays_inside(ui):
    field = open_field(ui, 'width="300" text-color="lime" caret-color="red"', render=True)

    def extent(color):
        picture = ui.engine.screenshot()
        columns = [x for x in range(720) for y in range(25, 50) if picture.getpixel((x, y)) == color]
        return min(columns), max(columns)

    field.insert("W" * 60)
    assert 270 < extent((255, 0, 0))[0] < 278
    assert 22 <= extent((0, 255, 0))[0] < extent((0, 255, 0))[1] < 278
    press(ui, "home")
    assert 22 <= extent((255, 0, 0))[0] < 30
    assert extent((0, 255, 0))[1] < 278


@pytest.mark.parametrize("gesture", [LongPress, DoubleTap, Drag, Swipe])
def test_a_gesture_that_the_game_listens_for_selects_nothing(ui, gesture):
    field, heard = open_field(ui, 'text="wonderful words to select" width="600"'), []

    def perform():
        ui.pilot.wait(1)
        if gesture is LongPress:
            ui.pilot.tap(point_at(field, 2), hold=0.8)
        elif gesture is DoubleTap:
            ui.pilot.tap(point_at(field, 2))
            ui.pilot.tap(point_at(field, 2))
        else:
            ui.pilot.drag(point_at(field, 1), point_at(field, 24), 0.1)
        return selected(field)

    listener = field.on(gesture, heard.append)
    assert perform() == ""
    assert heard
    listener.cancel()
    assert perform() != ""


def test_a_field_that_listens_for_drags_keeps_them_from_the_view_round_it(ui):
    form = '<Column height="900"><TextField id="field"/></Column>'
    window = ui.open(f'<ScrollView id="view" height="300">{form}</ScrollView>')
    (x, y), heard = window["field"].world_bounds.center, []
    window["field"].on(Drag, heard.append)
    ui.pilot.drag((x, y), (x, y + 100))
    assert heard
    assert window["view"].scroll_y == 0
