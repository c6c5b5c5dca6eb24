"""Turns the events of pyglet 2.1's controllers into inbox messages."""

import logging
import sys
from itertools import count
from threading import Thread
from typing import Any

import pyglet

from coir.core.inbox import Inbox
from coir.platform.messages import PadConnected, PadDisconnected, RawPadButton, RawPadStick, RawPadTrigger

MAX_READS = 8
"""The most reads of the devices in one frame. Further input waits for the next frame."""

_BUTTONS = {
    **{name: f"pad_{name}" for name in ("a", "b", "x", "y", "back", "start", "guide")},
    "leftshoulder": "pad_lb",
    "rightshoulder": "pad_rb",
    "leftstick": "pad_ls",
    "rightstick": "pad_rs",
    "lefttrigger": "pad_lt",
    "righttrigger": "pad_rt",  # On some pads they are plain buttons.
}
_log = logging.getLogger(__name__)


class PygletPads:
    """The search for pads starts after the first frame."""

    def __init__(self, inbox: Inbox) -> None:
        self._put = inbox.put
        self._polls = count()
        self._manager: Any = None
        self._listening = False
        self._numbers: dict[Any, int] = {}

    def read(self) -> None:
        """On Windows and macOS, this dispatches every window's events too."""
        if self._listening:
            for _ in range(MAX_READS):
                if not pyglet.app.platform_event_loop.step(0):
                    break

    def find(self) -> None:
        """Call this once a frame. It starts the search for pads, and listens to them once it has ended."""
        if self._listening:
            return
        if self._manager is not None:
            self._listening = True
            self._manager.push_handlers(self)
            for controller in self._manager.get_controllers():
                self.on_connect(controller)
        elif next(self._polls) == 1:
            # Linux opens every input device, which is slow. Elsewhere a device is tied to its thread.
            if sys.platform == "linux":
                Thread(target=self._search, name="coir-pads", daemon=True).start()
            else:
                self._search()

    def close(self) -> None:
        for controller in list(self._numbers):
            self.on_disconnect(controller)
        if self._listening:
            self._manager.remove_handlers(self)
        if self._manager is not None and sys.platform == "linux":
            pyglet.app.platform_event_loop.select_devices.discard(self._manager)

    def on_connect(self, controller: Any) -> None:
        if controller in self._numbers:
            return
        try:
            controller.open()
        except (OSError, pyglet.input.DeviceException) as error:
            _log.warning(
                "The gamepad %s cannot be opened (%s). Check its permissions.", controller.name, error
            )
            return
        number = self._numbers[controller] = next(n for n in count() if n not in self._numbers.values())
        controller.push_handlers(self)
        self._put(PadConnected(number, controller.name))

    def on_disconnect(self, controller: Any) -> None:
        if controller in self._numbers:
            controller.remove_handlers(self)
            controller.close()
            self._put(PadDisconnected(self._numbers.pop(controller)))

    def on_button_press(self, controller: Any, button: str) -> None:
        self._button(controller, _BUTTONS.get(button), down=True)

    def on_button_release(self, controller: Any, button: str) -> None:
        self._button(controller, _BUTTONS.get(button), down=False)

    def on_dpad_motion(self, controller: Any, vector: Any) -> None:
        x, y = vector
        for key, push in ("pad_left", -x), ("pad_right", x), ("pad_down", -y), ("pad_up", y):
            self._button(controller, key, down=push > 0)

    def on_stick_motion(self, controller: Any, stick: str, vector: Any) -> None:
        self._put(RawPadStick(self._numbers[controller], stick.removesuffix("stick"), (vector.x, vector.y)))

    def on_trigger_motion(self, controller: Any, trigger: str, value: float) -> None:
        self._put(RawPadTrigger(self._numbers[controller], _BUTTONS[trigger], value))

    def _button(self, controller: Any, key: str | None, *, down: bool) -> None:
        if key:
            self._put(RawPadButton(self._numbers[controller], key, down))

    def _search(self) -> None:
        try:
            self._manager = pyglet.input.ControllerManager()
        except (OSError, ImportError) as error:  # A container has no /dev/input.
            _log.debug("Gamepads are not available: %s", error)
