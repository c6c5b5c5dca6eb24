"""Translations in gettext's .po format."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from gettext import c2py
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.pofile import PoFileError, read_po as parse_po

from coir.core.errors import AssetError
from coir.core.files import read_utf8

MAX_BYTES = 16 * 2**20
_MOST_FORMS = 6
_COUNTS_TRIED = 200
_QUOTED_LINE = re.compile(r'(?:(msgctxt|msgid|msgid_plural|msgstr(?:\[\d\])?)\s*)?("(?:[^"\\]|\\.)*")')
_PLURAL_REMEDY = 'Write it as in "Plural-Forms: nplurals=2; plural=(n != 1);".'


@dataclass(frozen=True, slots=True)
class Phrases:
    forms: Mapping[tuple[str | None, str], tuple[str, ...]]
    """By context and source text: one translation, or one for each plural form. Fuzzy ones are left out."""
    form_for: Callable[[int], int]
    """Which plural form a count takes."""
    entry_count: int
    plural_count: int


def read_po(path: Path) -> Phrases:
    """With no Plural-Forms header, the rule is that of the Language header, or else of the file's name."""
    lines = _Lines(path)
    try:
        catalog = parse_po(lines, _locale_named(path.stem), ignore_obsolete=True, abort_invalid=True)
    except PoFileError as error:
        cause = f"The entry is damaged ({str(error).rpartition(' on ')[0]})"
        remedy = "Give each msgid its msgstr, and no more plural forms than the header's nplurals."
        raise AssetError(cause, remedy, path=path, line=error.lineno + 1) from None
    except (ValueError, LookupError) as error:
        cause = f"The header cannot be read ({error})"
        raise AssetError(cause, "Correct that field, or remove it.", path=path, line=lines.header) from None
    messages = [message for message in catalog if message.id]
    forms = {
        (message.context or None, _as_tuple(message.id)[0]): _as_tuple(message.string)
        for message in messages
        if not message.fuzzy
    }
    plural_count = sum(message.pluralizable for message in messages)
    return Phrases(forms, _plural_rule(catalog, path, lines.plural_rule), len(messages), plural_count)


class _Lines:
    """The file's lines, refusing those that Babel would misread without a word."""

    def __init__(self, path: Path) -> None:
        self.header: int | None = None
        self.plural_rule: int | None = None
        self._path = path

    def __iter__(self) -> Iterator[str]:
        previous = ""
        for number, line in enumerate(read_utf8(self._path, MAX_BYTES).split("\n"), 1):
            if not (line := line.strip()) or line.startswith("#"):
                previous = previous if previous == "msgctxt" or not line else ""
                yield "" if line.startswith("#~|") else line.expandtabs(1)  # Babel refuses both.
                continue
            if not (match := _QUOTED_LINE.fullmatch(line)):
                remedy = 'Write a keyword and a text in straight quotes, as in msgstr "Say \\"hi\\"".'
                raise AssetError(f"{line[:40]!r} is not a .po line", remedy, path=self._path, line=number)
            keyword, quoted = match.groups()
            if not _may_follow(keyword or "", previous):
                remedy = "Write msgid and msgstr, or else msgid, msgid_plural, msgstr[0], msgstr[1]..."
                cause = f"{keyword or 'A text'} is out of place" + (f" after {previous}" if previous else "")
                raise AssetError(cause, remedy, path=self._path, line=number)
            previous = keyword or previous
            self.header = self.header or number
            if quoted.startswith('"Plural-Forms:'):
                self.plural_rule = self.plural_rule or number
                self._check_form_count(quoted)
            yield f"{keyword} {quoted}" if keyword else quoted

    def _check_form_count(self, header: str) -> None:
        count = re.search(r"nplurals\s*=\s*(\w+)", header)
        if count and count[1] not in map(str, range(1, _MOST_FORMS + 1)):
            cause = f"nplurals is {count[1]}, and not a number from 1 to {_MOST_FORMS}"
            raise AssetError(cause, _PLURAL_REMEDY, path=self._path, line=self.plural_rule)


def _may_follow(keyword: str, previous: str) -> bool:
    if keyword in ("msgctxt", "msgid"):
        return not previous or previous.startswith("msgstr") or (keyword, previous) == ("msgid", "msgctxt")
    if keyword in ("msgid_plural", "msgstr"):
        return previous == "msgid"
    if keyword:
        return previous == "msgid_plural" or (previous.startswith("msgstr[") and previous < keyword)
    return bool(previous)


def _plural_rule(catalog: Catalog, path: Path, line: int | None) -> Callable[[int], int]:
    try:
        rule = c2py(catalog.plural_expr)
        if not all(0 <= rule(count) < catalog.num_plurals for count in range(_COUNTS_TRIED)):
            raise ValueError(f"it picks a form beyond nplurals={catalog.num_plurals}")
    except (ValueError, ArithmeticError) as error:
        raise AssetError(
            f"The plural rule is wrong ({error})", _PLURAL_REMEDY, path=path, line=line
        ) from None
    return rule


def _locale_named(stem: str) -> str | None:
    known = re.fullmatch(r"([A-Za-z]{2,3})(?:[-_]([A-Za-z]{2})|[-_@].*)?", stem)
    return known and "_".join(filter(None, known.groups()))


def _as_tuple(texts: str | tuple[str, ...] | list[str] | None) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts or ("",))
