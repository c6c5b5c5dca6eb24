"""Decides which one of the widgets under a finger gets each gesture."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from coir.core.input_events import Swipe, Touch
from coir.core.kinds import Vector
from coir.gui.widget import Widget


@dataclass(slots=True)
class Finger:
    """A finger that is down on a window's widgets."""

    touched: Widget
    """The widget under it when it came down, whether or not that reacts."""
    last: Touch
    holder: Widget | None = None
    """The widget whose `touch_` methods follow it."""
    local_start: Vector = (0, 0)
    """Where the finger came down, in the holder's own coordinates."""
    catcher: Widget | None = None
    """The coasting view that the finger stopped, if any. The finger then makes no tap or long press."""
    drag_owner: Widget | None = None
    gave_focus: bool = False
    is_tap: bool = False
    is_consumed: bool = False
    """Whether a listener has received a gesture from the finger, so that lifting it must not click."""

    @property
    def is_reserved(self) -> bool:
        """Whether it operates a control such as a joystick, and so makes no gesture for the ancestors."""
        return self.holder is not None and self.holder.acts_while_held


class DragRoute(NamedTuple):
    owner: Widget | None
    follows: bool = False
    """Whether the owner follows the finger with its `touch_` methods. If not, it only listens."""
    ends_press: bool = True


def is_active(widget: Widget) -> bool:
    return widget.alive and "disabled" not in widget.states


def innermost_listener(finger: Finger, listeners: Collection[object]) -> Widget | None:
    for widget in finger.touched.lineage():
        if widget in listeners and is_active(widget):
            return widget
        if widget is finger.holder and finger.is_reserved:
            break
    return None


def tap_listener(finger: Finger, tap: Touch, listeners: Collection[object]) -> Widget | None:
    """The innermost listener, unless a control inside it uses the tap and is not `part_of` it."""
    if finger.catcher or (listener := innermost_listener(finger, listeners)) is None:
        return None
    for widget in finger.touched.lineage():
        if widget is listener:
            break
        if widget._keeps_tap(tap) and widget.part_of not in [*listener.lineage()]:
            return None
    return listener


def route_drag(
    finger: Finger, touch: Touch, listeners: Collection[object], held: Collection[Widget]
) -> DragRoute:
    """Picks the innermost widget that wants the drag or listens for it. Other fingers hold `held`."""
    lineage = [widget for widget in finger.touched.lineage() if is_active(widget)]
    if (catcher := finger.catcher) is not None and catcher in lineage:
        # The finger only meant to stop the view. Inside it, only a view that scrolls the other way counts.
        inside = lineage[: lineage.index(catcher)]
        views = [widget for widget in inside if _follows_drags(widget) and not widget.is_control]
        lineage = (views if catcher.yields_drag(touch) else []) + lineage[len(inside) :]
    swipe_listeners = finger.touched._gui.events.targets(Swipe)
    has_listener = any(widget in listeners or widget in swipe_listeners for widget in lineage)
    listener, yielded = innermost_listener(finger, [w for w in lineage if w in listeners]), False
    for widget in lineage:
        if not _follows_drags(widget):
            if widget in listeners and listener is not None:
                return DragRoute(widget, ends_press=not finger.is_reserved)
        elif has_listener and widget.yields_drag(touch):
            if widget.is_control and widget is listener:
                return DragRoute(widget)
            yielded = True
        elif widget in held or widget.wants_drag(touch):
            return DragRoute(widget, follows=True)
    return DragRoute(listener, ends_press=(yielded or listener is not None) and not finger.is_reserved)


def scrolls_instead(widget: Widget, touch: Touch) -> bool:
    """For a widget that drags sideways: whether this drag is mostly vertical and an ancestor wants it."""
    across, down = (abs(now - start) for now, start in zip(touch.position, touch.start, strict=True))
    return across < down and any(outer.wants_drag(touch) for outer in widget.lineage() if outer is not widget)


def _follows_drags(widget: Widget) -> bool:
    return type(widget).wants_drag is not Widget.wants_drag
