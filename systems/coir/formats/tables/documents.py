"""JSON files and plists as nested data."""

import json
import re
from collections import Counter
from typing import Any, NamedTuple

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.reading.files import decoded, read_bytes
from coir.formats.tables.sheet import MAX_BYTES, Mistake

_MAY_BE_HAND_WRITTEN = re.compile(r"/[/*]|,\s*[]}]")
_JSON_EXTRAS = [
    re.compile(rf'("(?:[^"\\]++|\\.)*+"?)|{extra}', re.DOTALL)
    for extra in (r"//[^\n]*|/\*.*?(?:\*/|\Z)", r",(?=\s*[]}])")
]
"""Patterns for comments and for trailing commas. Each matches strings first, so they are kept."""


class Document(NamedTuple):
    root: Any
    repeats: dict[int, list[str]]
    """The repeated keys of each object, by its `id()`. The object keeps only the last value of each."""
    is_plist: bool = False
    """Whether it may hold a plist's BadValue, which is the only tuple in any document."""

    def mistake_in(self, value: Any) -> Mistake | None:
        """The mistake for a repeated key or a bad value in `value`, at any depth."""
        pending = [value] if self.repeats or self.is_plist else []
        while pending:
            if isinstance(value := pending.pop(), dict) and id(value) in self.repeats:
                return repeated_key(self.repeats[id(value)][0])
            if isinstance(value, tuple):
                return value
            pending += value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
        return None


def repeated_key(name: str) -> Mistake:
    return f"{name!r:.60} stands twice in one object", "Rename or remove one."


def read_document(file: AssetFile) -> Document:
    repeats: dict[int, list[str]] = {}
    kept = []  # Keeps these objects alive, so that no other object reuses an id in `repeats`.

    def make_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(members := dict(pairs)) < len(pairs):
            repeats[id(members)] = [name for name, n in Counter(name for name, _ in pairs).items() if n > 1]
            kept.append(members)
        return members

    if file.suffix.lower() == ".plist":
        from coir.formats.plist import read_plist_data

        return Document(read_plist_data(file, make_object), repeats, is_plist=True)
    text = decoded(read_bytes(file, MAX_BYTES), file)
    if _MAY_BE_HAND_WRITTEN.search(text):
        for extra in _JSON_EXTRAS:
            text = extra.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    try:
        return Document(json.loads(text, object_pairs_hook=make_object, strict=False), repeats)
    except json.JSONDecodeError as error:
        remedy = "Look for a missing comma, quote or bracket, at or above this line."
        raise AssetError(f"This is not JSON ({error.msg})", remedy, path=file, line=error.lineno) from None
    except (RecursionError, ValueError):
        raise AssetError("The JSON is nested too deeply, or has a huge number", path=file) from None
