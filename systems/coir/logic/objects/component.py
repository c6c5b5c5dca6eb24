"""`Component`, which gives a node data and behaviour."""

from __future__ import annotations

from collections.abc import Mapping
from inspect import get_annotations
from typing import TYPE_CHECKING, Any, ClassVar, NoReturn, Self

from coir.core.awaiting import refuse_async
from coir.core.errors import BadValueError, UnknownNameError, UsageError, suggest
from coir.core.lifetime import Handle, oldest_owned, owned_by
from coir.core.observable import Watchers
from coir.core.properties import Property, declarations
from coir.core.system import Engine
from coir.logic.objects.fields import Column, ColumnStorage, Reference
from coir.scene.access import row_of, stage_of
from coir.scene.nodes.node import Node

if TYPE_CHECKING:
    from coir.logic.objects.system import ObjectSystem

_HOOKS = "start", "update", "late_update", "on_pause", "on_resume", "on_destroy"


class Component(Handle):
    """`Health(node, points=3)` adds a component, which ends with the node. Every hook is optional.

    What a component owns (`owner=self`) ends when it does.
    """

    __slots__ = (
        "_awake_returned",
        "_cell_row",
        "_cells",
        "_pause_notified",
        "_paused_itself",
        "_system",
        "_takes_updates",
        "_watchers",
        "node",
    )

    _system: ObjectSystem
    _paused_itself: bool
    """Whether its own `pause` is in effect."""
    _pause_notified: bool
    """Whether `on_pause` has run since the last `on_resume`."""
    _takes_updates: bool
    """`alive and not suspended`, as one attribute for the update loop."""

    _component_bases: ClassVar[tuple[type[Component], ...]] = ()
    """The class and those of its bases that are components, in method resolution order."""
    _hooks: ClassVar[frozenset[str]] = frozenset()
    """The hooks that the class overrides. The others are never called."""
    _attributes: ClassVar[frozenset[str]] = frozenset()
    """The constructor's keywords: what the class declares, annotates or gives a default."""
    _properties: ClassVar[Mapping[str, Any]] = {}
    _columns: ClassVar[tuple[Column[Any], ...]] = ()
    _references: ClassVar[tuple[Reference, ...]] = ()

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        members = {name: getattr(cls, name) for name in declarations(cls)}
        cls._properties = {name: member for name, member in members.items() if isinstance(member, Property)}
        for name in members:
            if hasattr(Component, name) or hasattr(Component, f"_{name}"):
                raise UsageError(f"{cls.__name__}.{name} would overwrite a part of Component", "Rename it.")
        for name, annotation in get_annotations(cls).items():
            if type(shared := vars(cls).get(name)) in (list, dict, set) and "ClassVar" not in str(annotation):
                remedy = f"Make it a Reference(doc, make={type(shared).__name__}), or a ClassVar."
                raise UsageError(f"Every {cls.__name__} would share one {name}", remedy)
        cls._component_bases = tuple(base for base in cls.__mro__ if issubclass(base, Component))
        named = (name for base in cls.__mro__ for name in (*vars(base), *get_annotations(base)))
        cls._attributes = frozenset(
            name for name in named if not (name[0] == "_" or hasattr(Component, name))
        )
        cls._hooks = frozenset(name for name in _HOOKS if getattr(cls, name) is not getattr(Component, name))
        cls._columns = tuple(member for member in members.values() if isinstance(member, Column))
        cls._references = tuple(m for m in members.values() if isinstance(m, Reference) and m.make)
        for name in cls._hooks | {"awake"}:
            refuse_async(getattr(cls, name))
        checked_kind(cls)

    def __init__(self, node: Node, /, **values: Any) -> None:
        for name in values:
            values[name] = checked_value(type(self), name, values[name])
        self._attach_to_node(node, values)
        self._call_awake()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.node!r}>"

    def __reduce__(self) -> NoReturn:
        raise UsageError("A component cannot be copied or pickled", "Make a new one from the same values.")

    @classmethod
    def find(cls, node: Node) -> Self | None:
        """The node's oldest component of this class or a subclass, if it has one."""
        if not isinstance(node, Node):
            raise BadValueError(f"{node!r} has no components", "Give a node.")
        return oldest_owned(node, cls)

    @classmethod
    def of(cls, node: Node) -> Self:
        """Like `find`, but it is an error if the node has none."""
        if (found := cls.find(node)) is None:
            remedy = f"Give it one, or ask with {cls.__name__}.find(node)."
            raise UnknownNameError(f"{node!r} has no {cls.__name__}", remedy)
        return found

    @classmethod
    def all_of(cls, node: Node) -> list[Self]:
        """The node's components of this class, oldest first. `Component.all_of(node)` gives every one."""
        return [handle for handle in owned_by(node) if isinstance(handle, cls)][::-1]

    @property
    def engine(self) -> Engine:
        return self._system.engine

    @property
    def paused(self) -> bool:
        """Whether `pause` was called, or its node is suspended. A pause of the whole game does not count."""
        return self.suspended

    def pause(self) -> None:
        """Stops its updates and all that it owns, and takes its node out of the queries that ask for it."""
        if self._alive and not self._paused_itself:
            self._paused_itself = True
            self._suspend(True)

    def resume(self) -> None:
        if self._alive and self._paused_itself:
            self._paused_itself = False
            self._suspend(False)

    def destroy(self) -> None:
        """Removes it from its node, which stays alive. Doing it twice is harmless."""
        self.cancel()

    # The hooks

    def awake(self) -> None:
        """Runs at once. In a prefab, all the other nodes and components are there by then."""

    def start(self) -> None:
        """Runs before its first update, in the next round of updates."""

    def update(self, dt: float) -> None:
        """Runs once a frame, before the logic systems."""

    def late_update(self, dt: float) -> None:
        """Runs once a frame, after every system and `on_update` callback."""

    def on_pause(self) -> None:
        """Runs when the component or the game is paused."""

    def on_resume(self) -> None:
        """Runs when neither the component nor the game is paused any more."""

    def on_destroy(self) -> None:
        """Runs once for each `awake` that returned. Its values and its node's can still be read."""

    def _attach_to_node(self, node: Node, values: Mapping[str, object]) -> None:
        """Takes checked values. No hook runs until `_call_awake`."""
        if not (isinstance(node, Node) and node.alive):
            raise UsageError(f"{node!r} cannot have a {type(self).__name__}", "Give a living node first.")
        self._system = system = stage_of(node).objects()
        self.node, self._cell_row = node, row_of(node)
        self._awake_returned = self._paused_itself = self._pause_notified = False
        self._takes_updates = True
        self._watchers: Watchers | None = None
        self._cells: Mapping[Column[Any], ColumnStorage] = system._pools.reserve(
            type(self), node, self._cell_row
        )
        for column in self._columns:
            if column.name not in values:
                column._save(self, column._default)
        for reference in self._references:
            if reference.name not in values:
                reference._save(self, reference.make())  # type: ignore[misc]
        for name, value in values.items():
            if declared := self._properties.get(name):
                declared._save(self, value)
            else:
                setattr(self, name, value)
        Handle.__init__(self, node)
        system._pools.add(self)

    def _call_awake(self) -> None:
        try:
            self.awake()
        except BaseException:
            self.cancel()
            raise
        self._awake_returned = True
        if self._hooks and self._alive:
            self._system._add_hooks(self)
        elif self._hooks:  # Its own `awake` has ended it.
            self._system._remove_hooks(self)

    def _follow_suspension(self) -> None:
        self._takes_updates = not self._suspensions
        self._system._pools.refresh(self)
        self._system._notify_of_pause(self)

    def _announce_property(self, name: str, value: object) -> None:
        if self._watchers is not None:
            self._watchers.notify(name, value)

    def _release(self) -> None:
        self._takes_updates = False
        self._system._pools.remove(self)
        if self._columns and self.node.alive:
            self._detach_columns()
        if self._hooks and self._awake_returned:
            self._system._remove_hooks(self)

    def _detach_columns(self) -> None:
        """Copies its values to storage of its own, since the node's next component will use the row."""
        values = {column: column._load(self) for column in self._columns}
        for column in values:
            self._cells[column].note_removal(self._cell_row)
        self._cells, self._cell_row = {column: ColumnStorage(column, 1) for column in values}, 0
        for column, value in values.items():
            column._save(self, value)


Component._component_bases = (Component,)


def checked_value(kind: type[Component], name: str, value: object) -> object:
    """The value that a component of that class would store for the keyword `name`."""
    if name in kind._properties:
        return kind._properties[name].declaration.check(name, value)
    if name not in kind._attributes:
        raise UnknownNameError(f"{kind.__name__} has no property {name!r}", suggest(name, kind._attributes))
    return value


def checked_kind(kind: object) -> type[Component]:
    if not (isinstance(kind, type) and issubclass(kind, Component)):
        raise BadValueError(f"{kind!r} is not a class of component", "Give a subclass of Component.")
    if kind.__init__ is not Component.__init__:
        remedy = "Leave out __init__ and @dataclass: give its values defaults, and set it up in awake()."
        raise UsageError(f"{kind.__name__} has a constructor of its own", remedy)
    return kind
