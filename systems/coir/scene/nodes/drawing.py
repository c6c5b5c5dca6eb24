"""The base of nodes that have a mesh of their own."""

import numpy as np
from numpy.typing import ArrayLike

from coir.core.errors import BadValueError
from coir.render.meshes import QUAD_WIDTH
from coir.scene.access import show_mesh
from coir.scene.nodes.node import Node


class Drawing(Node):
    """A node that draws the quads given to `set_quads`, and frees them when it is destroyed."""

    __slots__ = ()

    def _release(self) -> None:
        _free_mesh(self)


def set_quads(node: Drawing, quads: ArrayLike) -> None:
    """Replaces what the node draws. Later quads are painted over earlier ones."""
    if not isinstance(node, Drawing):
        raise BadValueError(f"{node!r} has no quads of its own", "Derive its class from Drawing.")
    values = np.asarray(quads)
    if (count := len(values)) and values.shape[1:] != (QUAD_WIDTH,):
        raise BadValueError(f"An array of shape {values.shape} is not quads", "Give a list of quads.")
    if node.alive:
        _free_mesh(node)
        show_mesh(node, node._stage.meshes.add(values, count) if count else 0, count)


def _free_mesh(node: Drawing) -> None:
    if count := int(node._store.quads[node._row]):
        node._stage.meshes.remove(int(node._store.mesh[node._row]), count)
