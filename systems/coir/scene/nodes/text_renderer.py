"""Lays text out and keeps it sharp, by rasterising each node's text at the size that it has on screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from coir.core.bad_numbers import usable_each
from coir.render.atlas import Atlas
from coir.render.meshes import Meshes
from coir.scene.access import show_mesh
from coir.scene.store.node_store import NodeStore, Rows
from coir.scene.store.transform import Floats, quietly, screen_scales
from coir.text.font_book import FontBook
from coir.text.glyph_cache import GlyphCache
from coir.text.quads import build_quads
from coir.text.typesetter import Typesetter

if TYPE_CHECKING:
    from coir.scene.nodes.text_node import TextNode
    from coir.text.block import TextBlock


class TextRenderer(Typesetter):
    """While a node's scale is changing, its text is rasterised only at powers of two, to keep zooms cheap."""

    def __init__(self, store: NodeStore, atlas: Atlas, meshes: Meshes, fonts: FontBook) -> None:
        super().__init__(fonts)
        self.glyphs = GlyphCache(atlas)
        self.stale: dict[TextNode, TextBlock] = {}
        """The nodes whose quads must be rebuilt, with their blocks."""
        self._store = store
        self._meshes = meshes
        self._nodes: dict[int, TextNode] = {}
        self._seen, self._drawn = np.zeros((2, 0))
        """By row, each text's pixels per unit: as last seen on screen, and as it is rasterised."""
        self._zoom = 0.0
        self._is_zooming = self._has_lost_nodes = False

    def remove(self, node: TextNode) -> None:
        self._has_lost_nodes = True
        if self._nodes.pop(node._row, None):
            self._drawn[node._row] = 0
        self.stale.pop(node, None)
        if node._glyph_slots:
            self.glyphs.release(node._glyph_slots)

    def refresh(self, zoom: float, rescaled: bool) -> None:
        """`zoom` is the viewport's pixels per design unit. `rescaled` means that a scale was written."""
        if self._nodes and (rescaled or self._is_zooming or zoom != self._zoom):
            self._follow_scales(zoom)
        self._zoom = zoom
        if self.stale:
            stale, self.stale = self.stale, {}
            if new_nodes := {node._row: node for node in stale if node._row not in self._nodes}:
                self._add_nodes(new_nodes, zoom)
            self._draw(stale)
        if self.glyphs.has_releases or self._has_lost_nodes:
            self._has_lost_nodes = False
            self.glyphs.trim()
            if self.fonts.release_bitmap_fonts(self.glyphs.drop_unshown):
                self._latest = None

    @quietly
    def _draw(self, blocks: dict[TextNode, TextBlock]) -> None:
        store, meshes = self._store, self._meshes
        scales = self._drawn[[node._row for node in blocks]].tolist()
        quads = build_quads(self.glyphs, zip(blocks.values(), scales, strict=True))
        slots, step = quads.slots.tobytes(), quads.slots.itemsize
        self.glyphs.release(b"".join([node._glyph_slots for node in blocks]))
        firsts, start = [], 0
        for node, count in zip(blocks, quads.counts, strict=True):
            first, before = store.mesh[node._row], store.quads[node._row]
            if count != before:
                if before:
                    meshes.remove(int(first), int(before))
                first = meshes.reserve(count) if count else 0
                show_mesh(node, first, count)
            firsts.append(int(first))
            stop = start + count * step
            node._glyph_slots, start = slots[start:stop], stop
        meshes.fill(firsts, quads.counts, quads.values)

    def _follow_scales(self, zoom: float) -> None:
        [rows] = self._drawn.nonzero()
        seen, drawn = self._seen[rows], self._drawn[rows]
        now = self._on_screen(rows, zoom, seen)
        changing = now != seen
        self._is_zooming = bool(np.count_nonzero(changing))
        wanted = now
        if self._is_zooming:
            near_enough = (now <= drawn * 1.1) & (now * 2 >= drawn)
            stepped = zoom * np.exp2(np.ceil(np.log2(now / zoom)))
            wanted = np.where(changing, np.where(near_enough, drawn, stepped), now)
        self._seen[rows], self._drawn[rows] = now, wanted
        for row in rows[wanted != drawn].tolist():
            if block := self._nodes[row].block:
                self.stale[self._nodes[row]] = block

    def _add_nodes(self, new_nodes: dict[int, TextNode], zoom: float) -> None:
        if more := self._store.capacity - len(self._seen):
            self._seen, self._drawn = (np.append(each, np.zeros(more)) for each in (self._seen, self._drawn))
        self._nodes |= new_nodes
        rows = np.array(list(new_nodes))
        self._seen[rows] = self._drawn[rows] = self._on_screen(rows, zoom, zoom)

    def _on_screen(self, rows: Rows, zoom: float, otherwise: Floats | float) -> Floats:
        """Each row's pixels per unit, or `otherwise` where its scale is a bad number."""
        scales = screen_scales(self._store, rows)
        return np.where(usable_each(scales), zoom * np.minimum(np.maximum(scales, 1 / 16), 1024), otherwise)
