import pytest

from coir import ObservableList


def dropdown(ui, items=("Easy", "Normal", "Very hard"), value="Normal", attributes='anchor="top-left"'):
    xml = f'<Dropdown id="d" items="{{items}}" value="{{value}}" placeholder="Pick" {attributes}/>'
    return ui.open(f'<Window modal="true">{xml}</Window>', items=items, value=value)["d"]


def menu(ui):
    return ui.engine.gui["gui.dropdown/list"]


def test_a_tap_opens_it_and_a_tap_chooses(ui):
    box, changes = dropdown(ui), []
    box.on("change", changes.append)
    width = box.width
    ui.pilot.tap(box)
    assert menu(ui).world_bounds.top < box.world_bounds.y
    ui.pilot.tap(menu(ui).row_at(2))
    assert (box.window.data.value, box.text, changes) == ("Very hard", "Very hard", [box])
    assert (box.is_open, box.width) == (False, width)


def test_the_placeholder_shows_for_any_other_value(ui):
    box = dropdown(ui, value=None)
    ui.pilot.wait()
    assert (box.text, box.selected_index) == ("Pick", -1)


@pytest.mark.parametrize("leave", [lambda pilot: pilot.press("escape"), lambda pilot: pilot.tap((600, 100))])
def test_back_or_a_tap_outside_closes_only_the_list(ui, leave):
    box = dropdown(ui)
    ui.pilot.tap(box)
    leave(ui.pilot)
    assert (box.is_open, box.value, box.window.is_open, box.states) == (False, "Normal", True, set())


def test_keys_begin_at_the_value_and_skip_what_is_disabled(ui):
    box = dropdown(ui, [{"value": n, "text": str(n), "enabled": n != 31} for n in range(60)], 30)
    for key in "down", "enter", "down", "down", "enter":
        ui.pilot.press(key)
    assert (box.window.data.value, box.is_open, "focused" in box.states) == (33, False, True)


@pytest.mark.parametrize("size", [(720, 1280), (1280, 400)])
@pytest.mark.parametrize("anchor", ["top-left", "center", "bottom-right"])
def test_a_long_list_stays_on_screen_and_shows_the_value(ui, size, anchor):
    ui.start(size=size)
    box = dropdown(ui, range(500), 250, f'anchor="{anchor}"')
    ui.pilot.tap(box)
    area = menu(ui).world_bounds
    assert 0 < area.x < area.right < size[0]
    assert 0 < area.y < area.top < size[1]
    assert area.top <= box.world_bounds.y or area.y >= box.world_bounds.top
    ui.pilot.tap(menu(ui).row_at(251))
    assert box.value == 251


def test_the_list_shows_above_clips_and_later_windows(ui):
    ui.start(render=True)
    box = ui.open('<ScrollView height="90"><Dropdown id="d" items="a|b|c"/></ScrollView>')["d"]
    ui.open('<Window layer="toast"><Stack anchor="fill" margin="90 0 0" fill="red"/></Window>')
    ui.pilot.tap(box)
    assert ui.engine.screenshot().getpixel((400, 200))[:3] == (35, 43, 74)


@pytest.mark.parametrize(
    "end",
    [
        lambda box: box.destroy(),
        lambda box: box.window.close(),
        lambda box: setattr(box, "enabled", False),
        lambda box: setattr(box, "visible", False),
        lambda box: box.items.clear(),
        lambda box: box.window.gui.alert("Connection lost"),
    ],
)
def test_the_list_goes_when_its_dropdown_is_out_of_use(ui, end):
    box = dropdown(ui, ObservableList("abc"))
    ui.pilot.tap(box)
    assert "gui.dropdown" in ui.engine.gui
    end(box)
    ui.pilot.wait()
    assert "gui.dropdown" not in ui.engine.gui


def test_an_open_list_follows_its_items(ui):
    box = dropdown(ui, items := ObservableList("abc"))
    ui.pilot.tap(box)
    items.append("d")
    ui.pilot.wait()
    ui.pilot.tap(menu(ui).row_at(3))
    assert box.value == "d"


def test_change_can_close_its_window(ui):
    box = dropdown(ui)
    box.on("change", lambda _: box.window.close())
    ui.pilot.tap(box)
    ui.pilot.tap(menu(ui).row_at(0))
    assert ui.engine.gui.windows == []
