"""A widget takes no click while its handler still runs."""

from functools import partial

import pytest

from coir import CoirError, IWindow, Mediator, ObservableList
from coir.gui import Button

SHOP = """<Window {script}><Column>
  <Button id="buy" text="Buy" on-click="buy"/><Button id="sell" text="Sell" on-click="buy"/>
</Column></Window>"""
LUA_HANDLER = 'function(widget) events.emit("began", widget.id); wait("paid") end'
LUA_ROUTES = {
    "lua hook": f"on_click = {LUA_HANDLER}",
    "lua listener": f'ui.buy:on("click", {LUA_HANDLER}); ui.sell:on("click", {LUA_HANDLER})',
    "lua event": f'events.on("buy", {LUA_HANDLER})',
}


def open_with(ui, xml, **hooks):
    ui.write("assets/ui/shop.xml", xml if "<Window" in xml else f"<Window>{xml}</Window>")
    ui.engine.gui.register("shop", type("Shop", (IWindow,), hooks))
    return ui.engine.gui.open("shop")


def waiting_hook(ui, began, note=lambda widget: widget.name):
    async def hook(self, widget):
        began.append(note(widget))
        await ui.engine.wait("paid")

    return hook


def open_shop(ui, route):
    """Gives the ids of the widgets whose handler began. Each goes on until the event "paid"."""
    engine, began = ui.engine, []
    hook = waiting_hook(ui, began)
    if route in LUA_ROUTES:
        engine.events.on("began", began.append)
        ui.write("scripts_lua/shop.lua", LUA_ROUTES[route])
        ui.open(SHOP.format(script='script="shop.lua"'), "shop")
        return began
    window = open_with(ui, SHOP.format(script=""), **({"on_click": hook} if route == "hook" else {}))
    if route == "command":
        engine.facade.bind("buy", lambda widget: hook(None, widget))
    elif route == "interest":
        members = {"pay": hook, "interests": lambda self: [("buy", "pay")]}
        engine.facade.register(type("Till", (Mediator,), members)())
    elif route == "listener":
        for name in "buy", "sell":
            window[name].on("click", lambda widget: engine.start_task(hook(None, widget)))
    return began


@pytest.mark.parametrize("route", ["hook", "command", "interest", "listener", *LUA_ROUTES])
def test_a_second_tap_is_dropped_until_the_handler_returns_and_other_widgets_work(ui, route):
    began = open_shop(ui, route)
    for name in "buy", "buy", "sell", "buy":
        ui.pilot.tap(f"shop/{name}")
    assert began == ["buy", "sell"]
    ui.engine.events.emit("paid")
    ui.pilot.tap("shop/buy")
    assert began == ["buy", "sell", "buy"]


@pytest.mark.parametrize("way", ["key", "screen reader", "code"])
def test_no_other_way_to_click_starts_a_running_handler_again(ui, way):
    ui.start(overrides={"plugins.accessibility": True})
    began = open_shop(ui, "hook")
    button = ui.engine.gui["shop"]["buy"]
    button.focus()
    for _ in range(2):
        if way == "key":
            ui.pilot.press("enter")
        elif way == "code":
            button.activate()
        else:
            reader = ui.engine.get("accessibility")
            reader.perform(reader.read().find("Buy"))
    assert began == ["buy"]


def test_a_listener_that_nothing_would_await_is_refused(ui):
    button = ui.open(SHOP.format(script=""))["buy"]
    with pytest.raises(CoirError, match="start_task"):
        button.on("click", partial(waiting_hook(ui, []), None))


def test_a_handler_that_fails_frees_its_widget(ui):
    began = []

    async def on_click(self, widget):
        began.append(widget.name)
        await self.engine.wait("paid")
        raise ValueError("declined")

    ui.start(strict=False, overrides={"log.console.level": "off"})
    open_with(ui, SHOP.format(script=""), on_click=on_click)
    ui.pilot.tap("shop/buy")
    ui.engine.events.emit("paid")
    ui.engine.gui["shop"]["buy"].try_activate()
    assert began == ["buy", "buy"]


@pytest.mark.parametrize("script", ["", 'script="shop.lua"'])
def test_a_handler_that_closing_cancels_frees_the_widget_of_a_cached_window(ui, script):
    began, xml = [], SHOP.format(script=f'cached="true" {script}')
    ui.engine.events.on("began", began.append)
    ui.write("scripts_lua/shop.lua", LUA_ROUTES["lua hook"])
    window = ui.open(xml, "shop") if script else open_with(ui, xml, on_click=waiting_hook(ui, began))
    ui.pilot.tap("shop/buy")
    window.close()
    assert ui.engine.gui.open("shop") is window
    ui.pilot.tap("shop/buy")
    assert began == ["buy", "buy"]


def test_what_a_handler_leaves_running_in_the_background_blocks_nothing(ui):
    ui.write("scripts_lua/shop.lua", f"function on_click(widget) spawn({LUA_HANDLER}, widget) end")
    began, window = [], ui.open(SHOP.format(script='script="shop.lua"'), "shop")
    ui.engine.events.on("began", began.append)
    window["buy"].on("click", lambda _: ui.engine.after(60, print))
    ui.pilot.tap("shop/buy")
    ui.pilot.tap("shop/buy")
    assert began == ["buy", "buy"]


def test_a_checkbox_keeps_its_value_while_its_change_is_handled(ui):
    began = []
    hooks = {"on_change": waiting_hook(ui, began), "on_click": lambda self, widget: began.append("click")}
    window = open_with(ui, '<CheckBox id="ads" text="Ads"/>', **hooks)
    ui.pilot.tap("shop/ads")
    ui.pilot.tap("shop/ads")
    assert (began, window["ads"].checked) == (["ads", "click"], True)


