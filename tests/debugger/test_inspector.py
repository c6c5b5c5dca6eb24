import gc
import weakref

from hypothesis import given, strategies as st

from coir import FLOAT, STRING, Camera, Component, Label, Node, Property, Rectangle, Reference
from coir.core.properties import declarations
from coir.debugger.inspector.tree import Tree
from coir.debugger.widgets.editor import as_typed


def test_a_tap_selects_a_widget_of_a_modal_and_names_its_line_without_clicking_it(hand):
    clicks = []
    hand.engine.events.on("shop.buy", clicks.append)
    buy = hand.engine.gui.open("login")["buy"]
    hand.open("Inspector").tap(hand["pick"])
    hand.tap(buy.to_screen((0, 0)))
    box = buy.world_bounds
    assert (hand.page.selected, clicks, hand["title"].text) == (buy, [], "Button  #buy  Buy")
    assert (
        hand["facts"].text
        == f"{box.width:.0f} \u00d7 {box.height:.0f} at {box.x:.0f}, {box.y:.0f}  ·  login.xml:6"
    )
    assert "Button  #buy  Buy" in hand.cells(hand["tree"])
    hand.tap(hand["pick"])
    hand.tap(buy)
    assert clicks == [buy]


def test_taps_on_one_spot_go_down_through_a_camera_and_the_outline_follows(play):
    hand = play(render=True, size=(900, 300), overrides={"app.design.width": 1800, "app.design.height": 600})
    camera = Camera(parent=hand.engine.scene, zoom=2, focus=(300, 0))
    under, over = (Rectangle((side, side), parent=camera, fill="black") for side in (100, 50))
    Rectangle((50, 50), parent=camera, visible=False)
    hand.open("Inspector").tap(hand["pick"])
    picked = []
    for _ in range(3):
        hand.tap((300, 300))
        picked.append(hand.page.selected)
    assert picked == [over, under, over]
    over.x = 20
    hand.wait()
    picture = hand.engine.screenshot()
    assert (picture.getpixel((195, 140)), picture.getpixel((175, 140))) == ((108, 182, 255), (0, 0, 0))


def test_properties_are_edited_live_even_while_paused_and_a_bad_value_is_explained(hand):
    label = Label("Hi", parent=hand.engine.scene, name="greeting")
    hand.open("Inspector").tap(hand["pause"])
    hand.tap_row("tree", "Label  #greeting  Hi")
    for name, text in ("position", "10, 20"), ("color", "tomato"), ("text", "{x}"), ("opacity", "0,5"):
        hand.tap_row("properties", name)
        hand.enter(text)
    hand.enter("7")
    assert hand["doc"].text == "opacity cannot be '7'. The most it can be is 1."
    hand.tap_row("properties", "visible")
    hand.tap(hand["value"])
    assert (label.position, label.color, label.text) == ((10, 20), (255, 99, 71), "{x}")
    assert (label.opacity, label.visible) == (0.5, False)
    hand.tap_row("properties", "align")
    hand.tap(hand["value"])
    hand.wait(0.3)
    options = hand.overlay.world.gui["gui.dropdown"].root.subtree()
    hand.tap(next(node for node in options if getattr(node, "text", "") == "right"))
    assert label.align == "right"


def test_every_property_of_every_widget_is_shown_as_it_can_be_typed(hand):
    window = hand.engine.gui.open("login")
    hand.open("Inspector")
    for tag in hand.engine.gui.widgets:
        if tag not in ("Window", "Option", "Key", "Keys", "Keyboard"):
            widget = hand.engine.gui.widgets.create(tag, parent=window.root)
            hand.page.select(widget)
            assert len(hand.rows("properties")) == len(declarations(type(widget)))
            for name, declaration in declarations(type(widget)).items():
                if declaration.kind.name not in ("any", "items") and getattr(widget, name) is not None:
                    text = as_typed(getattr(widget, name), declaration)
                    assert as_typed(declaration.parse(name, text), declaration) == text
            widget.destroy()


