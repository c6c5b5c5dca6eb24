"""Gamepads. All that are plugged in press the same keys and move the same two sticks."""

import math
from collections.abc import Callable, Mapping
from typing import Any

from coir.core.errors import UnknownNameError, suggest
from coir.core.geometry import beyond_dead_zone
from coir.core.input_events import StickMoved
from coir.core.kinds import Vector
from coir.input.keyboard import KeyState
from coir.input.router import Router
from coir.platform import messages as raw

CENTRED = (0.0, 0.0)
RELEASE_SHARE = 0.8
"""A stick or trigger lets its key go a little below where it pressed it, so a trembling hand presses once."""
_STICK_KEYS = {
    side: tuple(f"pad_{side[0]}s_{way}" for way in ("left", "right", "down", "up"))
    for side in ("left", "right")
}


def stick_side(side: str) -> str:
    if side not in _STICK_KEYS:
        raise UnknownNameError(f"There is no stick named {side!r}", suggest(side, _STICK_KEYS))
    return side


class Pads:
    def __init__(self, router: Router, keyboard: KeyState, send_key: Callable[[raw.RawKey], object]) -> None:
        self.names: dict[int, str] = {}
        self.settings: Mapping[str, Any] = {}
        self.listening = True
        """A pad talks to every program, so it is ignored while another one has the focus."""
        self._router = router
        self._keyboard = keyboard
        self._send_key = send_key
        self._down: dict[tuple[int, str], None] = {}
        self._leans: dict[str, dict[int, Vector]] = {side: {} for side in _STICK_KEYS}
        self._announced = dict.fromkeys(_STICK_KEYS, CENTRED)
        self._unstopped = dict(self._announced)

    def stick(self, side: str) -> Vector:
        """Centred while a listener has stopped its movement or one of its keys."""
        swallowed = any(map(self._keyboard.swallowed, _STICK_KEYS[stick_side(side)]))
        return CENTRED if swallowed else self._unstopped[side]

    def connect(self, pad: raw.PadConnected) -> None:
        self.names[pad.pad] = pad.name

    def disconnect(self, gone: raw.PadDisconnected) -> None:
        self.names.pop(gone.pad, None)
        for side in _STICK_KEYS:
            self.lean(raw.RawPadStick(gone.pad, side, CENTRED))
        for pad, key in list(self._down):
            if pad == gone.pad:
                self._set(pad, key, down=False)

    def button(self, button: raw.RawPadButton) -> None:
        self._set(button.pad, button.key, down=button.down)

    def pull(self, trigger: raw.RawPadTrigger) -> None:
        self._push(trigger.pad, trigger.key, trigger.value)

    def lean(self, stick: raw.RawPadStick) -> None:
        """The pad that leans furthest moves the stick."""
        leans = self._leans[stick.side]
        leans[stick.pad] = beyond_dead_zone(stick.value, self.settings["dead_zone"])
        if self.listening:
            self._announce(stick.side, max(leans.values(), key=lambda lean: math.hypot(*lean)))
        x, y = stick.value
        for key, push in zip(_STICK_KEYS[stick.side], (-x, x, -y, y), strict=True):
            self._push(stick.pad, key, push)

    def centre_sticks(self) -> None:
        for side in _STICK_KEYS:
            self._announce(side, CENTRED)

    def forget(self) -> None:
        self._down.clear()
        for side, leans in self._leans.items():
            leans.clear()
            self._announced[side] = self._unstopped[side] = CENTRED

    def _announce(self, side: str, value: Vector) -> None:
        if value != self._announced[side]:
            self._announced[side] = self._unstopped[side] = value
            if self._router.broadcast(StickMoved(side, value)):
                self._unstopped[side] = CENTRED

    def _push(self, pad: int, key: str, amount: float) -> None:
        needed = self.settings["threshold"] * (RELEASE_SHARE if (pad, key) in self._down else 1)
        self._set(pad, key, down=amount >= needed)

    def _set(self, pad: int, key: str, *, down: bool) -> None:
        if down == ((pad, key) in self._down):
            return
        if down:
            self._down[pad, key] = None
            if self.listening:
                self._send_key(raw.RawKey(key, down=True))
        else:
            del self._down[pad, key]
            if all(key != other for _, other in self._down):
                self._send_key(raw.RawKey(key, down=False))
