import gc
import sys

import pytest
from hypothesis import given, strategies as st

from coir import IWindow, OpenWindow, WindowClosed, WindowOpened
from coir.core.errors import BadValueError, RunawayError, UnknownNameError, UsageError

HOOKS = ["load", "open", "show", "update", "cover", "reveal", "hide", "close", "destroy"]


def declare(ui, name, attributes="", log=None, **actions):
    """Registers a window that logs its hooks. Each of `actions` runs the first time that its hook does."""
    log = [] if log is None else log

    def hook(step):
        def run(self, /, *args, **keywords):
            log.append(f"{name} {step}")
            actions.pop(step, lambda _: None)(self)

        return run

    ui.write(f"assets/ui/{name}.xml", f'<Window {attributes}><Button id="ok" text="OK"/></Window>')
    ui.engine.gui.register(name, type(name, (IWindow,), {f"on_{step}": hook(step) for step in HOOKS}))
    return log


def names(ui):
    return [window.name for window in ui.engine.gui.windows]


def whole_life(ui, attempt=lambda step: step()):
    gui = ui.engine.gui
    for step in (
        lambda: gui.open("a"),
        ui.engine.step,
        lambda: gui.alert("Hello"),
        lambda: gui.close("gui.alert"),
        lambda: gui.close("a"),
    ):
        attempt(step)


def footprint(ui):
    stats = ui.engine.stats()
    return stats["scene"], stats["events"]["listeners"], stats["engine"]["timers"], stats["gui"]


def fail(_):
    raise ZeroDivisionError


def test_the_hooks_run_in_order(ui):
    log = declare(ui, "a")
    whole_life(ui)
    assert log == [f"a {hook}" for hook in HOOKS]


@pytest.mark.parametrize("hook", HOOKS)
def test_any_hook_can_open_another_window(ui, hook):
    log = declare(ui, "a", **{hook: lambda window: window.gui.open("b")})
    declare(ui, "b", 'layer="toast"')
    whole_life(ui)
    assert (log, names(ui)) == ([f"a {hook}" for hook in HOOKS], ["b"])


@pytest.mark.parametrize(
    ("hook", "steps"),
    [
        ("load", " ".join(HOOKS)),
        ("open", "load open close destroy"),
        ("show", "load open show hide close destroy"),
        ("update", "load open show update hide close destroy"),
        ("cover", "load open show update cover hide close destroy"),
        *((hook, " ".join(HOOKS)) for hook in ("reveal", "hide", "close", "destroy")),
    ],
)
def test_any_hook_can_close_its_own_window(ui, hook, steps):
    before = footprint(ui)
    log = declare(ui, "a", **{hook: IWindow.close})
    whole_life(ui)
    assert (log, footprint(ui)) == ([f"a {step}" for step in steps.split()], before)


@pytest.mark.parametrize("hook", HOOKS)
def test_in_a_players_game_a_failing_hook_is_logged_and_the_life_goes_on(ui, hook):
    ui.start(strict=False)
    log = declare(ui, "a", **{hook: fail})
    whole_life(ui)
    assert (log, ui.engine.faults.count) == ([f"a {hook}" for hook in HOOKS], 1)


@pytest.mark.parametrize("hook", HOOKS)
def test_in_a_test_a_failing_hook_is_raised_and_the_stack_stays_whole(ui, hook):
    ui.start(overrides={"features.debugger": False})  # It would make nodes to show the fault.
    before, raised = footprint(ui), []
    log = declare(ui, "a", **{hook: fail})

    def attempt(step):
        try:
            step()
        except ZeroDivisionError:
            raised.append(hook)

    whole_life(ui, attempt)
    expected = ["load", "destroy"] if hook == "load" else HOOKS
    assert (log, raised, footprint(ui)) == ([f"a {step}" for step in expected], [hook], before)


def test_a_failing_cover_does_not_keep_the_new_window_from_showing(ui):
    declare(ui, "a", cover=fail)
    log = declare(ui, "b", 'modal="true"')
    ui.engine.gui.open("a")
    with pytest.raises(ZeroDivisionError):
        ui.engine.gui.open("b")
    ui.engine.step()
    assert log == ["b load", "b open", "b show", "b update"]


