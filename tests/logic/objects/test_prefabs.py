from pathlib import Path

import pytest
from PIL import Image

from coir import (
    FLOAT,
    INT,
    VECTOR,
    AssetError,
    Assets,
    BadValueError,
    CoirError,
    Column,
    Component,
    ConfigError,
    FilesSaved,
    Node,
    Prefabs,
    Property,
    Reference,
    Sprite,
    TileMap,
    UsageError,
    Vector,
)
from coir.testing import Pilot
from tests.conftest import with_squares

EXAMPLE = Path(__file__).parents[3] / "examples" / "objects"
MONSTER = """
<Sprite image="red" y="5" scale="2" scale-x="3">
  <Walker top-speed="75"/>
  <Health points="2"/>
  <Sprite name="shadow" image="blue" y="-30" z="-1">
    <Health/>
  </Sprite>
</Sprite>
"""


class Walker(Component):
    top_speed = Column(FLOAT, 10, "Units a second.", minimum=0)
    heading = Column(VECTOR, (0, 0), "Where to.")
    map_object = Reference("Where it came from.")
    plain = 0

    def awake(self):
        health = Health.find(self.node)
        self.found = health and health.points, len(self.node.children), self.top_speed
        if self.top_speed == 13:
            raise ZeroDivisionError


class Health(Component):
    points = Property(INT, 1, "Left.")
    opacity = Property(FLOAT, 1, "Of its bar.")


@pytest.fixture
def game(open_engine, game_folder):
    def start(files=(), **prefabs):
        texts = {
            f"assets/prefabs/{name}.xml": text for name, text in ({"monster": MONSTER} | prefabs).items()
        }
        engine = with_squares(open_engine(game_folder(texts | dict(files)), render=False, repeatable=True))
        engine.objects.register(Walker, Health)
        return engine

    return start


def test_components_awake_once_the_whole_prefab_is_there(game):
    engine = game()
    node = engine.objects.spawn("monster", parent=engine.scene)
    assert (type(node), node.position, node.scale, node.find("shadow").y) == (Sprite, (0, 5), (3, 2), -30)
    assert Walker.of(node).found == (2, 1, 75)


def test_overrides_reach_the_node_components_and_children_of_one_copy(game):
    engine = game()
    overrides = {"shadow/y": -9, "shadow/points": 7, "Node.opacity": 0.5, "health.opacity": 0.25}
    node = engine.objects.spawn(
        "monster", overrides, parent=engine.scene, position=(1, 2), scale=4, top_speed=3
    )
    shadow = node.find("shadow")
    assert (node.position, node.scale, node.opacity, Health.of(node).opacity) == ((1, 2), 4, 0.5, 0.25)
    assert (shadow.y, Health.of(shadow).points, Walker.of(node).found) == (-9, 7, (2, 1, 3))
    assert Walker.of(engine.objects.spawn("monster", parent=engine.scene)).top_speed == 75


def test_a_prefab_builds_on_and_holds_others(game):
    bat = """
    <Prefab source="monster" image="blue">
      <Walker heading="0, 1"/>
      <Node name="shadow" y="-60"><Health points="9"/></Node>
      <Prefab source="monster" name="rider"><Walker top-speed="0"/></Prefab>
    </Prefab>
    """
    engine = game(
        bat=bat, swapped='<Prefab source="bat"><Prefab source="dot" name="shadow"/></Prefab>', dot="<Node/>"
    )
    node = engine.objects.spawn("bat", {"rider/shadow/y": 1}, parent=engine.scene)
    shadow, rider = node.children
    assert (node.image, Walker.of(node).top_speed, Walker.of(node).heading) == ("blue", 75, (0, 1))
    assert (shadow.y, shadow.z, Health.of(shadow).points) == (-60, -1, 9)
    assert (Walker.of(rider).top_speed, rider.children[0].y) == (0, 1)
    assert list(map(type, engine.objects.spawn("swapped", parent=engine.scene).children)) == [Node, Sprite]


