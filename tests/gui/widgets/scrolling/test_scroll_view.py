import pytest

from coir import CoirError
from coir.gui import Button

BUTTONS = "".join(f'<Button id="b{i}" text="{i}" height="100" on-click="hit"/>' for i in range(30))
TALL = '<Stack height="3000"/>'


def scroller(ui, inside=BUTTONS, attributes="", after=""):
    box = 'width="400" height="500" align-self="start"'
    view = f'<ScrollView id="view" {box} {attributes}>{inside}</ScrollView>'
    return ui.open(f'<Window modal="true" veil="#000">{view}{after}</Window>')["view"]


def heard(ui, event):
    names = []
    ui.engine.events.on(event, lambda widget: names.append(widget.name))
    return names


def rest(ui, view):
    ui.pilot.wait_until(lambda: not view.scrolling)


def pull(ui, start, end):
    """Drags, and stops before lifting."""
    ui.pilot.touch_down(start)
    ui.pilot.touch_move(end)
    ui.pilot.wait(0.2)
    ui.pilot.touch_up(end)


def focused(view):
    return view.window.root.focus_manager.focused


def test_content_follows_the_finger_and_the_pressed_button_lets_go(ui):
    view, hits = scroller(ui), heard(ui, "hit")
    pull(ui, (100, 830), (100, 1130))
    assert (view.scroll_y, view.scrolling, hits) == (pytest.approx(300), False, [])
    assert ui.box(view["b3"]) == (0, 0, 400, 100)
    assert "pressed" not in view["b4"].states
    ui.pilot.tap((100, 1230))
    assert hits == ["b3"]


def test_it_is_as_long_as_its_content_until_room_runs_out(ui):
    window = ui.open('<ScrollView id="view"><Stack id="s" height="200"/></ScrollView><Stack height="80"/>')
    assert (window["view"].height, window["view"].max_scroll) == (200, (0, 0))
    window["s"].height = 5000
    assert (window["view"].height, window["view"].max_scroll) == (1200, (0, 3800))
    window["view"].scroll_y = 9999
    window["s"].height = 1500
    assert window["view"].scroll_y == 300


def test_python_can_empty_and_fill_it(ui):
    view = scroller(ui)
    view.scroll_y = 900
    view.clear()
    assert (view.scroll_y, view.max_scroll) == (0, (0, 0))
    Button(parent=view, height=800)
    assert view.max_scroll == (0, 300)


def test_a_fling_coasts_while_paused_and_then_listens_to_nothing(ui):
    view = scroller(ui)
    ui.engine.pause()
    ui.pilot.wait()
    idle = ui.engine.stats()["events"]["listeners"]
    ui.pilot.drag((100, 830), (100, 1130))
    assert ui.engine.stats()["events"]["listeners"] == idle + 1
    rest(ui, view)
    assert 700 < view.scroll_y < 1200
    assert ui.engine.stats()["events"]["listeners"] == idle