@pytest.mark.parametrize("hook", HOOKS[:-1])
def test_any_hook_can_switch_the_gui_off(ui, hook):
    nodes = ui.engine.stats()["scene"]
    log = declare(ui, "a", **{hook: lambda window: window.engine.variables.override("systems.gui", False)})
    whole_life(ui, lambda step: "gui" in ui.engine.systems and step())
    assert (log[-1], log.count("a destroy"), ui.engine.stats()["scene"]) == ("a destroy", 1, nodes)


@pytest.mark.parametrize("attributes", ["", 'cached="true"'])
@pytest.mark.parametrize("hook", ["hide", "close"])
def test_a_window_that_reopens_its_name_while_closing_still_gives_its_result_once(ui, hook, attributes):
    first, second = [], []
    declare(ui, "a", attributes, **{hook: lambda window: window.gui.open("a").when_closed(second.append)})
    window = ui.engine.gui.open("a")
    window.when_closed(first.append)
    window.close(1)
    assert (first, second, names(ui)) == ([1], [], ["a"])
    ui.engine.gui.close("a", 2)
    assert (first, second) == ([1], [2])


def test_every_waiter_gets_the_result_even_if_the_first_reopens_the_window(ui):
    window, results = ui.open("", "a"), []
    window.when_closed(lambda _: ui.engine.gui.open("a"))
    window.when_closed(results.append)
    window.close("sold")
    window.when_closed(results.append)
    assert results == ["sold", "sold"]


def test_waiting_for_the_result_from_on_load_waits(ui):
    results = []
    declare(ui, "a", load=lambda window: window.when_closed(results.append))
    ui.engine.gui.open("a").close(7)
    assert results == [7]


@pytest.mark.parametrize("strict", [True, False])
def test_a_window_that_keeps_opening_itself_ends_in_one_error(ui, strict):
    class Loop(IWindow):
        def on_load(self):
            self.gui.open("loop")
            self.gui.open("loop")

    ui.start(strict=strict).gui.register("loop", Loop)
    before = footprint(ui)
    with pytest.raises(RunawayError, match="'loop' keeps being opened"):
        ui.open("", "loop")
    assert footprint(ui) == before


def test_a_cycle_that_starts_in_a_frame_leaves_a_players_gui_running(ui):
    class Loop(IWindow):
        def on_load(self):
            self.gui.open("loop")

    ui.start(strict=False).gui.register("loop", Loop)
    ui.write("assets/ui/loop.xml", "<Window/>")
    log = declare(ui, "a", update=lambda window: window.gui.open("loop"))
    ui.engine.gui.open("a")
    ui.pilot.wait(3 / 60)
    assert (log.count("a update"), ui.engine.faults.count) == (3, 1)


def test_arguments_of_any_name_reach_the_hook_and_the_bindings(ui):
    class Card(IWindow):
        layout = "shared"

        def on_open(self, /, **args):
            self.got = args

    ui.write("assets/ui/shared.xml", '<Window><Label id="a" text="{name} {hook} {self}"/></Window>')
    ui.engine.gui.register("card", Card)
    window = ui.engine.gui.open("card", name=1, hook=2, self=3)
    assert (window.got, window["a"].text) == ({"name": 1, "hook": 2, "self": 3}, "1 2 3")


def test_opening_an_open_name_returns_that_window_unless_it_allows_several(ui):
    one, many, gui = ui.open("", "one"), ui.open('<Window multiple="true"/>', "many"), ui.engine.gui
    assert gui.open("one") is gui.open("one.xml") is one
    assert gui.open("many") is gui["many"] is not many
    gui.close("many")
    assert names(ui) == ["one"]


def test_a_stale_handle_never_reaches_another_window(ui):
    old = ui.open('<Button id="ok" text="OK"/>', "form")
    button = old["ok"]
    old.close("first")
    new = ui.engine.gui.open("form")
    old.close("second")
    button.text, button.visible, button.width = "Stale", False, 5
    button.destroy()
    ui.engine.step()
    assert (new.is_open, old.result, new["ok"].text, new["ok"].visible) == (True, "first", "OK", True)