def test_every_built_in_node_and_a_games_own_can_be_used(game):
    class Door(Node):
        def __init__(self, keys: int, hinge: Vector, *, parent, **properties):
            super().__init__(parent=parent, **properties)
            self.given = keys, hinge

    inside = """
    <Label text="{hi} &lt;b>" fontSize="30"/><RECTANGLE size="4 6"/><Circle radius="2"/>
    <Arc radius="2" sweep="90"/>
    <Line start="0 0" end="10 0"/><NineSlice image="red" insets="4"/><Particles rate="5"/><Camera zoom="2"/>
    <TileMap file="map.tmx"/><Door keys="2" hinge="1 2" z="1"/>
    """
    engine, _ = open_map(game, "", all=f"<Node>{inside}</Node>")
    engine.objects.register(Door, Door)
    label, box, *_, door = engine.objects.spawn("all", parent=engine.scene).children
    assert (label.text, label.font_size, box.size, door.given) == ("{hi} <b>", 30, (4, 6), (2, (1, 2)))
    with pytest.raises(UsageError, match="already have a tag"):
        engine.objects.register(type("Sprite", (Component,), {}))


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"top_sped": 1}, "Did you mean 'top_speed'"),
        ({"shadw/y": 1}, "Did you mean 'shadow/y'"),
        ({"opacity": 1}, "'Sprite.opacity' or 'Health.opacity'"),
        ({"top_speed": -1}, "least it can be"),
        ({"shadow/y": "low"}, "^y cannot be"),
        ({"shadow/image": "none.png"}, "monster.xml:4"),
        ({"top_speed": 13}, "^$"),
    ],
)
def test_a_failed_spawn_leaves_nothing_behind(game, overrides, message):
    engine = game()
    with pytest.raises((CoirError, ZeroDivisionError), match=message):
        engine.objects.spawn("monster", overrides, parent=engine.scene)
    assert (engine.scene.children, engine.stats()["objects"]["components"]) == ([], 0)


@pytest.mark.parametrize(
    ("inside", "message"),
    [
        ("<Helth/>", "Did you mean 'Health'"),
        ("<Zombie/>", r"register\(Zombie\)"),
        ('<Health point="1"/>', "Did you mean 'points'"),
        ('<Health points="1.5"/>', "whole number"),
        ('<Walker plain="1"/>', "Make it a Property"),
        ('<Walker map-object="1"/>', "from Python"),
        ("<Health/><Health/>", "already holds one <Health>"),
        ('<Node name="a"/><Node name="a"/>', "already holds one named 'a'"),
        ("<Health><Node/></Health>", "holds nothing"),
        ("<Sprite/>", 'Add image="..."'),
        ("<Label>Hello</Label>", "loose text"),
        ("<Prefab/>", "source"),
        ('<Prefab source="monstr"/>', "Did you mean 'prefabs/monster.xml'"),
        ('<Prefab source="../../config/app"/>', "leads out of assets"),
        ('<Prefab source="bad"/>', "bad -> bad"),
        ('<Prefab source="monster"><Label name="shadow"/></Prefab>', "is a <Sprite>"),
        ("<Node>" * 70 + "</Node>" * 70, "more than 64 deep"),
        ("<Node/>" * 10_001, "more than 10,000"),
    ],
    ids=lambda text: text[:30],
)
def test_a_mistake_is_found_with_its_line_and_without_an_engine(game_folder, inside, message):
    folder = game_folder({"prefabs/bad.xml": f"<Node>\n{inside}\n</Node>", "prefabs/monster.xml": MONSTER})
    prefabs = Prefabs(Assets(folder))
    prefabs.register(Walker, Health)
    assert prefabs.names() == ["bad", "monster"]
    with pytest.raises(ConfigError, match=message) as raised:
        prefabs.get("bad")
    assert (raised.value.path.name, raised.value.line) == ("bad.xml", 2)


