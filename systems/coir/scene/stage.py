"""What the nodes of one engine share, and the steps of a frame that concern them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from coir.core.asset_file import AssetFile
from coir.core.clock import Clock
from coir.core.faults import Faults
from coir.core.kinds import Vector
from coir.core.protocols import Dispatcher, Gates, Resources
from coir.render import columns as c
from coir.render.atlas import Atlas
from coir.render.draw_list import DrawList
from coir.render.image import Image
from coir.render.meshes import Meshes
from coir.render.table import ChangeReader
from coir.render.viewport import Viewport
from coir.scene.actions.runner import Runner
from coir.scene.frame_callbacks import FrameCallbacks
from coir.scene.nodes.node import Node, Root
from coir.scene.nodes.text_renderer import TextRenderer
from coir.scene.order.draw_order import DrawOrder
from coir.scene.order.painting_order import touch_place_of
from coir.scene.spatial.hits import HitTest
from coir.scene.store.node_store import NodeStore
from coir.scene.store.number_check import NumberCheck
from coir.scene.store.row_arrays import Listing
from coir.text.font_book import FontBook

if TYPE_CHECKING:
    from coir.scene.nodes.camera import Camera
    from coir.scene.particles.emitter_table import EmitterTable
    from coir.scene.spatial.bounds_cache import BoundsCache
    from coir.scene.spatial.culling import Culler

N = TypeVar("N", bound=Node)

_LARGE = 1024
"""A store of fewer rows is drawn without culling, and searched without a bounds cache."""
_LONG_LISTING = 1 / 16
"""A hit test of more than this share of the store's rows is quicker with the bounds cache."""


class Stage:
    objects: Callable[[], Any]
    """Returns the system that runs components, and starts it if necessary. The engine sets this."""

    def __init__(
        self,
        *,
        atlas: Atlas,
        meshes: Meshes,
        images: Resources[Image],
        resources: Callable[[str], Resources[Any]],
        find_asset: Callable[[str], AssetFile],
        fonts: FontBook,
        events: Dispatcher,
        gates: Gates,
        clock: Clock,
        faults: Faults,
        viewport: Viewport,
    ) -> None:
        self.meshes = meshes
        self.images = images
        self.resources = resources
        """The manager of a kind of asset, by the kind's name."""
        self.find_asset = find_asset
        self.events = events
        self.gates = gates
        self.clock = clock
        self.seed = 0
        self._faults = faults
        self.bad_numbers = faults.bad_numbers
        self.store = NodeStore()
        self.actions = Runner(self.store, clock, faults, real_time=False)
        self.real_time_actions = Runner(self.store, clock, faults, real_time=True)
        self.lettering = TextRenderer(self.store, atlas, meshes, fonts)
        """The text renderer. Games lay out text with it."""
        self.cameras: dict[Camera, None] = {}
        self.before_drawing: list[Callable[[], object]] = []
        """Deferred work, such as layout. `settle` runs it in every frame, and before a screenshot."""
        self.callbacks = FrameCallbacks(clock, faults)
        self.spoken: WeakKeyDictionary[Node, dict[str, str]] = WeakKeyDictionary()
        """The `spoken` properties of the nodes that have any."""
        self._changes = ChangeReader()
        """What has changed since the last draw list."""
        self._viewed: Viewport | None = None
        self._order = DrawOrder(self.store)
        self.scene = Root(self, "scene", in_gui=False)
        self.interface = Root(self, "interface", in_gui=True)
        """Above the scene and apart from it, for windows."""
        self.interface.z = 1
        self.overlay = Root(self, "overlay", in_gui=True)
        """Above both, for tools."""
        self.overlay.z = np.inf
        self._number_check = NumberCheck(
            self.store, (self.scene, self.interface, self.overlay), self.bad_numbers
        )
        self.fit(viewport)

    @cached_property
    def particles(self) -> tuple[EmitterTable, EmitterTable]:
        """The emitters that run in game time, and those that run in real time."""
        from coir.scene.particles.emitter_table import EmitterTable

        chance = Random(self.seed)
        return EmitterTable(self, chance, real_time=False), EmitterTable(self, chance, real_time=True)

    @cached_property
    def _culler(self) -> Culler:
        from coir.scene.spatial.culling import Culler

        return Culler(self.store, self.meshes)

    def fit(self, viewport: Viewport) -> None:
        self.viewport = viewport
        self.scene.size = self.interface.size = self.overlay.size = viewport.size

    def advance_actions(self) -> None:
        if self.actions.busy:
            self.actions.advance()
        if self.real_time_actions.busy:
            self.real_time_actions.advance()

    def settle(self) -> None:
        for callback in self.before_drawing:
            callback()

    def draw_list(self) -> DrawList:
        """Brings what the nodes draw up to date, and lists it. It can be called at any time, or never."""
        store, viewport = self.store, self.viewport
        if self.callbacks.before_draw:
            changed, self._viewed = viewport is not self._viewed or store.has_changes(self._changes), viewport
            self.callbacks.prepare_to_draw(changed)
        self.lettering.refresh(viewport.scale, store.has_changes(self._changes, c.STRETCH, c.STRETCH))
        self._changes.take(store.table)
        whole = self._order.draw_list()
        return whole if store.capacity < _LARGE else self._culler.culled(whole, viewport)

    def end_frame(self) -> None:
        """Reports the bad numbers that were written since the last frame ended."""
        self._number_check.run()

    def topmost_first(self, nodes: Iterable[N]) -> list[N]:
        """The nodes that are shown, in the order in which a touch reaches them."""
        return self._in_order(node for node in nodes if node.shown)

    def under(self, point: Vector, listing: Listing[N]) -> list[N]:
        """The listed nodes that a touch at the screen point would land in, topmost first."""
        cache = self._bounds_cache() if len(listing.rows) > self.store.capacity * _LONG_LISTING else None
        hit = (listing.nodes[index] for index in HitTest(self.store, point).hits_among(listing, cache))
        return self._in_order(node for node in hit if node.alive)

    def follow_reload(self, before: Mapping[Image, Image]) -> None:
        self._tell_all(lambda node: node._follow_reload(before), "reloading")

    def set_language(self, language: str) -> None:
        self.lettering.fonts.set_language(language)
        self._tell_all(lambda node: node._follow_language(), "changing the language")

    def _tell_all(self, tell: Callable[[Node], object], doing: str) -> None:
        for node in [node for root in (self.scene, self.interface, self.overlay) for node in root.subtree()]:
            with self._faults.recorded(doing):
                if node.alive:
                    tell(node)

    def close(self) -> None:
        for root in self.overlay, self.interface, self.scene:
            root.clear()
            root._leave_tree()
            root.cancel_owned()
        self.lettering.glyphs.clear()

    def stats(self) -> dict[str, int]:
        return {"nodes": self.store.count, "actions": self.actions.count + self.real_time_actions.count}

    def _bounds_cache(self) -> BoundsCache | None:
        return None if self.store.capacity < _LARGE else self._culler.bounds.for_touch()

    def _in_order(self, nodes: Iterable[N]) -> list[N]:
        return sorted(nodes, key=lambda node: touch_place_of(self.store, node._row), reverse=True)
