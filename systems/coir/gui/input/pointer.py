"""Hands a window's touches, hover and wheel to its widgets."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from coir.core import input_events as e
from coir.core.kinds import Vector
from coir.gui.input.gestures import Finger, innermost_listener, is_active, route_drag, tap_listener
from coir.gui.widget import Widget

if TYPE_CHECKING:
    from coir.gui.windows.root import Window


class Pointer:
    """A finger presses at most one widget, its holder. A widget takes one finger at a time."""

    def __init__(self, root: Window) -> None:
        self._root = root
        self._fingers: dict[int, Finger] = {}
        self._outside: set[int] = set()
        """Fingers that came down outside the content. Noted at once, since a tap may destroy its target."""
        self._mouse: Vector | None = None
        self.hovered: Widget | None = None
        root.frame.on(e.TouchBegan, self._began)
        root.frame.on(e.TouchMoved, self._moved)
        root.frame.on(e.TouchEnded, self._ended)
        root.frame.on(e.TouchCancelled, lambda touch: self._cancel_finger(touch.id))
        root.frame.on(e.Tap, self._tapped)
        root.frame.on(e.Wheel, self._wheel)
        root.frame.on(e.Hover, lambda hover: self._hover_at(hover.position))
        root.frame.on(e.HoverEnded, lambda _: self._hover_at(None))

    def cancel(self) -> None:
        for touch_id in list(self._fingers):
            self._cancel_finger(touch_id)
        self._hover_at(None)

    def update_hover(self) -> None:
        """Finds the hovered widget again, after widgets have moved under a still mouse."""
        if self._mouse is not None and 0 not in self._fingers:
            self._hover_at(self._mouse)

    def can_pinch(self, touch_id: int) -> bool:
        return touch_id in self._fingers and not self._fingers[touch_id].is_reserved

    def route(self, gesture: e.Touch, listeners: Collection[object]) -> Widget | None:
        """Chooses the one widget that receives the gesture. The finger then has no other effect."""
        if (finger := self._fingers.get(gesture.id)) is None:
            return None
        match gesture:
            case e.Tap() | e.DoubleTap():
                finger.is_tap = True
                return tap_listener(finger, gesture, listeners)
            case e.DragBegan():
                return self._route_drag(finger, gesture, listeners)
            case e.PinchBegan():
                finger.drag_owner = None
                self._cancel_holder(finger)
                return innermost_listener(finger, listeners)
            case e.Swipe() if finger.drag_owner is not None:
                return finger.drag_owner
            case e.LongPress() if finger.catcher is not None:
                return None
        winner = innermost_listener(finger, listeners)
        # A node that is no widget hears the gesture whatever is decided here.
        finger.is_consumed |= winner is not None or not all(isinstance(node, Widget) for node in listeners)
        return winner

    def _began(self, touch: e.Touch) -> None:
        self._cancel_finger(touch.id)  # Its last end was missed if the input system was stopped meanwhile.
        touched, manager = self._root.widget_at(touch.position), self._root.focus_manager
        self._outside.discard(touch.id)
        if touched in (None, self._root):
            self._outside.add(touch.id)
        manager.take_from_others()
        if touched is None:
            manager.move_to(None)
            return
        finger = self._fingers[touch.id] = Finger(touched, touch)
        catchers = [
            widget for widget in touched.lineage() if is_active(widget) and widget.catches_touch(touch)
        ]
        finger.catcher = catchers[-1] if catchers else None
        holder = finger.catcher or _control(touched)
        focused = holder if holder and holder.keeps_focus else None
        finger.gave_focus = focused is not None and focused is not manager.focused
        if holder is not None:
            finger.local_start = holder.from_screen(touch.position)
        manager.move_to(focused)
        if holder is not None:
            self._set_holder(finger, touch, holder)

    def _moved(self, touch: e.Touch) -> None:
        if (finger := self._fingers.get(touch.id)) is None:
            return
        if (holder := self._holder(finger, touch)) is None:
            if finger.drag_owner is not None and finger.drag_owner.changes_fingers:
                (x, y), (across, up) = touch.position, touch.delta
                self._set_holder(finger, replace(touch, start=(x - across, y - up)), finger.drag_owner)
        elif holder.shares_finger and (reached := self._slid_to(touch)):
            self._cancel_holder(finger)
            self._set_holder(finger, touch, reached)
        else:
            holder.touch_moved(touch)

    def _slid_to(self, touch: e.Touch) -> Widget | None:
        control = self._control_at(touch.position)
        return control if control and control.shares_finger and control not in self._held() else None

    def _route_drag(self, finger: Finger, touch: e.Touch, listeners: Collection[object]) -> Widget | None:
        holder = self._holder(finger, touch)
        if touch.id not in self._fingers:
            return None
        owner, follows, ends_press = route_drag(finger, touch, listeners, self._held() - {holder})
        if follows and owner is not None:
            finger.is_consumed &= owner.acts_while_held
            if owner is not holder:
                self._cancel_holder(finger)
                self._set_holder(finger, touch, owner)
        elif ends_press:
            self._cancel_holder(finger)
        finger.drag_owner = owner
        return owner

    def _ended(self, touch: e.Touch) -> None:
        if self._mouse is not None and touch.id == 0:
            self._mouse = touch.position
        if (finger := self._fingers.get(touch.id)) is None:
            return
        holder = self._holder(finger, touch)
        self._fingers.pop(touch.id, None)
        if holder is None:
            return
        if finger.is_consumed:
            holder.touch_cancelled(touch)
        else:
            holder.touch_ended(
                _shifted_with_holder(touch, finger.local_start, holder) if finger.is_tap else touch
            )

    def _tapped(self, tap: e.Touch) -> None:
        root = self._root
        if root.dismiss and root.takes_input and tap.id in self._outside:
            root.go_back()

    def _wheel(self, wheel: e.Wheel) -> None:
        touched = self._root.widget_at(wheel.position)
        for widget in touched.lineage() if touched else ():
            if is_active(widget) and widget.handle_wheel(wheel.notches):
                return

    def _set_holder(self, finger: Finger, touch: e.Touch, widget: Widget) -> None:
        """Checks first, since an earlier listener may have closed the window or destroyed the widget."""
        if self._fingers.get(touch.id) is finger and is_active(widget) and widget not in self._held():
            finger.holder, finger.last = widget, touch
            widget.touch_began(touch)

    def _held(self) -> set[Widget]:
        return {finger.holder for finger in self._fingers.values() if finger.holder is not None}

    def _holder(self, finger: Finger, touch: e.Touch) -> Widget | None:
        """The touch is cancelled if its holder is destroyed, hidden, disabled or at no finite position."""
        finger.last, holder = touch, finger.holder
        if holder is None or (is_active(holder) and holder.shown and _has_finite_position(holder, touch)):
            return holder
        self._cancel_finger(touch.id)
        finger.drag_owner = None
        return None

    def _cancel_finger(self, touch_id: int) -> None:
        if finger := self._fingers.pop(touch_id, None):
            self._cancel_holder(finger)

    def _cancel_holder(self, finger: Finger) -> None:
        """Cancels the holder's touch, so it is not clicked, and takes back the focus that the touch gave."""
        holder, finger.holder = finger.holder, None
        if holder is not None and holder.alive:
            holder.touch_cancelled(finger.last)
            manager = self._root.focus_manager
            if finger.gave_focus and not finger.is_consumed and manager.focused is holder:
                manager.move_to(None)

    def _control_at(self, point: Vector) -> Widget | None:
        touched = self._root.widget_at(point)
        return _control(touched) if touched else None

    def _hover_at(self, mouse: Vector | None) -> None:
        self._mouse = mouse
        widget = self._control_at(mouse) if mouse else None
        if widget is not self.hovered:
            before, self.hovered = self.hovered, widget
            if before is not None:
                before.set_state("hover", False)
            if widget is not None:
                widget.set_state("hover", True)


def _has_finite_position(widget: Widget, touch: e.Touch) -> bool:
    return math.isfinite(sum(widget.from_screen(touch.position)))


def _control(touched: Widget) -> Widget | None:
    """The innermost interactive widget. If that is disabled there is none: its ancestors get nothing."""
    control = next((widget for widget in touched.lineage() if widget.interactive), None)
    return control if control and is_active(control) else None


def _shifted_with_holder(tap: e.Touch, local_start: Vector, holder: Widget) -> e.Touch:
    """Shifts the end of a tap as far as its widget has moved, so a widget that slid away is still hit."""
    (x, y), (start_x, start_y), (now_x, now_y) = tap.position, tap.start, holder.to_screen(local_start)
    if math.dist(tap.start, (now_x, now_y)) < 0.5:
        return tap
    return replace(tap, position=(x + now_x - start_x, y + now_y - start_y))
