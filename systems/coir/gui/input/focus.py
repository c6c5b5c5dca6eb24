"""Moves the focus in a window, by keyboard or gamepad, and hands keys to the widget that has it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from coir.core.geometry import Rect
from coir.core.input_events import KeyPressed, KeyReleased, KeyRepeated, StickMoved, TextTyped
from coir.core.lifetime import Owner
from coir.events import STOP
from coir.gui.widget import Widget
from coir.platform.keys import parse_keys
from coir.scene.access import rows_of, stage_of
from coir.scene.store.transform import world_bounds
from coir.variables import VariableSystem

if TYPE_CHECKING:
    from coir.gui.windows.root import Window

DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}


def follow_key_roles(variables: VariableSystem, roles: dict[str, str], owner: Owner) -> None:
    """Keeps `roles` up to date with each key's role in a window: back, accept, next or a direction."""
    keys: dict[str, tuple[str, ...]] = {}

    def change(changed: dict[str, tuple[str, ...]]) -> None:
        keys.update(changed)
        roles.clear()
        roles.update((key, role) for role, its_keys in keys.items() for key in its_keys)

    variables.follow("gui.keys", parse_keys, change, owner=owner)
    variables.follow("input.actions.back", parse_keys, lambda back: change({"back": back}), owner=owner)


class FocusManager:
    """Holds one window's focus, and routes its keys.

    Arrow keys start the focus only in a modal or pushed window, so a HUD never takes them from the game.
    """

    def __init__(self, root: Window) -> None:
        self._root = root
        self._focused: Widget | None = None
        self._taken: set[str] = set()
        """The keys whose press was kept from the game. Their release is kept from it too."""
        root.frame.on(KeyPressed, self._key)
        root.frame.on(KeyRepeated, self._key)
        root.frame.on(KeyReleased, self._released)
        root.frame.on(TextTyped, self._text)
        root.frame.on(StickMoved, lambda _: STOP if root.takes_input and root.modal else None)

    @property
    def focused(self) -> Widget | None:
        widget = self._focused
        if widget is not None and not (widget.alive and widget.focusable and _visible(widget)):
            self.move_to(None)
        return self._focused

    def move_to(self, widget: Widget | None) -> None:
        before, self._focused = self._focused, widget
        if before is widget:
            return
        if before is not None and before.alive:
            before.focus_changed(False)
        if widget is not None and widget is self._focused:
            self.take_from_others()
            widget.focus_changed(True)
            widget._gui.settle()
            for ancestor in list(widget.lineage())[1:]:
                ancestor.reveal(widget)

    def take_from_others(self) -> None:
        """Clears the focus of the other uncovered windows. A covered one keeps its own until revealed."""
        window = self._root.window
        if window.is_open and not window.is_covered and self._root.takes_focus:
            for other in window.gui.windows:
                if other is not window and not other.is_covered:
                    other.root.focus_manager.move_to(None)

    def start(self) -> None:
        """Gives the focus to the first usable widget that has `autofocus`, if there is one."""
        asking = (widget for widget in self._root.widgets_within() if widget._values["autofocus"])
        self.move_to(next((widget for widget in asking if widget.focusable and _visible(widget)), None))

    def _key(self, key: KeyPressed) -> object:
        root = self._root
        if not root.takes_input:
            return None
        taken = self._use(key) or root.window.is_modal
        if not isinstance(key, KeyRepeated):
            self._taken.discard(key.key)
            if taken:
                self._taken.add(key.key)
        return STOP if taken else None

    def _released(self, key: KeyReleased) -> object:
        if key.key not in self._taken:
            return None
        self._taken.remove(key.key)
        return STOP

    def _text(self, typed: TextTyped) -> object:
        root = self._root
        used = root.takes_input and (
            bool(self.focused and self.focused.handle_text(typed.text)) or root.window.is_modal
        )
        return STOP if used else None

    def _use(self, key: KeyPressed) -> bool:
        root, focused = self._root, self.focused
        if focused and any(widget.handle_key(key) for widget in focused.lineage()):
            return True
        role, repeated = root._gui.key_roles.get(key.key), isinstance(key, KeyRepeated)
        if role == "back":
            return not repeated and root.go_back()
        if role == "accept" and focused:
            if not repeated:
                focused.try_activate()
            return True
        if role == "next" and (focused or root.layer != "hud"):
            return self._step(-1 if "shift" in key.modifiers else 1)
        if role in DIRECTIONS and focused:
            if not any(widget.nudge(role) for widget in focused.lineage()):
                self.move_to(self.neighbour(focused, role) or focused)
            return True
        return (role in DIRECTIONS or role == "accept") and root.window.is_blocking and self._step(1)

    def _step(self, step: int) -> bool:
        if not (candidates := self._candidates()):
            return False
        here = candidates.index(self._focused) if self._focused in candidates else min(-step, 0)
        self.move_to(candidates[(here + step) % len(candidates)])
        return True

    def neighbour(self, start: Widget, direction: str, within: Widget | None = None) -> Widget | None:
        """The nearest focusable widget in that direction. One in line is preferred to one off to the side."""
        here = start.world_bounds
        others = [widget for widget in self._candidates() if widget is not start]
        bounds = world_bounds(stage_of(start).store, rows_of(others))
        bounds[2:] -= bounds[:2]
        places = zip(others, bounds.T.tolist(), strict=True)
        costs = {widget: _cost(here, Rect(*box), direction) for widget, box in places}
        ahead = sorted((widget for widget in costs if costs[widget] < math.inf), key=costs.__getitem__)
        return next((widget for widget in ahead if _in_reach(widget, within or self._root)), None)

    def _candidates(self) -> list[Widget]:
        self._root._gui.settle()
        return [widget for widget in self._root.widgets_within() if widget.focusable and _visible(widget)]


def _cost(here: Rect, there: Rect, direction: str) -> float:
    """A weighted distance between two boxes. It is infinite if `there` is not in that direction."""
    across, up = DIRECTIONS[direction]
    ahead, aside = (0, 1) if across else (1, 0)
    gaps = max(there.x - here.right, here.x - there.right), max(there.y - here.top, here.y - there.top)
    shifts = there.center[0] - here.center[0], there.center[1] - here.center[1]
    overlaps_by_half = gaps[ahead] < -min(here[2 + ahead], there[2 + ahead]) / 2
    if overlaps_by_half or shifts[ahead] * (across + up) <= 0:
        return math.inf
    return max(gaps[ahead], 0) + 3 * max(gaps[aside], 0) + abs(shifts[aside]) / 100


def _in_reach(widget: Widget, within: Widget) -> bool:
    """Whether the widget is inside `within`, and no view between them has scrolled it out of sight."""
    for outer in widget.lineage():
        if outer is within:
            return outer is not widget
        if outer is not widget and outer.conceals(widget):
            break
    return False


def _visible(widget: Widget) -> bool:
    return all(ancestor.visible for ancestor in widget.lineage())
