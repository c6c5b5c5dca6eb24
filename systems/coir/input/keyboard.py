"""Held keys, and the named actions that they are bound to."""

from collections.abc import Mapping
from typing import Any

from coir.core.clock import SLACK, Clock
from coir.core.errors import UnknownNameError, suggest
from coir.core.input_events import ActionPressed, ActionReleased, KeyPressed, KeyReleased, KeyRepeated
from coir.core.lifetime import Handle
from coir.events import EventSystem
from coir.input.router import Router
from coir.platform.keys import MODIFIERS, PAD_KEYS

Bindings = Mapping[str, tuple[str, ...]]

_NEVER_REPEAT = (*MODIFIERS, "capslock", "mouse_right", "mouse_middle")


class KeyState:
    """A press that a listener stops counts for no action, and the key does not count as held."""

    def __init__(self, router: Router, events: EventSystem, clock: Clock) -> None:
        self.settings: Mapping[str, Any] = {}
        self.held: dict[str, None] = {}
        self.actions: dict[str, None] = {}
        self.pressed: dict[str, None] = {}
        self.released: dict[str, None] = {}
        """`pressed` and `released` hold the actions that changed in this frame."""
        self._down: dict[str, None] = {}
        self._holds: dict[Handle, str] = {}
        """Actions that are held by `InputSystem.hold`, without a key."""
        self._bindings: Bindings = {}
        self._router = router
        self._events = events
        self._clock = clock
        self._repeating: str | None = None
        self._repeat_at = 0.0

    def bind(self, bindings: Bindings) -> None:
        self._bindings = bindings
        self._update_actions()

    def check_action(self, action: str) -> str:
        if action not in self._bindings:
            remedy = suggest(action, self._bindings, "Bind it in the group input.actions of a config file.")
            raise UnknownNameError(f"There is no action named {action!r}", remedy)
        return action

    @property
    def modifiers(self) -> frozenset[str]:
        return frozenset(MODIFIERS[key] for key in self._down if key in MODIFIERS)

    def is_down(self, key: str) -> bool:
        """Whether the key is physically down, even if a listener stopped its press."""
        return key in self._down

    def swallowed(self, key: str) -> bool:
        return key in self._down and key not in self.held

    def press(self, key: str) -> None:
        if key in self._down:
            return
        self._down[key] = self.held[key] = None
        if key not in _NEVER_REPEAT:
            self._repeating, self._repeat_at = key, self._clock.real_time + self.settings["repeat_delay"]
        if self._router.broadcast(KeyPressed(key, self.modifiers)):
            self.held.pop(key, None)
        self._update_actions()

    def repeat(self) -> None:
        """Repeats at most once a frame, so that a stall is not followed by a burst."""
        key, now = self._repeating, self._clock.real_time
        if key is None or key not in self._down or now + SLACK < self._repeat_at:
            return
        interval = self.settings["pad.repeat_interval" if key in PAD_KEYS else "repeat_interval"]
        self._repeat_at = max(self._repeat_at + interval, now)
        self._router.broadcast(KeyRepeated(key, self.modifiers))

    def release(self, key: str) -> None:
        if key not in self._down:
            return
        del self._down[key]
        self.held.pop(key, None)
        self._update_actions()
        self._router.broadcast(KeyReleased(key))

    def hold(self, action: str, hold: Handle) -> None:
        self._holds[hold] = action
        self._update_actions()

    def release_hold(self, hold: Handle) -> None:
        if self._holds.pop(hold, None) is not None:
            self._update_actions()

    def release_all(self) -> None:
        for hold in list(self._holds):
            hold.cancel()
        for key in list(self._down):
            self.release(key)

    def reset(self) -> None:
        self._down, self._holds, self.held, self.actions = {}, {}, {}, {}

    def _update_actions(self) -> None:
        before = self.actions
        held, holds = self.held.keys(), self._holds.values()
        self.actions = {name: None for name, keys in self._bindings.items() if held & keys or name in holds}
        ended = {name: None for name in before if name not in self.actions}
        begun = {name: None for name in self.actions if name not in before}
        self.released |= ended
        self.pressed |= begun
        for event in *map(ActionReleased, ended), *map(ActionPressed, begun):
            self._events.emit(event)
