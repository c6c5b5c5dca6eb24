"""Turns whatever was logged into bounded, plain data with no secret in it."""

import math
import re
from collections import deque
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain, islice
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any

from coir.core.declaration import MASK
from coir.core.secret_names import looks_secret

MAX_TEXT = 8000
MAX_ITEMS = 50
MAX_DEPTH = 3
MIN_SECRET = 6
"""A shorter value would match ordinary words and numbers."""
FORMER_SECRETS = 16

_NAMED = re.compile(r"""(?<![\w-])([\w-]{1,64})\\?["']?(?:[ ]?=[ ]?|:[ ]?)""")
_VALUE = re.compile(
    r"""b?"(?:\\.|[^"\\\n])*"?|b?'(?:\\.|[^'\\\n])*'?  # In quotes.
    |[(\[{](?:[^()\[\]{}\n]|[(\[{][^()\[\]{}\n]*+[)\]}])*+[)\]}](?![^\s,;&)\]}])  # In brackets, two deep.
    |(?:(?:bearer|basic|token|jwt)[ ]+)?[^\s&]+(?:(?<=;)[ ][\w-]+=[^\s&]*)*  # A word, or a list of cookies.
    """,
    re.IGNORECASE | re.VERBOSE,
)
_IN_URL = re.compile(r"(://[^\s/:@]*:)[^\s/]+(?=@)")
_BEARER = re.compile(r"(Bearer |bearer (?=\S*\d))[\w.~+/=-]{8,}")
_JWT = re.compile(r"(?<![\w-])eyJ[\w-]{8,}\.[\w-]+\.[\w.-]*")


class Masker:
    def __init__(self) -> None:
        self._current: dict[str, str] = {}
        self._spellings: dict[str, tuple[str, ...]] = {}
        self._former: deque[tuple[str, ...]] = deque(maxlen=FORMER_SECRETS)
        self._secrets: tuple[str, ...] = ()
        """Every spelling of each current or former secret. Other threads read it, so it is replaced whole."""
        self.mask_names(())

    def mask_names(self, names: Iterable[str]) -> None:
        """Names to mask, besides those that look secret."""
        extra = {name.casefold() for name in names}
        self._is_secret = lru_cache(1024)(lambda name: looks_secret(name) or name.casefold() in extra)

    def conceal(self, name: str, secret: str) -> None:
        """The latest secret of each name is always masked, and so are the last few that were replaced."""
        if self._current.get(name) == secret:
            return
        if name in self._current:
            self._former.append(self._spellings[name])
        self._current[name], self._spellings[name] = secret, _spellings_of(secret)
        self._secrets = tuple(chain(*self._spellings.values(), *self._former))

    def is_secret(self, text: str) -> bool:
        return bool(text) and text in self._current.values()

    def fields(self, fields: dict[str, Any], depth: int = 0) -> dict[str, Any]:
        """Changes `fields` in place, and returns it."""
        is_secret = self._is_secret
        for name, value in fields.items():
            kind = type(value)
            if kind is bool or value is None:
                continue
            if is_secret(name):
                fields[name] = MASK
            elif kind is str:
                fields[name] = self.text(value)
            elif not ((kind is int or kind is float) and -1e300 < value < 1e300):
                fields[name] = self._plain(value, depth)
        return fields

    def text(self, text: str) -> str:
        for secret in self._secrets:
            if secret in text:
                text = self._mask_secrets(text)
                break
        if "eyJ" in text:
            text = _JWT.sub(MASK, text)
        if "=" in text or ":" in text or "earer " in text:
            text = self._mask_named(_BEARER.sub(rf"\1{MASK}", _IN_URL.sub(rf"\1{MASK}", text)))
        if len(text) > MAX_TEXT:
            half = MAX_TEXT // 2
            return f"{text[:half]}[{len(text) - MAX_TEXT} characters left out]{text[-half:]}"
        return text

    def _mask_secrets(self, text: str) -> str:
        # Longest first, or a secret that holds another would be left half shown.
        for secret in sorted(self._secrets, key=len, reverse=True):
            if secret.isdecimal():  # A PIN is no part of a longer number.
                text = re.sub(rf"(?<!\d)(?<!\d\.){secret}(?!\.?\d)", MASK, text)
            else:
                text = text.replace(secret, MASK)
        return text

    def _mask_named(self, text: str) -> str:
        """Masks what follows `password=` or `"token": ` and their like."""
        parts, done = [], 0
        for named in _NAMED.finditer(text):
            if named.start() < done or not self._is_secret(named[1]):
                continue
            if value := _VALUE.match(text, named.end()):
                parts += [text[done : named.end()], MASK]
                done = value.end()
        return "".join((*parts, text[done:]))

    def _plain(self, value: Any, depth: int) -> object:
        try:
            if isinstance(value, bool) or value is None:
                return value
            if isinstance(value, str | PurePath):
                return self.text(str(value))
            if isinstance(value, Real) and math.isfinite(value):
                return int(value) if isinstance(value, Integral) else float(value)
            if isinstance(value, Mapping | list | tuple | set | frozenset) and not hasattr(value, "_fields"):
                return self._container(value, depth + 1)
            return self.text(repr(value))
        except Exception:  # A broken __repr__ must not make the log call fail.
            return f"<unprintable {type(value).__name__}>"

    def _container(self, items: Any, depth: int) -> object:
        if depth > MAX_DEPTH:
            return "..."
        more = len(items) - MAX_ITEMS
        if isinstance(items, Mapping):
            first = {self.text(str(name)): value for name, value in islice(items.items(), MAX_ITEMS)}
            return self.fields(first, depth) | ({"...": f"{more} more"} if more > 0 else {})
        plain = [self._plain(item, depth) for item in islice(items, MAX_ITEMS)]
        return [*plain, f"{more} more"] if more > 0 else plain


def _spellings_of(secret: str) -> tuple[str, ...]:
    """The secret as it is, and as `repr` escapes it."""
    if len(secret) < MIN_SECRET:
        return ()
    escaped = repr(secret)[1:-1]
    return (secret,) if escaped == secret else (secret, escaped)
