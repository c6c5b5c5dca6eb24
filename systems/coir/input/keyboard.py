"""Held keys, and the named actions that they are bound to."""

from collections.abc import Mapping

from coir.core.errors import UnknownNameError, suggest
from coir.events import EventSystem
from coir.input.events import ActionPressed, ActionReleased, KeyPressed, KeyReleased
from coir.input.router import Router

Bindings = Mapping[str, tuple[str, ...]]


class Keyboard:
    """A press that a listener stops counts for no action, and the key does not count as held."""

    def __init__(self, router: Router, events: EventSystem) -> None:
        self.held: dict[str, None] = {}
        self.actions: dict[str, None] = {}
        self.pressed: dict[str, None] = {}
        self.released: dict[str, None] = {}
        """`pressed` and `released` hold the actions that changed in this frame."""
        self._down: dict[str, None] = {}
        self._bindings: Bindings = {}
        self._router = router
        self._events = events

    def bind(self, bindings: Bindings) -> None:
        self._bindings = bindings
        self._update_actions()

    def known(self, action: str) -> str:
        if action not in self._bindings:
            remedy = suggest(action, self._bindings, "Bind it in the group input.actions of a config file.")
            raise UnknownNameError(f"There is no action named {action!r}", remedy)
        return action

    def press(self, key: str) -> None:
        if key in self._down:
            return
        self._down[key] = self.held[key] = None
        if self._router.broadcast(KeyPressed(key)):
            self.held.pop(key, None)
        self._update_actions()

    def release(self, key: str) -> None:
        if key not in self._down:
            return
        del self._down[key]
        self.held.pop(key, None)
        self._update_actions()
        self._router.broadcast(KeyReleased(key))

    def release_all(self) -> None:
        for key in list(self._down):
            self.release(key)

    def forget(self) -> None:
        self._down, self.held, self.actions = {}, {}, {}

    def _update_actions(self) -> None:
        before = self.actions
        self.actions = {name: None for name, keys in self._bindings.items() if self.held.keys() & keys}
        ended = {name: None for name in before if name not in self.actions}
        begun = {name: None for name in self.actions if name not in before}
        self.released |= ended
        self.pressed |= begun
        for event in *map(ActionReleased, ended), *map(ActionPressed, begun):
            self._events.emit(event)
