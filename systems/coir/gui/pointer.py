"""Hands a window's touches, hover and wheel to its widgets."""

from __future__ import annotations

from typing import TYPE_CHECKING

from coir.core import input_events as e
from coir.core.kinds import Vector

if TYPE_CHECKING:
    from coir.gui.root import Window
    from coir.gui.widget import Widget


class Pointer:
    """Each finger is held by one widget at a time, and each widget by one finger."""

    def __init__(self, root: Window) -> None:
        self._root = root
        self._touched: dict[int, Widget] = {}
        """The widget under each finger when it came down, whether or not it reacts."""
        self._holders: dict[int, tuple[Widget, e.Touch]] = {}
        self._beside: set[int] = set()
        """Fingers that came down beside the content. A tap's target may be gone by the time it is told."""
        self._mouse: Vector | None = None
        self.hovered: Widget | None = None
        root.frame.on(e.TouchBegan, self._began)
        root.frame.on(e.TouchMoved, self._moved)
        root.frame.on(e.DragBegan, self._drag_began)
        root.frame.on(e.TouchEnded, self._ended)
        root.frame.on(e.TouchCancelled, lambda touch: self._let_go(touch.id))
        root.frame.on(e.Tap, self._tapped)
        root.frame.on(e.Wheel, self._wheel)
        root.frame.on(e.Hover, lambda hover: self._point_at(hover.position))
        root.frame.on(e.HoverEnded, lambda _: self._point_at(None))

    def cancel(self) -> None:
        for finger in list(self._touched):
            self._let_go(finger)
        self._point_at(None)

    def look_again(self) -> None:
        """The widgets have moved under a mouse that has not."""
        if self._mouse is not None and 0 not in self._touched:
            self._point_at(self._mouse)

    def _began(self, touch: e.Touch) -> None:
        touched = self._root.widget_at(touch.position)
        self._beside.discard(touch.id)
        if touched in (None, self._root):
            self._beside.add(touch.id)
        self._root.focus_keeper.take_from_others()
        if touched is None:
            self._root.focus_keeper.move_to(None)
            return
        self._touched[touch.id] = touched
        catchers = [widget for widget in touched.lineage() if _usable(widget) and widget.catches_touch(touch)]
        holder = catchers[-1] if catchers else _control(touched)
        self._root.focus_keeper.move_to(holder if holder and holder.keeps_focus else None)
        if holder is not None and holder.alive:
            self._give(touch, holder)

    def _moved(self, touch: e.Touch) -> None:
        if (holder := self._holder(touch)) is None:
            return
        if holder.shares_finger and (reached := self._slid_to(touch)):
            self._hand_over(touch, reached)
        else:
            holder.touch_moved(touch)

    def _slid_to(self, touch: e.Touch) -> Widget | None:
        control = self._control_at(touch.position)
        return control if control and control.shares_finger and not self._is_held(control) else None

    def _drag_began(self, touch: e.Touch) -> None:
        if (touched := self._touched.get(touch.id)) is None:
            return
        holder = self._holder(touch)
        taker = next((w for w in (holder or touched).lineage() if _usable(w) and w.wants_drag(touch)), None)
        if taker is not None and taker is not holder:
            self._hand_over(touch, taker)

    def _ended(self, touch: e.Touch) -> None:
        holder = self._holder(touch)
        self._touched.pop(touch.id, None)
        self._holders.pop(touch.id, None)
        if self._mouse is not None and touch.id == 0:
            self._mouse = touch.position
        if holder is not None:
            holder.touch_ended(touch)

    def _tapped(self, tap: e.Touch) -> None:
        root = self._root
        if root.dismiss and root.takes_input and tap.id in self._beside:
            root.go_back()

    def _wheel(self, wheel: e.Wheel) -> None:
        touched = self._root.widget_at(wheel.position)
        for widget in touched.lineage() if touched else ():
            if _usable(widget) and widget.handle_wheel(wheel.notches):
                return

    def _give(self, touch: e.Touch, widget: Widget) -> None:
        if not self._is_held(widget):
            self._holders[touch.id] = widget, touch
            widget.touch_began(touch)

    def _hand_over(self, touch: e.Touch, widget: Widget) -> None:
        """What hears the old holder let go may close the window, or destroy the new one."""
        self._cancel_holder(touch.id)
        if touch.id in self._touched and _usable(widget):
            self._give(touch, widget)

    def _is_held(self, widget: Widget) -> bool:
        return any(widget is holder for holder, _ in self._holders.values())

    def _holder(self, touch: e.Touch) -> Widget | None:
        """One that has been destroyed, hidden or disabled loses the touch, and nothing else gets it."""
        if touch.id not in self._holders:
            return None
        holder, _ = self._holders[touch.id]
        self._holders[touch.id] = holder, touch
        if _usable(holder) and holder.shown:
            return holder
        self._let_go(touch.id)
        return None

    def _let_go(self, finger: int) -> None:
        self._touched.pop(finger, None)
        self._cancel_holder(finger)

    def _cancel_holder(self, finger: int) -> None:
        if finger in self._holders:
            holder, last = self._holders.pop(finger)
            if holder.alive:
                holder.touch_cancelled(last)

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


def _usable(widget: Widget) -> bool:
    return widget.alive and "disabled" not in widget.states


def _control(touched: Widget) -> Widget | None:
    """The innermost widget that reacts. A disabled one hands nothing on to those round it."""
    control = next((widget for widget in touched.lineage() if widget.interactive), None)
    return control if control and _usable(control) else None
