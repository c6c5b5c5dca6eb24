"""Finds the secrets of a run, and puts placeholders of the same length in their places."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import msgspec

from coir.core.secret_names import HINT, LEAST_SECRET_NUMBER, is_secret_number, looks_secret
from coir.logger.masking import MIN_SECRET

PLACEHOLDER = "x"
MIN_WHOLE = 4
"""A secret this long is found where it is a whole value. From MIN_SECRET on, it is found anywhere."""
MOST_FORMER = 256

_FIELD = "field "
_VALUE_KEYS = ("key", "value", "code", "data", "hash", "signature")
"""In a map with a secret's name, these hold the secret. Others, such as `status`, steer the game."""
_HINT = re.compile(HINT)
"""Data that does not match it is not worth decoding."""

Named = tuple[str, str | int]
"""A number, or a very short text, with the name of its field. It is masked only beside that name."""
Secret = str | bytes | Named


class Secrets:
    def __init__(self) -> None:
        self._current: dict[str, str | bytes] = {}
        self.revision = 0
        """Goes up with each new secret."""
        self._former: dict[Secret, None] = {}
        self._numbers: dict[str, str] = {}
        self._field_changed = False
        self._shown: tuple[int, list[str], re.Pattern[str] | None] = 0, [], None
        self._swaps: dict[bytes, bytes] | None = {}
        self._new: dict[Secret, None] = {}

    def learn(self, name: str, secret: str | bytes) -> None:
        """The latest secret of each name is kept, and so are many of those that were replaced."""
        former = self._current.get(name, "")
        if secret == former:
            return
        self._current[name], self._swaps, self._new[secret] = secret, None, None
        self.revision += 1
        self._field_changed |= bool(secret) and name.startswith(_FIELD)
        # The start of a password is no secret once more is typed, and may well be an everyday word.
        if former and not (secret and name.startswith(_FIELD)):
            self._keep(former)

    def learn_number(self, key: str, number: float) -> None:
        """Of a secret variable. It is not looked for in records, where it would match innocent numbers."""
        self._numbers[key] = str(number) if number and not is_game_piece(key, number) else ""
        self.revision += 1

    def take_field_changed(self) -> bool:
        """Whether a password field has been given a text since the last call."""
        changed, self._field_changed = self._field_changed, False
        return changed

    def show_in(self, text: str) -> bool:
        """Whether `text` holds a secret, or has a short one as a word of its own."""
        if self._shown[0] != self.revision:
            known = map(_as_text, (*self._current.values(), *self._former, *self._numbers.values()))
            texts = [each for each in known if each]
            short = "|".join(re.escape(each) for each in texts if len(each) < MIN_SECRET)
            pattern = re.compile(rf"(?<![^\W_])(?:{short})(?![^\W_])") if short else None
            self._shown = self.revision, [each for each in texts if len(each) >= MIN_SECRET], pattern
        _, long, pattern = self._shown
        return any(secret in text for secret in long) or bool(pattern and pattern.search(text))

    def take_new(self, *, typing: bool) -> list[Secret]:
        """Those learnt since the last call. While `typing`, what stands in a password field is held back."""
        if not self._new:
            return []
        unfinished = {text for name, text in self._current.items() if typing and name.startswith(_FIELD)}
        new = [secret for secret in (*self._all(), *self.named()) if secret in self._new]
        self._new = dict.fromkeys(secret for secret in new if secret in unfinished)
        return [secret for secret in new if secret not in unfinished]

    def forget_old(self) -> None:
        """Only once they have been masked in the record that brought them."""
        for secret in list(self._former)[:-MOST_FORMER]:
            del self._former[secret]
            self._swaps = None

    def search(self, data: object, name: str = "") -> None:
        """Learns what lies under a name that looks secret, in plain data or in MessagePack or JSON."""
        if isinstance(data, str | bytes) and looks_secret(name):
            self._keep((name, data) if isinstance(data, str) and 0 < len(data) < MIN_WHOLE else data)
        elif isinstance(data, int) and is_secret_number(name, data):
            self._keep((name, data))
        elif isinstance(data, dict):
            for key, value in data.items():
                is_its_value = key in _VALUE_KEYS and looks_secret(name)
                self.search(value, name if is_its_value else key if isinstance(key, str) else "")
        elif isinstance(data, list | tuple):
            for value in data:
                self.search(value, name)
        elif isinstance(data, bytes) and _HINT.search(data.lower()):
            for codec in msgspec.msgpack, msgspec.json:
                with suppress(ValueError, TypeError, OverflowError, RecursionError):
                    self.search(codec.decode(data))

    def occur_in(self, data: bytes) -> bool:
        return any(form in data for form in self._forms())

    def masked(self, value: Any, name: object = "") -> Any:
        """A copy of plain data, which MessagePack can hold: it has no lone surrogates."""
        if isinstance(name, str) and isinstance(value, str | int) and (name, value) in self._former:
            return _stand_in(value)
        if isinstance(value, str):
            for secret in self._all():
                if isinstance(secret, str) and (len(secret) >= MIN_SECRET or secret == value):
                    value = value.replace(secret, PLACEHOLDER * len(secret))
            return self.masked(value.encode("utf-8", "replace")).decode("utf-8", "replace")
        if isinstance(value, bytes):
            for form, placeholder in self._forms().items():
                value = value.replace(form, placeholder)
            return PLACEHOLDER.encode() * len(value) if self._is_short_secret(value) else value
        if isinstance(value, dict):
            return {self.masked(key): self.masked(each, key) for key, each in value.items()}
        return [self.masked(each, name) for each in value] if isinstance(value, list | tuple) else value

    def _keep(self, secret: Secret) -> None:
        if secret not in self._former:
            self.revision += 1
            self._swaps = self._new[secret] = None
        self._former[secret] = self._former.pop(secret, None)  # It is the newest again.

    def _all(self) -> list[str | bytes]:
        """Longest first, or a secret that holds another would be left half shown."""
        known = dict.fromkeys((*self._current.values(), *self._former))
        texts = (each for each in known if not isinstance(each, tuple) and len(each) >= MIN_WHOLE)
        return sorted(texts, key=len, reverse=True)

    def named(self) -> list[Named]:
        return [each for each in self._former if isinstance(each, tuple)]

    def _is_short_secret(self, value: bytes) -> bool:
        return len(value) < MIN_SECRET and bytes([len(value)]) + value in self._forms()

    def _forms(self) -> dict[bytes, bytes]:
        if self._swaps is None:
            known = *self.named(), *self._all()
            self._swaps = {form: swap for secret in known for form, swap in forms_of(secret)}
        return self._swaps


