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
"""Hysteresis: a stick or trigger releases its key at this share of the threshold for pressing it."""
_STICK_KEYS = {
    side: tuple(f"pad_{side[0]}s_{direction}" for direction in ("left", "right", "down", "up"))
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
        """The system sends pad input to every program, so it is ignored while another has the focus."""
        self._router = router
        self._keyboard = keyboard
        self._send_key = send_key
        self._down: dict[tuple[int, str], None] = {}
        self._deflections: dict[str, dict[int, Vector]] = {side: {} for side in _STICK_KEYS}
        self._emitted = dict.fromkeys(_STICK_KEYS, CENTRED)
        self._readings = dict(self._emitted)

    def stick(self, side: str) -> Vector:
        """It reads as centred while a listener has stopped its movement or one of its keys."""
        swallowed = any(map(self._keyboard.swallowed, _STICK_KEYS[stick_side(side)]))
        return CENTRED if swallowed else self._readings[side]

    def connect(self, pad: raw.PadConnected) -> None:
        self.names[pad.pad] = pad.name

    def disconnect(self, gone: raw.PadDisconnected) -> None:
        self.names.pop(gone.pad, None)
        for side in _STICK_KEYS:
            self.move_stick(raw.RawPadStick(gone.pad, side, CENTRED))
        for pad, key in list(self._down):
            if pad == gone.pad:
                self._set(pad, key, down=False)

    def set_button(self, button: raw.RawPadButton) -> None:
        self._set(button.pad, button.key, down=button.down)

    def move_trigger(self, trigger: raw.RawPadTrigger) -> None:
        self._set_analog(trigger.pad, trigger.key, trigger.value)

    def move_stick(self, stick: raw.RawPadStick) -> None:
        """With several pads, the one that is pushed furthest gives the stick's value."""
        deflections = self._deflections[stick.side]
        deflections[stick.pad] = beyond_dead_zone(stick.value, self.settings["dead_zone"])
        if self.listening:
            self._emit_stick(stick.side, max(deflections.values(), key=lambda each: math.hypot(*each)))
        x, y = stick.value
        for key, amount in zip(_STICK_KEYS[stick.side], (-x, x, -y, y), strict=True):
            self._set_analog(stick.pad, key, amount)

    def centre_sticks(self) -> None:
        for side in _STICK_KEYS:
            self._emit_stick(side, CENTRED)

    def reset(self) -> None:
        self._down.clear()
        for side, deflections in self._deflections.items():
            deflections.clear()
            self._emitted[side] = self._readings[side] = CENTRED

    def _emit_stick(self, side: str, value: Vector) -> None:
        if value != self._emitted[side]:
            self._emitted[side] = self._readings[side] = value
            if self._router.broadcast(StickMoved(side, value)):
                self._readings[side] = CENTRED

    def _set_analog(self, pad: int, key: str, amount: float) -> None:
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