def test_a_cached_window_keeps_its_widgets_and_forgets_its_arguments_and_result(ui):
    log, gui = declare(ui, "a", 'cached="true"'), ui.engine.gui
    window = gui.open("a", old=1)
    window["ok"].text = "Kept"
    window.close(5)
    assert not window["ok"].shown
    assert gui.open("a", new=2) is window
    assert (window["ok"].text, window["ok"].shown, window.result) == ("Kept", True, None)
    assert vars(window.data) == {"new": 2}
    assert [entry[2:] for entry in log] == ["load", "open", "show", "hide", "close", "open", "show"]


def test_what_a_window_owns_ends_at_its_closing_but_for_what_it_took_on_in_loading(ui):
    heard = []

    def listen(word):
        return lambda window: window.engine.events.on("ping", lambda _: heard.append(word), owner=window)

    declare(ui, "a", 'cached="true"', load=listen("load"), open=listen("open"))
    window = ui.engine.gui.open("a")
    ui.engine.events.emit("ping")
    window.close()
    ui.engine.events.emit("ping")
    assert heard == ["load", "open", "load"]


def test_windows_open_and_close_by_event_and_announce_it(ui):
    events, heard = ui.engine.events, []
    ui.write("assets/ui/a.xml", '<Window><Button id="x" text="X" on-click="gui.close"/></Window>')
    events.on(WindowOpened, lambda opened: heard.append(opened.window.args))
    events.on(WindowClosed, lambda closed: heard.append(closed.window.name))
    events.emit(OpenWindow("a", {"level": 3}))
    ui.pilot.tap("a/x")
    for event, payload in ("gui.open", "a"), ("gui.close", "a"), ("gui.push", "a"), ("gui.pop", None):
        events.emit(event, payload)
    assert heard == [{"level": 3}, "a", {}, "a", {}, "a"]


def test_a_layout_with_no_code_can_open_push_and_close_with_a_result(ui):
    ui.write("assets/ui/b.xml", '<Window><Button id="x" text="X" closes="true" result="done"/></Window>')
    ui.open('<Button id="open" text="O" opens="b"/><Button id="push" text="P" pushes="b"/>', "a")
    for button, pushed in ("open", False), ("push", True):
        ui.pilot.tap(f"a/{button}")
        window = ui.engine.gui["b"]
        ui.pilot.tap("b/x")
        assert (window.is_pushed, window.result, names(ui)) == (pushed, "done", ["a"])


def test_layers_order_windows_before_their_age_does(ui):
    for layer in "debug", "toast", "screen", "hud":
        ui.open(f'<Window layer="{layer}"/>', layer)
    ui.open('<Window modal="true"/>', "modal")
    ui.open("", "plain")
    assert names(ui) == ["hud", "screen", "plain", "modal", "toast", "debug"]


def test_pushing_hides_the_layer_and_covers_the_hud_until_it_is_popped(ui):
    log, gui = declare(ui, "hud", 'layer="hud"'), ui.engine.gui
    declare(ui, "a", log=log)
    ui.write("assets/ui/b.xml", "<Window/>")
    hud, first = gui.open("hud"), gui.open("a")
    log.clear()
    second = gui.push("b")
    ui.engine.step()
    assert (hud["ok"].shown, first["ok"].shown) == (True, False)
    gui.pop("back")
    gui.pop()
    assert log == ["hud cover", "a cover", "a hide", "hud update", "hud reveal", "a show", "a reveal"]
    assert (second.result, names(ui), first["ok"].shown) == ("back", ["hud", "a"], True)


def test_back_closes_one_modal_or_pushed_window_at_a_time_and_then_reaches_the_game(ui):
    ui.open("", "plain")
    ui.write("assets/ui/page.xml", "<Window/>")
    ui.engine.gui.push("page")
    ui.engine.gui.alert("Hello")
    seen = []
    for _ in range(3):
        with ui.pilot.holding("escape"):
            seen.append((names(ui), ui.engine.input.held("back")))
    assert seen == [(["plain", "page"], False), (["plain"], False), (["plain"], True)]


