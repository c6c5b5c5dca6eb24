import pytest

PAGES = '<Stack id="p0"/><Stack id="p1"/><Stack id="p2"/>'


def pager(ui, pages=PAGES, attributes="", page=0):
    view = f'<PageView id="view" page="{{page}}" height="600" {attributes}>{pages}</PageView>'
    return ui.open(f'<Window modal="true">{view}</Window>', page=page)["view"]


def shown(ui, view):
    ui.pilot.wait_until(lambda: not view.scrolling)
    return [name for name in ("p0", "p1", "p2") if abs(view[name].world_bounds.x) < 0.51]


def test_it_opens_on_its_page_at_once_and_glides_later(ui):
    view = pager(ui, page=2)
    assert ui.box(view["p2"]) == (0, 0, 720, 552)
    ui.pilot.wait()
    view.window.data.page = 1
    assert view.scrolling
    assert shown(ui, view) == ["p1"]


@pytest.mark.parametrize(("way", "seconds", "page"), [(80, 0.1, 2), (80, 1, 1), (500, 3, 2), (-690, 0.05, 0)])
def test_a_flick_or_a_long_drag_turns_one_page(ui, way, seconds, page):
    view, changes = pager(ui, page=1), []
    view.on("change", changes.append)
    ui.pilot.drag((360 + way / 2, 1000), (360 - way / 2, 1000), seconds)
    assert (shown(ui, view), view.window.data.page, len(changes)) == ([f"p{page}"], page, page != 1)


def test_it_bounces_back_at_its_ends(ui):
    view = pager(ui)
    ui.pilot.drag((100, 1000), (600, 1000))
    assert (shown(ui, view), view.page) == (["p0"], 0)


def test_two_quick_flicks_turn_two_pages(ui):
    view = pager(ui)
    for _ in range(2):
        ui.pilot.drag((600, 1000), (300, 1000), 0.1)
        ui.pilot.wait(0.1)
    assert shown(ui, view) == ["p2"]


def test_a_list_in_a_page_takes_only_drags_down(ui):
    view = pager(ui, '<ListView id="p0" items="' + "x|" * 99 + '"/><Stack id="p1"/><Stack id="p2"/>')
    ui.pilot.drag((300, 800), (280, 1100))
    assert (shown(ui, view), view["p0"].scroll_y > 299) == (["p0"], True)
    assert view["p0"].scrolling
    ui.pilot.drag((600, 1000), (300, 1020))
    assert shown(ui, view) == ["p1"]


def test_the_dots_show_the_page_and_can_be_tapped(ui):
    ui.start(render=True)
    view = pager(ui)
    ui.pilot.tap((392, 704))
    assert shown(ui, view) == ["p2"]
    picture = ui.engine.screenshot().convert("RGB")
    assert [picture.getpixel((x, 576)) == (255, 255, 255) for x in (328, 360, 392)] == [False, False, True]


def test_keys_go_through_a_page_and_then_turn_it(ui):
    first = '<Row id="p0"><Button id="a" text="a"/><Button id="b" text="b"/></Row>'
    view, path = pager(ui, first + '<Stack id="p1"/><Row id="p2"><Button id="c" text="c"/></Row>'), []
    for key in "down", "right", "down", "right", "right", "right", "home":
        ui.pilot.press(key)
        path.append(f"{view.window.root.focus_manager.focused.name}{view.page}")
    assert path == ["a0", "b0", "b0", "view1", "c2", "c2", "a0"]


def test_it_stays_on_its_page_when_the_screen_or_the_pages_change(ui):
    view = pager(ui, page=2)
    ui.pilot.resize(1280, 720)
    assert view["p2"].world_bounds == pytest.approx(view.world_bounds._replace(y=728, height=552), abs=1)
    view["p2"].visible = False
    assert (view.page_count, view["p1"].world_bounds.x) == (2, pytest.approx(view.world_bounds.x, abs=1))


def test_vertical_pages_turn_by_the_wheel(ui):
    view = pager(ui, attributes='direction="vertical"')
    for _ in range(3):
        ui.pilot.wheel((300, 1000), -1)
    ui.pilot.wait(1)
    assert ui.box(view["p1"]) == (0, 0, 672, 600)


def test_change_can_destroy_it(ui):
    view = pager(ui)
    view.on("change", lambda _: view.destroy())
    ui.pilot.drag((600, 1000), (100, 1000))
    ui.pilot.wait(0.1)
    assert (view.alive, view.window.data.page) == (False, 1)
