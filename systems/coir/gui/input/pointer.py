"""Hands a window's touches, hover and wheel to its widgets."""

from __future__ import annotations

import math
from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from coir.core import input_events as e
from coir.core.kinds import Vector
from coir.gui.input.gestures import Finger, award_drag, innermost_listener, is_active, tap_listener
from coir.gui.widget import Widget

if TYPE_CHECKING:
    from coir.gui.windows.root import Window


class Pointer:
    """Each finger is held by one widget at a time, and each widget by one finger."""

    def __init__(self, root: Window) -> None:
        self._root = root
        self._contacts: dict[int, Finger] = {}
        self._beside: set[int] = set()
        """Fingers that came down beside the content. A tap's target may be gone by the time it is told."""
        self._mouse: Vector | None = None
        self.hovered: Widget | None = None
        root.frame.on(e.TouchBegan, self._began)
        root.frame.on(e.TouchMoved, self._moved)
        root.frame.on(e.TouchEnded, self._ended)
        root.frame.on(e.TouchCancelled, lambda touch: self._let_go(touch.id))
        root.frame.on(e.Tap, self._tapped)
        root.frame.on(e.Wheel, self._wheel)
        root.frame.on(e.Hover, lambda hover: self._point_at(hover.position))
        root.frame.on(e.HoverEnded, lambda _: self._point_at(None))

    def cancel(self) -> None:
        for finger in list(self._contacts):
            self._let_go(finger)
        self._point_at(None)

    def look_again(self) -> None:
        """The widgets have moved under a mouse that has not."""
        if self._mouse is not None and 0 not in self._contacts:
            self._point_at(self._mouse)

    def can_pinch(self, finger: int) -> bool:
        return finger in self._contacts and not self._contacts[finger].is_reserved

    def award(self, gesture: e.Touch, listeners: Collection[object]) -> Widget | None:
        """The one widget that hears the gesture. The finger then has no other effect."""
        if (contact := self._contacts.get(gesture.id)) is None:
            return None
        match gesture:
            case e.Tap() | e.DoubleTap():
                contact.is_tap = True
                return tap_listener(contact, gesture, listeners)
            case e.DragBegan():
                return self._award_drag(contact, gesture, listeners)
            case e.PinchBegan():
                contact.drag_owner = None
                self._take_away(contact)
                return innermost_listener(contact, listeners)
            case e.Swipe() if contact.drag_owner is not None:
                return contact.drag_owner
            case e.LongPress() if contact.catcher is not None:
                return None
        winner = innermost_listener(contact, listeners)
        # A node that is no widget hears the gesture whatever is decided here.
        contact.is_spent |= winner is not None or not all(isinstance(node, Widget) for node in listeners)
        return winner

    def _began(self, touch: e.Touch) -> None:
        self._let_go(touch.id)  # Its last end went unheard if the input system was stopped meanwhile.
        touched, keeper = self._root.widget_at(touch.position), self._root.focus_keeper
        self._beside.discard(touch.id)
        if touched in (None, self._root):
            self._beside.add(touch.id)
        keeper.take_from_others()
        if touched is None:
            keeper.move_to(None)
            return
        contact = self._contacts[touch.id] = Finger(touched, touch)
        catchers = [
            widget for widget in touched.lineage() if is_active(widget) and widget.catches_touch(touch)
        ]
        contact.catcher = catchers[-1] if catchers else None
        holder = contact.catcher or _control(touched)
        focused = holder if holder and holder.keeps_focus else None
        contact.gave_focus = focused is not None and focused is not keeper.focused
        if holder is not None:
            contact.grip = holder.from_screen(touch.position)
        keeper.move_to(focused)
        if holder is not None:
            self._give(contact, touch, holder)

    def _moved(self, touch: e.Touch) -> None:
        if (contact := self._contacts.get(touch.id)) is None:
            return
        if (holder := self._holder(contact, touch)) is None:
            if contact.drag_owner is not None and contact.drag_owner.changes_fingers:
                (x, y), (across, up) = touch.position, touch.delta
                self._give(contact, replace(touch, start=(x - across, y - up)), contact.drag_owner)
        elif holder.shares_finger and (reached := self._slid_to(touch)):
            self._take_away(contact)
            self._give(contact, touch, reached)
        else:
            holder.touch_moved(touch)

    def _slid_to(self, touch: e.Touch) -> Widget | None:
        control = self._control_at(touch.position)
        return control if control and control.shares_finger and control not in self._held() else None

    def _award_drag(self, contact: Finger, touch: e.Touch, listeners: Collection[object]) -> Widget | None:
        holder = self._holder(contact, touch)
        if touch.id not in self._contacts:
            return None
        owner, follows, ends_press = award_drag(contact, touch, listeners, self._held() - {holder})
        if follows and owner is not None:
            contact.is_spent &= owner.acts_while_held
            if owner is not holder:
                self._take_away(contact)
                self._give(contact, touch, owner)
        elif ends_press:
            self._take_away(contact)
        contact.drag_owner = owner
        return owner

    def _ended(self, touch: e.Touch) -> None:
        if self._mouse is not None and touch.id == 0:
            self._mouse = touch.position
        if (contact := self._contacts.get(touch.id)) is None:
            return
        holder = self._holder(contact, touch)
        self._contacts.pop(touch.id, None)
        if holder is None:
            return
        if contact.is_spent:
            holder.touch_cancelled(touch)
        else:
            holder.touch_ended(_moved_along(touch, contact.grip, holder) if contact.is_tap else touch)

    def _tapped(self, tap: e.Touch) -> None:
        root = self._root
        if root.dismiss and root.takes_input and tap.id in self._beside:
            root.go_back()

    def _wheel(self, wheel: e.Wheel) -> None:
        touched = self._root.widget_at(wheel.position)
        for widget in touched.lineage() if touched else ():
            if is_active(widget) and widget.handle_wheel(wheel.notches):
                return

    def _give(self, contact: Finger, touch: e.Touch, widget: Widget) -> None:
        """What has just heard of this finger may have closed the window, or destroyed the widget."""
        if self._contacts.get(touch.id) is contact and is_active(widget) and widget not in self._held():
            contact.holder, contact.last = widget, touch
            widget.touch_began(touch)

    def _held(self) -> set[Widget]:
        return {contact.holder for contact in self._contacts.values() if contact.holder is not None}

    def _holder(self, contact: Finger, touch: e.Touch) -> Widget | None:
        """One that is destroyed, hidden, disabled or at a bad position loses the touch for good."""
        contact.last, holder = touch, contact.holder
        if holder is None or (is_active(holder) and holder.shown and _has_place(holder, touch)):
            return holder
        self._let_go(touch.id)
        contact.drag_owner = None
        return None

    def _let_go(self, finger: int) -> None:
        if contact := self._contacts.pop(finger, None):
            self._take_away(contact)

    def _take_away(self, contact: Finger) -> None:
        """Its holder gets no click from it, and gives back the focus that it got from it."""
        holder, contact.holder = contact.holder, None
        if holder is not None and holder.alive:
            holder.touch_cancelled(contact.last)
            keeper = self._root.focus_keeper
            if contact.gave_focus and not contact.is_spent and keeper.focused is holder:
                keeper.move_to(None)

    def _control_at(self, point: Vector) -> Widget | None:
        touched = self._root.widget_at(point)
        return _control(touched) if touched else None

    def _point_at(self, mouse: Vector | None) -> None:
        self._mouse = mouse
        widget = self._control_at(mouse) if mouse else None
        if widget is not self.hovered:
            before, self.hovered = self.hovered, widget
            if before is not None:
                before.set_state("hover", False)
            if widget is not None:
                widget.set_state("hover", True)


def _has_place(widget: Widget, touch: e.Touch) -> bool:
    return math.isfinite(sum(widget.from_screen(touch.position)))


def _control(touched: Widget) -> Widget | None:
    """The innermost widget that reacts. A disabled one hands nothing on to those round it."""
    control = next((widget for widget in touched.lineage() if widget.interactive), None)
    return control if control and is_active(control) else None


def _moved_along(tap: e.Touch, grip: Vector, holder: Widget) -> e.Touch:
    """The end of a tap, moved as far as its widget has moved, so that one that slides away is still hit."""
    (x, y), (start_x, start_y), (grip_x, grip_y) = tap.position, tap.start, holder.to_screen(grip)
    if math.dist(tap.start, (grip_x, grip_y)) < 0.5:
        return tap
    return replace(tap, position=(x + grip_x - start_x, y + grip_y - start_y))
