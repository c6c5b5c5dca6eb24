"""Holds the vectorised tree against plain recursion and matrices."""

import math
from dataclasses import dataclass, field

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from coir import Sprite
from coir.scene.store.row_arrays import Listing
from tests.render.pixels import add_plain, picture


@dataclass(eq=False)
class Plain:
    node: object
    parent: object = None
    children: list = field(default_factory=list)
    color: tuple = (0, 0, 0)
    position: tuple = (0, 0)
    rotation: float = 0
    scale: tuple = (1, 1)
    anchor: tuple = (0.5, 0.5)
    z: float = 0
    visible: bool = True
    clip: bool = False

    def matrix(self):
        cos, sin = math.cos(math.radians(self.rotation)), math.sin(math.radians(self.rotation))
        own = np.array([[cos, sin, self.position[0]], [-sin, cos, self.position[1]], [0, 0, 1]])
        own = own @ np.diag([*self.scale, 1])
        return self.parent.matrix() @ own if self.parent else own

    def margin(self, point):
        """How far inside the box the point is; negative outside."""
        local = np.linalg.solve(self.matrix(), (*point, 1))[:2] + np.multiply(self.anchor, SIDE)
        return min(*local, *(SIDE - local))

    def subtree(self):
        return [self, *(below for child in self.children for below in child.subtree())]

    def painted_at(self, point):
        """Bottom first."""
        inside = self.parent is not None and self.margin(point) > 0
        if not self.visible or (self.clip and not inside):
            return []
        children = sorted(self.children, key=lambda child: child.z)
        behind = [hit for child in children if child.z < 0 for hit in child.painted_at(point)]
        in_front = [hit for child in children if child.z >= 0 for hit in child.painted_at(point)]
        return behind + ([self] if inside else []) + in_front


SIDE = 50
POINTS = [(x, y) for x in (75, 92, 100, 111, 130) for y in (30, 50, 64)]
index = st.integers(0, 30)
factors = st.sampled_from([1, 1, -1, 0.8, 1.25])
values = st.fixed_dictionaries(
    {"position": st.sampled_from([(12, -7), (-19, 3), (4, 16), (0, 0)])},
    optional={
        "z": st.sampled_from([-1, 1, 0, -2, -0.5, 2]),
        "clip": st.sampled_from([True, True, False]),
        "visible": st.sampled_from([True, True, False]),
        "rotation": st.integers(-400, 400),
        "scale": st.tuples(factors, factors),
        "anchor": st.sampled_from([(0.4, 0.7), (0, 0)]),
    },
)
edits = st.tuples(
    st.sampled_from(["create"] * 4 + ["set", "set", "reparent", "reparent", "destroy", "look"]),
    index,
    index,
    values,
)


def apply(root, number, kind, first, second, properties, images):
    everything = root.subtree()
    plain, other = everything[~first % len(everything)], everything[second % len(everything)]
    if kind == "create":
        sprite = Sprite(images[number], parent=plain.node, size=(SIDE, SIDE))
        plain.children.append(Plain(sprite, plain, color=(number + 1, 0, 0)))
        plain = plain.children[-1]
    if plain is root:
        return
    if kind == "destroy":
        plain.node.destroy()
        plain.parent.children.remove(plain)
    elif kind == "reparent" and other not in plain.subtree() and other is not plain.parent:
        plain.node.parent = other.node
        plain.parent.children.remove(plain)
        plain.parent = other
        other.children.append(plain)
    for name, value in properties.items():
        setattr(plain, name, value)
        setattr(plain.node, name, value)


def compare(screen, root):
    plains, pixels = root.subtree()[1:], picture(screen)
    assert list(root.node.subtree())[1:] == [plain.node for plain in plains]
    for plain in plains:
        matrix = plain.matrix()
        assert plain.node.to_screen((3, 4)) == pytest.approx((matrix @ (3, 4, 1))[:2])
        assert plain.node.from_screen(plain.node.to_screen((3, 4))) == pytest.approx((3, 4))
        corners = [
            matrix @ ((x - plain.anchor[0]) * SIDE, (y - plain.anchor[1]) * SIDE, 1)
            for x in (0, 1)
            for y in (0, 1)
        ]
        box = plain.node.world_bounds  # World space leaves out the scene's own position.
        assert (box.x + 100, box.y + 50) == pytest.approx(np.min(corners, axis=0)[:2], abs=1e-6)
        assert (box.right + 100, box.top + 50) == pytest.approx(np.max(corners, axis=0)[:2], abs=1e-6)
    for x, y in POINTS:
        point = x + 0.5, y + 0.5
        if all(abs(plain.margin(point)) > 0.05 for plain in plains):
            painted = root.painted_at(point)
            assert tuple(pixels[x, y]) == (painted[-1].color if painted else (0, 0, 0))
            found = screen.stage.under(point, Listing.of(plain.node for plain in plains))
            assert found[::-1] == [plain.node for plain in painted]


def test_order_transforms_and_hits_match_a_plain_tree(screen):
    screen.variables["app.background"] = "black"
    screen.scene.position = 100, 50
    images = [add_plain(screen, f"shade {n}", (1, 1), (n + 1, 0, 0)) for n in range(30)]

    @settings(max_examples=40)
    @given(st.lists(edits, min_size=12, max_size=30))
    def check(program):
        screen.scene.clear()
        root = Plain(screen.scene, position=(100, 50))
        for number, edit in enumerate(program):
            apply(root, number, *edit, images)
            if edit[0] == "look":
                compare(screen, root)
        compare(screen, root)

    check()