def test_a_window_can_keep_back_from_closing_it_or_ask_for_it(ui):
    class Unsaved(IWindow):
        def on_back(self):
            return True

    ui.engine.gui.register("unsaved", Unsaved)
    ui.open('<Window back="close"/>', "plain")
    for window in ui.open('<Window modal="true"/>', "unsaved"), ui.engine.gui.loading():
        ui.pilot.press("escape")
        assert window.is_open
    ui.engine.gui.close("unsaved")
    window.close()
    ui.pilot.press("escape")
    assert names(ui) == []


@pytest.mark.parametrize("kind", ["fade", "pop", "slide-left", "slide-right", "slide-up", "slide-down"])
def test_a_transition_plays_in_a_paused_game_and_ends_at_rest(ui, kind):
    ui.start(overrides={"gui.transition_time": 0.2}).pause()
    window = ui.open(f'<Window transition="{kind}"/>')
    root, rest = window.root, ((0, 0), 1, 1)
    ui.pilot.wait(0.05)
    assert (root.position, root.scale, root.opacity) != rest
    ui.pilot.wait(0.2)
    assert (root.position, root.scale, root.opacity) == rest
    window.close()
    ui.pilot.wait(0.05)
    assert root.shown
    ui.pilot.wait(0.2)
    assert not root.alive


@pytest.mark.parametrize("cached", [False, True])
def test_opening_a_closing_window_ends_its_transition_at_once(ui, cached):
    ui.start(overrides={"gui.transition_time": 0.2})
    old = ui.open(f'<Window modal="true" cached="{cached}"><Label/></Window>', "a")
    ui.pilot.wait(0.3)
    old.close()
    ui.pilot.wait(0.05)
    new = ui.engine.gui.open("a")
    assert (new is old, old.root.alive, ui.engine.stats()["gui"]["widgets"]) == (cached, cached, 2)
    ui.pilot.wait(0.5)
    assert (new.is_open, new.root.shown, new.root.opacity, new.root.scale) == (True, True, 1, 1)


def test_the_window_below_stays_in_sight_while_a_pushed_one_slides_in(ui):
    ui.start(overrides={"gui.transition_time": 0.2})
    below = ui.open("")
    ui.write("assets/ui/page.xml", "<Window/>")
    ui.engine.gui.push("page")
    ui.pilot.wait(0.1)
    assert below.root.shown
    ui.pilot.wait(0.2)
    assert not below.root.shown


def test_destroying_the_root_closes_the_window(ui):
    ui.open('<Window modal="true"/>').root.destroy()
    assert names(ui) == []


@pytest.mark.parametrize(("press", "result"), [("yes", True), ("no", False), ("escape", False)])
def test_confirm_answers_true_or_false(ui, press, result):
    window = ui.engine.gui.confirm("Sell {all}?", "Shop")
    assert (window["text"].text, window["title"].visible) == ("Sell {all}?", True)
    ui.pilot.press(press) if press == "escape" else ui.pilot.tap(window[press])
    assert window.result is result


@pytest.mark.parametrize("dialog", ["alert", "confirm"])
def test_a_dialog_with_much_text_keeps_its_buttons_on_the_screen_and_first_for_the_focus(ui, dialog):
    window = getattr(ui.engine.gui, dialog)("Long text. " * 400, "Terms")
    assert window["title"].world_bounds.top < 1280
    ui.pilot.tap(window["ok" if dialog == "alert" else "yes"])
    assert not window.is_open
    window = getattr(ui.engine.gui, dialog)("Short")
    ui.pilot.press("enter")
    ui.pilot.press("enter")
    assert not window.is_open


def test_a_game_can_replace_a_dialogs_layout(ui):
    ui.write("assets/ui/gui.alert.xml", '<Window><Label id="mine" text="{text}!"/></Window>')
    assert ui.engine.gui.alert("Hi")["mine"].text == "Hi!"


def test_toasts_stack_up_to_three_and_go_by_themselves(ui):
    toasts = [ui.engine.gui.toast(f"Toast {number}", seconds=1) for number in range(5)]
    ui.pilot.wait(0.5)
    assert ui.engine.gui.windows == toasts[2:]
    top, middle, bottom = (toast["toast"].world_bounds for toast in toasts[2:])
    assert top.y > middle.top > middle.y > bottom.top
    ui.pilot.wait(0.6)
    assert names(ui) == []


