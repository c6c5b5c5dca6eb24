"""The translation manager: the game's texts in the player's language."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError, BadValueError, TableError
from coir.core.faults import LOADING_TRANSLATION, USING_TRANSLATION, Faults
from coir.core.languages import language_identity, lookup_order, parse_tag
from coir.core.lifetime import Owner
from coir.core.protocols import LanguageChanged
from coir.db.kinds import AssetKind
from coir.db.managers.base import Manager
from coir.db.sources.assets import Assets

if TYPE_CHECKING:
    from coir.db.edit import Edit
    from coir.events import EventSystem
    from coir.formats.translations.phrases import Phrases
    from coir.variables import VariableSystem

_PREFERRED, _SOURCE = "preferences.language", "app.source_language"
_TABLES = (".csv", ".tsv", ".xlsx")


class TranslationManager(Manager):
    """A text with no translation in de_AT is looked up in de, and is otherwise left as it is."""

    def __init__(
        self, events: EventSystem, variables: VariableSystem, faults: Faults, locale: Callable[[], str]
    ) -> None:
        self._events = events
        self._variables = variables
        self._faults = faults
        self._locale = locale
        self._watches = Owner()
        self._language = ""
        self._catalogs: dict[tuple[str, AssetFile], Phrases] = {}
        """The catalogs in use, by language and file, the most specific language first."""
        self._own: list[Phrases] = []
        """The catalogs of the player's language: `_catalogs` without the source language's fallbacks."""
        self._tables: dict[AssetFile, dict[str, Phrases]] = {}
        self._reported: set[str] = set()

    def start(self) -> None:
        self._choose()
        for key in (_PREFERRED, _SOURCE):
            self._variables.watch(key, lambda _: self._choose(), owner=self._watches)

    def stop(self) -> None:
        self._watches.cancel_owned()

    def reload(self, edit: Edit) -> None:
        edited = [file for file in self.assets.files_in("translations") if file in edit.paths]
        if not edited:
            return
        from coir.formats.tables.phrases import read_phrase_table
        from coir.formats.translations.po import read_po

        for file in edited:
            with self._faults.recorded("reloading a translation"):
                if file in self._tables:
                    table = read_phrase_table(file)
                    _refuse_new_mistakes(self._tables[file].values(), table.values())
                    self._tables[file] = table
                elif (file.stem, file) in self._catalogs:
                    catalog = read_po(file)
                    _refuse_new_mistakes([self._catalogs[file.stem, file]], [catalog])
                    self._catalogs[file.stem, file] = catalog
        self._choose(edited=True)

    def stats(self) -> dict[str, int]:
        entries = sum(len(catalog.forms) for catalog in self._catalogs.values())
        return {"items": entries, "references": 0, "bytes": sum(row[2] for row in self.listing())}

    def listing(self) -> list[tuple[str, int, int]]:
        return [
            (file.name, 0, len("".join(map("".join, catalog.forms.values())).encode()))
            for (_, file), catalog in self._catalogs.items()
        ]

    @property
    def language(self) -> str:
        """The language in use, which is one of `languages`."""
        return self._language

    @property
    def languages(self) -> list[str]:
        """The source language, each .po file's name and each table's columns, sorted."""
        names = [language for language, _ in self._sources()] + [self._variables[_SOURCE]]
        if len(names) == 1:
            return names
        return sorted({language_identity(name): name for name in reversed(names)}.values())

    @property
    def problems(self) -> list[AssetError]:
        """The mistakes in the files of the language in use, and in every table."""
        tables = (phrases for table in self._tables.values() for phrases in table.values())
        return _problems([*self._catalogs.values(), *tables])

    def gettext(self, text: str, context: str | None = None) -> str:
        key = context or None, text
        for catalog in self._catalogs.values():
            if (forms := catalog.forms.get(key)) and forms[0]:
                return forms[0]
            if key in catalog.bad_entries:
                self._report(catalog.bad_entries[key])
        return text

    def ngettext(self, singular: str, plural: str, n: float, context: str | None = None) -> str:
        """The form that goes with `n`. Its sign does not count, and a fraction takes the form for 2."""
        count, key = _whole_count(n), (context or None, singular)
        for catalog in self._catalogs.values():
            forms, index = catalog.forms.get(key, ()), catalog.form_for(count)
            if 0 <= index < len(forms) and forms[index]:
                return forms[index]
            if key in catalog.bad_entries:
                self._report(catalog.bad_entries[key])
        return singular if count == 1 else plural

    def forms_of(self, text: str, context: str | None = None) -> tuple[str, ...]:
        """The translations of `text` in the language in use, with no fallback to the source language."""
        found = (catalog.forms.get((context or None, text), ()) for catalog in self._own)
        return next((forms for forms in found if forms and all(forms)), ())

    def has_mistake(self, text: str, context: str | None = None) -> bool:
        """Whether the entry for `text` in the language in use is among `problems`."""
        return any((context or None, text) in catalog.bad_entries for catalog in self._own)

    def _report(self, mistake: AssetError) -> None:
        """Reports each mistake once, unless the engine is strict: a text may be asked for every frame."""
        if self._faults.strict or str(mistake) not in self._reported:
            self._reported.add(str(mistake))
            self._faults.report(mistake.with_traceback(None), USING_TRANSLATION)

    def _choose(self, *, edited: bool = False) -> None:
        """Picks the language and loads its catalogs.

        The preference is only compared with the folder's file names, so it can never name a path.
        """
        sources, catalogs, problems = self._sources(), {}, []
        source: str = self._variables[_SOURCE]
        names = list(dict.fromkeys([*(language for language, _ in sources), source]))
        preferred = (self._variables[_PREFERRED].strip() or self._locale()) if sources else source
        order = _order(preferred, names, source)
        for language, file in _files_of(order, sources):
            try:
                catalogs[language, file] = self._catalog(language, file)
            except AssetError as error:
                problems.append(error)
        usable = {source, *(language for language, _ in catalogs)}
        before, self._language = self._language, next(filter(usable.__contains__, order), source)
        self._own = list(catalogs.values())
        # A table's first column may hold keys, and only its source-language column has their words.
        for language, file in _files_of(_order(source, names, source), sources):
            if file in self._tables:
                catalogs.setdefault((language, file), self._tables[file][language])
        opened = [catalog for key, catalog in catalogs.items() if catalog is not self._catalogs.get(key)]
        self._catalogs = catalogs
        if edited or before not in ("", self._language):
            self._events.emit(LanguageChanged(self._language))
        for catalog in opened:
            problems += catalog.damage
            if bad := list(catalog.bad_entries.values()):
                self.db.log.warning("translations have mistakes", count=len(bad), first=str(bad[0]))
        for problem in dict.fromkeys(problems):
            self._faults.report(problem, LOADING_TRANSLATION)

    def _sources(self) -> list[tuple[str, AssetFile]]:
        """Each language, spelt as its file spells it, with that file. The .po files come first."""
        files = [file for file in self.assets.files_in("translations") if not file.name.startswith("~")]
        found = [(file.stem, file) for file in files if file.suffix.lower() == ".po"]
        tables = (file for file in files if file.suffix.lower() in _TABLES)
        return found + [(language, file) for file in tables for language in self._table(file)]

    def _catalog(self, language: str, file: AssetFile) -> Phrases:
        if file in self._tables:
            return self._tables[file][language]
        from coir.formats.translations.po import read_po

        return self._catalogs.get((language, file)) or read_po(file)

    def _table(self, file: AssetFile) -> dict[str, Phrases]:
        """A table's catalogs by language. It is read once; a broken one is reported, and is empty."""
        if file not in self._tables:
            from coir.formats.tables.phrases import read_phrase_table

            self._tables[file] = {}
            try:
                self._tables[file] = read_phrase_table(file)
            except AssetError as error:
                self._faults.report(error, LOADING_TRANSLATION)
        return self._tables[file]