def test_prefabs_that_multiply_are_refused(game):
    twice = '<Node><Prefab source="p{0}"/><Prefab source="p{0}"/></Node>'
    engine = game(**{f"p{n}": twice.format(n + 1) for n in range(25)}, p25="<Node/>")
    with pytest.raises(ConfigError, match="more than 10,000"):
        engine.objects.spawn("p0", parent=engine.scene)


def test_a_saved_prefab_is_read_again(game):
    engine = game(dot='<Node x="1"/>')
    engine.objects.spawn("dot", parent=engine.scene)
    (path := engine.db.assets.find("prefabs/dot.xml")).write_text('<Node x="2"/>')
    engine.events.emit(FilesSaved((path,)))
    assert engine.objects.spawn("dot", parent=engine.scene).x == 2


def test_loading_every_asset_passes_over_prefabs(game):
    engine = game()
    group = engine.db.load("**")
    for _ in range(3):
        engine.step()
    assert (group.done, engine.faults.count, engine.stats()["db"].get("table_file")) == (True, 0, None)


def tmx(objects):
    return f"""<map version="1.10" orientation="orthogonal" width="10" height="10"
      tilewidth="10" tileheight="10">
    <tileset firstgid="1" name="things" tilewidth="20" tileheight="20" tilecount="1" columns="0">
      <tile id="0" type="monster"><properties><property name="points" type="int" value="4"/></properties>
      <image source="heart.png" width="20" height="20"/></tile>
    </tileset>
    <objectgroup id="1" name="things">{objects}</objectgroup></map>"""


def open_map(game, objects, **prefabs):
    engine = game({"assets/map.tmx": tmx(objects)}, **prefabs)
    Image.new("RGBA", (20, 20)).save(engine.db.assets.folder / "heart.png")
    return engine, TileMap("map.tmx", parent=engine.scene, position=(1000, 0))


def test_map_objects_spawn_by_class_with_their_properties(game):
    objects = """
    <object id="1" name="boss" type="Monster" x="10" y="30"><point/><properties>
      <property name="top speed" value="2,5"/><property name="shadow/y" type="int" value="-1"/>
      <property name="Health" type="class">
        <properties><property name="points" type="int" value="8"/></properties></property>
      <property name="color" type="color" value=""/>
    </properties></object>
    <object id="2" gid="1" x="0" y="100" width="20" height="20"/>
    <object id="3" type="trap door" x="20" y="20" width="40" height="10" rotation="90"/>
    <object id="4" type="wall" x="0" y="0"/><object id="5" x="0" y="0"/>
    """
    engine, tiles = open_map(game, objects, trap_door="<Node/>")
    spawned = engine.objects.spawn_map(tiles)
    boss, tile, trap = spawned.values()
    assert (boss.name, boss.position, Walker.of(boss).found, boss.find("shadow").y) == (
        "boss",
        (10, 70),
        (8, 1, 2.5),
        -1,
    )
    assert Walker.of(boss).map_object is tiles.object("boss")
    assert (tile.position, Health.of(tile).points) == ((10, 10), 4)
    assert trap.world_bounds == pytest.approx((1010, 40, 10, 40))
    assert tiles["things"].children == [boss, tile, trap]
    assert [record for record in engine.logger.ring if record.level == "warning"] == []


def test_map_objects_keep_their_place_under_another_parent(game):
    engine, tiles = open_map(game, '<object id="1" type="monster" x="10" y="30"><point/></object>')
    [node] = engine.objects.spawn_map(tiles["things"], parent=engine.scene).values()
    assert (node.parent, node.position) == (engine.scene, (1010, 70))
    with pytest.raises(BadValueError, match="TileMap"):
        engine.objects.spawn_map(engine.scene)