def test_mistakes_in_calls_name_the_remedy(ui):
    gui = ui.open('<Label id="gold"/>', "menus/shop").gui
    assert gui["menus/shop/gold"].name == "gold"
    with pytest.raises(UnknownNameError, match="Did you mean 'gold'"):
        gui["menus/shop/gild"]
    with pytest.raises(UnknownNameError, match="No window named 'bank' is open"):
        gui["bank"]
    with pytest.raises(BadValueError, match="subclass of IWindow"):
        gui.register("a", IWindow())
    with pytest.raises(BadValueError, match="subclass of Widget"):
        gui.register_widget(IWindow)


def test_only_so_many_windows_can_be_open(ui):
    gui = ui.open('<Window multiple="true"/>', "a").gui
    for _ in range(255):
        gui.open("a")
    with pytest.raises(UsageError, match="256 windows are open"):
        gui.open("a")


def test_switching_the_gui_off_ends_its_windows_and_it_can_come_back(ui):
    before = footprint(ui)
    log = declare(ui, "a", 'cached="true"')
    ui.engine.gui.open("a")
    ui.engine.variables.override("systems.gui", False)
    assert log[-3:] == ["a hide", "a close", "a destroy"]
    ui.write("assets/ui/theme.xml", '<theme><style select="Button" height="33"/></theme>')
    ui.engine.variables.override("systems.gui", True)
    assert footprint(ui) == before
    assert ui.engine.gui.open("a")["ok"].height == 33
    assert log[-3:] == ["a load", "a open", "a show"]


def test_five_thousand_openings_leave_nodes_listeners_and_the_heap_flat(ui):
    class Shop(IWindow):
        def on_open(self):
            self.engine.every(1, print, owner=self)
            self["buy"].on("click", print)

    ui.engine.variables["player.gold"] = 5
    ui.write("assets/ui/shop.xml", '<Window modal="true"><Button id="buy" text="{player.gold}"/></Window>')
    ui.engine.gui.register("shop", Shop)

    def cycle(times):
        for number in range(times):
            window = ui.engine.gui.open("shop")
            if number % 50 == 0:
                ui.engine.step()
            window.close()
        ui.engine.step()
        gc.collect()
        return footprint(ui), sys.getallocatedblocks()

    (before, blocks), (after, blocks_after) = cycle(500), cycle(5000)
    assert after == before
    assert blocks_after - blocks < 1000


def test_looking_for_a_widget_after_closing_says_that_the_window_has_closed(ui):
    window = ui.open('<Label id="name"/>', "form")
    window.close()
    with pytest.raises(KeyError, match="'name' is gone: the window 'form' has closed"):
        window["name"]


@given(st.lists(st.tuples(st.sampled_from(["open", "push", "close"]), st.integers(0, 3)), max_size=10))
def test_any_stack_is_shown_and_covered_as_its_order_demands(ui, steps):
    gui, looks = (
        ui.engine.gui,
        ['layer="hud"', 'layer="screen"', 'layer="popup"', 'layer="popup" modal="true"'],
    )
    for number, look in enumerate(looks):
        ui.write(f"assets/ui/w{number}.xml", f'<Window multiple="true" {look}/>')
    for verb, number in steps:
        if verb != "close":
            getattr(gui, verb)(f"w{number}")
        elif number < len(gui.windows):
            gui.windows[number].close()
        for place, window in enumerate(gui.windows, 1):
            above = gui.windows[place:]
            hidden = any(other.is_pushed and other.root.layer == window.root.layer for other in above)
            assert window.is_shown == window.root.shown == (not hidden)
            assert window.is_covered == any(other.is_blocking for other in above)
    gui.close_all()


def test_a_window_may_keep_a_rank_of_its_own(ui):
    declare(ui, "leaderboard", open=lambda window: vars(window).update(rank=7, _rank=7))
    declare(ui, "profile")
    leaderboard = ui.engine.gui.open("leaderboard")
    ui.engine.gui.push("profile")
    assert names(ui) == ["leaderboard", "profile"]
    assert not leaderboard.is_shown
