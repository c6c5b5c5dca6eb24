"""Writes docs/reference.md from the declarations: `python tools/make_reference.py`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from inspect import cleandoc
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import coir
from coir.core import input_events as events
from coir.core.declaration import Declaration
from coir.core.properties import declarations
from coir.gui import Widget
from coir.gui.kinds import Edges
from coir.variables.catalog import Variable

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
INTRODUCTION = """# Reference

Written by `python tools/make_reference.py` from the declarations in the source.

[Nodes](#nodes) · [Input events](#input-events) · [Widgets](#widgets) · [Types](#types) ·
[Variables](#variables)

Names are spelt as in Python and Lua. In a layout `font_size` is `font-size`, `name` is `id`, `classes` is
`class`, and the event `click` is `on-click`. A widget's default holds where the theme gives no value."""


def reference() -> str:
    with TemporaryDirectory() as saves, coir.EngineSystem(render=False, user_dir=saves) as engine:
        widgets: list[Any] = [engine.gui.widgets.maker(tag) for tag in sorted(engine.gui.widgets)]
        catalog = engine.variables.catalog
        variables = [*catalog.variables.values(), *catalog.wildcards.values()]
    nodes = [cls for cls in _public_classes() if issubclass(cls, coir.Node) and not issubclass(cls, Widget)]
    classes = _with_shared_bases([*nodes, *widgets])
    kinds = {each.kind.name: each.kind.expected for cls in classes for each in declarations(cls).values()}
    parts = [
        INTRODUCTION,
        "## Nodes",
        *_sections([cls for cls in classes if not issubclass(cls, Widget)], classes, nodes),
        "## Input events",
        "`node.on(Tap, callback)` listens on a node. [Input](input.md) says who hears what.",
        _table(("Event", "Fields", "Note"), _input_events()),
        "## Widgets",
        *_sections([cls for cls in classes if issubclass(cls, Widget)], classes, widgets),
        "## Types",
        _table(("Type", "Takes"), sorted(kinds.items())),
        "## Variables",
        "A `*` stands for any name. [Variables](variables.md) says how to set them.",
        _table(
            ("Key", "Type", "Default", "Player's", "Meaning"),
            map(_variable_row, sorted(variables, key=lambda variable: variable.key)),
        ),
    ]
    return "\n\n".join(parts) + "\n"


def _public_classes() -> list[type]:
    return [found for name in dir(coir) if isinstance(found := getattr(coir, name), type)]


def _with_shared_bases(listed: list[type]) -> list[type]:
    """Bases first. A base with one heir, or with nothing to add, is described as part of its heirs."""
    lineage = list(dict.fromkeys(base for cls in listed for base in reversed(cls.__mro__[:-1])))
    return [
        cls
        for cls in lineage
        if cls in listed or (sum(cls in heir.__bases__ for heir in lineage) > 1 and _adds_to_bases(cls))
    ]


def _adds_to_bases(cls: type) -> bool:
    return bool(_own_properties(cls, cls.__bases__) or _own_events(cls, cls.__bases__))


def _sections(classes: list[type], described: list[type], usable: list[type]) -> Iterator[str]:
    yield " · ".join(map(_link, classes))
    for cls in classes:
        ancestors = [base for base in cls.__mro__[1:] if base in described]
        bases = [base for base in ancestors if not any(base in other.__mro__[1:] for other in ancestors)]
        yield f"### {_title(cls)}"
        notes = [_one_line(cleandoc(cls.__doc__ or "").partition("\n\n")[0])]
        notes += [] if cls in usable else ["It is only a base."]
        notes += [f"It has all that {' and '.join(map(_link, bases))} has."] if bases else []
        yield " ".join(notes).strip()
        if properties := _own_properties(cls, bases):
            rows = ((f"`{name}`", _type(it), _default(it), it.doc) for name, it in properties.items())
            yield _table(("Property", "Type", "Default", "Meaning"), rows)
        if own_events := _own_events(cls, bases):
            yield _table(("Event", "When"), ((f"`{name}`", doc) for name, doc in own_events.items()))


def _own_properties(cls: type, bases: Sequence[type]) -> dict[str, Declaration[Any]]:
    return {
        name: declaration
        for name, declaration in declarations(cls).items()
        if all(declarations(base).get(name) is not declaration for base in bases)
    }


def _own_events(cls: type, bases: Sequence[type]) -> dict[str, str]:
    inherited = [pair for base in bases for pair in getattr(base, "events", {}).items()]
    return dict(pair for pair in getattr(cls, "events", {}).items() if pair not in inherited)


def _input_events() -> Iterator[tuple[str, str, str]]:
    public = _public_classes()
    for cls in vars(events).values():
        if isinstance(cls, type) and cls in public and cls.__module__ == events.__name__:
            doc = cls.__doc__ or ""
            written = not doc.startswith(f"{cls.__name__}(")  # A dataclass makes up one that it lacks.
            yield f"`{cls.__name__}`", ", ".join(each.name for each in fields(cls)), doc if written else ""


def _variable_row(variable: Variable) -> tuple[str, ...]:
    it = variable.declaration
    return f"`{variable.key}`", _type(it), _default(it), "yes" if variable.player else "", it.doc


def _type(declaration: Declaration[Any]) -> str:
    if declaration.choices:
        return ", ".join(f"`{choice}`" for choice in declaration.choices)
    limits = ("from", declaration.minimum), ("up to", declaration.maximum)
    return " ".join([declaration.kind.name, *(f"{word} {at:.15g}" for word, at in limits if at is not None)])


def _default(declaration: Declaration[Any]) -> str:
    value, kind = declaration.default, declaration.kind.name
    if kind == "length" and value is None:
        return "`auto`"
    if value is None or value in ("", ()):
        return ""
    if kind == "color" and isinstance(value, tuple):
        return f"`#{bytes(value[:3] if value[3:] == (255,) else value).hex()}`"
    if isinstance(value, Edges) and len(set(value)) == 1:
        value = value.top
    parts = value if type(value) in (tuple, Edges) else (value,)
    return f"`{' '.join(map(_word, parts))}`"


def _word(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def _title(cls: type) -> str:
    """A node and a widget can have one name, as the two Labels do."""
    return cls.__name__ if issubclass(cls, Widget) or cls is coir.Node else f"{cls.__name__} node"


def _link(cls: type) -> str:
    return f"[{cls.__name__}](#{_title(cls).lower().replace(' ', '-')})"


def _table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [titles, ["---"] * len(titles), *rows]
    return "\n".join(
        f"| {' | '.join(_one_line(cell).replace('|', '&#124;') for cell in line)} |" for line in lines
    )


def _one_line(text: str) -> str:
    """A bare <Tag> would vanish as HTML, so it is marked as code."""
    return re.sub(r"`[^`]*`|(</?\w[^<>]*>)", lambda m: f"`{m[1]}`" if m[1] else m[0], " ".join(text.split()))


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
