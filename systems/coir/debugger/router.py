"""Shares the raw input between the overlay and the game."""

from coir.core.kinds import Vector
from coir.debugger.time_controls import TimeControls
from coir.debugger.world import DebugWorld
from coir.platform.keys import MODIFIERS, is_on_keyboard
from coir.platform.messages import FocusChanged, RawHover, RawKey, RawText, RawTouch, RawWheel


class OverlayRouter:
    """A touch or key press belongs, until its release, to whichever of the two got its start."""

    def __init__(self, world: DebugWorld, time_controls: TimeControls) -> None:
        self.has_keyboard = False
        self._world = world
        self._time_controls = time_controls
        self._fingers: set[int] = set()
        self._keys: set[str] = set()

    def take(self, message: object) -> bool:
        """Whether the overlay consumes `message`. Any thread may call, but input comes on the main one."""
        match message:
            case RawTouch():
                return self._touch(message)
            case RawKey():
                return self._key(message)
            case RawText():
                return self._is_typing() and self._pass_on(message)
            case RawHover() | RawWheel():
                return (self._pass_on(message) and self._covers(message.pixel)) or self._time_controls.paused
            case FocusChanged():
                self._pass_on(message)
        self._time_controls.notice(message)
        return False

    def _touch(self, touch: RawTouch) -> bool:
        if touch.phase == "down":
            self._fingers.discard(touch.id)
            if self._covers(touch.pixel):
                self._fingers.add(touch.id)
                self._focus_field_at(self._world.viewport.to_design(touch.pixel))
            else:
                for window in self._world.windows:
                    window.root.focus_manager.move_to(None)
        if taken := touch.id in self._fingers:
            self._pass_on(touch)
        if touch.phase == "up":
            self._fingers.discard(touch.id)
        return taken

    def _focus_field_at(self, point: Vector) -> None:
        """Focuses at once, since keys in the same slow frame are routed before the touch is handled."""
        touched = (window.root.widget_at(point) for window in reversed(self._world.windows))
        if (widget := next(filter(None, touched), None)) and widget.keeps_focus:
            widget.focus()

    def _key(self, key: RawKey) -> bool:
        if key.key in MODIFIERS or not key.down:
            self._pass_on(key)
        elif self._is_typing() and is_on_keyboard(key.key):
            self._pass_on(key)
            self._keys.add(key.key)
        taken = key.key in self._keys
        if not key.down:
            self._keys.discard(key.key)
        return taken

    def _pass_on(self, message: object) -> bool:
        if is_open := self._world.awake:
            self._world.input.has_keyboard |= self.has_keyboard
            self._world.inbox.put(message)
        return is_open

    def _covers(self, pixel: Vector) -> bool:
        point = self._world.viewport.to_design(pixel)
        return any(window.root.frame.takes_touch(point) for window in self._world.windows)

    def _is_typing(self) -> bool:
        return any(window.root.focus_manager.focused for window in self._world.windows)
