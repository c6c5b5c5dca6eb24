"""Unpacks what lua/parcels.lua sends: plain values, and a code for each thing to do."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from coir.core.errors import CoirError
from coir.script.scope import Scope
from coir.script.services import ACTION_MAKERS
from coir.script.values import Callback

_VALUE, _TEXT, CALLBACK, _OPEN, _CLOSE_LIST, _CLOSE_DICT = b".'f(]}"
"""Any other code closes an action: its name, file and line, and then its arguments."""

Unpacked = list[list[Any]]
"""The values so far, and then those of each table or action that is still open."""


def unpack(
    lists: Unpacked, codes: bytes, values: Sequence[Any], callbacks: list[Callback], scope: Scope
) -> list[Any]:
    """Adds to `lists`, and returns the last. `callbacks` are taken from the end."""
    items, place = lists[-1], 0
    for code in codes:
        if code == _VALUE:
            items.append(values[place])
            place += 1
        elif code == _TEXT:
            items.append(values[place].decode("utf-8", "replace"))  # string.sub can cut a character in two.
            place += 1
        elif code == _OPEN:
            lists.append(items := [])
        elif code == CALLBACK:
            items.append(callbacks.pop())
        else:
            closed, items = lists.pop(), lists[-1]
            if code == _CLOSE_LIST:
                items.append(closed)
            elif code == _CLOSE_DICT:
                items.append(dict(zip(pairs := iter(closed), pairs, strict=True)))
            else:
                items.append(_action(closed, scope))
    return items


def _action(items: list[Any], scope: Scope) -> object:
    try:
        return ACTION_MAKERS[items[0]]((), items[3:])
    except CoirError as error:
        if path := scope.files.get(items[1][1:].decode("utf-8", "replace")):
            error.path, error.line = path, items[2]
        raise
