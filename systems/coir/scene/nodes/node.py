"""The base class of everything in the scene tree."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar, overload

import numpy as np

from coir.core.bad_numbers import usable
from coir.core.errors import UnknownNameError, UsageError, suggest
from coir.core.geometry import Rect
from coir.core.kinds import BOOL, STRING, Vector
from coir.core.lifetime import Handle, Owner, tie
from coir.core.properties import Property, declaration_of, declare
from coir.render import columns as c
from coir.render.table import BLOCK
from coir.scene.actions.run import Run
from coir.scene.nodes.accessibility import ROLES, Spoken
from coir.scene.spatial import hits
from coir.scene.store import transform
from coir.scene.store.node_store import MAX_DEPTH, TOP
from coir.scene.store.row import NodeRow

if TYPE_CHECKING:
    from coir.render.image import Image
    from coir.scene.actions.action import Action
    from coir.scene.stage import Stage

E = TypeVar("E")


class Node(NodeRow):
    """Draws nothing itself. Any property can be given to the constructor, as in `Node(parent=p, z=1)`."""

    __slots__ = (
        "__weakref__",
        "_children",
        "_depth",
        "_gate",
        "_in_gui",
        "_name",
        "_parent",
        "_stage",
        "_swallows",
    )
    _stage: Stage
    _parent: Node | None
    _children: dict[Node, None] | None
    _depth: float
    _in_gui: bool
    """Whether the node is outside the game's scene, as in a window. It then runs in real time."""
    _gate: tuple[str, Handle]

    name = Property(STRING, "", "For `find`. It need not be unique.")
    swallows = Property(BOOL, True, "Whether a touch that it claims is kept from the nodes below it.")
    spoken = Spoken("", "What a screen reader calls it. A widget's own text does, if this is empty.")
    spoken_hint = Spoken("", "What a screen reader adds after a pause.")
    spoken_role = Spoken("auto", "What it is to a screen reader. None hides it.", choices=ROLES)

    def __init__(self, *, parent: Node, position: Vector | None = None, **properties: Any) -> None:
        self._join(parent, position)
        if properties:
            self._configure(properties)

    def __repr__(self) -> str:
        state = "at ({:g}, {:g})".format(*self.position) if self._alive else "destroyed"
        return f"<{type(self).__name__}{f' {self.name!r}' if self.name else ''} {state}>"

    # The tree

    @property
    def parent(self) -> Node | None:
        """Setting it makes this the last child of the new parent, with the same local values."""
        return self._parent if self._alive else None

    @parent.setter
    def parent(self, parent: Node) -> None:
        if not self._alive or parent is self._parent:
            return
        store, subtree = self._store, list(self.subtree())
        deepest = max(node._depth for node in subtree) - self._depth
        _check_parent(parent, deepest)
        parent = self._moving_to(parent)
        if self._parent is None or parent._store is not store or self in parent._lineage():
            remedy = "Choose a node of the same engine that is not inside this one."
            raise UsageError(f"{self!r} cannot become a child of {parent!r}", remedy)
        del self._parent._children[self]  # type: ignore[union-attr]
        was_suspended, self._parent = self._parent.suspended, parent
        parent._children = parent._children or {}
        parent._children[self] = None
        deeper = parent._depth + 1 - self._depth
        for node in subtree:
            store.depth[node._row] = node._depth = node._depth + deeper
        store.attach(self._row, parent._row, self._depth)
        if parent._in_gui != self._in_gui:
            for node in subtree:
                node._in_gui = parent._in_gui
                node._follow_clock()
        if parent.suspended != was_suspended:
            self._suspend(parent.suspended)

    @property
    def children(self) -> list[Node]:
        """A copy, oldest first."""
        return list(self._children or ())

    def subtree(self) -> Iterator[Node]:
        """This node and all below it, parents first. One destroyed on the way is skipped."""
        pending = [self]
        while pending:
            if (node := pending.pop()).alive:
                yield node
                pending += reversed(node._children or ())

    def find(self, path: str) -> Any:
        """The first node below this one with that name. "hud/score" looks for "score" below "hud"."""
        node = self
        for name in path.split("/"):
            found = next(
                (below for below in node.subtree() if below.name == name and below is not node), None
            )
            if found is None:
                names = [below.name for below in node.subtree() if below.name and below is not node]
                raise UnknownNameError(f"{node!r} has no node named {name!r}", suggest(name, names))
            node = found
        return node

    def ancestor(self, kind: type[E]) -> E:
        """The nearest node of that class above this one."""
        for node in self._lineage():
            if node is not self and isinstance(node, kind):
                return node
        raise UnknownNameError(f"{self!r} is not inside a {kind.__name__}", "Give it one as a parent.")

    def destroy(self) -> None:
        """Ends this node, all below it, and all that they own. Doing it twice is harmless."""
        if not self._alive:
            return
        if self._parent is None:
            raise UsageError("The scene lasts as long as the engine", "Call clear() to empty it.")
        del self._parent._children[self]  # type: ignore[union-attr]
        # The whole subtree is dead before any of it releases anything. Children release first.
        below = list(self.subtree())[:0:-1] if self._children else ()
        self._leave_tree()
        for node in below:
            node._leave_tree()
        for node in below:
            node.cancel_owned()
            node._release()
        if self._newest is not None:
            self.cancel_owned()
        self._release()

    def clear(self) -> None:
        """Destroys the children."""
        for child in self.children:
            child.destroy()

    # Coordinates. World space is that of the nearest camera above the node, or else the screen's.

    def to_world(self, point: Vector) -> Vector:
        return self._outwards(point, self._lineage(within_world=True))

    def to_local(self, world_point: Vector) -> Vector:
        return self._inwards(world_point, self._lineage(within_world=True))

    def to_screen(self, point: Vector) -> Vector:
        return self._outwards(point, self._lineage())

    def from_screen(self, screen_point: Vector) -> Vector:
        return self._inwards(screen_point, self._lineage())

    @property
    def world_position(self) -> Vector:
        return self.position if self._parent is None else self._parent.to_world(self.position)

    @world_position.setter
    def world_position(self, point: Vector) -> None:
        local = point if self._parent is None else self._parent.to_local(point)
        if usable(*local) or not usable(*point):  # An ancestor's bad number must not pass into this node.
            self.position = local

    @property
    def world_bounds(self) -> Rect:
        """The upright rectangle round the node's own box."""
        left, bottom, right, top = transform.world_bounds(self._store, np.array([self._row]))[:, 0].tolist()
        return Rect(left, bottom, right - left, top - bottom)

    @property
    def shown(self) -> bool:
        """Whether it is drawn: alive, with neither itself nor an ancestor hidden or switched off."""
        return self._alive and hits.is_shown_in_tree(self._store, self._row)

    def hit_test(self, screen_point: Vector) -> bool:
        """Whether a touch there would land in this node's box."""
        return self._alive and hits.HitTest(self._store, screen_point).hits(self._row)

    def takes_touch(self, screen_point: Vector) -> bool:
        """Asked of a listening node whose box is touched. Override it to let some touches through."""
        return True

    # Behaviour

    def run(self, action: Action, *, real_time: bool | None = None, owner: Owner | None = None) -> Run:
        """Starts `action`, which can be used again. With `real_time` it ignores pause and time scale.

        By default it runs in real time while the node is in a window, and in game time elsewhere.
        """
        stage, is_real = self._stage, self._in_gui if real_time is None else real_time
        run = (stage.real_time_actions if is_real else stage.actions).start(action, self)
        run._follows_node = real_time is None
        if owner is not None:
            tie(run, owner)
        return run

    @property
    def runs(self) -> list[Run]:
        """The actions that are running on this node."""
        return [handle for handle in self._owned() if isinstance(handle, Run)][::-1]

    def stop_actions(self) -> None:
        for run in self.runs:
            run.cancel()

    @overload
    def on(self, event: type[E], callback: Callable[[E], object], **options: Any) -> Handle: ...
    @overload
    def on(self, event: str, callback: Callable[[Any], object], **options: Any) -> Handle: ...
    def on(self, event: type | str, callback: Callable[[Any], object], **options: Any) -> Handle:
        """Listens to events sent to this node, such as `Tap`. The options are those of `events.on`."""
        if event == "tap" or (event == "click" and not hasattr(self, "activate")):  # A widget has clicks.
            raise UnknownNameError(f"{self!r} is never sent {event!r}", "Listen to the class Tap.")
        return self._stage.events.on_target(self, event, callback, **options)

    def emit(self, event: object, payload: object = None) -> None:
        """Sends an event to this node's listeners alone."""
        self._stage.events.emit_to(self, event, payload)

    @property
    @declare(STRING, "")
    def feature(self) -> str:
        """A bool variable. While it is false the node is hidden, whatever `visible` says."""
        return self._gate[0] if hasattr(self, "_gate") else ""

    @feature.setter
    def feature(self, key: str) -> None:
        gate = self._stage.gates.gate(key, self._enable, owner=self) if key else Handle()
        if hasattr(self, "_gate"):
            self._gate[1].cancel()
        if not key:
            self._enable(True)
        self._gate = key, gate

    # For subclasses. docs/custom-nodes.md describes the ones that a game can use.

    def _join(self, parent: Node, position: Vector | None) -> None:
        self._alive = False
        # A node with children is alive, so most parents pass this quick test.
        if not (isinstance(parent, Node) and parent._children and parent._depth < MAX_DEPTH):
            _check_parent(parent, 0)
        self._stage, self._parent, self._depth = parent._stage, parent, parent._depth + 1.0
        self._in_gui = parent._in_gui
        self._store = store = parent._store
        self._row = row = store.free_rows.pop() if store.free_rows else store.take_row()
        self._block = row // BLOCK
        self._position = self._newest = self._children = None
        self._keeps, self._suspensions = tuple, 1 if parent.suspended else 0
        if position is not None:
            self.position = position
        self._alive = True
        if parent._children is None:
            parent._children = {}
        parent._children[self] = None
        store.attach(row, parent._row, self._depth)

    def _configure(self, properties: dict[str, Any]) -> None:
        """Sets the constructor's keywords. If one is wrong, no node is left behind."""
        try:
            for name, value in properties.items():
                if not hasattr(getattr(type(self), name, None), "__set__"):
                    declaration_of(type(self), name)  # Raises, with the nearest name.
                setattr(self, name, value)
        except BaseException:
            self.destroy()
            raise

    @contextmanager
    def _or_destroyed(self) -> Iterator[None]:
        """Wraps the rest of a constructor, and destroys the node if that raises."""
        try:
            yield
        except BaseException:
            self.destroy()
            raise

    def _ignore_bad_number(self, name: str, value: object) -> None:
        self._stage.bad_numbers.report(self, name, value)

    def _enable(self, on: bool) -> None:
        self._store.write(c.ENABLED, self._row, on)

    def _dependants(self) -> list[Owner]:
        return [*reversed(self._children or ()), *self._owned()]

    def _moving_to(self, parent: Node) -> Node:
        """Called before the node is reparented. Returns the node that becomes its parent."""
        return parent

    def _release(self) -> None:
        """Frees the node's resources. Called once, after everything that the node owns has ended."""

    def _follow_clock(self) -> None:
        """Called when the node has moved into a window or out of one, and so changes clocks."""
        for run in self.runs:
            if run._follows_node:
                run._runner.set_clock(run, self._in_gui)

    def _follow_language(self) -> None:
        """Called when the language changes, which can change fonts and glyphs even for the same text."""

    def _follow_reload(self, before: Mapping[Image, Image]) -> None:
        """Called after a hot reload. `before` maps each changed image to a copy of its old state."""

    def _leave_tree(self) -> None:
        self._alive, self._children = False, None
        self._store.arrival[self._row] = 0.0
        self._store.reordered[self._block] = 1
        if self in self._stage.callbacks.nodes:
            self._stage.callbacks.remove(self)

    def _lineage(self, *, within_world: bool = False) -> list[Node]:
        """This node and its ancestors, nearest first."""
        lineage: list[Node] = []
        node: Node | None = self
        while node is not None and not (within_world and self._store.cells[c.WORLD][node._row]):
            lineage.append(node)
            node = node._parent
        return lineage

    def _outwards(self, point: Vector, lineage: list[Node]) -> Vector:
        for node in lineage:
            point = transform.to_parent(transform.pose_of(self._store.cells, node._row), *point)
        return point

    def _inwards(self, point: Vector, lineage: list[Node]) -> Vector:
        for node in reversed(lineage):
            point = transform.from_parent(transform.pose_of(self._store.cells, node._row), *point)
        return point


def _check_parent(parent: Node, levels_below: float) -> None:
    if not isinstance(parent, Node) or not parent.alive:
        raise UsageError(f"{parent!r} cannot be a parent", "Give a living node, such as engine.scene.")
    if parent._depth + levels_below >= MAX_DEPTH:
        raise UsageError(f"The tree would be more than {MAX_DEPTH} nodes deep", "Make some of them siblings.")


class Root(Node):
    """The top of a tree. Its box is the design area."""

    __slots__ = ()

    def __init__(self, stage: Stage, name: str, *, in_gui: bool) -> None:
        self._stage, self._store, self._in_gui = stage, stage.store, in_gui
        self._row = self._store.take_row()
        self._block, self._depth = self._row // BLOCK, 1.0
        self._position, self._keeps, self._suspensions = None, tuple, 0
        self._alive, self._newest, self._children, self._parent = True, None, None, None
        self._store.attach(self._row, TOP, 1)
        self._store.write(c.WORLD, self._row, 1)
        self.name, self.anchor = name, (0, 0)
