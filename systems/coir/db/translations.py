"""The translation manager: the game's texts in the player's language."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from coir.core.errors import AssetError, BadValueError
from coir.core.faults import Faults
from coir.core.lifetime import Owner
from coir.core.protocols import LanguageChanged
from coir.db.manager import Manager

if TYPE_CHECKING:
    from coir.events import EventSystem
    from coir.formats.po import Phrases
    from coir.variables import VariableSystem

_WISH, _SOURCE = "preferences.language", "app.source_language"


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
        self._catalogs: dict[str, Phrases] = {}
        """The files in use, the most specific first."""

    def start(self) -> None:
        self._choose()
        for key in (_WISH, _SOURCE):
            self._variables.watch(key, lambda _: self._choose(), owner=self._watches)

    def stop(self) -> None:
        self._watches.cancel_owned()

    def stats(self) -> dict[str, int]:
        entries = [forms for catalog in self._catalogs.values() for forms in catalog.forms.values()]
        size = sum(len(form.encode()) for forms in entries for form in forms)
        return {"items": len(entries), "references": 0, "bytes": size}

    @property
    def language(self) -> str:
        """The one of `languages` that is in use."""
        return self._language

    @property
    def languages(self) -> list[str]:
        """The source language and each file's name, sorted."""
        files = {key: path.stem for key, path in self._files().items()}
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

    def _choose(self) -> None:
        """The wish is only ever compared with the folder's names, so it cannot name a path."""
        files, catalogs, problems = self._files(), {}, []
        for key in _with_parents(self._variables[_WISH].strip() or self._locale()) if files else ():
            if path := files.get(key):
                try:
                    catalogs[path.stem] = self._catalogs.get(path.stem) or _read(path)
                except AssetError as error:
                    problems.append(error)
        before, self._catalogs = self._language, catalogs
        self._language = next(iter(catalogs), self._variables[_SOURCE])
        if before not in ("", self._language):
            self._events.emit(LanguageChanged(self._language))
        for problem in problems:
            self._faults.report(problem, "loading a translation")

    def _files(self) -> dict[str, Path]:
        folder = self.assets.folder
        found = sorted((folder / "translations").glob("[!.]*.[pP][oO]")) if folder else ()
        return {_folded(path.stem): path for path in found}


def _read(path: Path) -> Phrases:
    from coir.formats.po import read_po

    return read_po(path)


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
