"""Records and replays the variables and properties set in the debugger, whose own input is not recorded."""

from contextlib import suppress
from typing import Any

from coir.core.errors import CoirError
from coir.core.phases import EventPhase
from coir.core.properties import settable
from coir.engine.engine import EngineSystem
from coir.logic.objects.component import Component
from coir.replay.start import is_local, take_variables
from coir.scene.contents import portable_name
from coir.scene.nodes.node import Node
from coir.variables.watches import VariableChanged

Edit = tuple[list[int], int | None, str, Any]
"""The node's child index at each depth, a component's index or None, the property's name and its value."""

BEFORE, AFTER = "debugger before", "debugger after"
"""An edit comes before a frame while the game is paused, and otherwise at the end of one."""
CONSOLE = "debugger console"
"""The inbox question that is recorded, as True, in each frame in which the console ran a line."""


class DebuggerEdits:
    def __init__(self, engine: EngineSystem) -> None:
        self._engine, self._inbox, self._variables = engine, engine.inbox, engine.variables
        self._roots = [engine.stage.scene, engine.stage.interface]
        self._keys: dict[str, None] = {}
        self._properties: list[Edit] = []

    def watch(self) -> None:
        """Starts to collect the edits that `record` stores."""
        self._engine.events.on(VariableChanged, self._note_variable, phase=EventPhase.FIRST)
        self._engine.debugger.on_edit.append(self._note_property)
        self._engine.debugger.on_console.append(lambda: self._inbox.ask(CONSOLE, bool, lambda: True))

    def record(self, when: str) -> None:
        """Stores the edits since the last call as answers of the inbox. `when` is BEFORE or AFTER."""
        if self._keys and (taken := take_variables(self._variables, self._keys)):
            self._inbox.ask(when, dict[str, Any], lambda: {key: value for key, (value, _) in taken.items()})
        if self._properties:
            self._inbox.ask(f"{when}, edits", list[Edit], self._properties.copy)
        self._keys, self._properties = {}, []

    def repeat(self, when: str) -> None:
        """Applies the recorded edits. Skips any that is invalid now, or names a file outside the game."""
        for key, value in self._inbox.ask(when, dict[str, Any], dict).items():
            with suppress(CoirError):  # A watcher of an earlier key may have set this one already.
                if not is_local(key) and self._variables.get(key) != value:
                    self._variables.override(key, value)
        for path, which, name, value in self._inbox.ask(f"{when}, edits", list[Edit], list):
            with suppress(CoirError, LookupError):
                node: Node = self._roots[path[0]]
                for index in path[1:]:
                    node = node.children[index]
                holder = node if which is None else Component.all_of(node)[which]
                if not isinstance(value, str) or name == "text" or portable_name(value) == value:
                    setattr(holder, name, settable(type(holder))[name].check(name, value))

    def _note_variable(self, change: VariableChanged) -> None:
        if self._engine.debugger.overlay_is_running:
            self._keys[change.key] = None

    def _note_property(self, holder: Node | Component, name: str, value: object) -> None:
        if not holder.alive:
            return
        node = holder if isinstance(holder, Node) else holder.node
        which = None if isinstance(holder, Node) else Component.all_of(node).index(holder)
        path: list[int] = []
        while (parent := node.parent) is not None:
            path.insert(0, parent.children.index(node))
            node = parent
        if node in self._roots:
            self._properties.append(([self._roots.index(node), *path], which, name, value))
