"""A system that works on the objects that have some components."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from coir.core.awaiting import refuse_async
from coir.core.errors import UsageError
from coir.core.system import System
from coir.logic.objects.component import Component
from coir.logic.objects.observer import Observer
from coir.logic.objects.query import Query

_REPORTS = "added", "changed", "removed"


class LogicSystem(System):
    """Once a frame it gets the removals, the additions and the changes, and then `process` runs."""

    observes: ClassVar[Sequence[type[Component]]] = ()
    """The components that an object must have."""

    watches: ClassVar[Sequence[str]] = ()
    """The properties whose changes matter: "points", "Health.points", "stats.armour" or "position"."""

    without: ClassVar[Sequence[type[Component]]] = ()
    """The components that an object must not have."""

    _observer: Observer | None = None

    if TYPE_CHECKING:  # Their arguments follow from `observes`.
        added: Callable[..., object]
        changed: Callable[..., object]
        removed: Callable[..., object]

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.update is not LogicSystem.update:
            raise UsageError(f"{cls.__name__} has an update() of its own", "Name it process().")
        for name in *_REPORTS, "process":
            refuse_async(getattr(cls, name, None))
        for name in "observes", "watches", "without", "requires":
            if isinstance(alone := getattr(cls, name), str | type):
                setattr(cls, name, (alone,))
        cls.requires = tuple(dict.fromkeys(("objects", *cls.requires)))

    @cached_property
    def query(self) -> Query[Any]:
        """The objects that it observes."""
        return self.engine.objects.query(*self.observes, without=self.without)

    def process(self, dt: float) -> None:
        """Runs once a frame, after `removed`, `added` and `changed`."""

    def update(self, dt: float) -> None:
        if self._listeners:
            self._report()
        if not self._observer or self._observer.alive:
            self.process(dt)

    @cached_property
    def _listeners(self) -> dict[str, Callable[..., object]]:
        return {name: getattr(self, name) for name in _REPORTS if hasattr(self, name)}

    def _report(self) -> None:
        if not (self._observer and self._observer.alive):  # It ends whenever the system stops.
            self._observer = Observer(self.query, self.watches, self)
        observer, objects = self._observer, self.engine.objects
        for report, arguments in observer.reports():
            if listener := self._listeners.get(report):
                objects._errors.call(listener, *arguments)
                if not observer.alive:
                    break
        objects._errors.report()
