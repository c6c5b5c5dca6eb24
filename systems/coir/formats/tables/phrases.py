"""Translations in a table: the source text or a key, and then a column for each language."""

import re
from gettext import c2py
from pathlib import Path

from babel import Locale, localedata
from babel.messages.plurals import get_plural

from coir.core.errors import AssetError, TableError
from coir.formats.po import Phrases
from coir.formats.tables.body import Body, find_body
from coir.formats.tables.reader import read_sheets
from coir.formats.tables.sheet import is_blank

_CODE = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|\d{3}))?")

Forms = dict[tuple[str | None, str], tuple[str, ...]]


def read_phrase_table(path: Path) -> dict[str, Phrases]:
    """By language, from every sheet that has a column of one."""
    languages: dict[str, Forms] = {}
    problems: list[AssetError] = []
    for sheet in read_sheets(path):
        body = find_body(sheet, prose=True)
        first = next((at for at, text in enumerate(body.header) if text or any(body.column(at))), 0)
        columns = {
            at: code for at, text in enumerate(body.header) if at > first and (code := _language(text))
        }
        if columns:
            problems += body.problems + _gather(body, first, columns, languages)
    if not languages:
        raise AssetError(
            "No column is named for a language", "Head them as in: key, en, de, pt_BR.", path=path
        )
    if problems:
        raise TableError(problems)
    return {language: _phrases(language, forms) for language, forms in languages.items()}


def _gather(body: Body, first: int, columns: dict[int, str], languages: dict[str, Forms]) -> list[AssetError]:
    contexts, plurals = body.places_of("context"), body.places_of("plural")
    targets = {place: languages.setdefault(language, {}) for place, language in columns.items()}
    problems: list[AssetError] = []
    for row, number in zip(body.rows, body.numbers, strict=True):
        key = (str(row[contexts[0]]).strip() or None) if contexts else None, str(row[first])
        is_plural = bool(plurals) and not is_blank(row[plurals[0]])
        for place, known in targets.items():
            if is_blank(row[place]) or is_blank(row[first]):
                continue
            text = str(row[place])
            forms = tuple(form.strip() for form in text.split("|")) if is_plural else (text,)
            if known.setdefault(key, forms) != forms:
                cause, remedy = f"{key[1]!r:.60} is translated twice", "Remove one, or give each a context."
                problems.append(body.sheet.problem(cause, remedy, number, body.header[place]))
    return problems


def _language(heading: str) -> str | None:
    """The heading `PT-br` gives `pt_BR`, and `German` gives `de`."""
    text = heading.lower()
    if (code := _CODE.fullmatch(text)) and localedata.exists(code[1]):
        language, script, region = code.groups("")
        return "_".join(filter(None, (language, script.title(), region.upper())))
    named = (code for code, name in Locale("en").languages.items() if name.lower() == text)
    return next(filter(localedata.exists, named), None)


def _phrases(language: str, forms: Forms) -> Phrases:
    rule = c2py(get_plural(language.partition("_")[0]).plural_expr)
    return Phrases(forms, rule, len(forms), sum(len(each) > 1 for each in forms.values()))
