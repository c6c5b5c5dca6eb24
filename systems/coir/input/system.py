"""The input system, which turns all raw input into the events that a game listens to."""

import math
from collections.abc import Mapping
from typing import Any

from coir.core.input_events import Hover, TextTyped, Tilt, Wheel
from coir.core.kinds import Vector
from coir.core.lifetime import Finalizer, Handle, Owner
from coir.core.phases import EventPhase
from coir.core.system import System
from coir.events import EventSystem
from coir.input.keyboard import KeyState
from coir.input.pads import Pads
from coir.input.router import Router
from coir.input.touches import TouchTracker
from coir.platform import messages as raw
from coir.platform.keys import is_on_keyboard, key_name, parse_keys
from coir.scene.nodes.node import Node
from coir.scene.stage import Stage
from coir.variables import VariableSystem

FLAT = Tilt(0, 0, -1)
KEY_TILT = 0.5
"""In g: a key tilts the device by 30 degrees."""
_SIDES = ("left", "right", "down", "up")
_NEVER = -1


class InputSystem(System):
    name = "input"
    requires = ("variables", "scene")
    runs_while_paused = True

    def __init__(self, events: EventSystem, variables: VariableSystem, stage: Stage) -> None:
        self.tilt = FLAT
        self.pointer: Vector | None = None
        """Where the mouse, or the latest finger, was last seen."""
        self.has_keyboard = False
        """Whether a real keyboard has been used in this run."""
        self._events = events
        self._variables = variables
        self._stage = stage
        self._router = Router(events, stage)
        self._touches = TouchTracker(self._router, stage)
        self._keyboard = KeyState(self._router, events, stage.clock)
        self._pads = Pads(self._router, self._keyboard, self._key)
        self._second_finger_keys: tuple[str, ...] = ()
        self._frame_of_keys = _NEVER
        self._frame_of_press = _NEVER
        """The frame of the last key event, if that was a press that can type."""
        self._frame_of_dropped_text = _NEVER
        """The same frame, once `drop_typed_key` has been called in it."""
        self._key_tilt = (0.0, 0.0)
        self._tilt_keys: dict[str, tuple[str, ...]] = {}

    def start(self) -> None:
        variables = self._variables
        self._configure(variables.group("input"))
        variables.watch("input", self._configure, owner=self)
        variables.follow("input.second_finger", parse_keys, self._set_second_finger, owner=self)
        variables.follow(
            "input.actions", parse_keys, lambda keys: self._current_keys().bind(keys), owner=self
        )
        variables.follow("input.tilt", parse_keys, self._tilt_keys.update, owner=self)
        on = self._events.on
        on(raw.RawTouch, self._touch, owner=self)
        on(raw.RawKey, self._key, owner=self)
        on(raw.RawText, self._text, owner=self)
        on(raw.RawHover, lambda hover: self._router.route_mouse(Hover(self._locate(hover.pixel))), owner=self)
        on(
            raw.RawWheel,
            lambda w: self._router.route_mouse(Wheel(self._locate(w.pixel), w.notches)),
            owner=self,
        )
        on(raw.RawTilt, lambda reading: self._set_tilt(Tilt(*reading.gravity)), owner=self)
        on(raw.RawPadButton, self._pads.set_button, owner=self)
        on(raw.RawPadStick, self._pads.move_stick, owner=self)
        on(raw.RawPadTrigger, self._pads.move_trigger, owner=self)
        on(raw.PadConnected, self._pads.connect, phase=EventPhase.FIRST, owner=self)
        on(raw.PadDisconnected, self._pads.disconnect, phase=EventPhase.FIRST, owner=self)
        on(raw.FocusChanged, self._follow_focus, owner=self)
        on(raw.EnteredBackground, lambda _: self.cancel_held(), owner=self)

    def update(self, dt: float) -> None:
        if self._touches.fingers:
            self._touches.update()
        self._keyboard.repeat()

    def stop(self) -> None:
        """Forgets what is held, since its release will not be heard. The game is not called."""
        self._touches.reset()
        self._pads.reset()
        self._keyboard.reset()
        self.tilt, self._key_tilt = FLAT, (0.0, 0.0)

    def stats(self) -> dict[str, int]:
        return {"touches": len(self._touches.fingers), "keys": len(self._keyboard.held)}

    def held(self, action: str) -> bool:
        return self._keyboard.check_action(action) in self._keyboard.actions

    def pressed(self, action: str) -> bool:
        """Whether the action began in this frame, even if it has ended already."""
        return self._keyboard.check_action(action) in self._current_keys().pressed

    def released(self, action: str) -> bool:
        return self._keyboard.check_action(action) in self._current_keys().released

    def hold(self, action: str, *, owner: Owner | None = None) -> Handle:
        """Holds an action as one of its keys would, until the handle is cancelled."""
        self._keyboard.check_action(action)
        hold = Handle(owner)
        if hold.alive:
            Finalizer(lambda: self._current_keys().release_hold(hold), hold)
            self._current_keys().hold(action, hold)
        return hold

    def axis(self, negative: str, positive: str) -> int:
        """-1, 0 or 1, as in `axis("left", "right")`."""
        return self.held(positive) - self.held(negative)

    def key_held(self, key: str) -> bool:
        return key_name(key) in self._keyboard.held

    def stick(self, side: str = "left") -> Vector:
        """A gamepad's stick, as a vector at most 1 long, with y up."""
        return self._pads.stick(side)

    @property
    def pads(self) -> dict[int, str]:
        """The names of the gamepads that are plugged in, by number."""
        return dict(self._pads.names)

    @property
    def modifiers(self) -> frozenset[str]:
        """Those of "shift", "ctrl", "alt" and "command" that are down, even if a window took the press."""
        return self._keyboard.modifiers

    @property
    def touches(self) -> dict[int, Vector]:
        """The fingers that are down, by id."""
        return {number: finger.position for number, finger in self._touches.fingers.items()}

    def cancel_held(self) -> None:
        """Cancels every touch, releases every key and centres the sticks."""
        for number in list(self._touches.fingers):
            self._touches.cancel(number)
        self._current_keys().release_all()
        self._pads.centre_sticks()
        self._tilt_with_keys()

    def drop_typed_key(self) -> None:
        """Keeps the key press that is being handled from typing, so that T can open a chat without a "t"."""
        self._frame_of_dropped_text = self._frame_of_press

    @property
    def drops_text(self) -> bool:
        """Whether `drop_typed_key` was called for this frame's last press."""
        return self._frame_of_dropped_text == self._stage.clock.frame

    def swallows(self, point: Vector) -> bool:
        """Whether a window or a node would keep a touch there from the game."""
        return bool(self.swallowing_nodes(point))

    def swallowing_nodes(self, point: Vector) -> list[Node]:
        """The nodes that would keep a touch there from those below them, topmost first."""
        return self._router.swallowing_nodes(point)

    def _configure(self, settings: Mapping[str, Any]) -> None:
        self._touches.settings = self._keyboard.settings = settings
        self._pads.settings = self._variables.group("input.pad")

    def _set_second_finger(self, keys: tuple[str, ...]) -> None:
        self._second_finger_keys = keys

    def _follow_focus(self, focus: raw.FocusChanged) -> None:
        self._pads.listening = focus.focused
        if not focus.focused:
            self.cancel_held()

    def _touch(self, touch: raw.RawTouch) -> None:
        follow = {"down": self._touches.down, "move": self._touches.move, "up": self._touches.up}
        follow[touch.phase](touch.id, self._locate(touch.pixel))
        if touch.phase == "down" and any(map(self._keyboard.is_down, self._second_finger_keys)):
            self._touches.add_mirror()

    def _key(self, key: raw.RawKey) -> None:
        self._frame_of_press = self._frame_of_dropped_text = _NEVER
        if key.down:
            if is_on_keyboard(key.key):
                self.has_keyboard, self._frame_of_press = True, self._stage.clock.frame
            self._current_keys().press(key.key)
        else:
            self._current_keys().release(key.key)
        self._tilt_with_keys()

    def _text(self, typed: raw.RawText) -> None:
        dropped = self.drops_text
        self.has_keyboard = True
        self._frame_of_press = self._frame_of_dropped_text = _NEVER
        if not dropped:
            self._router.broadcast(TextTyped(typed.text))

    def _current_keys(self) -> KeyState:
        """The keyboard, with the presses and releases of earlier frames forgotten."""
        if self._frame_of_keys != self._stage.clock.frame:
            self._frame_of_keys = self._stage.clock.frame
            self._keyboard.pressed, self._keyboard.released = {}, {}
        return self._keyboard

    def _tilt_with_keys(self) -> None:
        held = self._keyboard.held.keys()
        left, right, down, up = (bool(held & self._tilt_keys[side]) for side in _SIDES)
        x, y = tilt = (right - left) * KEY_TILT, (up - down) * KEY_TILT
        if tilt != self._key_tilt:
            self._key_tilt = tilt
            self._set_tilt(Tilt(x, y, -math.sqrt(1 - x * x - y * y)))

    def _set_tilt(self, tilt: Tilt) -> None:
        self.tilt = tilt
        self._events.emit(tilt)

    def _locate(self, pixel: Vector) -> Vector:
        self.pointer = self._stage.viewport.to_design(pixel)
        return self.pointer
