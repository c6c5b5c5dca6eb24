"""`engine.objects`: runs components, answers queries and spawns prefabs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar, overload

from coir.core.errors import BadValueError
from coir.core.faults import DeferredFaults
from coir.core.lifetime import Finalizer, Handle, Owner, set_suspended, tie
from coir.core.phases import EventPhase, Phase
from coir.core.protocols import FilesSaved, Log
from coir.core.system import System
from coir.logic.objects.component import Component
from coir.logic.objects.pools import Pools
from coir.logic.objects.query import Query
from coir.logic.scheduler import Scheduler
from coir.scene.nodes.node import Node
from coir.scene.stage import Stage

if TYPE_CHECKING:
    from coir.formats.tiled.model import MapObject
    from coir.logic.objects.prefabs import Files, Prefabs
    from coir.scene.tiles.layer import Layer

A = TypeVar("A", bound=Component)
B = TypeVar("B", bound=Component)
C = TypeVar("C", bound=Component)
Without = type[Component] | Sequence[type[Component]]


class ObjectSystem(System):
    """A component costs nothing in a frame unless it has a hook to run."""

    name = "objects"

    def __init__(self, stage: Stage, scheduler: Scheduler, assets: Files, log: Log) -> None:
        self._stage, self._scheduler, self._assets, self._log = stage, scheduler, assets, log
        self._pools = Pools(stage.store)
        self._game_paused = False
        self._errors = DeferredFaults(scheduler.faults, "calling {}")
        """A hook may run while a subtree is half destroyed, so its fault is raised only later."""
        self._unstarted: dict[Component, None] = {}
        self._pausable: dict[Component, None] = {}
        self._started: defaultdict[type[Component], dict[Component, None]] = defaultdict(dict)
        self._updates: dict[Component, Callable[[float], object]] = {}
        self._late_updates: dict[Component, Callable[[float], object]] = {}

    @overload
    def query(self, a: type[A], /, *, without: Without = ()) -> Query[tuple[Node, A]]: ...
    @overload
    def query(self, a: type[A], b: type[B], /, *, without: Without = ()) -> Query[tuple[Node, A, B]]: ...
    @overload
    def query(
        self, a: type[A], b: type[B], c: type[C], /, *, without: Without = ()
    ) -> Query[tuple[Node, A, B, C]]: ...
    @overload
    def query(self, *kinds: type[Component], without: Without = ()) -> Query[Any]: ...
    def query(self, *kinds: type[Component], without: Without = ()) -> Query[Any]:
        """The nodes that have all of `kinds`, none of them paused. Equal arguments give the same query."""
        return self._pools.query(kinds, (without,) if isinstance(without, type) else tuple(without))

    @cached_property
    def prefabs(self) -> Prefabs:
        from coir.logic.objects.prefabs import Prefabs

        return Prefabs(self._assets)

    def register(self, *classes: type[Component | Node]) -> None:
        """Lets prefabs use these classes, each by its name."""
        self.prefabs.register(*classes)

    def spawn(
        self, prefab: str, overrides: Mapping[str, object] | None = None, /, *, parent: Node, **values: object
    ) -> Any:
        """Builds assets/prefabs/<prefab>.xml. An override is "speed", "Walker.speed" or "shadow/opacity"."""
        return self.prefabs.get(prefab).spawn(parent, {**overrides, **values} if overrides else values)

    def spawn_map(self, source: Layer, *, parent: Node | None = None) -> dict[MapObject, Node]:
        """Spawns each object of a Tiled map or layer whose class names a prefab, by default in its layer."""
        from coir.logic.objects.tiled import spawn_map

        return spawn_map(source, parent, self.prefabs, self._log, self._scheduler.faults)

    def suspend(self, node: Node, *, owner: Owner | None = None) -> Handle:
        """Pauses a node and all below it, with their components, actions and timers, until `cancel()`."""
        if not isinstance(node, Node):
            raise BadValueError(f"{node!r} cannot be suspended", "Give a node.")
        suspension = Handle(node)
        if owner is not None:
            tie(suspension, owner, suspends=False)
        if suspension.alive:
            Finalizer(lambda: set_suspended(node, False) if node.alive else None, suspension)
            set_suspended(node, True)
        return suspension

    def components(self) -> Iterator[Component]:
        """Every living component, grouped by class."""
        return self._pools.components()

    def start(self) -> None:
        self._stage.objects = lambda: self
        self._late: Handle | None = None
        self._scheduler.events.on(FilesSaved, self._reload, phase=EventPhase.SYSTEMS, owner=self)

    def update(self, dt: float) -> None:
        if self._unstarted:
            self._start_components()
        if self._updates or self._errors.first:
            self._run(self._updates, "update", dt)

    def pause(self) -> None:
        self._set_game_paused(True)

    def resume(self) -> None:
        self._set_game_paused(False)

    def stop(self) -> None:
        """Destroys every component now, while the systems that their hooks may use still run."""
        self._stage.objects = lambda: self.engine.objects
        for node in reversed(list(self._pools.nodes)):
            for component in reversed(Component.all_of(node)):
                component.destroy()
        self._errors.report()

    def stats(self) -> dict[str, int]:
        pools = self._pools
        return {"objects": len(pools.nodes), "components": pools.count, "queries": len(pools.queries)}

    def _reload(self, saved: FilesSaved) -> None:
        if markup := [path for path in saved.paths if path.suffix.lower() == ".xml"]:
            self.prefabs.reload(markup, self._scheduler.faults)

    def _add_hooks(self, component: Component) -> None:
        if not component._hooks.isdisjoint(("start", "update", "late_update")):
            self._unstarted[component] = None
        if not component._hooks.isdisjoint(("on_pause", "on_resume")):
            self._pausable[component] = None
            self._notify_of_pause(component)

    def _remove_hooks(self, component: Component) -> None:
        started = self._started[type(component)]
        for registry in self._unstarted, started, self._pausable, self._updates, self._late_updates:
            registry.pop(component, None)
        if "on_destroy" in component._hooks:
            self._errors.call(component.on_destroy)

    def _start_components(self) -> None:
        for component in list(self._unstarted):
            if component._takes_updates:
                self._started[type(component)][component] = self._unstarted.pop(component)
                if "update" in component._hooks:
                    self._updates[component] = component.update
                if "late_update" in component._hooks:
                    self._late_updates[component] = component.late_update
                    self._late = self._late or self._scheduler.on_phase(
                        Phase.LATE_UPDATE, self._run_late, owner=self
                    )
                self._errors.call(component.start)

    def _run_late(self, dt: float) -> None:
        if not self._game_paused:
            self._run(self._late_updates, "late_update", dt)

    def _run(self, updates: dict[Component, Callable[[float], object]], hook: str, dt: float) -> None:
        due = updates.copy()
        if profiler := self._scheduler.events.call_profiler:
            classes = [members for kind, members in self._started.items() if hook in kind._hooks]
            profiler.run_sampled(partial(self._call_each, due, dt), due, classes, hook)
        else:
            self._call_each(due, dt)
        self._errors.report()

    def _call_each(self, updates: dict[Component, Callable[[float], object]], dt: float) -> None:
        for component, update in updates.items():
            if component._takes_updates:
                try:
                    update(dt)
                except Exception as error:
                    self._errors.record(error, update)

    def _set_game_paused(self, paused: bool) -> None:
        self._game_paused = paused
        for component in list(self._pausable):
            self._notify_of_pause(component)
        self._errors.report()

    def _notify_of_pause(self, component: Component) -> None:
        if component in self._pausable and component._pause_notified != (
            component.paused or self._game_paused
        ):
            component._pause_notified = not component._pause_notified
            self._errors.call(component.on_pause if component._pause_notified else component.on_resume)