@pytest.mark.parametrize("start", [0, 2200])
def test_a_fling_goes_the_same_way_at_any_frame_rate(ui, start):
    view, ends = scroller(ui), []
    for rate in 20, 240:
        view.scroll_y = start
        ui.pilot.drag((100, 830), (100, 930), 0.05)
        for _ in range(rate // 4):
            ui.engine.step(1 / rate)
        ends.append(view.scroll_y)
    assert ends[0] == pytest.approx(ends[1], abs=0.01)


def test_a_touch_catches_a_flying_view_without_a_click(ui):
    view, hits = scroller(ui), heard(ui, "hit")
    ui.pilot.drag((100, 830), (100, 1130))
    ui.pilot.tap((100, 1000))
    caught = view.scroll_y
    ui.pilot.wait(0.3)
    assert (view.scroll_y, hits) == (caught, [])
    ui.pilot.tap((100, 1000))
    assert len(hits) == 1


@pytest.mark.parametrize("bounce", [True, False])
def test_it_stretches_past_an_end_and_comes_back(ui, bounce):
    view = scroller(ui, attributes=f'bounce="{bounce}"')
    ui.pilot.touch_down((100, 1200))
    ui.pilot.touch_move((100, 900))
    assert -200 < view.scroll_y < -50 if bounce else view.scroll_y == 0
    ui.pilot.touch_up((100, 900))
    rest(ui, view)
    assert view.scroll_y == 0


def test_both_axes(ui):
    view = scroller(ui, '<Stack width="1000" height="2000"/>', 'direction="both"')
    pull(ui, (300, 830), (100, 1130))
    assert (view.scroll_x, view.scroll_y, *view.max_scroll) == pytest.approx((200, 300, 600, 1500))


def test_the_wheel_goes_to_the_outer_view_at_the_inner_ones_end(ui):
    view = scroller(ui, f'<ScrollView id="inner" height="300"><Stack height="350"/></ScrollView>{TALL}')
    ui.pilot.wheel((100, 1200), -1)
    ui.pilot.wheel((100, 1200), -1)
    ui.pilot.wait(1)
    assert (view["inner"].scroll_y, view.scroll_y) == (50, view.scroll_step)


def test_nested_views_share_drags_by_direction(ui):
    shelf = '<ScrollView id="shelf" direction="horizontal"><Stack width="900" height="400"/></ScrollView>'
    view = scroller(ui, shelf + TALL)
    pull(ui, (300, 1000), (100, 1020))
    pull(ui, (300, 1000), (280, 1100))
    assert (view["shelf"].scroll_x, view.scroll_y) == pytest.approx((200, 100))


def test_a_slider_keeps_drags_across_and_gives_up_those_down(ui):
    view = scroller(ui, f'<Slider id="s" height="300"/>{TALL}')
    pull(ui, (200, 1100), (200, 1200))
    assert (view["s"].value, view.scroll_y) == (0, pytest.approx(100))
    pull(ui, (100, 1200), (399, 1200))
    assert (view["s"].value, view.scroll_y) == (1, pytest.approx(100))


def test_dragging_the_bar_crosses_all_the_content(ui):
    view, hits = scroller(ui), heard(ui, "hit")
    pull(ui, (392, 1250), (392, 700))
    assert (view.scroll_y, hits) == (2500, [])


def test_the_bar_can_be_caught_in_flight(ui):
    view = scroller(ui)
    ui.pilot.drag((100, 830), (100, 930), 0.05)
    pull(ui, (392, 1215), (392, 700))
    assert view.scroll_y == 2500


def test_scroll_to(ui):
    view = scroller(ui)
    for target, options, offset in [
        ("end", {}, 2500),
        (view["b10"], {"align": "center"}, 800),
        (view["b10"], {}, 800),
        (view["b10"], {"align": "start"}, 1000),
        ((0, 70), {}, 70),
        (1e9, {}, 2500),
        ("start", {}, 0),
    ]:
        view.scroll_to(target, **options)
        rest(ui, view)
        assert view.scroll_y == pytest.approx(offset)
    view.scroll_by(40)
    view.scroll_by(40, animate=False)
    assert view.scroll_y == 80


def test_an_offset_in_the_layout_holds_from_the_first_frame(ui):
    assert scroller(ui, attributes='scroll-y="300"').scroll_y == 300


@pytest.mark.parametrize("target", ["middle", None, (1, 2, 3)])
def test_a_bad_target_is_refused(ui, target):
    with pytest.raises(CoirError, match="not a place to scroll to"):
        scroller(ui).scroll_to(target)


def test_the_focus_walks_through_it_before_it_leaves(ui):
    view = scroller(
        ui, attributes='gap="40"', after='<Button id="foot" text="OK" width="400" align-self="start"/>'
    )
    for number in range(30):
        ui.pilot.press("down")
        assert focused(view).name == f"b{number}"
    rest(ui, view)
    assert ui.box(view["b29"]) == (0, 400, 400, 100)
    ui.pilot.press("down")
    assert focused(view).name == "foot"


def test_keys_scroll_it_when_nothing_inside_takes_the_focus(ui):
    view = scroller(ui, TALL)
    for key, offset in ("down", 0), ("down", 110), ("pad_down", 220), ("end", 2500), ("pageup", 2050):
        ui.pilot.press(key)
        rest(ui, view)
        assert view.scroll_y == offset


def test_keys_show_the_text_between_two_far_buttons(ui):
    view = scroller(ui, f'<Button id="a" text="a"/>{TALL}<Button id="b" text="b"/>')
    for _ in range(3):
        ui.pilot.press("down")
    rest(ui, view)
    assert (focused(view).name, view.scroll_y) == ("a", 220)


def test_it_can_be_destroyed_by_its_own_scroll_event(ui):
    view = scroller(ui)
    view.on("scroll", lambda _: view.scroll_y > 400 and view.destroy())
    ui.pilot.drag((100, 830), (100, 1130))
    ui.pilot.wait(1)
    assert not view.alive


def test_it_clips_its_content_but_not_the_focus_ring(ui):
    ui.start(render=True)
    view = scroller(ui, attributes='margin="100" bar="false"')
    view["b0"].focus()
    ui.pilot.wait()
    picture, ring = ui.engine.screenshot().convert("RGB"), (255, 224, 138)
    assert (picture.getpixel((300, 95)), picture.getpixel((95, 150))) == (ring, ring)
    assert picture.crop((0, 600, 720, 700)).getbbox() is None
    view.scroll_y = 250
    ui.pilot.wait()
    assert ui.engine.screenshot().convert("RGB").getbbox()[1::2] == (100, 600)
