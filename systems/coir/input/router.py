"""Routes an input event to the nodes that listen, topmost first, and then to the engine's listeners."""

from collections.abc import Callable, Iterable

from coir.core.input_events import TOUCH_EVENTS, Hover, HoverEnded, TouchBegan, Wheel
from coir.core.kinds import Vector
from coir.events import EventSystem
from coir.scene.nodes.node import Node
from coir.scene.stage import Stage
from coir.scene.store.row_arrays import Listing

Receivers = list[Node | None]
"""Nodes in order, and a final None for the engine's listeners unless a node has swallowed the input."""


class Router:
    def __init__(self, events: EventSystem, stage: Stage) -> None:
        self._events = events
        self._stage = stage
        self._hovered: list[Node] = []

    def claim(self, began: TouchBegan, receivers: Receivers, is_down: Callable[[], bool]) -> None:
        """Offers a new touch to the nodes under it, and adds those that claim it to `receivers`."""
        for node in self._under(began.position, TOUCH_EVENTS):
            if not node.alive:
                continue
            began.declined = False
            receivers.append(node)
            stopped = self._events.emit_to(node, began)
            if not is_down():
                return
            if began.declined:
                receivers.pop()
            elif stopped or node.swallows:
                return
        receivers.append(None)
        self._events.emit(began)

    def swallowing_nodes(self, point: Vector) -> list[Node]:
        """The nodes that would keep a touch there from those below them, topmost first."""
        return [node for node in self._under(point, TOUCH_EVENTS) if node.swallows]

    def dispatch(self, receivers: Iterable[Node | None], event: object) -> bool:
        """Returns whether a listener stopped the event."""
        events = self._events
        return any(events.emit(event) if node is None else events.emit_to(node, event) for node in receivers)

    def listens(self, receivers: Receivers, event: type) -> bool:
        targets = self._events.targets(event)
        return any(
            self._events.has_listeners(event) if node is None else node in targets for node in receivers
        )

    def route_mouse(self, event: Hover | Wheel) -> None:
        """A node that would swallow a touch at that place also keeps mouse events from the nodes below."""
        if not (
            self._events.targets(type(event)) or self._events.has_listeners(type(event)) or self._hovered
        ):
            return
        receivers: Receivers = []
        for node in self._under(event.position, (*TOUCH_EVENTS, type(event))):
            receivers.append(node)
            if node.swallows:
                break
        else:
            receivers.append(None)
        if isinstance(event, Hover):
            before, self._hovered = self._hovered, [node for node in receivers if node is not None]
            for node in before:
                if node not in self._hovered:
                    self._events.emit_to(node, HoverEnded())
        self.dispatch(receivers, event)

    def broadcast(self, event: object) -> bool:
        """For keys and text, which have no position. Returns whether a listener stopped the event."""
        nodes = self._events.targets(type(event))
        return self.dispatch([*(self._stage.topmost_first(nodes) if nodes else ()), None], event)

    def _under(self, point: Vector, kinds: tuple[type, ...]) -> list[Node]:
        if not self._stage.viewport.visible.contains(point):
            return []  # Nothing is drawn on the bars round the design area.
        listening: Listing[Node] = self._events.cached_for_targets(kinds, Listing.of)
        touched = self._stage.under(point, listening) if listening.nodes else []
        return [node for node in touched if node.takes_touch(point)]
