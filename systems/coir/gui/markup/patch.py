"""Changes built widgets to follow an edited layout. What the edit did not touch stays as it is."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from coir.core.lifetime import owned_by
from coir.core.properties import declarations
from coir.gui.markup.binding import Binding
from coir.gui.markup.blueprint import Blueprint, unset
from coir.gui.widget import Widget
from coir.scene.access import order_children


def patch(root: Widget, new: Blueprint) -> None:
    """Matches widgets to the new elements by id, wherever that has moved, or else by order and type."""
    _Patch(root).apply(new)


class _Patch:
    def __init__(self, root: Widget) -> None:
        self._root, self._old = root, list(_walk(root._blueprint))
        built = (node for node in root.subtree() if hasattr(node, "_blueprint"))
        self._widgets: dict[Blueprint, Any] = {widget._blueprint: widget for widget in built}
        self._unmatched = dict.fromkeys(self._old[1:])
        counts = Counter(old.name for old in self._old)
        self._by_id = {old.name: old for old in self._old if old.name and counts[old.name] == 1}

    def apply(self, new: Blueprint) -> None:
        self._change(self._root, self._old[0], new)
        for old in self._unmatched:
            if old in self._widgets:
                self._widgets[old].destroy()

    def _change(self, widget: Widget, old: Blueprint, new: Blueprint) -> None:
        for handle in [handle for handle in owned_by(widget) if isinstance(handle, Binding)]:
            handle.cancel()
        was, now = _settings(old), _settings(new)
        for name in [name for name in was if name not in now]:
            unset(widget, name, declarations(new.cls)[name])
        if old.condition and not new.condition:
            widget._enable(True)
        edited = {name: value for name, value in now.items() if name not in was or was[name] != value}
        widget._write_backs, widget._bound_events = {}, new.events
        widget._translated_texts = {
            name: p for name, p in widget._translated_texts.items() if name in now.keys() - edited
        }
        if not new.cls.takes_blueprints:
            self._change_children(widget, old.children, new.children)
        replace(
            new,
            name="",
            others={
                name: v for name, v in edited.items() if name not in new.translatable_texts | new.bindings
            },
            translatable_texts={
                name: p for name, p in new.translatable_texts.items() if name not in widget._translated_texts
            },
            children=new.children if new.cls.takes_blueprints else (),
        ).fill_in(widget)
        widget._blueprint = new

    def _change_children(self, parent: Widget, olds: Sequence[Blueprint], news: Sequence[Blueprint]) -> None:
        pairs, stayed, children = self._match(olds, news), set(olds), []
        for new in news:
            if new not in pairs:
                old = Blueprint(new.cls, new.place, classes=new.classes, attributes=new.attributes)
                widget = old.build(parent)
            elif (widget := self._widgets.get(old := pairs[new])) is None:
                continue  # The game has destroyed it.
            elif old not in stayed:
                widget.parent = parent
            self._change(widget, old, new)
            children.append(widget)
        order_children(parent.container, children)
        parent.container.invalidate_layout()

    def _match(self, olds: Sequence[Blueprint], news: Sequence[Blueprint]) -> dict[Blueprint, Blueprint]:
        """Matches new elements to old ones: by id, then by equal settings, then by type in order."""
        pairs: dict[Blueprint, Blueprint] = {}
        named = [self._by_id[new.name] for new in news if new.name in self._by_id]
        for candidates, key_of in (named, _tag_and_id), (olds, _as_written), (olds, _tag_and_id):
            spare: defaultdict[tuple[type, str], list[Blueprint]] = defaultdict(list)
            for old in reversed(dict.fromkeys(candidates)):
                if old in self._unmatched:
                    spare[key_of(old)].append(old)
            for new in news:
                if new not in pairs and (alike := spare.get(key_of(new))):
                    pairs[new] = alike.pop()
                    del self._unmatched[pairs[new]]
        return pairs


def _walk(blueprint: Blueprint) -> Iterator[Blueprint]:
    yield blueprint
    for child in () if blueprint.cls.takes_blueprints else blueprint.children:
        yield from _walk(child)


def _settings(blueprint: Blueprint) -> dict[str, Any]:
    named = {name: value for name in ("name", "classes") if (value := getattr(blueprint, name))}
    return named | blueprint.attributes | blueprint.others | blueprint.translatable_texts | blueprint.bindings


def _tag_and_id(blueprint: Blueprint) -> tuple[type, str]:
    return blueprint.cls, blueprint.name


def _as_written(blueprint: Blueprint) -> tuple[type, str]:
    """A key for the element's settings. It uses `repr`, since a game's widget may take unhashable values."""
    return blueprint.cls, repr(sorted(_settings(blueprint).items()))