def _order(preferred: str, names: list[str], source: str) -> list[str]:
    """The languages to look a text up in.

    For a player of the source language, CLDR's data is loaded only if the game has regional forms of it.
    """
    language = parse_tag(source).language
    forms = (name for name in names if parse_tag(name).language == language)
    if parse_tag(preferred).language == language and list(forms) == [source]:
        return [source]
    return lookup_order(preferred, names)


def _files_of(order: list[str], sources: list[tuple[str, AssetFile]]) -> list[tuple[str, AssetFile]]:
    return [(language, file) for name in order for language, file in sources if language == name]


def _problems(catalogs: Iterable[Phrases]) -> list[AssetError]:
    return list(dict.fromkeys(problem for catalog in catalogs for problem in catalog.problems))


def _refuse_new_mistakes(before: Iterable[Phrases], after: Iterable[Phrases]) -> None:
    if len(problems := _problems(after)) > len(_problems(before)):
        raise TableError(problems)


def _whole_count(n: float) -> int:
    try:
        return abs(int(n)) if isinstance(n, int) or (math.isfinite(n) and n % 1 == 0) else 2
    except TypeError:
        raise BadValueError(f"A plural cannot be chosen for {n!r}", "Give a number.") from None


def _facts(assets: Assets, name: str) -> dict[str, Any]:
    from coir.formats.translations.po import read_po

    phrases = read_po(assets.file(name))
    problems = phrases.problems
    translated = sum(all(forms) for forms in phrases.forms.values())
    return {
        "entry_count": phrases.entry_count,
        "translated_count": translated,
        "plural_count": phrases.plural_count,
    } | ({"mistakes": [{"line": each.line, "cause": each.cause} for each in problems]} if problems else {})


KIND = AssetKind("i18n", (".po",), facts=_facts)
