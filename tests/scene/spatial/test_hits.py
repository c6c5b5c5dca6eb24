"""Testing many nodes as arrays finds what testing each alone does."""

from math import inf, nan
from random import Random

import pytest

from coir import Node
from coir.scene.store.row_arrays import Listing

VALUES = {
    "rotation": [0, 0, 0, 45, -130],
    "scale": [1, 1, 1, (-1, 2), 0.5],
    "anchor": [(0.5, 0.5), (0, 0), (1.5, -0.25)],
    "clip": [False, False, False, True],
    "visible": [True] * 9 + [False],
}
ODD = ("rotation", inf), ("rotation", nan), ("x", inf), ("scale", 0), ("width", -5)


@pytest.mark.parametrize("parents", [1, 4, 100], ids=["siblings", "families", "deep"])
@pytest.mark.parametrize("spread", [20, 200], ids=["piled", "apart"])
def test_a_search_finds_the_nodes_that_are_hit(engine, parents, spread):
    chance, nodes = Random(parents), [Node(parent=engine.scene, position=(7, 3), rotation=10)]
    for _ in range(100):
        position = chance.uniform(-spread, spread), chance.uniform(-spread, spread)
        properties = {name: chance.choice(values) for name, values in VALUES.items()}
        nodes.append(
            Node(parent=chance.choice(nodes[:parents]), position=position, size=(40, 25), **properties)
        )
    for node, (name, value) in zip(nodes[50:], ODD, strict=False):
        setattr(node, name, value)
    listing, found = Listing.of(nodes[1:]), 0
    for node in nodes[:50]:
        point = node.to_screen((chance.uniform(-20, 20), chance.uniform(-20, 20)))
        hit = [each for each in listing.nodes if each.hit_test(point)]
        assert engine.stage.under(point, listing) == engine.stage.topmost_first(hit)
        found += len(hit)
    assert found > 5
