"""Describes what nodes show, for checksums, without the mesh and atlas positions that vary between runs."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from ntpath import basename, isabs
from operator import attrgetter
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from coir.core.properties import per_class
from coir.render import columns as c
from coir.render.meshes import KIND, PICTURE, TILE
from coir.scene.nodes.nine_slice import NineSlice
from coir.scene.nodes.node import Node
from coir.scene.nodes.sprite import Sprite
from coir.scene.nodes.text_node import TextNode
from coir.scene.particles.emitter import Particles
from coir.scene.stage import Stage
from coir.scene.store.node_store import TOP, Rows
from coir.scene.tiles.layer import Layer
from coir.scene.tiles.object_layer import TileObject
from coir.scene.tiles.tile_layer import TileLayer
from coir.text.block import TextBlock

ABSENT, OTHER, SPRITE, TEXT, TILES, MAP_PART, EMITTER = range(7)
_KINDS = ((Sprite, SPRITE), (TextNode, TEXT), (TileLayer, TILES), (Particles, EMITTER))
_TEXELS = slice(8, 12)


class NodeContents:
    """Finds the node of each row. It holds a destroyed node until the next `follow_tree`."""

    def __init__(self, stage: Stage) -> None:
        self.nodes: dict[int, Any] = {}
        self.kinds = np.zeros(stage.store.capacity, np.int8)
        """By row."""
        self._stage = stage
        self._arrivals = 0.0
        for root in stage.scene, stage.interface, stage.overlay:
            self._add(root)

    def follow_tree(self) -> None:
        """Brings `nodes` and `kinds` up to date. Only added and removed nodes cost Python time."""
        store = self._stage.store
        arrival = store.channels[c.ARRIVAL]
        if more := store.capacity - len(self.kinds):
            self.kinds = np.append(self.kinds, np.zeros(more, np.int8))
        gone = np.flatnonzero((self.kinds != ABSENT) & (arrival == 0))
        self.kinds[gone] = ABSENT
        for row in gone.tolist():
            del self.nodes[row]
        parents = store.channels[c.PARENT][arrival > self._arrivals].astype(np.intp)
        parents, counts = np.unique(parents[parents != TOP], return_counts=True)
        for index in store.channels[c.DEPTH][parents].argsort().tolist():
            # New children are nearly always last, but a list keeps its rows in the order of their items.
            children = reversed(self.nodes[parents[index]]._children)
            new = (child for child in children if store.arrival[child._row] > self._arrivals)
            for child in islice(new, counts[index]):
                self._add(child)
        self._arrivals = store.arrivals

    def of_kind(self, kind: int, rows: Rows) -> Rows:
        return rows.compress(self.kinds[rows] == kind)

    def images(self, rows: Rows) -> NDArray[np.uint32]:
        """A CRC of the name of each row's image. Rows that share a mesh are looked up once."""
        meshes = self._stage.store.channels[c.MESH][rows].astype(np.intp)
        examples = np.zeros(meshes.max(initial=0) + 1, np.intp)
        examples[meshes] = rows
        used, names = np.flatnonzero(examples), np.zeros(len(examples), np.uint32)
        names[used] = [_name_crc(_image_of(self.nodes[row])) for row in examples[used].tolist()]
        return names[meshes]

    def shapes(self, rows: Rows) -> tuple[NDArray[np.float32], Rows]:
        """The quads of those rows, and the rows that have a picture among theirs."""
        channels = self._stage.store.channels
        counts = channels[c.QUADS][rows].astype(np.intp)
        starts = channels[c.MESH][rows].astype(np.intp) - (np.cumsum(counts) - counts)
        quads = self._stage.meshes.table.values.take(np.repeat(starts, counts) + np.arange(counts.sum()), 0)
        if not (pictures := (quads[:, KIND] == PICTURE) | (quads[:, KIND] == TILE)).any():
            return quads, rows[:0]
        quads[pictures, _TEXELS] = quads[pictures, KIND + 1] = 0
        return quads, np.repeat(rows, counts)[pictures]

    def _add(self, node: Node) -> None:
        self.nodes[node._row], self.kinds[node._row] = node, _kind_of(type(node))


def blocks_of(nodes: Iterable[TextNode]) -> list[TextBlock | None]:
    return list(map(attrgetter("_text_block"), nodes))


def chunk_count(layer: TileLayer) -> int:
    return len(layer._chunks)


def tiles_crc(layer: TileLayer) -> int:
    """A CRC of every cell, in view or not."""
    return sum(crc32(chunk.tobytes(), x * 65_537 + y) for (x, y), chunk in layer._chunks.items()) % 2**32


def portable_name(name: str) -> str:
    """Cuts an absolute path of any operating system to its file name, since the rest varies by computer."""
    return basename(name) if name.startswith("/") or isabs(name) else name


@per_class
def _kind_of(cls: type) -> int:
    others = MAP_PART if issubclass(cls, Layer | TileObject) else OTHER
    return next((kind for base, kind in _KINDS if issubclass(cls, base)), others)


def _image_of(node: Node) -> str:
    if isinstance(node, Sprite):
        return node.image
    if isinstance(node, NineSlice) and node._image:
        return node._image.name
    return str(getattr(node, "skin", ""))  # A widget's background.


@lru_cache(maxsize=8192)
def _name_crc(name: str) -> int:
    return crc32(portable_name(name).encode("utf-8", "replace"))
