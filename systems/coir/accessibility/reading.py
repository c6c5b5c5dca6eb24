"""Turns what is on screen into a tree of elements. It changes nothing."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from coir import gui
from coir.accessibility import roles
from coir.core.input_events import Tap
from coir.gui.access import selected_link, selection_of
from coir.gui.widgets.scrolling.list_row import ListRow
from coir.gui.widgets.text.line_editor import one_line
from coir.gui.windows.window import IWindow
from coir.platform.accessibility import CHOICES, FIELDS, GAUGES, LIVE, TOGGLES, Element
from coir.scene.access import children_of, lineage_of, rows_of
from coir.scene.nodes.node import Node
from coir.scene.store.transform import Floats, world_bounds

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem

MAX_OBJECTS = 1000
_NAMED_BY_NEIGHBOUR = (*GAUGES, *FIELDS, *TOGGLES, "dropdown", "radio-group")


def read_screen(engine: EngineSystem, extras: Iterable[Element] = ()) -> Element:
    """What a modal or opaque window covers is left out, as a finger cannot reach it either."""
    windows = [window for window in engine.windows if window.is_shown]
    covers = [place for place, window in enumerate(windows) if window.is_modal or window.root.solid]
    root = Element(engine.scene, "window", one_line(engine.variables["app.title"]))
    root.children = [] if covers else _objects(engine)
    for window in windows[covers[-1] if covers else 0 :]:
        root.children += _window(window)
    root.children += extras
    elements = list(root.subtree())
    for element, box in zip(
        elements, _bounds(engine, [each.node for each in elements]).tolist(), strict=True
    ):
        element.bounds = tuple(box)
    return root


def _objects(engine: EngineSystem) -> list[Element]:
    """The labelled nodes of the scene that are in view, oldest label first."""
    nodes = [node for node in engine.stage.spoken if node.alive and not isinstance(node, gui.Widget)]
    (left, top, right, bottom), (width, height) = _bounds(engine, nodes).T, engine.viewport.pixels
    in_view = (right >= 0) & (left <= width) & (bottom >= 0) & (top <= height)
    tappable, found = engine.events.targets(Tap), []
    for node in map(nodes.__getitem__, np.flatnonzero(in_view).tolist()):
        name, role = one_line(node.spoken), node.spoken_role
        if role == "auto":
            role = "button" if node in tappable else "label" if roles.text_of(node) else "image"
        elif not name:
            name = roles.text_of(node)
        lineage = lineage_of(node)
        if (
            name
            and node.shown
            and lineage[-1] is engine.scene
            and all(n.spoken_role != "none" for n in lineage)
        ):
            element = Element(node, role, name, actions=("click",) * (node in tappable))
            found.append(_with_role_details(element, checked=getattr(node, "checked", False) is True))
            if len(found) == MAX_OBJECTS:
                break
    return found


def _window(window: IWindow) -> list[Element]:
    """A window that begins with a heading takes that heading as its name."""
    found = _widget(window.root)
    for element in found:
        if (first := next((e for e in element.subtree() if e.name), None)) and first.role == "heading":
            element.name = first.name
    return found


def _widget(widget: gui.Widget) -> list[Element]:
    """A widget with no role is replaced by its children."""
    if not widget.visible or (role := roles.role_of(widget)) == "none":
        return []
    children = _children(widget)
    if not role or (role == "scroller" and isinstance(widget.parent, gui.Tabs)):
        return children
    element = Element(widget, role, one_line(widget.spoken), children=children)
    if role in (*FIELDS, "dropdown"):
        element.value = roles.text_of(widget)
    elif not element.name:
        element.name = roles.text_of(widget)
    if role in roles.NAMED_BY_CONTENT:
        element.name = element.name or " ".join(filter(None, (child.name for child in children)))
        element.children = [child for child in children if child.role not in ("label", "heading", "image")]
    if role in ("label", "heading", *LIVE) and not element.name:
        return children
    if role == "button" and not element.name:
        element.name = one_line(widget.name)
    element.actions = _actions(widget, role)
    element.states = tuple(state for state in ("focused", "disabled") if state in widget.states)
    _add_widget_details(element, widget)
    return [_with_role_details(element, checked="checked" in widget.states)]


def _children(widget: gui.Widget) -> list[Element]:
    inside = [child for child in children_of(widget) if isinstance(child, gui.Widget)]
    if inside and isinstance(inside[0], ListRow):
        rows = [row for row in inside if isinstance(row, ListRow) and row.index >= 0]
        inside = [*sorted(rows, key=lambda row: row.index)]
    elif inside and (pages := _pages_of(widget)):
        inside = [page for page in inside if not pages.conceals(page)]
    found = [element for child in inside for element in _widget(child)]
    for before, element in zip([None, *found], found, strict=False):
        if not element.name and element.role in _NAMED_BY_NEIGHBOUR:
            placeholder = one_line(getattr(element.node, "placeholder", ""))
            element.name = placeholder or (before.name if before and before.role == "label" else "")
    return found


def _pages_of(container: gui.Widget) -> gui.PageView | None:
    return next(
        (w for w in container.lineage() if isinstance(w, gui.PageView) and w.container is container), None
    )


def _actions(widget: gui.Widget, role: str) -> tuple[str, ...]:
    if "disabled" in widget.states:
        return ("reveal",)
    actions = ("reveal", "focus") if widget.focusable else ("reveal",)
    if role in FIELDS:
        # What a screen reader sets is recorded with a run, so a password can only be typed.
        return (*actions, "click", "select", *["set"] * (role == "field"))
    if isinstance(widget, gui.Slider):
        return (*actions, "set", "increase", "decrease")
    if role == "slider":
        return (*actions, "increase", "decrease")
    return (*actions, "click") if widget.interactive else actions


def _add_widget_details(element: Element, widget: gui.Widget) -> None:
    if isinstance(widget, ListRow):
        element.place = widget.index
    elif isinstance(widget, gui.ListView):
        element.count = len(widget.items)
    elif isinstance(widget, gui.TextField) and element.role in FIELDS:
        element.selection = selection_of(widget)
    elif isinstance(widget, gui.Dropdown):
        element.states += ("expanded",) * widget.is_open
        element.children = [Element(widget, "option", roles.text_of(widget), 1, states=("selected",))]
    elif isinstance(widget, gui.RichText):
        for index, name in enumerate(roles.links_of(widget)):
            link = Element(widget, "link", name, index + 1, actions=element.actions)
            link.states = tuple(s for s in element.states if s != "focused" or index == selected_link(widget))
            element.children.append(link)
        if element.children:
            element.states, element.actions = (), ("reveal",)


def _with_role_details(element: Element, *, checked: bool) -> Element:
    """Adds the hint, the checked state and a gauge's value, which a node of any class can have."""
    node, role = element.node, element.role
    element.hint = one_line(node.spoken_hint)
    if checked and role in (*TOGGLES, *CHOICES):
        element.states += ("checked" if role in TOGGLES else "selected",)
    value = getattr(node, "value", None)
    if role in GAUGES and isinstance(value, int | float) and not getattr(node, "spin", False):
        low, high = sorted((getattr(node, "min", 0), getattr(node, "max", 1)))
        element.value, element.limits = min(max(value, low), high), (low, high)
    return element


def _bounds(engine: EngineSystem, nodes: Sequence[Node]) -> Floats:
    viewport, rows = engine.viewport, rows_of(nodes)
    left, bottom, right, top = world_bounds(engine.stage.store, rows, screen=True) * viewport.scale
    x, y = viewport.origin[0], viewport.pixels[1] - viewport.origin[1]
    boxes: Floats = np.array([x + left, y - top, x + right, y - bottom]).T
    return np.nan_to_num(boxes.round())
