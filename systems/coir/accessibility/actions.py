"""Does what a screen reader asks, by the same calls as a finger or a key."""

import math
from typing import Any

from coir import gui
from coir.core.input_events import Tap
from coir.gui.access import move_slider, select_link
from coir.gui.widgets.text.keyboard import Keyboard
from coir.platform.accessibility import Element
from coir.scene.nodes.node import Node


def act(element: Element, action: str, value: Any) -> None:
    """The element must come from the current tree, and must offer the action."""
    widget = element.node
    if not isinstance(widget, gui.Widget):
        _tap(widget)
        return
    if isinstance(widget, gui.RichText) and element.part and action != "reveal":
        select_link(widget, element.part - 1)
    match action, widget, value:
        case "click", gui.TextField() as field, _:
            field.edit()
        case "click", _, _:
            widget.try_activate()
        case "focus", _, _:
            widget.focus()
        case "reveal", _, _:
            for ancestor in list(widget.lineage())[1:]:
                ancestor.reveal(widget)
        case "increase" | "decrease", _, _:
            widget.nudge("right" if action == "increase" else "left")
        case "set", gui.Slider() as slider, int() | float() if slider.max != slider.min and math.isfinite(
            value
        ):
            move_slider(slider, value)
        case "set", gui.TextField() as field, "":
            field.commit("text", "")
        case "set", gui.TextField() as field, str():
            field.select_all()
            field.insert(value)
        case "select", gui.TextField() as field, [int(anchor), int(caret)]:
            field.select(anchor, caret)


def types_secret(element: Element) -> bool:
    """Whether the element is a key of an on-screen keyboard that is typing a password."""
    lineage = element.node.lineage() if isinstance(element.node, gui.Widget) else ()
    return any(isinstance(widget, Keyboard) and widget.for_secret for widget in lineage)


def _tap(node: Node) -> None:
    (width, height), (across, up) = node.size, node.anchor
    middle = node.to_screen(((0.5 - across) * width, (0.5 - up) * height))
    node.emit(Tap(0, middle, middle, (0, 0), (0, 0)))
