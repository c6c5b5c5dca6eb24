"""A layer of objects. Tiles and texts get nodes; the other shapes are data, and are not drawn."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coir.formats.tiled.model import LayerData, MapObject, ObjectText, Tile
from coir.scene.access import show_mesh
from coir.scene.nodes.node import Node
from coir.scene.nodes.sprite import Sprite
from coir.scene.tiles.layer import Layer

if TYPE_CHECKING:
    from coir.scene.tiles.tile_map import TileMap

_ACROSS = {"left": 0.0, "center": 0.5, "right": 1.0, "justify": 0.0}
_UP = {"top": 1.0, "center": 0.5, "bottom": 0.0}


class TileObject(Node):
    """Shows a tile object. It moves, turns and takes touches like a sprite, and lasts as long as its map."""

    __slots__ = ()

    flip_x, flip_y, filter = Sprite.flip_x, Sprite.flip_y, Sprite.filter


class ObjectLayer(Layer):
    """`objects` are as the file has them. `nodes` has the node of each that is drawn."""

    __slots__ = ("nodes",)

    def _load(self, data: LayerData, tile_map: TileMap, group: Layer | None) -> None:
        super()._load(data, tile_map, group)
        self.nodes: dict[MapObject, Node] = {}
        for item in sorted(data.objects, key=lambda item: -item.position[1] if data.top_down else 0):
            if item.tile:
                self._place(item, self._tile_node(item, item.tile))
            elif item.text:
                self._place(item, self._text_node(item, item.text))

    @property
    def objects(self) -> tuple[MapObject, ...]:
        return self._data.objects

    def _place(self, item: MapObject, node: Node) -> None:
        node.name, node.position, node.rotation = item.name, item.position, item.rotation
        node.anchor, node.visible, node.opacity = item.anchor, item.visible, item.opacity
        node.blend = self.blend
        self.nodes[item] = node

    def _tile_node(self, item: MapObject, tile: Tile) -> Node:
        node = TileObject(parent=self, size=item.size)
        show_mesh(node, self._map._tiles.mesh(tile.gid, item.size), 1)
        return node

    def _text_node(self, item: MapObject, text: ObjectText) -> Node:
        from coir.scene.nodes.label import Label

        (width, height), across, up = item.size, _ACROSS[text.align], _UP[text.vertical_align]
        box = Node(parent=self, size=item.size)
        Label(
            text.text,
            parent=box,
            position=(width * across, height * (up - 1)),
            anchor=(across, up),
            font_size=text.font_size,
            text_color=text.color,
            weight=700 if text.bold else 400,
            italic=text.italic,
            align="left" if text.align == "justify" else text.align,
            max_width=max(width, 0) if text.wrap else 0,
        )
        return box