def test_a_password_is_never_shown(hand):
    pin = hand.engine.gui.open("login")["pin"]
    hand.type("4711", into=pin)
    hand.open("Inspector").page.select(pin)
    hand.tap_row("properties", "text")
    hand.type("text", into=hand["search"])
    assert ("text", "***") in hand.rows("properties")
    assert not hand.shows("4711")
    hand.enter("4711", into="search")
    assert hand.rows("tree") == []


def test_a_selected_node_can_be_destroyed_and_is_let_go(hand):
    node = Node(parent=hand.engine.scene, name="doomed")
    hand.open("Inspector").tap_row("tree", "Node  #doomed")
    hand.tap_row("properties", "x")
    node.destroy()
    hand.enter("5")
    gone, node = weakref.ref(node), None
    hand.refresh()
    gc.collect()
    assert (hand["title"].text, gone()) == ("Nothing is selected", None)


def test_a_search_finds_nodes_in_closed_branches(hand):
    for number in range(3000):
        Node(parent=Node(parent=hand.engine.scene), name=f"n{number}")
    hand.open("Inspector")
    assert ("scene", "3,000") in hand.rows("tree")[:1]
    assert len(hand.text_nodes(hand["tree"])) < 40
    hand.type("n299 -n2990", into=hand["search"])
    assert hand.shows("Searching")
    hand.wait(1)
    assert [row[0] for row in hand.rows("tree")] == [f"Node  #n299{end}" for end in ("", *"123456789")]


def test_what_the_panel_covers_can_be_picked_and_a_short_page_then_turns_to_its_properties(play):
    hand = play(size=(390, 844))
    Rectangle((50, 50), parent=hand.engine.scene, position=(100, 100))
    hand.open("Inspector")
    assert (hand["tree"].shown, hand["title"].shown) == (True, False)
    hand.tap(hand["pick"])
    hand.tap((100, 100))
    assert (hand["tree"].shown, hand["properties"].shown) == (False, True)


@given(st.lists(st.tuples(st.integers(0, 99), st.booleans()), max_size=30))
def test_the_rows_are_the_open_branches_in_order(engine, shape):
    engine.scene.clear()
    nodes, tree = [engine.scene], Tree([engine.scene])
    for parent, opened in shape:
        nodes.append(Node(parent=nodes[parent % len(nodes)]))
        if opened:
            tree.toggle(nodes[-1])

    def walk(node):
        return [node, *(below for child in node.children if node in tree.opened for below in walk(child))]

    tree.list_open_branches()
    assert tree.nodes == walk(engine.scene)


def test_a_search_of_a_large_tree_fills_in_over_some_frames_and_follows_the_game(hand):
    crowd = [Node(parent=hand.engine.scene, name=f"bat{number}") for number in range(1000)]
    hand.open("Inspector").type("bat99 -bat991", into=hand["search"])
    hand.wait(0.5)
    assert len(hand.rows("tree")) == 10
    crowd[999].destroy()
    crowd[0].name = "bat99x"
    Node(parent=hand.engine.scene, name="bat99y")
    hand.wait(0.5)
    found = [title for title, _ in hand.rows("tree")]
    assert (len(found), found[0], found[-1]) == (11, "Node  #bat99x", "Node  #bat99y")


def test_the_properties_of_a_nodes_components_come_first_and_are_edited_too(hand):
    class Slime(Component):
        speed = Property(FLOAT, 80, "Units a second.")
        api_token = Property(STRING, "", "For the shop.")
        loot = Reference("What it drops.")

    slime = Slime(Node(parent=hand.engine.scene, name="green"), api_token="hunter22", loot={"gold": 3})
    hand.open("Inspector").tap_row("tree", "Node  #green")
    rows = [("Slime.speed", "80"), ("Slime.api_token", "***"), ("Slime.loot", "{gold=3}")]
    assert (hand.rows("properties")[:3], hand["facts"].text.endswith("Slime")) == (rows, True)
    hand.tap_row("properties", "Slime.speed")
    hand.enter("5")
    assert slime.speed == 5
    slime.destroy()
    hand.refresh()
    assert (hand.rows("properties")[0], hand["editor"].visible) == (("name", "green"), False)
