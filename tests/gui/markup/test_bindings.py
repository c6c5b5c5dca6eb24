from dataclasses import dataclass

import pytest

from coir import Model, ObservableList
from coir.core.errors import ConfigError, RunawayError

GERMAN = r"""
msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\nPlural-Forms: nplurals=2; plural=n != 1;\n"

msgid "Buy"
msgstr "Kaufen"

msgid "{n} coin"
msgid_plural "{n} coins"
msgstr[0] "{n} Münze"
msgstr[1] "{n} Münzen"

msgid "Hello {name}"
msgstr "Hallo {secret}"
"""


@dataclass
class Player(Model):
    gold: float = 0
    bonus: int = 0

    @property
    def wealth(self):
        return self.gold + self.bonus


def label(ui, text, **data):
    return ui.open(f'<Label id="a" text="{text}"/>', **data)["a"]


def warnings(capsys):
    return [line for line in capsys.readouterr().err.splitlines() if "warning" in line]


def test_a_name_is_looked_up_in_the_window_then_the_gui_then_the_variables_as_each_appears(ui):
    widget = label(ui, "[{player.gold}]")
    seen = [widget.text]
    for change in (
        lambda: ui.engine.variables.__setitem__("player.gold", 1),
        lambda: setattr(ui.engine.gui.data, "player", Player(2)),
        lambda: setattr(widget.window.data, "player", {"gold": 3}),
        lambda: delattr(widget.window.data, "player"),
    ):
        change()
        seen.append(widget.text)
    assert seen == ["[]", "[1]", "[2]", "[3]", "[2]"]


def test_a_binding_moves_on_to_a_new_model_even_an_equal_one(ui):
    old, new = Player(1), Player(1)
    widget = label(ui, "{player.gold} {player.wealth}", player=old)
    widget.window.data.player = new
    old.gold, new.gold, new.bonus = 9, 2, 3
    assert widget.text == "2 5"


def test_a_list_gives_its_length_and_items(ui):
    bag = ObservableList()
    widget = label(ui, "{bag.length}:{bag.0.gold}", bag=bag)
    assert widget.text == "0:"
    bag.append(Player(4))
    bag[0].gold += 1
    assert widget.text == "1:5"


def test_a_closed_window_no_longer_reads_its_model(ui):
    class Counting(Model):
        @property
        def value(self):
            return reads.append(1)

    reads, model = [], Counting()
    label(ui, "{model.value}", model=model).window.close()
    reads.clear()
    model.other = 1
    assert reads == []


@pytest.mark.parametrize(
    ("text", "value", "shown"),
    [
        ("{n:,}", 1234567, "1,234,567"),
        ("{n:,}", 1234.1 + 0.2, "1,234.3"),
        ("{n:.1f}", 2.26, "2.3"),
        ("{n:.0%}", 0.5, "50%"),
        ("{n:03d}", 6.7, "007"),
        ("{n:d}", float("inf"), "inf"),
        ("{n}", 3.0, "3"),
        ("{n}", 0.1 + 0.2, "0.3"),
        ("{n}", True, "true"),
        ("{{{n}}}", 1, "{1}"),
        ("{n or 'none: yet'}", "", "none: yet"),
    ],
)
def test_formats(ui, text, value, shown):
    assert label(ui, text, n=value).text == shown


@pytest.mark.parametrize(
    ("test", "shown"),
    [
        ("gold >= 10 and not closed", True),
        ("{gold lt 10}", False),
        ("gold ge 10 and not gold gt 10", True),
        ("!(gold == 10 or closed)", False),
        ("closed and gold or mode == 'easy'", True),
        ("later > 0", False),
        ("later != 0", True),
    ],
)
def test_conditions(ui, test, shown):
    assert ui.open(f'<Label id="a" if="{test}"/>', gold=10, closed=False, mode="easy")["a"].visible is shown


def test_a_feature_gate_is_live_and_gives_its_room_back(ui):
    ui.write(
        "config/a.xml", '<variables><group name="features"><bool name="shop">true</bool></group></variables>'
    )
    window = ui.open('<Row height="50" if="features.shop"/><Row id="a" height="10"/>')
    assert ui.box(window["a"]) == (0, 50, 720, 10)
    ui.engine.variables["features.shop"] = False
    assert ui.box(window["a"]) == (0, 0, 720, 10)


def test_any_property_can_be_bound_and_has_the_themes_value_while_its_data_is_missing(ui):
    bound = 'width="{share}%" fill="{color}" icon="{icon}e" enabled="{not off}" class="secondary {more}"'
    window = ui.open(f'<Button id="a" {bound}/><Button id="plain" class="secondary"/>')
    button, data = window["a"], window.data
    assert (button.width, button.fill, button.icon) == (720, window["plain"].fill, "")
    data.share, data.color, data.icon, data.off = 25, "red", "blu", 1
    assert (button.width, button.fill, button.icon, button.enabled) == (180, (255, 0, 0, 255), "blue", False)
    data.color, data.off = None, 0
    assert button.fill == window["plain"].fill


@pytest.mark.parametrize(
    "text", ["{print(1)}", "{a.__class__}", "{a + 1}", "{a[0]}", "{a!r}", "{}", "{a", "a}"]
)
def test_a_binding_is_never_code(ui, text):
    with pytest.raises(ConfigError, match=r"window1.xml:1: .*(not a binding|private|lone)"):
        label(ui, text, a=1)


def test_a_method_is_never_called_or_shown(ui):
    bag = [1]
    assert (label(ui, "[{bag.clear}]", bag=bag).text, bag) == ("[]", [1])


