import pytest
from PIL import Image

from coir import MoveTo, Sprite, Tap
from coir.gui import Column, Widget
from coir.testing import Pilot

LAYOUTS = {
    "shop": """<Window>
        <Column id="card"><Button id="buy" text="Buy" on-click="bought"/></Column>
        <Button id="boxed" on-click="bought"><Label id="caption" text="Sell"/></Button>
    </Window>""",
    "sliding": '<Window transition="slide-up"><Button id="buy" text="Buy" on-click="bought"/></Window>',
    "pause": '<Window modal="true"/>',
    "sheet": '<Window><Panel id="paper" fill="white" grow="1"/></Window>',
    "far": """<Window><Column id="hole" height="100" clip="true">
        <Panel height="300"/><Button id="buy" text="Buy"/>
    </Column></Window>""",
    "shelf": """<Window><Shelf height="100" clip="true"><Column>
        <Panel height="3000"/><Button id="buy" text="Buy" on-click="bought"/>
    </Column></Shelf></Window>""",
    "form": '<Window><Pad id="name" width="200" height="50"/></Window>',
}


class Shelf(Column):
    """Takes a while to bring a widget into view."""

    def reveal(self, widget):
        content = self.children[0]
        rise = self.world_position[1] - widget.world_position[1]
        content.run(MoveTo((content.x, content.y + rise), 0.3, ease="in_quad"))


class Pad(Widget):
    is_control = keeps_focus = True
    typed = ""

    def handle_text(self, text):
        self.typed += text
        return True


@pytest.fixture
def engine(open_engine, game_folder):
    folder = game_folder({f"assets/ui/{name}.xml": text for name, text in LAYOUTS.items()})
    engine = open_engine(folder, render=False, size=(720, 1280))
    engine.gui.register_widget(Shelf)
    engine.gui.register_widget(Pad)
    return engine


@pytest.fixture
def bought(engine):
    names = []
    engine.events.on("bought", lambda widget: names.append(widget.name))
    return names


def test_a_widget_is_tapped_by_path_or_handle_and_a_caption_taps_its_button(engine, pilot, bought):
    shop = engine.gui.open("shop")
    for target in "shop/buy", "shop/card/buy", shop["buy"], "shop/caption":
        pilot.tap(target)
    assert bought == ["buy", "buy", "buy", "boxed"]
    assert pilot.find("shop/buy") is shop["buy"]


@pytest.mark.parametrize("window", ["sliding", "shelf"])
def test_a_tap_waits_for_the_window_to_open_and_for_the_target_to_scroll_in(engine, pilot, bought, window):
    engine.gui.open(window)
    pilot.tap(f"{window}/buy")
    assert bought == ["buy"]


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda gui: gui.open("pause"), "it is covered by the modal window 'pause'"),
        (lambda gui: gui.open("sheet"), "it is covered by <Panel 'sheet/paper'>"),
        (lambda gui: gui.push("sliding"), "it is covered by the pushed window 'sliding'"),
        (lambda gui: setattr(gui["shop/buy"], "visible", False), "it is hidden"),
        (lambda gui: setattr(gui["shop/card"], "visible", False), "'shop/card'>, which is hidden"),
        (lambda gui: setattr(gui["shop/buy"], "enabled", False), "it is disabled"),
        (lambda gui: setattr(gui["shop/card"], "enabled", False), "'shop/card'>, which is disabled"),
        (lambda gui: gui["shop/buy"].destroy(), "it is destroyed"),
        (lambda gui: gui.close("shop"), "its window 'shop' is closed"),
        (lambda gui: setattr(gui["shop"].root, "x", 5000), "it is off screen"),
    ],
)
def test_a_widget_out_of_reach_fails_with_the_reason(engine, pilot, bought, spoil, reason):
    button = engine.gui.open("shop")["buy"]
    spoil(engine.gui)
    with pytest.raises(AssertionError, match=f"<Button 'shop/buy'> cannot be touched: .*{reason}"):
        pilot.tap(button)
    assert bought == []


def test_what_nothing_can_scroll_to_names_what_clips_it(engine, pilot):
    engine.gui.open("far")
    with pytest.raises(AssertionError, match="clipped by <Column 'far/hole'>"):
        pilot.tap("far/buy")


def test_a_path_that_leads_nowhere_says_what_there_is(engine, pilot):
    engine.gui.open("shop")
    with pytest.raises(AssertionError, match="Did you mean 'buy'"):
        pilot.tap("shop/by")
    with pytest.raises(AssertionError, match=r"closed \(open: shop\)"):
        pilot.tap("pause/resume")


def test_a_scene_node_is_reached_through_a_clear_window_but_not_through_a_modal(engine, pilot):
    engine.images.add("dot", Image.new("RGBA", (20, 20)))
    taps = []
    Sprite("dot", parent=engine.scene, position=(360, 100), name="shop").on(Tap, taps.append)
    Sprite("dot", parent=engine.scene.find("shop"), name="sign")
    engine.gui.open("shop")
    pilot.tap("shop/sign")
    assert len(taps) == 1
    engine.gui.open("pause")
    with pytest.raises(AssertionError, match="covered by the modal window 'pause'"):
        pilot.tap("shop/sign")


def test_typing_into_a_widget_focuses_it_first(engine, pilot):
    pad = engine.gui.open("form")["name"]
    pilot.type("Zoë", into="form/name")
    pilot.type("!")
    assert pad.typed == "Zoë!"
    engine.gui.open("shop")
    with pytest.raises(AssertionError, match="'shop/buy'> takes no text"):
        pilot.type("x", into="shop/buy")


def test_scene_nodes_are_found_with_the_gui_switched_off(open_engine):
    engine = open_engine(render=False, overrides={"systems.gui": False})
    with pytest.raises(AssertionError, match="no node 'hero'"):
        Pilot(engine).tap("hero")


def test_a_text_field_far_down_nested_scroll_views_is_reached_and_typed_after(engine, pilot, game_folder):
    layout = """<Window><ScrollView grow="1"><Spacer height="4000"/>
        <ScrollView height="300"><Spacer height="900"/><TextField id="name" text="{name}"/></ScrollView>
        <Spacer height="4000"/>
    </ScrollView></Window>"""
    game_folder({"assets/ui/profile.xml": layout})
    window = engine.gui.open("profile", name="W" * 25)
    pilot.type("ow", into="profile/name")
    assert window.data.name == "W" * 25 + "ow"
