"""A list that changes were spliced into is the list that flattening the tree gives."""

from math import inf, nan
from random import Random

import pytest

from coir import Blink, EngineSystem, Group, Label, Node, Sprite
from coir.scene.order import draw_order
from coir.scene.order.flatten import Flattener
from tests.render.pixels import add_plain

VALUES = {"z": [0, 0, -1, 1, inf, -inf, nan], "visible": [True, True, False], "clip": [True, False, False]}


def edit(scene, image, chance):
    nodes = list(scene.subtree())
    node, other = chance.choice(nodes), chance.choice(nodes)
    name = chance.choice(list(VALUES))
    match chance.choice(["make", "make", "set", "set", "move", "destroy", "write", "bulk", "blink"]):
        case "make":
            for _ in range(chance.choice([1, 1, 2, 12])):
                made = chance.choice([Sprite, Sprite, Label])(
                    image, parent=chance.choice([node, node, other])
                )
                if chance.random() < 0.3:
                    setattr(other := made, name, chance.choice(VALUES[name]))
        case "set":
            setattr(node, name, True if node is scene and name == "visible" else chance.choice(VALUES[name]))
        case "move" if other not in node.subtree():
            node.parent = other
        case "destroy" if node is not scene:
            node.destroy()
        case "write" if isinstance(node, Label):
            node.text = "x" * chance.randrange(4)
        case "bulk":
            with Group([node, other]).edit() as rows:
                rows.z = chance.choice(VALUES["z"])
        case "blink" if node is not scene:
            node.run(Blink(2, 0.1))


@pytest.mark.parametrize("splice_cost", [1, 200], ids=["always", "sometimes"])
@pytest.mark.parametrize("seed", range(4))
def test_splicing_gives_what_flattening_does(seed, splice_cost, monkeypatch):
    monkeypatch.setattr(draw_order, "_SPLICE_COST", splice_cost)
    with EngineSystem(render=False) as engine:
        chance, stage, image = Random(seed), engine.stage, add_plain(engine, "dot", (1, 1), "red")
        for _ in range(150):
            for _ in range(chance.choice([1, 1, 4])):
                edit(engine.scene, image, chance)
            engine.step()
            kept, anew = stage.draw_list(), Flattener(stage.store)
            anew.sort()
            assert kept.instances.tolist() == anew.instances().tolist()


def test_a_few_changes_do_not_sort_the_whole_tree(screen, monkeypatch):
    image = add_plain(screen, "dot", (1, 1), "red")
    hero, *trees = (Sprite(image, parent=screen.scene, z=n % 7) for n in range(300))
    Node(parent=hero)
    screen.step()
    monkeypatch.delattr(Flattener, "sort")
    hero.z = 3
    for tree in trees[:50]:
        tree.destroy()
        Sprite(image, parent=screen.scene)
    screen.step()
    assert screen.stats()["render"]["quads"] == 300