def test_a_class_finds_a_prefab_in_a_folder_unless_two_have_its_name(game):
    objects = '<object id="1" type="Bat" x="0" y="0"/>'
    engine, tiles = open_map(game, objects, **{"caves/bat": "<Node/>"})
    assert len(engine.objects.spawn_map(tiles)) == 1
    engine, tiles = open_map(game, objects, **{"tools/bat": "<Node/>"})
    with pytest.raises(AssetError, match="caves/bat, tools/bat"):
        engine.objects.spawn_map(tiles)


def test_a_misspelt_class_or_property_is_logged_once(game):
    objects = """<object id="1" type="monstr" x="0" y="0"/>
    <object id="2" type="monster" x="0" y="0">
    <properties><property name="pionts" value="1"/></properties></object>"""
    engine, tiles = open_map(game, objects * 2)
    assert len(engine.objects.spawn_map(tiles)) == 2
    kind, name = (str(record.fields) for record in engine.logger.ring if record.level == "warning")
    assert "'nearest': 'monster'" in kind
    assert "Did you mean" in name


def test_a_bad_value_in_a_map_names_the_object_and_spawns_none(game):
    objects = """<object id="1" gid="1" x="0" y="0"/>
    <object id="2" type="monster" x="0" y="0">
    <properties><property name="points" value="x"/></properties></object>"""
    engine, tiles = open_map(game, objects)
    before = tiles["things"].children
    with pytest.raises(AssetError, match=r"map\.tmx: Object 2: points cannot be 'x'"):
        engine.objects.spawn_map(tiles)
    assert tiles["things"].children == before


def test_a_running_game_skips_only_the_bad_entries_of_a_map(game):
    def monster(id, **properties):
        written = "".join(f'<property name="{name}" {value}/>' for name, value in properties.items())
        return f'<object id="{id}" type="monster" x="0" y="0"><properties>{written}</properties></object>'

    objects = (
        monster(1, points='value="x"', top_speed='value="9"'),
        monster(2, points='type="float" value="1.5"'),
        monster(3, points='value="x"'),
        monster(4, **{"Sprite.opacity": 'type="float" value="7"'}),
        '<object id="5" type="broken" x="0" y="0"/>',
        monster(6, points='type="int" value="7"'),
    )
    engine, tiles = open_map(game, "".join(objects), broken="<Nod/>")
    engine.faults.strict = False
    spawned = {item.id: node for item, node in engine.objects.spawn_map(tiles).items()}
    assert {id: Health.of(node).points for id, node in spawned.items()} == {1: 2, 2: 2, 3: 2, 6: 7}
    assert Walker.of(spawned[1]).top_speed == 9
    causes = (
        "map.tmx: Object 1: points cannot be 'x'",
        "map.tmx: Object 2: points cannot be 1.5",
        "map.tmx: Object 4: opacity cannot be 7",
        "broken.xml:1: There is no node",
    )
    for fault, cause in zip(engine.faults.recent, causes, strict=True):
        assert fault.startswith(cause)


def test_the_example_releases_bees_and_counts_them(open_engine):
    engine = open_engine(EXAMPLE, size=(960, 540), repeatable=True)
    engine.start_client()
    pilot = Pilot(engine)
    pilot.wait(0.1)
    signs = [engine.scene.find(f"{name}/sign") for name in ("old", "large", "wild")]
    assert [sign.text for sign in signs] == ["1800", "4800", "400"]
    for _ in range(3):
        pilot.tap((480, 420))
    pilot.wait(0.5)
    assert (signs[2].text, engine.stats()["objects"]["objects"]) == ("Empty", 1003)
    assert (255, 211, 77) in {color for _, color in engine.screenshot().convert("RGB").getcolors(1 << 20)}


def test_every_built_in_tag_names_its_class(engine):
    nodes = engine.objects.prefabs.nodes
    assert "NineSlice" in nodes
    assert [nodes.maker(tag).__name__ for tag in nodes] == list(nodes)
