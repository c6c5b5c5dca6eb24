import pytest
from hypothesis import given, settings, strategies as st
from PIL import Image

SHOP = {
    "assets/ui/shop.xml": '<Window script="shop.lua"><Label id="price" text="9"/></Window>',
    "scripts_lua/shop.lua": "stock = 3\nluck = math.random(1000000)",
}


@pytest.fixture
def hand(play):
    return play(SHOP).open("Console")


def answer(hand, line):
    console = hand.page.interpreter
    console.lines.clear()
    console.run(line)
    return "\n".join(text for text, voice in console.lines if voice != "typed")


def test_a_games_command_gets_typed_words_and_is_in_the_help(hand):
    def give(item, count=1, *, quietly=False):
        """Puts things in the bag."""
        return f"{count * 2} {item}"

    def warp(x: float, y: "float | None" = None, *flags: bool):
        return x, y, flags

    hand.engine.debugger.command("give", give)
    hand.engine.debugger.command("warp", warp)
    hand.enter('give "iron sword" 4', into="prompt")
    assert hand.cells(hand["output"]) == ['> give "iron sword" 4', "8 iron sword"]
    assert answer(hand, "warp -1.5 2 on no") == "(-1.5, 2, (true, false))"
    assert answer(hand, "give hat many") == "COUNT cannot be 'many'. Expected a whole number, such as 1500."
    assert answer(hand, "give") == "give needs other words. Write: give ITEM [COUNT]"
    assert answer(hand, "gvie hat") == "There is no command named 'gvie'. Did you mean 'give'?"
    assert "give ITEM [COUNT]  \N{EN DASH}  Puts things in the bag." in answer(hand, "help")


def test_a_command_that_fails_or_ends_itself_is_no_fault_of_the_games(hand):
    once = hand.engine.debugger.command("once", lambda: once.cancel() or 1 / 0)
    assert "ZeroDivisionError" in answer(hand, "once")
    assert (answer(hand, "once"), hand.engine.faults.count) == ("", 0)


def test_the_built_in_commands(hand):
    engine, heard = hand.engine, []
    engine.events.on("coin", heard.append)
    for line in "set preferences.muted on", "set run.gold 30", "emit coin 5", "emit coin", "open shop":
        assert answer(hand, line) == ""
    assert (heard, "shop" in engine.gui, engine.variables["preferences.muted"]) == ([5, None], True, True)
    assert answer(hand, "get run") == "run.gold = 30  (set)"
    assert answer(hand, "stats gui.open") == "['shop']"
    assert "Did you mean" in answer(hand, "get run.glod")
    answer(hand, "close shop")
    answer(hand, "step 3")
    frame = engine.clock.frame
    hand.wait(0.2)
    assert (engine.clock.frame, "shop" in engine.gui) == (frame + 3, False)


def test_a_screenshot_leaves_the_overlay_out(play):
    hand = play(render=True, size=(400, 300), overrides={"app.background": "red"}).open("Console")
    with Image.open(answer(hand, "screenshot")) as picture:
        assert picture.getcolors() == [(400 * 300, (255, 0, 0))]


def test_lua_keeps_its_globals_reaches_the_game_and_survives_its_mistakes(hand):
    shop = hand.engine.gui.open("shop")
    assert answer(hand, "speed = {1, {a = 2}}") == ""
    assert "nil value" in answer(hand, "nothing()")
    assert "without a break" in answer(hand, "while true do end")
    assert answer(hand, "speed[2]") == "{a=2}"
    assert answer(hand, 'print("hi", 1 + 1)') == "hi 2"
    assert answer(hand, "os") == ""
    answer(hand, 'wait(0.1) ui.price.text = "12"')
    hand.wait(0.2)
    assert (shop["price"].text, hand.engine.faults.count) == ("12", 0)


def test_lua_can_run_in_a_windows_script_and_leaves_its_luck_alone(hand, play):
    answer(hand, "math.random()")
    other = play(SHOP).open("Console")
    for each in hand, other:
        each.engine.gui.open("shop")
        answer(each, "lua shop")
    assert answer(hand, "luck") == answer(other, "luck") != ""
    assert "nil value" in answer(hand, "nothing()")
    assert answer(hand, "stock + 1") == "4"
    answer(hand, "lua")
    assert answer(hand, "stock") == ""


def test_history_and_completion_outlast_the_page(hand):
    for line in "1 + 1", "2 + 2", "2 + 2":
        hand.enter(line, into="prompt")
    hand.open("Data").open("Console").type("draft", into=hand["prompt"])
    seen = []
    for key in "up", "up", "up", "down", "down":
        hand.press(key)
        seen.append(hand["prompt"].text)
    assert seen == ["2 + 2", "1 + 1", "1 + 1", "2 + 2", "draft"]
    hand.tap(hand["up"])
    assert hand["prompt"].text == "2 + 2"
    hand["prompt"].text = ""
    for typed in "ge", "preferences.mut":
        hand.type(typed)
        hand.press("tab")
    assert hand["prompt"].text == "get preferences.muted "


def test_secrets_are_neither_echoed_nor_kept_nor_answered(hand):
    hand.engine.variables["account.password"] = "abc"
    for line in "get account", 'print(variables["account.password"])', "set account.password xyz":
        hand.enter(line, into="prompt")
    assert hand.engine.variables["account.password"] == "xyz"
    assert (hand.shows("abc"), hand.shows("xyz")) == (False, False)
    assert list(hand.page.interpreter.history) == ["get account"]
    hand.engine.gui.open("login")["pin"].text = "4711"
    lines = 'ui["p" .. "in"].text', '{ui["p" .. "in"].text}', "{ui.pin.text}"
    assert [answer(hand, line) for line in lines] == ["***", "['***']", "***"]


@settings(max_examples=60)
@given(
    st.sampled_from(["", "set ", "get ", "step ", "speed ", "stats ", "lua ", "close "]), st.text(max_size=12)
)
def test_any_line_is_answered_without_a_fault(hand, command, text):
    answer(hand, command + text)
    hand.page.update()
    hand.wait()
    assert hand.engine.faults.count == 0
