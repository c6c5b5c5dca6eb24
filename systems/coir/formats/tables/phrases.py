"""Translations in a table: the source text or a key, and then a column for each language."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from unicodedata import normalize

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError, TableError
from coir.formats.tables.body import Body, find_body
from coir.formats.tables.language_headings import language_of, probable_language
from coir.formats.tables.reader import read_sheets
from coir.formats.tables.sheet import Cell, Mistake, filled, formula_mistake, is_blank
from coir.formats.tables.spelling import is_misspelling
from coir.formats.translations.phrases import Key, Phrases
from coir.formats.translations.plurals import completed, plural_rule

_ESCAPE = re.compile(r'\\(?:r\\n|[nt\\"|])|(?:\\u[\da-fA-F]{4})+')
_ESCAPES = {r"\r\n": "\n", r"\n": "\n", r"\t": "\t", "\\\\": "\\", r"\"": '"', r"\|": "|"}
_FORM = re.compile(r"((?:[^\\|]|\\.?)*+)\|", re.DOTALL)
_OPTIONAL = "context", "plural"


@dataclass
class _Column:
    """One language's translations, collected from all sheets."""

    forms: dict[Key, tuple[str, ...]] = field(default_factory=dict)
    bad_entries: dict[Key, AssetError] = field(default_factory=dict)
    damage: list[AssetError] = field(default_factory=list)
    spellings: dict[Key, Key] = field(default_factory=dict)
    """Other texts that find each key, such as the key as it is typed, or without the spaces around it."""

    def phrases(self, language: str) -> Phrases:
        forms = {key: found for key, found in self.forms.items() if key not in self.bad_entries}
        counts = len(forms), sum(len(each) > 1 for each in forms.values())
        others = {spelling: forms[key] for spelling, key in self.spellings.items() if key in forms}
        rule = plural_rule(language).form_for
        return Phrases(others | forms, rule, *counts, self.bad_entries, self.damage)


def read_phrase_table(file: AssetFile) -> dict[str, Phrases]:
    """The translations by language, from every sheet that has a language column.

    A file with a mistake and no good entry is refused as a whole.
    """
    languages: dict[str, _Column] = {}
    unknown: list[AssetError] = []
    for sheet in read_sheets(file):
        body = find_body(sheet, prose=True)
        first = next((at for at, text in enumerate(body.header) if text or any(body.column(at))), 0)
        keys = next(iter(body.columns_named("key")), first)
        positions = (at for at in range(first, len(body.header)) if at != keys)
        named = {at: _language_in(body, at, is_first=at == first) for at in positions}
        unknown += _unknown_languages(body, named)
        if columns := {at: language for at, language in named.items() if language}:
            _check_headings(body, [body.header[at] for at in named if at not in columns])
            _gather(body, first, keys, columns, languages)
    if not languages:
        raise AssetError(
            "No column is named for a language", "Head them as in: key, en, de, pt_BR.", path=file
        )
    for column in languages.values():
        column.damage += unknown
    table = {language: column.phrases(language) for language, column in languages.items()}
    problems = dict.fromkeys(problem for phrases in table.values() for problem in phrases.problems)
    if problems and not any(phrases.forms for phrases in table.values()):
        raise TableError(list(problems))
    return table


def _language_in(body: Body, position: int, *, is_first: bool) -> str | None:
    """The column's language, if any. `ID` and `No` may number the rows, not mean Indonesian and Norwegian."""
    if body.header[position].lower() in ("id", "no"):
        cells = filled(body.column(position))
        if is_first or (cells and all(str(cell).strip().isdecimal() for cell in cells)):
            return None
    return language_of(body.header[position])


def _unknown_languages(body: Body, named: dict[int, str | None]) -> Iterator[AssetError]:
    """A mistake for each unread column of words that seems to be for a language with no other column."""
    for position, language in named.items():
        heading = body.header[position]
        if language or heading.lower() in ("id", "no") or not (meant := probable_language(heading)):
            continue
        if meant not in named.values() and any(map(str.isalpha, "".join(map(str, body.column(position))))):
            cause = "The heading is not a known language, so the column is not read"
            remedy = f"Head it with a tag such as {meant!r}, or put a # before the heading to ignore it."
            yield body.sheet.problem(cause, remedy, body.header_number, heading)


def _check_headings(body: Body, unread: list[str]) -> None:
    for name in (name for name in _OPTIONAL if not body.columns_named(name)):
        for heading in unread:
            if is_misspelling(heading, name) and heading.lower() != "content":
                cause = f"{heading!r} looks like a misspelling of {name!r}"
                raise body.sheet.problem(cause, "Correct it, or name it otherwise.", body.header_number)


def _gather(
    body: Body, first: int, keys: int, columns: dict[int, str], languages: dict[str, _Column]
) -> None:
    """Adds a sheet's rows to `languages`.

    If the keys are not in the first column, that column's text finds a row too.
    """
    contexts, plurals = map(body.columns_named, _OPTIONAL)
    targets = [(at, language, languages.setdefault(language, _Column())) for at, language in columns.items()]
    for index, (row, number) in enumerate(zip(body.rows, body.numbers, strict=True)):
        context = (str(row[contexts[0]]).strip() or None) if contexts else None
        typed = str(row[first if is_blank(row[keys]) else keys])
        key = context, _unescaped(typed)
        others = typed, normalize("NFC", key[1]).strip(), str(row[first])
        spellings = {(context, each): key for each in others if each and each != key[1]}
        is_plural = bool(plurals) and not is_blank(row[plurals[0]])
        for position, language, column in targets:
            if problem := body.damaged.get(index):
                if index == len(body.rows) - 1 or contexts:  # Its key may be cut short, or shifted.
                    column.damage.append(problem)
                else:
                    column.bad_entries[key] = problem
            elif is_blank(row[position]):
                continue
            elif is_blank(typed):
                mistake = "This translation has no source text", "Fill in the first column."
                column.damage.append(body.sheet.problem(*mistake, number, body.header[position]))
            else:
                forms = _forms(row[position], language, is_plural)
                if wrong := _mistake(row[position], forms, language, is_plural) or _add(column, key, forms):
                    column.bad_entries[key] = body.sheet.problem(*wrong, number, body.header[position])
                column.spellings |= spellings


def _forms(cell: Cell, language: str, is_plural: bool) -> tuple[str, ...]:
    if not is_plural:
        return (_unescaped(str(cell)),)
    return completed(tuple(_unescaped(form.strip()) for form in _FORM.findall(f"{cell} |")), language)


def _mistake(cell: Cell, forms: tuple[str, ...], language: str, is_plural: bool) -> Mistake | None:
    """The cell's mistake, if any. Extra plural forms are allowed: CLDR gives Russian one for fractions."""
    if is_plural and len(forms) < (count := plural_rule(language).form_count):
        return f"{language} has {count} plural forms, and this gives {len(forms)}", "Put | between them."
    return formula_mistake(cell)


def _add(column: _Column, key: Key, forms: tuple[str, ...]) -> Mistake | None:
    """Returns the mistake if the column has another translation of it."""
    if column.forms.setdefault(key, forms) == forms:
        return None
    return f"{key[1]!r:.60} is translated twice", "Remove one, or give each a context."


def _unescaped(text: str) -> str:
    """Any other backslash stays as it is typed."""
    return _ESCAPE.sub(_character, text) if "\\" in text else text


def _character(found: re.Match[str]) -> str:
    if found[0] in _ESCAPES:
        return _ESCAPES[found[0]]
    try:
        return bytes.fromhex(found[0].replace("\\u", "")).decode("utf-16-be")
    except UnicodeDecodeError:
        return found[0]
