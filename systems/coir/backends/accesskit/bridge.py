"""Numbers the elements for AccessKit, sends it what has changed, and reads its requests."""

from collections import deque
from collections.abc import Callable
from itertools import count
from typing import Any

import accesskit

from coir.backends.accesskit.adapters import Adapter
from coir.backends.accesskit.nodes import ACTIONS, accesskit_nodes
from coir.platform.accessibility import Element
from coir.platform.window import Window

MAX_WAITING = 256
"""The most requests that wait for a frame. Further ones are dropped."""

Key = tuple[object, int]


class Bridge:
    """`on_request` is called from any thread, once for each request that `next_request` will give."""

    def __init__(self, window: Window, on_request: Callable[[], object]) -> None:
        self._window, self._on_request = window, on_request
        self._requests: deque[Any] = deque()
        self._numbers = count(0, 2)  # The odd ones are for the text inside an element.
        self._shown: dict[Key, tuple[int, Element, list[int]]] = {}
        self._session = self._focus = -1
        self._window_state: object = None
        self.adapter = Adapter(window, self._queue_request)

    def show(self, root: Element, window_focused: bool) -> None:
        if (session := self.adapter.session) != self._session:
            self._session, self._shown, self._window_state = session, {}, None
        elements = list(root.subtree())
        ids = {element.key: self._number(element) for element in elements}
        now = {e.key: (ids[e.key], e, [ids[child.key] for child in e.children]) for e in elements}
        changed = [entry for key, entry in now.items() if entry != self._shown.get(key)]
        focus = ids[_focused(elements).key]
        if changed or focus != self._focus:
            update = accesskit.TreeUpdate(focus)
            update.nodes = [node for entry in changed for node in accesskit_nodes(*entry)]
            update.tree = accesskit.Tree(ids[root.key])
            update.tree.toolkit_name = "Coir"
            self.adapter.update(session, update)
        self._shown, self._focus = now, focus
        if (state := (window_focused, *self._window.location, *self._window.pixels)) != self._window_state:
            self._window_state = state
            self.adapter.follow_window(session, *state)

    def next_request(self) -> tuple[Key | None, str, object] | None:
        """Returns the element's key (None if it has gone), the action, and the action's value."""
        if not self._requests:
            return None
        request = self._requests.popleft()
        key = next((key for key, (number, *_) in self._shown.items() if number == request.target), None)
        action = next((name for name, known in ACTIONS.items() if known == request.action), "")
        value = request.data[1] if request.data else None
        if isinstance(value, accesskit.TextSelection):
            value = [value.anchor.character_index, value.focus.character_index]
        return key, action, value if isinstance(value, str | float | list) else None

    def _queue_request(self, request: Any) -> None:
        if len(self._requests) < MAX_WAITING:
            self._requests.append(request)
            self._on_request()

    def _number(self, element: Element) -> int:
        """AT-SPI clients ask only once what an element can do, so it gets a new id if that changes."""
        known = self._shown.get(element.key)
        return known[0] if known and _abilities(known[1]) == _abilities(element) else next(self._numbers)


def _abilities(element: Element) -> object:
    return element.role, "click" in element.actions, element.limits is None


def _focused(elements: list[Element]) -> Element:
    """If nothing has the focus, a dialog takes it, so that the dialog is read out when it opens."""
    focused = [element for element in elements if "focused" in element.states]
    return (focused or [element for element in elements if element.role == "dialog"] or elements[:1])[-1]
