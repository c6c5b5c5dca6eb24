"""Collects the secrets of a run, and replaces them with placeholders of the same length."""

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
"""The shortest secret that is masked as a whole value. From MIN_SECRET on, it is masked inside text too."""
MOST_FORMER = 256

_FIELD = "field "
_VALUE_KEYS = ("key", "value", "code", "data", "hash", "signature")
"""In a dict with a secret's name, these keys hold the secret. The game needs others, such as `status`."""
_HINT = re.compile(HINT)
"""Bytes that do not match this contain no secret's name, and need not be decoded."""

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
        self._placeholders: dict[bytes, bytes] | None = {}
        self._new: dict[Secret, None] = {}

    def learn(self, name: str, secret: str | bytes) -> None:
        """Remembers the current secret of `name`. The latest MOST_FORMER replaced ones are kept too."""
        former = self._current.get(name, "")
        if secret == former:
            return
        self._current[name], self._placeholders, self._new[secret] = secret, None, None
        self.revision += 1
        self._field_changed |= bool(secret) and name.startswith(_FIELD)
        # A password's prefix is forgotten when more is typed, since it may be an everyday word.
        if former and not (secret and name.startswith(_FIELD)):
            self._keep(former)

    def learn_number(self, key: str, number: float) -> None:
        """Remembers a secret variable's number for `appear_in_text` only: records hold many innocent ones."""
        self._numbers[key] = str(number) if number and not is_harmless_number(key, number) else ""
        self.revision += 1

    def take_field_changed(self) -> bool:
        """Whether a password field has been given a text since the last call."""
        changed, self._field_changed = self._field_changed, False
        return changed

    def appear_in_text(self, text: str) -> bool:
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
        """The secrets learnt since the last call. While `typing`, a password field's text is held back."""
        if not self._new:
            return []
        unfinished = {text for name, text in self._current.items() if typing and name.startswith(_FIELD)}
        new = [secret for secret in (*self._all(), *self.named()) if secret in self._new]
        self._new = dict.fromkeys(secret for secret in new if secret in unfinished)
        return [secret for secret in new if secret not in unfinished]

    def forget_old(self) -> None:
        """Drops the oldest former secrets. Call it only after masking the record that brought them."""
        for secret in list(self._former)[:-MOST_FORMER]:
            del self._former[secret]
            self._placeholders = None

    def search(self, data: object, name: str = "") -> None:
        """Learns each value whose name looks secret, in plain data or in MessagePack or JSON bytes."""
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
        """A copy of plain data with its secrets replaced, and without lone surrogates, for MessagePack."""
        if isinstance(name, str) and isinstance(value, str | int) and (name, value) in self._former:
            return _same_length_placeholder(value)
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
            self._placeholders = self._new[secret] = None
        self._former[secret] = self._former.pop(secret, None)  # Moves it to the end, as the newest.

    def _all(self) -> list[str | bytes]:
        """The secrets, longest first, so that one which contains another is not left half masked."""
        known = dict.fromkeys((*self._current.values(), *self._former))
        texts = (each for each in known if not isinstance(each, tuple) and len(each) >= MIN_WHOLE)
        return sorted(texts, key=len, reverse=True)

    def named(self) -> list[Named]:
        return [each for each in self._former if isinstance(each, tuple)]

    def _is_short_secret(self, value: bytes) -> bool:
        return len(value) < MIN_SECRET and bytes([len(value)]) + value in self._forms()

    def _forms(self) -> dict[bytes, bytes]:
        if self._placeholders is None:
            known = *self.named(), *self._all()
            self._placeholders = {
                form: placeholder for secret in known for form, placeholder in forms_of(secret)
            }
        return self._placeholders


def is_harmless_number(key: str, value: object) -> bool:
    """A small count or a position is no secret, even in a variable that is named `token` or `pin`."""
    is_position = isinstance(value, tuple) and len(value) == 2 and all(type(n) in (int, float) for n in value)
    return looks_secret(key) and (is_position or (type(value) is int and value < LEAST_SECRET_NUMBER))


def placeholder_for(value: object) -> object:
    """What is recorded for a secret variable, whatever its type or length."""
    if isinstance(value, str):
        return PLACEHOLDER * len(value)
    if isinstance(value, bool) or value is None:
        return value
    if isinstance(value, int | float):
        return type(value)("1" * len(f"{value:.0f}"))
    return PLACEHOLDER.encode() * len(value) if isinstance(value, bytes) else None


def forms_of(secret: Secret) -> Iterator[tuple[bytes, bytes]]:
    """Each encoding that a packet may use for the secret, with a placeholder of as many bytes."""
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
        placeholder = PLACEHOLDER.encode() * len(form)
        if len(secret) >= MIN_SECRET:
            yield form, placeholder
        else:  # In quotes, after its length, or as a MessagePack string.
            for before, after in (b'"', b'"'), (bytes([len(form)]), b""), (bytes([0xA0 | len(form)]), b""):
                yield before + form + after, before + placeholder + after


def _forms_beside_name(name: str, value: str | int) -> Iterator[tuple[bytes, bytes]]:
    with suppress(UnicodeEncodeError, OverflowError):
        placeholder = _same_length_placeholder(value)
        for codec, joins in (msgspec.msgpack, [b""]), (msgspec.json, [b":", b": "]):
            for join in joins:
                key = codec.encode(name) + join
                yield key + codec.encode(value), key + codec.encode(placeholder)


def _same_length_placeholder(value: str | int) -> str | int:
    """A value as long as `value` in both JSON and MessagePack, so that a packet keeps its length."""
    if isinstance(value, str):
        return PLACEHOLDER * len(value.encode("utf-8", "replace"))
    least_of_its_width = max(bound for bound in (0, 1 << 7, 1 << 8, 1 << 16, 1 << 32) if bound <= value)
    return max(int(10 ** (len(str(value)) - 1)), least_of_its_width)


def _as_text(secret: Secret) -> str:
    if isinstance(secret, tuple):
        return str(secret[1])
    return secret if isinstance(secret, str) else secret.decode("utf-8", "backslashreplace")