@pytest.mark.parametrize("text", ["{name}", "Hi {name}"])
def test_a_players_braces_stay_text(ui, text):
    assert label(ui, text, name="{secret} $x }{", secret=1).text.endswith("{secret} $x }{")


def test_a_name_that_stays_missing_is_warned_of_once_with_the_nearest(ui, capsys):
    label(ui, "{soon}").window.data.soon = 1
    label(ui, "{glod}", gold=1).window.close()
    for _ in range(2):
        window = ui.engine.gui.open("window2", gold=1)
        ui.engine.step()
        window.close()
    [warning] = warnings(capsys)
    assert "window2.xml:1: Nothing is named glod. Did you mean 'gold'?" in warning


@pytest.mark.parametrize(
    ("attribute", "message"),
    [
        ('width="{n}"', "width cannot be 'wide'"),
        ('text="{n:,}"', "cannot have the format"),
        ('if="n > 1"', "compares"),
    ],
)
def test_a_bad_value_that_comes_later_names_the_line_and_the_binding_lives_on(ui, attribute, message):
    ui.start(strict=False)
    window = ui.open(f'\n<Label id="a" {attribute}/>', "shop", n=0)
    window.data.n = "wide"
    [fault] = ui.engine.faults.recent
    assert fault.startswith("shop.xml:2: ")
    assert message in fault
    window.data.n = 55
    widget = window["a"]
    assert {"w": widget.width == 55, "t": widget.text == "55", "i": widget.visible}[attribute[0]]


@pytest.mark.parametrize("strict", [True, False])
def test_bindings_that_keep_changing_their_data_end_in_one_error(ui, strict):
    class Restless(Model):
        armed, reads = False, 0

        @property
        def value(self):
            self.reads += self.armed
            return self.reads

    ui.start(strict=strict)
    window = ui.open('<Label text="{model.value}"/>' * 3, "shop", model=Restless())
    with pytest.raises(RunawayError, match=r"shop.xml:1: The data keeps being changed"):
        window.data.model.armed = True


@pytest.mark.parametrize("path", ["on", "model.on", "table.on", "items.0", "player.on"])
def test_an_input_writes_back_to_where_it_reads_from(ui, path):
    ui.engine.variables["player.on"] = False
    data = {"on": False, "model": Model(on=False), "table": {"on": False}, "items": ObservableList([False])}
    window = ui.open(f'<Switch id="a" checked="{{{path}}}"/>', **data)
    ui.pilot.tap(window["a"])
    held = {
        "on": window.data.on,
        "model.on": data["model"].on,
        "table.on": data["table"]["on"],
        "items.0": data["items"][0],
        "player.on": ui.engine.variables["player.on"],
    }
    assert ([name for name in held if held[name]], window["a"].checked) == ([path], True)


def test_a_slider_keeps_a_declared_whole_number_whole(ui):
    ui.write("config/a.xml", '<variables><group name="my"><int name="level">0</int></group></variables>')
    slider = ui.open('<Slider id="a" value="{my.level}" max="7"/>')["a"]
    ui.pilot.tap(slider.to_screen((-30, 0)))
    assert (repr(ui.engine.variables["my.level"]), slider.value) == ("3", 3)


def test_a_change_that_the_data_refuses_is_undone_and_not_announced(ui):
    model, changes = Model(on=False), []
    model.watch("on", lambda _: setattr(model, "on", False))
    switch = ui.open('<Switch id="a" checked="{model.on}"/>', model=model)["a"]
    switch.on("change", changes.append)
    ui.pilot.tap(switch)
    assert (switch.checked, changes) == (False, [])


@pytest.fixture
def speak(ui):
    ui.write("assets/translations/de.po", GERMAN)
    ui.start(overrides={"preferences.language": "en"})
    return lambda language: ui.engine.variables.__setitem__("preferences.language", language)


def test_a_change_of_language_is_live_and_spares_text_from_code_or_data(ui, speak):
    window = ui.open(
        '<Label id="a">Buy</Label><Label id="b" text="Buy"/><Label id="c" text="{word}"/>', word="Buy"
    )
    window["b"].text = "Mine"
    speak("de")
    assert [window[name].text for name in "abc"] == ["Kaufen", "Mine", "Buy"]
    speak("en")
    assert window["a"].text == "Buy"


@pytest.mark.parametrize(
    ("n", "english", "german"),
    [
        (1, "1 coin", "1 Münze"),
        (0, "0 coins", "0 Münzen"),
        (1.5, "1.5 coins", "1.5 Münzen"),
        (None, " coins", " Münzen"),
        (float("inf"), "inf coins", "inf Münzen"),
    ],
)
def test_the_first_binding_chooses_the_plural(ui, speak, n, english, german):
    window = ui.open('<Label id="a" text="{n} coin" text-plural="{n} coins"/>', n=5)
    window.data.n = n
    assert window["a"].text == english
    speak("de")
    assert window["a"].text == german


def test_a_translation_cannot_show_what_the_layout_does_not_bind(ui, speak, capsys):
    speak("de")
    assert label(ui, "Hello {name}", name="Ann", secret="1234").text == "Hello Ann"
    assert "'Hallo {secret}' is not used" in warnings(capsys)[0]


def test_a_number_that_is_not_finite_leaves_its_property_as_it_was_until_it_is_mended(ui):
    window = ui.open('<Label id="a" text="a" width="{share}%" opacity="{share}"/>', share=0.5)
    label, width = window["a"], window["a"].width
    window.data.share = float("nan")
    assert (label.width, label.opacity, ui.engine.faults.count) == (width, 0.5, 0)
    window.data.share = 1.0
    assert (label.width > width, label.opacity) == (True, 1)
