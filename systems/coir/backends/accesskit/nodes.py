"""Converts elements to AccessKit's nodes."""

import re
from collections.abc import Iterator
from typing import Any

import accesskit
from accesskit import Action, Role

from coir.platform.accessibility import CHOICES, LIVE, TOGGLES, Element

ROLES = {
    "window": Role.WINDOW,
    "group": Role.GROUP,
    "dialog": Role.DIALOG,
    "heading": Role.HEADING,
    "label": Role.LABEL,
    "status": Role.STATUS,
    "alert": Role.ALERT,
    "image": Role.IMAGE,
    "button": Role.BUTTON,
    "link": Role.LINK,
    "check-box": Role.CHECK_BOX,
    "switch": Role.SWITCH,
    "radio": Role.RADIO_BUTTON,
    "radio-group": Role.RADIO_GROUP,
    "tab": Role.TAB,
    "tabs": Role.TAB_LIST,
    "slider": Role.SLIDER,
    "progress": Role.PROGRESS_INDICATOR,
    "field": Role.TEXT_INPUT,
    "password": Role.PASSWORD_INPUT,
    "dropdown": Role.COMBO_BOX,
    "list": Role.LIST,
    "item": Role.LIST_ITEM,
    "list-box": Role.LIST_BOX,
    "option": Role.LIST_BOX_OPTION,
    "scroller": Role.SCROLL_VIEW,
}
ACTIONS = {
    "click": Action.CLICK,
    "focus": Action.FOCUS,
    "reveal": Action.SCROLL_INTO_VIEW,
    "set": Action.SET_VALUE,
    "increase": Action.INCREMENT,
    "decrease": Action.DECREMENT,
    "select": Action.SET_TEXT_SELECTION,
}
_WORD = re.compile(r"\S{1,200}\s{0,55}|\s{1,255}")
"""A word and the spaces after it. AccessKit stores its length in one byte."""


def accesskit_nodes(number: int, element: Element, children: list[int]) -> Iterator[tuple[int, Any]]:
    """Yields the element's node. A text field has a second, numbered one higher, that holds its text."""
    role, value, node = element.role, element.value, accesskit.Node(ROLES[element.role])
    node.set_children(children)
    node.set_bounds(accesskit.Rect(*element.bounds))
    if element.name:
        (node.set_value if role == "label" else node.set_label)(element.name)
    if element.hint:
        node.set_description(element.hint)
    for action in element.actions:
        node.add_action(ACTIONS[action])
    _set_states(node, element)
    if element.place is not None:
        node.set_position_in_set(element.place)
    if element.count is not None:
        node.set_size_of_set(element.count)
    if element.limits:
        node.set_numeric_value(value)
        node.set_min_numeric_value(element.limits[0])
        node.set_max_numeric_value(element.limits[1])
    elif isinstance(value, str):
        node.set_value(value)
        if element.selection:
            ends = (accesskit.TextPosition(number + 1, min(end, len(value))) for end in element.selection)
            node.set_text_selection(accesskit.TextSelection(*ends))
            node.push_child(number + 1)
            yield number + 1, _text_run(value)
    yield number, node


def _set_states(node: Any, element: Element) -> None:
    role, states = element.role, element.states
    if "disabled" in states:
        node.set_disabled()
    if role in TOGGLES:
        node.set_toggled(accesskit.Toggled.TRUE if "checked" in states else accesskit.Toggled.FALSE)
    elif role in CHOICES:
        node.set_selected("selected" in states)
    elif role in LIVE:
        node.set_live(accesskit.Live.ASSERTIVE if role == "alert" else accesskit.Live.POLITE)
    elif role == "dropdown":
        node.set_expanded("expanded" in states)
    elif role == "dialog":
        node.set_modal()


def _text_run(text: str) -> Any:
    run = accesskit.Node(Role.TEXT_RUN)
    run.set_value(text)
    run.set_character_lengths([len(character.encode()) for character in text])
    run.set_word_lengths([len(word) for word in _WORD.findall(text)] or [0])
    return run
