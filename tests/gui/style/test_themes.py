import pytest

from coir import gui
from coir.core.errors import ConfigError

RED, BLUE = (255, 0, 0, 255), (0, 0, 255, 255)


def theme(ui, rules, name="theme"):
    ui.write(f"assets/ui/{name}.xml", f"<theme>\n{rules}\n</theme>")


def test_more_classes_and_states_win_then_later_states_narrower_types_and_later_rules(ui):
    theme(ui, """
        <style select="Button.a.b" gap="6"/> <style select=".a:pressed" gap="8"/>
        <style select=".a:hover" gap="7"/> <style select="Row, Button.a" gap="4"/>
        <style select=".a" gap="5"/> <style select="Button" gap="1"/> <style select="Button" gap="2"/>
        <style select="Widget" gap="3"/>""")  # fmt: skip
    button = ui.open('<Button id="a"/>')["a"]
    seen = [button.gap]
    for classes in "a", "b a":
        button.classes = classes
        seen.append(button.gap)
    for state in "hover", "pressed":
        button.set_state(state, True)
        seen.append(button.gap)
    assert seen == [2, 4, 6, 7, 8]


def test_a_rule_for_row_matches_rows_alone(ui):
    theme(ui, '<style select="Row" fill="red"/>')
    window = ui.open('<Row id="a"/><Column id="b"/>')
    assert (window["a"].fill, window["b"].fill) == (RED, (0, 0, 0, 0))


def test_a_widgets_own_value_wins_in_every_state_until_it_is_deleted(ui):
    theme(ui, '<define name="accent">blue</define>')
    button = ui.open('<Button id="a" fill="red" enabled="false"/>')["a"]
    assert button.fill == RED
    del button.fill, button.enabled
    assert button.fill == BLUE


def test_a_states_scale_and_opacity_are_undone_unless_the_game_has_set_its_own(ui):
    window = ui.open('<Button id="a"/><Switch id="b" enabled="false"/><Switch id="c" enabled="false"/>')
    ui.pilot.touch_down(window["a"])
    assert (window["a"].scale, window["b"].opacity) == (0.97, 0.4)
    ui.pilot.touch_up(window["a"])
    window["c"].opacity = 0.7
    window["b"].enabled = window["c"].enabled = True
    assert (window["a"].scale, window["b"].opacity, window["c"].opacity) == (1, 1, 0.7)


def test_a_disabled_widget_does_not_look_hovered_or_focused(ui):
    button = ui.open('<Button id="a" autofocus="true"/>')["a"]
    ui.pilot.hover(button)
    assert 0 not in (button.shade, button.ring_width)
    button.enabled = False
    assert (button.shade, button.ring_width) == (0, 0)


def test_the_theme_switches_live_in_open_and_cached_windows_veil_and_all(ui):
    ui.start(render=True, size=(40, 40))
    theme(ui, '<style select="Row" height="9"/><style select="Window" veil="red"/>', "night")
    cached = ui.open('<Window cached="true"><Row id="a"/></Window>')
    cached.close()
    window = ui.open('<Window modal="true"><Row id="a"/></Window>')
    ui.engine.variables["gui.scale"] = 1
    ui.engine.variables["gui.theme"] = "night"
    assert (window["a"].height, cached["a"].height) == (9, 9)
    assert ui.engine.screenshot().getpixel((20, 20))[:3] == RED[:3]
    ui.engine.variables["gui.theme"] = ""
    assert window["a"].height == 0


def test_the_themes_sizes_follow_the_design_resolution_and_a_layouts_do_not(ui):
    ui.start(size=(1920, 1080))
    button = ui.open('<Button id="a" radius="10"/>')["a"]
    assert (button.font_size, button.padding.left, button.radius, button.weight) == (42, 42, 10, 700)
    ui.pilot.resize(960, 540)
    assert button.font_size == 42
    ui.engine.variables["gui.scale"] = 2
    assert button.font_size == 56


def test_a_class_rule_need_only_suit_one_kind_of_widget(ui):
    theme(ui, '<style select=".a" align="right"/><style select=".b" align="stretch"/>')
    window = ui.open('<Label id="a" class="a"/><Row id="b" class="b"/>')
    assert (window["a"].align, window["b"].align) == ("right", "stretch")


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ('<style select="Buton"/>', "named 'Buton'. Did you mean 'Button'"),
        ('<style select="Button:presed"/>', "Did you mean 'pressed'"),
        ('<style select="Panel Button"/>', "not a selector"),
        ('<style select="Button" raduis="3"/>', "Did you mean 'radius'"),
        ('<style select="Button" classes="a"/>', "no attribute 'classes'"),
        ('<style select=".unused" radius="big"/>', "radius cannot be 'big'"),
        ('<style select="Button" fill="$acent"/>', "Did you mean 'accent'"),
        ('<define name="accent">nocolor</define>', "cannot be 'nocolor'"),
        ('<rule select="Button"/>', "<rule> is not understood"),
    ],
)
def test_a_mistake_gives_the_file_line_and_remedy(ui, rule, message):
    theme(ui, rule)
    with pytest.raises(ConfigError, match=rf"ui.theme\.xml:2: .*{message}"):
        ui.open("")


def test_a_player_whose_theme_is_gone_gets_the_default_and_a_bad_switch_keeps_the_last(ui):
    ui.start(strict=False, overrides={"gui.theme": "gone"})
    button = ui.open('<Button id="a"/>')["a"]
    theme(ui, '<style select="Button" fill="red"/>', "good")
    theme(ui, '<style select="Button" fill=>', "bad")
    for name in "good.xml", "bad.xml":
        ui.engine.variables["gui.theme"] = name
    assert (button.fill, ui.engine.faults.count) == (RED, 2)


@pytest.mark.parametrize(
    "wrong",
    [
        '<style select="Buton" fill="blue"/>',
        '<style select="Button:presed, Panel" fill="blue"/>',
        '<style select="Button.gold" fill="nocolor"/>',
        '<style select="Button.gold" fil="blue"/>',
        '<define name="accent">nocolor</define>',
        '<rule select="Button"/>',
    ],
)
def test_one_bad_entry_is_one_fault_and_the_rest_of_the_theme_works(ui, wrong):
    theme(ui, f'<style select="Button.gold" fill="red"/>{wrong}<style select="Button" radius="3"/>')
    ui.start(strict=False)
    window = ui.open('<Button id="a" class="gold"/><Button id="b"/>')
    assert (window["a"].fill, window["a"].radius, window["b"].fill) == (RED, 3, (61, 123, 253, 255))
    assert ui.engine.faults.count == 1


def test_a_games_widget_is_themed_by_its_own_name_and_its_bases(ui):
    class Chip(gui.Button):
        pass

    theme(ui, '<style select="Chip" fill="red"/>')
    ui.engine.gui.register_widget(Chip)
    chip = ui.open('<Chip id="a"/>')["a"]
    assert (chip.fill, chip.weight) == (RED, 700)


def test_a_pixel_art_design_resolution_gets_widgets_in_proportion(ui):
    ui.start(size=(1280, 720), overrides={"app.design.width": 320, "app.design.height": 180})
    button = ui.open('<Button id="b" text="Play"/>')["b"]
    assert (button.font_size, button.height) == (7, 19)
