"""A script's functions for translated text."""

from __future__ import annotations

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from coir.script.scope import ScriptScope
from coir.text.direction import isolated_in

_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(\w+)(?::((?:[^{}\d]|\d\d?(?!\d))*))?\}")


def tr(
    scope: ScriptScope, text: str, fields: dict[str, Any] | None = None, context: str | None = None
) -> str:
    """`text` in the player's language, with each `{name}` or `{name:,}` filled from `fields`."""
    return _fill_placeholders(scope.engine.translations.gettext(text, context), fields or {})


def trn(
    scope: ScriptScope,
    singular: str,
    plural: str,
    n: float,
    fields: dict[str, Any] | None = None,
    context: str | None = None,
) -> str:
    """Like `tr`, in the plural form that goes with `n`, which also fills `{n}`."""
    text = scope.engine.translations.ngettext(singular, plural, n, context)
    return _fill_placeholders(text, {"n": int(n) if n % 1 == 0 else n} | (fields or {}))


def language(scope: ScriptScope) -> str:
    """The language in use. Set the variable `preferences.language` to change it."""
    return scope.engine.translations.language


def languages(scope: ScriptScope) -> list[str]:
    """The languages that the game has."""
    return scope.engine.translations.languages


def _fill_placeholders(text: str, fields: dict[str, Any]) -> str:
    """Fills in one pass, so a value is never read as a template. A bad placeholder is left as it is."""

    def fill(match: re.Match[str]) -> str:
        if match[1] in fields:
            with suppress(TypeError, ValueError):
                return isolated_in(text, format(fields[match[1]], match[2] or ""))
        return match[0] if match[1] else match[0][0]

    return _PLACEHOLDER.sub(fill, text)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "tr": tr,
    "trn": trn,
    "language": language,
    "languages": languages,
}
