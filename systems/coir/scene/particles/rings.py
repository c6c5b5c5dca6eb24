"""Each emitter's particles, in a ring of quads. It grows by doubling, so the draw list rarely changes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from coir.render import particles as p
from coir.render.meshes import KIND, Meshes
from coir.render.table import BLOCK
from coir.scene.access import show_mesh
from coir.scene.store.node_store import Rows
from coir.scene.store.transform import quietly

if TYPE_CHECKING:
    from coir.scene.particles.emitter import Particles

RING = [(name, np.intp) for name in ("mesh", "room", "oldest", "limit", "expected")]
"""The fields of an emitter's row that describe its ring. `expected` is the room that its stream needs."""


class Rings:
    def __init__(self, meshes: Meshes) -> None:
        self.written = False
        self._meshes = meshes

    def add(self, table: Any, emitters: list[Particles], indexes: Rows, quads: Any, now: Any) -> None:
        """`indexes` rise, and give each quad's emitter. Only at the limit is a living particle replaced."""
        counts = np.bincount(indexes, minlength=len(table))
        rank = np.arange(len(indexes)) - (counts.cumsum() - counts)[indexes]
        mesh, room, oldest = table["mesh"], table["room"], table["oldest"]

        def places() -> Rows:
            return mesh[indexes] + (oldest[indexes] + rank) % np.maximum(room[indexes], 1)  # type: ignore[no-any-return]

        slots, values = places(), self._meshes.table.values
        is_full = counts > room
        is_full[indexes[values[slots, p.BIRTH] + values[slots, p.LIFE] > now]] = True
        if growing := (is_full & (room < table["limit"])).nonzero()[0].tolist():
            for index in growing:
                self._grow(table[index], emitters[index], int(counts[index]))
            slots, values = places(), self._meshes.table.values

        fed = counts.nonzero()[0]
        headers = mesh[fed] - 1
        values[slots] = quads
        values[headers, p.OLDEST] = oldest[fed] = (oldest[fed] + counts[fed]) % room[fed]
        marks = self._meshes.table.marks
        marks[slots // BLOCK] = marks[headers // BLOCK] = 1
        self.written = True

    def living(self, ring: Any, now: float) -> int:
        quads = self._quads(ring)
        return int(np.count_nonzero(np.maximum(np.float32(now) - quads[:, p.BIRTH], 0) < quads[:, p.LIFE]))

    @quietly
    def write_header(self, ring: Any, emitter: Particles) -> None:
        if ring["room"]:
            self._meshes.table.values[ring["mesh"] - 1, p.LOOK] = emitter._header()
            self._meshes.table.mark(ring["mesh"] - 1, ring["mesh"])

    def shift_births(self, table: Any, seconds: float) -> None:
        for ring in table:
            self._quads(ring)[:, p.BIRTH] += seconds
            self._meshes.table.mark(ring["mesh"], ring["mesh"] + ring["room"])

    def free(self, ring: Any, emitter: Particles) -> None:
        if ring["room"]:
            self._meshes.remove(int(ring["mesh"]) - 1, int(ring["room"]) + 1)
            show_mesh(emitter, 0, 0)

    @quietly
    def _grow(self, ring: Any, emitter: Particles, more: int) -> None:
        kept, oldest = self._quads(ring), ring["oldest"]
        wanted = int(max(len(kept) + more, ring["expected"]))
        room = min((1 << wanted.bit_length()) - 1, int(ring["limit"]))
        quads = np.zeros((room + 1, kept.shape[1]), np.float32)
        quads[0, p.ROOM], quads[0, p.LOOK], quads[1:, KIND] = room, emitter._header(), p.FLYING
        quads[1 : len(kept) + 1] = np.concatenate([kept[oldest:], kept[:oldest]])
        self.free(ring, emitter)
        ring["mesh"], ring["room"], ring["oldest"] = self._meshes.add(quads, room + 1) + 1, room, len(kept)
        show_mesh(emitter, int(ring["mesh"]), room)

    def _quads(self, ring: Any) -> Any:
        return self._meshes.table.values[ring["mesh"] : ring["mesh"] + ring["room"]]
