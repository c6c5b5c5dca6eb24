"""The base of nodes that have a mesh of their own."""

from typing import Any

from coir.scene.nodes.node import Node


class Drawing(Node):
    __slots__ = ()

    def _draw(self, quads: Any) -> None:
        """Replaces the mesh."""
        if self._alive:
            self._release_mesh()
            self._show_mesh(self._stage.meshes.add(quads, len(quads)) if len(quads) else 0, len(quads))

    def _release(self) -> None:
        self._release_mesh()

    def _release_mesh(self) -> None:
        if quads := int(self._store.quads[self._row]):
            self._stage.meshes.remove(int(self._store.mesh[self._row]), quads)


def set_quads(node: Drawing, quads: Any) -> None:
    """Replaces what the node draws."""
    node._draw(quads)
