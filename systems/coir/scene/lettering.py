"""Keeps text sharp: each label is rasterised at the size that it has on screen."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from coir.render import columns as c
from coir.render.atlas import Atlas
from coir.scene.store import NodeStore
from coir.scene.transform import screen_scales
from coir.text.strikes import strike_cache

if TYPE_CHECKING:
    from coir.scene.label import Label


class Lettering:
    """While a label's scale is changing it steps between powers of two, so a zoom rasterises rarely."""

    def __init__(self, store: NodeStore, atlas: Atlas) -> None:
        self.strikes = strike_cache(atlas)
        self._store = store
        self._scales: dict[Label, tuple[float, float]] = {}
        """Each label's pixels per unit: as last seen on screen, and as it is rasterised."""
        self._stale: dict[Label, None] = {}
        self._zoom = 0.0
        self._arrivals = 0
        self._unsettled = False

    def invalidate(self, label: Label) -> None:
        self._stale[label] = None

    def remove(self, label: Label) -> None:
        self._scales.pop(label, None)
        self._stale.pop(label, None)

    def refresh(self, zoom: float) -> None:
        """`zoom` is the viewport's pixels per design unit."""
        store = self._store
        if self._scales and (
            self._unsettled
            or zoom != self._zoom
            or store.arrivals != self._arrivals
            or store.has_changes(c.STRETCH)
        ):
            self._follow_scales(zoom)
        self._zoom, self._arrivals = zoom, store.arrivals
        if self._stale:
            stale, self._stale = self._stale, {}
            self._measure_newcomers([label for label in stale if label not in self._scales], zoom)
            for label in stale:
                label._rasterize(self._scales[label][1])

    def _follow_scales(self, zoom: float) -> None:
        labels = list(self._scales)
        seen, drawn = np.array(list(self._scales.values())).T
        now = self._on_screen(labels, zoom)
        changing = now != seen
        near_enough = (now <= drawn * 1.1) & (now * 2 >= drawn)
        stepped = zoom * np.exp2(np.ceil(np.log2(now / zoom)))
        wanted = np.where(changing, np.where(near_enough, drawn, stepped), now)
        self._unsettled = bool(changing.any())
        for index in np.flatnonzero(changing | (wanted != drawn)).tolist():
            self._scales[labels[index]] = float(now[index]), float(wanted[index])
            if wanted[index] != drawn[index]:
                self._stale[labels[index]] = None

    def _measure_newcomers(self, labels: list[Label], zoom: float) -> None:
        if labels:
            for label, scale in zip(labels, self._on_screen(labels, zoom).tolist(), strict=True):
                self._scales[label] = scale, scale

    def _on_screen(self, labels: list[Label], zoom: float) -> np.ndarray:
        scales = screen_scales(self._store, np.array([label._row for label in labels]))
        return zoom * np.fmin(np.fmax(scales, 1 / 16), 1024)
