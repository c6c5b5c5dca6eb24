"""Properties that are set in the debugger's Inspector, whose own input never enters the inbox."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from coir.core.errors import CoirError
from coir.core.properties import settable
from coir.logic.objects.component import Component
from coir.scene.contents import portable_name
from coir.scene.nodes.node import Node

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem
    from coir.scene.stage import Stage

Edit = tuple[list[int], int | None, str, Any]
"""The node's place among its siblings at each depth, which of its components if any, a name and a value."""

CONSOLE = "debugger console"
"""The question that is answered with True in a frame in which the console ran a line."""


class InspectorEdits:
    def __init__(self, engine: EngineSystem, stage: Stage) -> None:
        self._inbox = engine.inbox
        self._roots = [stage.scene, stage.interface]
        self._made: list[Edit] = []

    def notice(self, holder: Node | Component, name: str, value: object) -> None:
        if not holder.alive:
            return
        node = holder if isinstance(holder, Node) else holder.node
        which = None if isinstance(holder, Node) else Component.all_of(node).index(holder)
        path: list[int] = []
        while (parent := node.parent) is not None:
            path.insert(0, parent.children.index(node))
            node = parent
        if node in self._roots:
            self._made.append(([self._roots.index(node), *path], which, name, value))

    def record(self, when: str) -> None:
        made, self._made = self._made, []
        if made:
            self._inbox.ask(f"{when}, edits", list[Edit], lambda: made)

    def repeat(self, when: str) -> None:
        """An edit that no longer fits is passed over, and so is one that names a file outside the game."""
        for path, which, name, value in self._inbox.ask(f"{when}, edits", list[Edit], list):
            with suppress(CoirError, LookupError):
                node: Node = self._roots[path[0]]
                for index in path[1:]:
                    node = node.children[index]
                holder = node if which is None else Component.all_of(node)[which]
                if not isinstance(value, str) or name == "text" or portable_name(value) == value:
                    setattr(holder, name, settable(type(holder))[name].check(name, value))
