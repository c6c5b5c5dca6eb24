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
    grip: Vector = (0, 0)
    """Where it came down, in the holder's own coordinates."""
    catcher: Widget | None = None
    """The moving widget that it stopped. It then makes no tap or long press."""
    drag_owner: Widget | None = None
    gave_focus: bool = False
    is_tap: bool = False
    is_spent: bool = False
    """Whether a listener has had a gesture from it, so that its lifting must do nothing more."""

    @property
    def is_reserved(self) -> bool:
        """Whether it works a control such as a joystick, so that it is no gesture for those round that."""
        return self.holder is not None and self.holder.acts_while_held


class DragAward(NamedTuple):
    owner: Widget | None
    follows: bool = False
    """Whether the owner follows the finger with its `touch_` methods. If not, it only listens."""
    ends_press: bool = True


def is_active(widget: Widget) -> bool:
    return widget.alive and "disabled" not in widget.states


def innermost_listener(contact: Finger, listeners: Collection[object]) -> Widget | None:
    for widget in contact.touched.lineage():
        if widget in listeners and is_active(widget):
            return widget
        if widget is contact.holder and contact.is_reserved:
            break
    return None


def tap_listener(contact: Finger, tap: Touch, listeners: Collection[object]) -> Widget | None:
    """A control keeps its taps from the widgets round it, except those of the whole that it is part of."""
    if contact.catcher or (listener := innermost_listener(contact, listeners)) is None:
        return None
    for widget in contact.touched.lineage():
        if widget is listener:
            break
        if widget._keeps_tap(tap) and widget.part_of not in [*listener.lineage()]:
            return None
    return listener


def award_drag(
    contact: Finger, touch: Touch, listeners: Collection[object], held: Collection[Widget]
) -> DragAward:
    """To the innermost widget that wants it or listens for it. `held` are those that other fingers hold."""
    lineage = [widget for widget in contact.touched.lineage() if is_active(widget)]
    if (catcher := contact.catcher) is not None and catcher in lineage:
        # The finger was not aimed at what is inside. Only a view that scrolls the other way may have it.
        inside = lineage[: lineage.index(catcher)]
        views = [widget for widget in inside if _follows_drags(widget) and not widget.is_control]
        lineage = (views if catcher.yields_drag(touch) else []) + lineage[len(inside) :]
    swipe_listeners = contact.touched._gui.events.targets(Swipe)
    is_heard = any(widget in listeners or widget in swipe_listeners for widget in lineage)
    listener, yielded = innermost_listener(contact, [w for w in lineage if w in listeners]), False
    for widget in lineage:
        if not _follows_drags(widget):
            if widget in listeners and listener is not None:
                return DragAward(widget, ends_press=not contact.is_reserved)
        elif is_heard and widget.yields_drag(touch):
            yielded = True
        elif widget in held or widget.wants_drag(touch):
            return DragAward(widget, follows=True)
    return DragAward(listener, ends_press=(yielded or listener is not None) and not contact.is_reserved)


def _follows_drags(widget: Widget) -> bool:
    return type(widget).wants_drag is not Widget.wants_drag