def test_enter_submits_once_but_every_change_of_a_text_is_heard(ui):
    changes, submits = [], []
    hooks = {"on_change": waiting_hook(ui, changes), "on_submit": waiting_hook(ui, submits)}
    window = open_with(ui, '<TextField id="name" width="300"/>', **hooks)
    window["name"].focus()
    for letter in "ll":
        ui.pilot.type(letter)
        ui.pilot.press("enter")
    assert (len(changes), len(submits)) == (2, 1)


def test_each_link_of_a_text_waits_for_its_own_handler(ui):
    began, xml = [], '<RichText id="text" text="[link=a]One[/link] [link=b]Two[/link]"/>'
    open_with(ui, xml, on_link=waiting_hook(ui, began, lambda widget: widget.link))["text"].focus()
    for key in "enter", "enter", "right", "enter", "left", "enter":
        ui.pilot.press(key)
    assert began == ["a", "b"]


def open_list(ui, began, items):
    xml = """<ListView id="list" items="{items}" width="300" height="200">
      <Row><Button id="buy" text="{item.name}"/><Button id="sell" text="Sell"/></Row></ListView>"""
    ui.engine.gui.data.items = items
    return open_with(ui, xml, on_click=waiting_hook(ui, began, lambda w: (w.name, w.item["name"])))


def click_shown(ui, window, name):
    ui.engine.step()
    buttons = [w for w in window["list"].widgets_within() if w.name == name]
    shown = [w for w in buttons if all(each.visible for each in w.lineage())]
    for button in shown:
        button.try_activate()
    return [(name, button.item["name"]) for button in shown]


def test_a_list_blocks_the_item_and_not_the_row_that_is_reused_for_another(ui):
    began, items = [], ObservableList({"name": str(number)} for number in range(200))
    window = open_list(ui, began, items)
    first = click_shown(ui, window, "buy")
    window["list"].scroll_to_index(150, animate=False)
    later = click_shown(ui, window, "buy")
    assert first
    assert later
    assert began == first + later
    window["list"].scroll_to_index(0, animate=False)
    click_shown(ui, window, "buy")
    ui.engine.gui.data.items = [dict(item) for item in items]
    click_shown(ui, window, "buy")
    assert began == first + later
    assert click_shown(ui, window, "sell") == began[len(first + later) :]


@pytest.mark.parametrize("way", ["assigned", "refilled"])
@pytest.mark.parametrize(
    ("before", "after", "clickable"),
    [
        ("abc", "aBc", "ac"),
        ("abc", "ABC", "AC"),
        ("abc", "xaBc", "xac"),
        ("abc", "Bc", "c"),
        ("abc", "ac", "ac"),
        ("abc", "acx", "acx"),
        ("abc", "bca", "ca"),
        ("bbb", "bBb", "bb"),
        ("abc", "aac", "ac"),
    ],
)
def test_a_clicked_item_stays_blocked_when_it_is_replaced_and_blocks_no_other(
    ui, way, before, after, clickable
):
    began, items = [], ObservableList({"name": name} for name in before)
    window = open_list(ui, began, items)
    window["list"].height = 600
    window["list"].row_at(1)["buy"].try_activate()
    if way == "assigned":
        ui.engine.gui.data.items = [{"name": name} for name in after]
    else:
        items.clear()
        items.extend({"name": name} for name in after)
    assert len(click_shown(ui, window, "buy")) == len(after)
    assert "".join(name for _, name in began[1:]) == clickable
    ui.engine.events.emit("paid")
    began.clear()
    assert click_shown(ui, window, "buy") == began


def test_two_taps_buy_once_though_the_script_changes_the_item_and_sets_the_items_again(ui):
    ui.write(
        "scripts_lua/shop.lua",
        """local items = { { name = "axe", bought = 0 }, { name = "bow", bought = 0 } }
        function on_open() ui.list.items = items end
        function on_click() items[1].bought = items[1].bought + 1; ui.list.items = items; wait("paid") end""",
    )
    xml = '<ListView id="list" height="200"><Row><Button id="buy" text="{item.bought}"/></Row></ListView>'
    view = ui.open(f'<Window script="shop.lua">{xml}</Window>', "shop")["list"]
    for _ in range(2):
        ui.pilot.tap(view.row_at(0)["buy"])
    assert view.row_at(0)["buy"].text == "1"


def test_equal_items_do_not_block_each_other(ui):
    began = []
    window = open_list(ui, began, [{"name": "potion"}] * 2)
    click_shown(ui, window, "buy")
    click_shown(ui, window, "buy")
    assert began == [("buy", "potion")] * 2


def test_a_row_is_not_selected_again_while_its_selection_is_handled(ui):
    began, xml = [], '<ListView id="list" items="{items}" selectable="true" width="300" height="200"/>'
    ui.engine.gui.data.items = ["axe", "bow"]
    window = open_with(ui, xml, on_select=waiting_hook(ui, began, lambda widget: widget.selected_item))
    ui.engine.step()
    labels = {w.text: w for w in window["list"].widgets_within() if hasattr(w, "text")}
    for name in "axe", "axe", "bow":
        ui.pilot.tap(labels[name])
    assert began == ["axe", "bow"]


def test_a_games_own_member_named_click_does_not_get_in_the_way(ui):
    class Noisy(Button):
        click = "click.wav"

    ui.engine.gui.register_widget(Noisy)
    window, clicks = ui.open('<Window><Noisy id="buy" text="Buy"/></Window>'), []
    window["buy"].on("click", clicks.append)
    ui.pilot.tap(window["buy"])
    assert clicks == [window["buy"]]
