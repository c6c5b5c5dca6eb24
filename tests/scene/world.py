"""A scene of random nodes, and random changes to it."""

from math import inf, nan
from random import Random

import numpy as np

from coir import Arc, Camera, Group, Label, MoveBy, Node, Rectangle, Sprite
from coir.render.meshes import panel_quad, picture_quad, tile_quad
from coir.scene.custom import Drawing, set_quads

VALUES = {
    "rotation": [0, 0, 45, -130],
    "scale": [1, 1, (-1, 2), 0.5, (6, 0.3)],
    "anchor": [(0.5, 0.5), (0, 0), (4, -3)],
    "clip": [False] * 15 + [True],
    "visible": [True] * 7 + [False],
    "z": [0, 0, 1, -1],
}
ODD = ("rotation", inf), ("rotation", nan), ("x", inf), ("y", nan), ("scale", 0), ("width", -5)


class World:
    """A camera over layers of every kind of node, some of them in families."""

    def __init__(self, engine, seed, count=800, spread=600):
        self.engine, self.chance, self.spread = engine, Random(seed), spread
        self.camera = Camera(parent=engine.scene)
        self.layers = [self.camera, Node(parent=self.camera), Node(parent=engine.scene, rotation=20)]
        self.nodes = []
        for _ in range(count):
            self.add()
        for node, (name, value) in zip(self.nodes[count // 8 :: count // 16], ODD, strict=False):
            setattr(node if isinstance(node, Sprite) else Sprite("red", parent=node), name, value)
        for _ in range(3):
            engine.step()

    def place(self, reach=None):
        reach = self.spread if reach is None else reach
        return self.chance.uniform(-reach, reach), self.chance.uniform(-reach, reach)

    def any(self, kind=Node):
        return self.chance.choice([node for node in self.nodes if node.alive and isinstance(node, kind)])

    def add(self):
        choose = self.chance.choice
        parent = choose([*self.layers * 2, *(node for node in self.nodes[-3:] if node.alive)])
        make = choose(
            [
                *[lambda **place: Sprite(choose(["red", "lime", "blue"]), **place)] * 3,
                lambda **place: Label("Ay", **place),
                lambda **place: Rectangle((30, 8), fill="#3080ff90", **place),
                lambda **place: Arc(12, sweep=200, **place),
                lambda **place: Node(size=(40, 40), **place),
                Drawing,
            ]
        )
        properties = {name: choose(values) for name, values in VALUES.items()}
        node = make(
            parent=parent, position=self.place(self.spread if parent in self.layers else 40), **properties
        )
        if make is Drawing:
            node.size = 10, 10
            set_quads(node, [self.quad(choose([0, 30, 300]))])
        self.nodes.append(node)

    def quad(self, reach):
        (x, y), region = self.place(reach), self.engine.images.acquire("white").region
        return self.chance.choice(
            [
                panel_quad((250, 0, 250, 40), (0, 0, 0, 0), 0, 2, (x, y, x, y)),
                panel_quad((250, 0, 250, 40), (0, 0, 0, 0), 0, 2, blur=reach / 4),
                picture_quad(region, offsets=(x, y, x, y)),
                picture_quad(region, fractions=(x / 10, y / 10, x / 10 + 1, y / 10 + 1)),
                tile_quad(region, (0, 0, 9, 9), (x, y), (9, 0), (0, 9), self.chance.choice([None, (9, 9)])),
            ]
        )

    def change(self):
        chance, node, stage = self.chance, self.any(), self.engine.stage
        name = chance.choice(list(VALUES))
        near = self.camera.screen_to_world((100, 50))
        chance.choice(
            [
                lambda: setattr(self.camera, "focus", self.place()),
                lambda: setattr(self.camera, "focus", np.add(near, self.place(60)).tolist()),
                lambda: setattr(self.camera, "zoom", chance.choice([0.4, 1, 3])),
                lambda: setattr(chance.choice(self.layers), "rotation", chance.uniform(0, 360)),
                lambda: setattr(chance.choice(self.layers[1:]), "position", self.place(200)),
                lambda: setattr(node, name, chance.choice(VALUES[name])),
                lambda: setattr(node, "position", node.parent.from_screen((100, 50))),
                lambda: setattr(node, "parent", chance.choice(self.layers)),
                lambda: setattr(self.any(Sprite), "size", (900, 9)),
                lambda: setattr(self.any(Label), "text", "m" * 60),
                lambda: node.run(MoveBy(self.place(), 0.1)),
                lambda: Group([node]).move_by(self.place()),
                lambda: [stage.meshes.rewrite(mesh, self.quad(self.spread)) for mesh in self.own_meshes()],
                node.destroy,
                self.add,
            ]
        )()

    def own_meshes(self):
        drawings = [node for node in self.nodes if type(node) is Drawing and node.alive]
        return [int(node._store.mesh[node._row]) for node in self.chance.sample(drawings, len(drawings) // 5)]
