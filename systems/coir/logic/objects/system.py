"""`engine.objects`: runs components, answers queries and spawns prefabs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, TypeVar, overload

from coir.core.errors import BadValueError
from coir.core.lifetime import Finalizer, Handle, Owner, tie
from coir.core.phases import EventPhase, Phase
from coir.core.protocols import FilesSaved
from coir.core.system import System
from coir.logic.objects.component import Component
from coir.logic.objects.pools import Pools
from coir.logic.objects.query import Query
from coir.scene.nodes.node import Node
from coir.scene.stage import Stage

if TYPE_CHECKING:
    from coir.formats.tiled.model import MapObject
    from coir.logic.objects.prefabs import Prefabs
    from coir.scene.tiles.layer import Layer

A = TypeVar("A", bound=Component)
B = TypeVar("B", bound=Component)
C = TypeVar("C", bound=Component)
Without = type[Component] | Sequence[type[Component]]


class ObjectSystem(System):
    """A component costs nothing in a frame unless it has a hook to run."""

    name = "objects"

    def __init__(self, stage: Stage) -> None:
        self._stage = stage
        self._pools = Pools(stage.store)
        self._halted = False
        self._failure: Exception | None = None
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
        """The nodes that have all of `kinds`, none of them paused. The same question gives the same query."""
        return self._pools.query(kinds, (without,) if isinstance(without, type) else tuple(without))

    @cached_property
    def prefabs(self) -> Prefabs:
        from coir.logic.objects.prefabs import Prefabs

        return Prefabs(self.engine.db.assets)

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

        return spawn_map(source, parent, self.prefabs, self.engine.logger.get("objects"))

    def suspend(self, node: Node, *, owner: Owner | None = None) -> Handle:
        """Pauses a node and all below it, with their components, actions and timers, until `cancel()`."""
        if not isinstance(node, Node):
            raise BadValueError(f"{node!r} cannot be suspended", "Give a node.")
        suspension = Handle(node)
        if owner is not None:
            tie(suspension, owner, suspends=False)
        if suspension.alive:
            Finalizer(lambda: node._suspend(False) if node.alive else None, suspension)
            node._suspend(True)
        return suspension

    def start(self) -> None:
        self._stage.objects = lambda: self
        self._late: Handle | None = None
        self.engine.events.on(FilesSaved, self._reload, phase=EventPhase.SYSTEMS, owner=self)

    def update(self, dt: float) -> None:
        if self._unstarted:
            self._start_components()
        if self._updates or self._failure:
            self._run(self._updates, "update", dt)

    def pause(self) -> None:
        self._halt(True)

    def resume(self) -> None:
        self._halt(False)

    def stop(self) -> None:
        """Components end before the systems that their hooks may use."""
        self._stage.objects = lambda: self.engine.objects
        for node in reversed(list(self._pools.nodes)):
            for component in reversed(Component.all_of(node)):
                component.destroy()
        self._raise_failure()

    def stats(self) -> dict[str, int]:
        pools = self._pools
        return {"objects": len(pools.nodes), "components": pools.count, "queries": len(pools.queries)}

    def _reload(self, saved: FilesSaved) -> None:
        if markup := [path for path in saved.paths if path.suffix.lower() == ".xml"]:
            self.prefabs.reload(markup, self.engine.faults)

    def _enrol(self, component: Component) -> None:
        if not component._hooks.isdisjoint(("start", "update", "late_update")):
            self._unstarted[component] = None
        if not component._hooks.isdisjoint(("on_pause", "on_resume")):
            self._pausable[component] = None
            self._tell_of_pause(component)

    def _dismiss(self, component: Component) -> None:
        started = self._started[type(component)]
        for roll in self._unstarted, started, self._pausable, self._updates, self._late_updates:
            roll.pop(component, None)
        if "on_destroy" in component._hooks:
            self._guard(component.on_destroy)

    def _start_components(self) -> None:
        for component in list(self._unstarted):
            if component._alive and not component._suspensions:
                self._started[type(component)][component] = self._unstarted.pop(component)
                if "update" in component._hooks:
                    self._updates[component] = component.update
                if "late_update" in component._hooks:
                    self._late_updates[component] = component.late_update
                    self._late = self._late or self.engine.on_phase(
                        Phase.LATE_UPDATE, self._run_late, owner=self
                    )
                self._guard(component.start)

    def _run_late(self, dt: float) -> None:
        if not self._halted:
            self._run(self._late_updates, "late_update", dt)

    def _run(self, updates: dict[Component, Callable[[float], object]], hook: str, dt: float) -> None:
        due = updates.copy()
        if probe := self.engine.events.probe:
            classes = [members for kind, members in self._started.items() if hook in kind._hooks]
            probe.run_sampled(partial(self._call_each, due, dt), due, classes, hook)
        else:
            self._call_each(due, dt)
        self._raise_failure()

    def _call_each(self, updates: dict[Component, Callable[[float], object]], dt: float) -> None:
        for component, update in updates.items():
            if component._alive and not component._suspensions:
                try:
                    update(dt)
                except Exception as error:
                    self._record(error, update)

    def _halt(self, halted: bool) -> None:
        self._halted = halted
        for component in list(self._pausable):
            self._tell_of_pause(component)
        self._raise_failure()

    def _tell_of_pause(self, component: Component) -> None:
        if component in self._pausable and component._dormant != (component.paused or self._halted):
            component._dormant = not component._dormant
            self._guard(component.on_pause if component._dormant else component.on_resume)

    def _guard(self, hook: Callable[..., object], *arguments: object) -> None:
        """A hook may run halfway through the end of a subtree, so a failure is raised only later."""
        try:
            hook(*arguments)
        except Exception as error:
            self._record(error, hook)

    def _record(self, error: Exception, hook: object) -> None:
        self.engine.faults.record(error, f"calling {getattr(hook, '__qualname__', hook)}")
        self._failure = self._failure or error

    def _raise_failure(self) -> None:
        failure, self._failure = self._failure, None
        if failure:
            self.engine.faults.report(failure, "running a component")
