"""The callbacks of the nodes that have work to do in every frame. They end with their node."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from coir.core.clock import Clock
from coir.core.faults import Faults

if TYPE_CHECKING:
    from coir.scene.nodes.node import Node


class FrameCallbacks:
    def __init__(self, clock: Clock, faults: Faults) -> None:
        self._clock, self._faults = clock, faults
        self.nodes: set[Node] = set()
        """The nodes that have any callback."""
        self.updates: dict[Node, Callable[[float], object]] = {}
        self.late_updates: dict[Node, Callable[[float], object]] = {}
        self.before_draw: dict[Node, Callable[[bool], object]] = {}

    def add(self, table: dict[Node, Any], node: Node, callback: Callable[[Any], object]) -> None:
        if node.alive:
            self.nodes.add(node)
            table[node] = callback

    def remove(self, node: Node) -> None:
        self.nodes.remove(node)
        for table in self.updates, self.late_updates, self.before_draw:
            table.pop(node, None)

    def update(self) -> None:
        clock = self._clock
        for node, callback in (*self.updates.items(), *self.late_updates.items()):
            self._call(node, callback, 0.0 if node.suspended else clock.real_dt if node._in_gui else clock.dt)

    def prepare_to_draw(self, changed: bool) -> None:
        for node, callback in (*self.before_draw.items(),):
            self._call(node, callback, changed)

    def _call(self, node: Node, callback: Callable[[Any], object], argument: object) -> None:
        try:
            if node.alive:
                callback(argument)
        except Exception as error:
            self._faults.report(error, f"updating a {type(node).__name__}")


def every_frame(node: Node, callback: Callable[[float], object], *, late: bool = False) -> None:
    """Calls `callback(dt)` once a frame, after the game's updates, whether or not anything is drawn.

    `dt` follows the node's clock: it is real time in a window, and 0 while the node is paused or suspended.
    `late` callbacks, such as a camera's, run after the others. A second call replaces the callback.
    """
    callbacks = node._stage.callbacks
    callbacks.add(callbacks.late_updates if late else callbacks.updates, node, callback)


def before_draw(node: Node, callback: Callable[[bool], object]) -> None:
    """Calls `callback(changed)` before each picture, screenshots included. A second call replaces it.

    `changed` says whether any node, or the viewport, has changed since the last picture.
    """
    callbacks = node._stage.callbacks
    callbacks.add(callbacks.before_draw, node, callback)
