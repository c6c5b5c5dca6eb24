"""The on-screen keyboard. Its layout is layouts/gui.keyboard.xml."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from coir.core.bad_numbers import usable
from coir.core.input_events import KeyPressed
from coir.core.lifetime import Finalizer
from coir.gui.widgets.containers import Column
from coir.scene.actions.tweens import MoveBy

if TYPE_CHECKING:
    from coir.gui.system import GUISystem
    from coir.gui.widgets.text.text_field import TextField

LAYOUT = "gui.keyboard"
CLEARANCE = 0.3
"""The gap between the keyboard and the field, in heights of the field."""
_PAD_SHORTCUTS = {"pad_x": "backspace", "pad_lb": "left", "pad_rb": "right", "pad_start": "enter"}


def show_for(field: TextField, *, by_pad: bool) -> None:
    if field.has_focus and _wanted(field, by_pad=by_pad):
        window = field.window.gui.open(LAYOUT)
        if (keyboard := find(field.window.gui)) is None:
            window.close()
            raise window.root.source.error("The layout has no <Keyboard>", "Put its keys inside one.")
        keyboard.attach(field, by_pad=by_pad)


def find(gui: GUISystem) -> Keyboard | None:
    """The keyboard that is open, if any."""
    nodes = (node for window in gui.windows if window.name == LAYOUT for node in window.root.subtree())
    return next((node for node in nodes if isinstance(node, Keyboard)), None)


def hide(gui: GUISystem) -> None:
    gui.close(LAYOUT)


def _wanted(field: TextField, *, by_pad: bool) -> bool:
    engine = field.window.engine
    mode: str = engine.variables["gui.keyboard"]
    if "input" not in engine.systems:
        return False
    return mode == "always" or (mode == "auto" and (by_pad or not engine.input.has_keyboard))


class Keyboard(Column):
    """Types into the focused text field, and lifts that field's window until the field is above it."""

    field: TextField | None = None
    by_pad = False
    shift = 0
    """0 is off, 1 capitalises the next letter, and 2 is caps lock."""
    page = ""
    """The id of the visible page. Empty means the first."""
    on_secret_input: Callable[[str | KeyPressed], object] | None = None
    """Called for each stroke in a password field, since a recording must leave out those touches."""

    @property
    def for_secret(self) -> bool:
        return self.field is not None and self.field.holds_secret

    def attach(self, field: TextField, *, by_pad: bool) -> None:
        window = self.window
        if self.field is None:
            window.engine.on_update(self._update, real_time=True, owner=window)
            Finalizer(self._detach, window)
            self._lift = 0.0
        elif self.field.window is not field.window:
            self._lower_window(self.field)
        if self.field is not field:
            window.root.pointer.cancel()  # A key that is held down must not go on in another field.
            self.shift = 0
            self.turn_to("")
        self.field, self.by_pad, self._was_covered = field, by_pad, field.window.is_covered
        if by_pad:
            self._focus_a_letter()

    def type(self, text: str) -> None:
        if self.shift == 1:
            self.set_shift(0)
        if self.field is not None and self.field.has_focus:
            self._report_secret(self.field, text)
            self.field.handle_text(text)

    def press(self, key: KeyPressed) -> None:
        if self.field is not None and self.field.has_focus:
            self._report_secret(self.field, key)
            self.field.handle_key(key)

    def set_shift(self, shift: int) -> None:
        self.shift = shift
        self._refresh_keys()

    def turn_to(self, page: str) -> None:
        """Pages are the widgets of class "page". One is visible at a time."""
        pages = [widget for widget in self.widgets_within() if "page" in widget.classes.split()]
        chosen = self.find(page) if page else next(iter(pages), None)
        for widget in pages:
            widget.visible = widget is chosen
        self.page = page
        self._refresh_keys()

    def handle_key(self, key: KeyPressed) -> bool:
        """Is called only while a gamepad has put the focus on one of its keys."""
        if key.key == "pad_y":
            self.type(" ")
        elif key.key in _PAD_SHORTCUTS:
            self.press(type(key)(_PAD_SHORTCUTS[key.key]))
        elif not key.key.startswith("pad_"):
            self.window.root.focus_manager.move_to(None)
            self.by_pad = False
            self.press(key)
        else:
            return False
        return True

    def _report_secret(self, field: TextField, stroke: str | KeyPressed) -> None:
        if self.on_secret_input and field.holds_secret:
            self.on_secret_input(stroke)

    def _focus_a_letter(self) -> None:
        letters = (w for w in self.widgets_within() if getattr(w, "types", "") and w.focusable and w.shown)
        self.window.root.focus_manager.move_to(next(letters, None))

    def _refresh_keys(self) -> None:
        for widget in self.widgets_within():
            widget.invalidate()

    def _update(self, dt: float) -> None:
        if (field := self.field) is None:
            return
        covered = field.window.is_covered and not self._was_covered
        if field.has_focus and not covered and _wanted(field, by_pad=self.by_pad):
            self._lift_window(field, dt)
        elif not self._is_touched():
            self.window.close()  # Not during a touch, or the touched widget would slide away.

    def _is_touched(self) -> bool:
        """Asks through the inbox, since a recording leaves out a finger that typed a password."""
        engine = self.window.engine
        return engine.inbox.ask(
            "touched", bool, lambda: "input" in engine.systems and bool(engine.input.touches)
        )

    def _lift_window(self, field: TextField, dt: float) -> None:
        root, bounds = field.window.root, field.world_bounds
        if root.frame.entering or not usable(*bounds):
            return
        top = self.world_bounds.top - self.window.root.y
        screen, safe = self._stage.viewport.visible, self._stage.viewport.safe
        wanted = self._lift + max(top + bounds.height * CLEARANCE - bounds.y, 0)
        # Any higher, and the window's bottom edge would show, or the field would leave the safe area.
        goal = max(min(wanted, top - screen.y, self._lift + safe.top - bounds.top), 0)
        step, seconds = goal - self._lift, self._gui.variables["gui.transition_time"]
        if abs(step) > 0.5 and seconds:
            step *= min(4 * dt / seconds, 1)
        if abs(step) > 1e-3:
            self._lift += step
            root.y += step

    def _lower_window(self, field: TextField) -> None:
        if self._lift and field.window.is_open:
            seconds = self._gui.variables["gui.transition_time"]
            field.window.root.run(MoveBy((0, -self._lift), seconds * 0.7, ease="out_cubic"))
        self._lift = 0.0

    def _detach(self) -> None:
        field, self.field = self.field, None
        if field is not None:
            self._lower_window(field)