def is_game_piece(key: str, value: object) -> bool:
    """A small count or a position is no secret, even in a variable that is named `token` or `pin`."""
    is_position = isinstance(value, tuple) and len(value) == 2 and all(type(n) in (int, float) for n in value)
    return looks_secret(key) and (is_position or (type(value) is int and value < LEAST_SECRET_NUMBER))


def placeholder_for(value: object) -> object:
    """For a secret variable, of any type and however short."""
    if isinstance(value, str):
        return PLACEHOLDER * len(value)
    if isinstance(value, bool) or value is None:
        return value
    if isinstance(value, int | float):
        return type(value)("1" * len(f"{value:.0f}"))
    return PLACEHOLDER.encode() * len(value) if isinstance(value, bytes) else None


def forms_of(secret: Secret) -> Iterator[tuple[bytes, bytes]]:
    """Each way in which a packet may spell it, with the same number of bytes to put there."""
    if isinstance(secret, tuple):
        yield from _forms_beside_name(*secret)
        return
    spellings = [secret] if isinstance(secret, bytes) else [secret.encode("utf-8", "surrogatepass")]
    if isinstance(secret, str):
        escaped = (json.dumps(secret, ensure_ascii=only)[1:-1] for only in (True, False))
        spellings += [text.encode("utf-8", "surrogatepass") for text in escaped]
        for wide in "utf-16-le", "utf-16-be":
            form = secret.encode(wide, "surrogatepass")
            yield form, PLACEHOLDER.encode(wide) * (len(form) // 2)
    for form in spellings:
        swap = PLACEHOLDER.encode() * len(form)
        if len(secret) >= MIN_SECRET:
            yield form, swap
        else:  # In quotes, after its length, or as a MessagePack string.
            for before, after in (b'"', b'"'), (bytes([len(form)]), b""), (bytes([0xA0 | len(form)]), b""):
                yield before + form + after, before + swap + after


def _forms_beside_name(name: str, value: str | int) -> Iterator[tuple[bytes, bytes]]:
    with suppress(UnicodeEncodeError, OverflowError):
        stand_in = _stand_in(value)
        for codec, joins in (msgspec.msgpack, [b""]), (msgspec.json, [b":", b": "]):
            for join in joins:
                yield (
                    codec.encode(name) + join + codec.encode(value),
                    (codec.encode(name) + join + codec.encode(stand_in)),
                )


def _stand_in(value: str | int) -> str | int:
    """As long as `value` in JSON and in MessagePack, so that a packet keeps its length."""
    if isinstance(value, str):
        return PLACEHOLDER * len(value.encode("utf-8", "replace"))
    least_of_its_width = max(bound for bound in (0, 1 << 7, 1 << 8, 1 << 16, 1 << 32) if bound <= value)
    return max(int(10 ** (len(str(value)) - 1)), least_of_its_width)


def _as_text(secret: Secret) -> str:
    if isinstance(secret, tuple):
        return str(secret[1])
    return secret if isinstance(secret, str) else secret.decode("utf-8", "backslashreplace")
