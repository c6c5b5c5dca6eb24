"""The translation manager: the game's texts in the player's language."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coir.core.errors import AssetError, BadValueError
from coir.core.faults import Faults
from coir.core.lifetime import Owner
from coir.core.protocols import LanguageChanged
from coir.db.assets import Assets
from coir.db.kinds import AssetKind
from coir.db.manager import Manager

if TYPE_CHECKING:
    from coir.db.edit import Edit
    from coir.events import EventSystem
    from coir.formats.po import Phrases
    from coir.variables import VariableSystem

_WISH, _SOURCE = "preferences.language", "app.source_language"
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
        self._catalogs: dict[tuple[str, Path], Phrases] = {}
        """What is in use, by language and file, the most specific first."""
        self._tables: dict[Path, dict[str, Phrases]] = {}

    def start(self) -> None:
        self._choose()
        for key in (_WISH, _SOURCE):
            self._variables.watch(key, lambda _: self._choose(), owner=self._watches)

    def stop(self) -> None:
        self._watches.cancel_owned()

    def reload(self, edit: Edit) -> None:
        edited = [path for path in self.assets.files_in("translations") if path in edit.paths]
        if not edited:
            return
        from coir.formats.po import read_po
        from coir.formats.tables.phrases import read_phrase_table

        for path in edited:
            with self._faults.recorded("reloading a translation"):
                if path in self._tables:
                    self._tables[path] = read_phrase_table(path)
                elif (path.stem, path) in self._catalogs:
                    self._catalogs[path.stem, path] = read_po(path)
        self._choose(edited=True)

    def stats(self) -> dict[str, int]:
        entries = sum(len(catalog.forms) for catalog in self._catalogs.values())
        return {"items": entries, "references": 0, "bytes": sum(row[2] for row in self.listing())}

    def listing(self) -> list[tuple[str, int, int]]:
        return [
            (path.name, 0, len("".join(map("".join, catalog.forms.values())).encode()))
            for (_, path), catalog in self._catalogs.items()
        ]

    @property
    def language(self) -> str:
        """The one of `languages` that is in use."""
        return self._language

    @property
    def languages(self) -> list[str]:
        """The source language, each .po file's name and each table's columns, sorted."""
        files = {key: sources[0][0] for key, sources in self._sources().items()}
        source: str = self._variables[_SOURCE]
        return sorted(({_folded(source): source} | files).values())

    def gettext(self, text: str, context: str | None = None) -> str:
        key = context or None, text
        for catalog in self._catalogs.values():
            if (forms := catalog.forms.get(key)) and forms[0]:
                return forms[0]
        return text

    def ngettext(self, singular: str, plural: str, n: float, context: str | None = None) -> str:
        """The form that goes with `n`. Its sign does not count, and a fraction takes the form for 2."""
        count, key = _whole_count(n), (context or None, singular)
        for catalog in self._catalogs.values():
            forms, index = catalog.forms.get(key, ()), catalog.form_for(count)
            if 0 <= index < len(forms) and forms[index]:
                return forms[index]
        return singular if count == 1 else plural

    def forms_of(self, text: str, context: str | None = None) -> tuple[str, ...]:
        """What the language in use has for `text`, with no falling back on the source language."""
        own = _with_parents(self._language)
        catalogs = (catalog for (language, _), catalog in self._catalogs.items() if _folded(language) in own)
        found = (catalog.forms.get((context or None, text), ()) for catalog in catalogs)
        return next((forms for forms in found if forms and all(forms)), ())

    def _choose(self, *, edited: bool = False) -> None:
        """The wish is only ever compared with the folder's names, so it cannot name a path."""
        sources, catalogs, problems = self._sources(), {}, []
        wished = _with_parents(self._variables[_WISH].strip() or self._locale()) if sources else []
        for language, path in (source for key in wished for source in sources.get(key, ())):
            try:
                catalogs[language, path] = self._catalog(language, path)
            except AssetError as error:
                problems.append(error)
        before, self._catalogs = self._language, catalogs
        self._language = next((language for language, _ in catalogs), self._variables[_SOURCE])
        # A table may begin with keys, which only its column of the source language turns into words.
        for key in _with_parents(self._variables[_SOURCE]):
            for language, path in sources.get(key, ()):
                if path in self._tables:
                    catalogs.setdefault((language, path), self._tables[path][language])
        if edited or before not in ("", self._language):
            self._events.emit(LanguageChanged(self._language))
        for problem in problems:
            self._faults.report(problem, "loading a translation")

    def _sources(self) -> dict[str, list[tuple[str, Path]]]:
        """For each folded language, its name in each file that has it. A .po file comes before any table."""
        files = [path for path in self.assets.files_in("translations") if not path.name.startswith("~")]
        found = [(path.stem, path) for path in files if path.suffix.lower() == ".po"]
        tables = (path for path in files if path.suffix.lower() in _TABLES)
        found += [(language, path) for path in tables for language in self._table(path)]
        sources: dict[str, list[tuple[str, Path]]] = {}
        for language, path in found:
            sources.setdefault(_folded(language), []).append((language, path))
        return sources

    def _catalog(self, language: str, path: Path) -> Phrases:
        if path in self._tables:
            return self._tables[path][language]
        from coir.formats.po import read_po

        return self._catalogs.get((language, path)) or read_po(path)

    def _table(self, path: Path) -> dict[str, Phrases]:
        """Read once. A broken one is reported, and has no languages."""
        if path not in self._tables:
            from coir.formats.tables.phrases import read_phrase_table

            self._tables[path] = {}
            try:
                self._tables[path] = read_phrase_table(path)
            except AssetError as error:
                self._faults.report(error, "loading a translation")
        return self._tables[path]


def _folded(language: str) -> str:
    return language.replace("-", "_").casefold()


def _with_parents(language: str) -> list[str]:
    """From "de-AT.UTF-8@euro": de_at@euro, de@euro, de_at and de."""
    name, _, variant = _folded(language[:100]).partition("@")
    parts = name.partition(".")[0].split("_")
    plain = ["_".join(parts[:length]) for length in range(len(parts), 0, -1)]
    return [f"{each}@{variant}" for each in plain if variant] + plain


def _whole_count(n: float) -> int:
    try:
        return abs(int(n)) if isinstance(n, int) or (math.isfinite(n) and n % 1 == 0) else 2
    except TypeError:
        raise BadValueError(f"A plural cannot be chosen for {n!r}", "Give a number.") from None


def _facts(assets: Assets, name: str) -> dict[str, Any]:
    from coir.formats.po import read_po

    phrases = read_po(assets.find(name))
    translated = sum(all(forms) for forms in phrases.forms.values())
    return {
        "entry_count": phrases.entry_count,
        "translated_count": translated,
        "plural_count": phrases.plural_count,
    }


KIND = AssetKind("i18n", (".po",), facts=_facts)
