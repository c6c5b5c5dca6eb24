"""What the framework's other packages need of nodes.

These are functions, and not methods, so that they take no name from a game's own subclasses.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from coir.render import columns as c

if TYPE_CHECKING:
    from coir.core.kinds import Vector
    from coir.render.image import Image
    from coir.scene.nodes.node import Node
    from coir.scene.nodes.sprite import Sprite
    from coir.scene.stage import Stage
    from coir.scene.store.node_store import Rows
    from coir.scene.tiles.layer import Layer


def stage_of(node: Node) -> Stage:
    """What the nodes of one engine share, such as the store, the clock and the viewport."""
    return node._stage


def row_of(node: Node) -> int:
    """The node's index in the columns of `stage.store`. It never changes."""
    return node._row


def rows_of(nodes: Iterable[Node]) -> Rows:
    return np.array([node._row for node in nodes], np.intp)


def parent_of(node: Node) -> Node | None:
    """Like `node.parent`, but a destroyed node still gives its last parent."""
    return node._parent


def children_of(node: Node) -> Collection[Node]:
    """Like `node.children`, but not a copy: do not add or remove children while iterating over it."""
    return node._children or ()


def lineage_of(node: Node) -> list[Node]:
    """The node and its ancestors, nearest first."""
    return node._lineage()


def order_children(parent: Node, wanted: Sequence[Node]) -> None:
    """Puts these children in this order, starting at the place of the earliest of them."""
    wanted = [node for node in wanted if node._parent is parent]
    children, moved = parent.children, set(wanted)
    first = next((place for place, child in enumerate(children) if child in moved), len(children))
    ordered = [*children[:first], *wanted, *(child for child in children[first:] if child not in moved)]
    if ordered != children:
        parent._children = dict.fromkeys(ordered)
        for child in ordered[first:]:
            paint_last(child)


def list_children_first(parent: Node, first: Iterable[Node]) -> None:
    """Moves these children to the start of `parent.children`. The painting order does not change."""
    parent._children = dict.fromkeys([*first, *(parent._children or ())])


def paint_last(node: Node) -> None:
    """Paints the node in front of its siblings of the same z. The order of `children` does not change."""
    store = node._store
    store.attach(node._row, int(store.parent[node._row]), node._depth)


def set_enabled(node: Node, enabled: bool) -> None:
    """Shows or hides the node with the switch that `feature` uses, and leaves `visible` alone."""
    node._enable(enabled)


def allow_array_writes(node: Node) -> None:
    """Call this once before writing the node's position straight into the store."""
    node._enter_bulk()


def show_mesh(node: Node, first: int, count: int) -> None:
    """Makes the node draw `count` quads of `stage.meshes`. The caller keeps them stored meanwhile."""
    node._store.write(c.MESH, node._row, first)
    node._store.write(c.QUADS, node._row, count)


def has_quads(node: Node) -> bool:
    """Whether the node itself draws anything."""
    return bool(node._store.quads[node._row])


def screen_corners(node: Node) -> list[Vector]:
    """The corners of the node's box on the screen, anticlockwise from its bottom left."""
    width, height, left, bottom = node._store.columns[c.BOX, node._row].tolist()
    corners = (0, 0), (1, 0), (1, 1), (0, 1)
    return [node.to_screen(((across - left) * width, (up - bottom) * height)) for across, up in corners]


def image_of(sprite: Sprite) -> Image:
    """The loaded image that the sprite was given. `sprite.image` is only a name."""
    return sprite._image


def map_file_of(layer: Layer) -> str:
    """The file of the map that the layer belongs to."""
    return layer._map._file
