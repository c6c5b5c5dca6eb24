"""Translations in gettext's .po format."""

import re
from gettext import c2py

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.reading.files import read_utf8
from coir.formats.translations.phrases import Key, Phrases
from coir.formats.translations.plurals import COUNTS_TRIED, PluralRule, completed, plural_rule
from coir.formats.translations.po_entries import PoEntry, read_entries

MAX_BYTES = 16 * 2**20
_MOST_FORMS = 6
_PLURAL_REMEDY = 'Write it as in "Plural-Forms: nplurals=2; plural=(n != 1);".'


def read_po(file: AssetFile) -> Phrases:
    """Reads a .po file. One with a mistake and no good entry is refused as a whole.

    With no Plural-Forms header, the plural rule is that of the Language header, or else of the file's name.
    """
    entries, cut = read_entries(read_utf8(file, MAX_BYTES, errors="surrogateescape"), file)
    header = next((entry for entry in entries if entry.has_valid_key and _key(entry) == (None, "")), None)
    messages = [entry for entry in entries if entry is not header]
    damage = [mistake for mistake in (header and header.mistake, cut) if mistake]
    language = _field(header, "Language") or file.stem
    try:
        stated, has_rule = _stated_rule(header, file), not (header and header.mistake)
    except AssetError as error:
        stated, has_rule = None, False
        damage.append(error)
    catalog = _CatalogBuilder(file, language, stated)
    for entry in messages:
        if entry.mistake and not entry.has_valid_key:
            damage.append(entry.mistake)
        elif entry.mistake:
            catalog.refuse(_key(entry), entry.mistake)
        elif not entry.is_fuzzy and entry.text("msgid") and (has_rule or "msgid_plural" not in entry.parts):
            catalog.add(entry)
    forms, bad_entries = catalog.forms, catalog.bad_entries
    plural_count = sum("msgid_plural" in entry.parts for entry in messages)
    phrases = Phrases(forms, catalog.rule.form_for, len(messages), plural_count, bad_entries, damage)
    if phrases.problems and not forms:
        raise phrases.problems[0]
    return phrases


class _CatalogBuilder:
    def __init__(self, file: AssetFile, language: str, stated: PluralRule | None) -> None:
        self._file, self._language, self._is_stated = file, language, stated is not None
        self.rule = stated or plural_rule(language)
        self.forms: dict[Key, tuple[str, ...]] = {}
        self.bad_entries: dict[Key, AssetError] = {}

    def refuse(self, key: Key, mistake: AssetError) -> None:
        self.forms.pop(key, None)
        self.bad_entries.setdefault(key, mistake)

    def add(self, entry: PoEntry) -> None:
        key, forms, is_plural = _key(entry), _forms(entry), "msgid_plural" in entry.parts
        if is_plural and not self._is_stated:
            forms = completed(forms, self._language)
        known = self.forms.get(key, ())
        if key in self.bad_entries or (any(known) and not any(forms)):
            return
        if any(known) and known != forms:
            cause, remedy = f"{key[1]!r:.60} is translated twice", "Remove one, or give each a msgctxt."
            self.refuse(key, AssetError(cause, remedy, path=self._file, line=entry.line))
            return
        self.forms[key] = forms
        if is_plural and any(forms) and len(forms) != (count := self.rule.form_count):
            cause = f"{key[1]!r:.60} has {len(forms)} plural forms, and the language has {count}"
            remedy = "Give one msgstr[] for each form, or correct nplurals in the header."
            self.refuse(key, AssetError(cause, remedy, path=self._file, line=entry.line))
            if self._is_stated and len(forms) < count:  # The header says which counts they are for.
                self.forms[key] = forms


def _key(entry: PoEntry) -> Key:
    return entry.text("msgctxt") or None, entry.text("msgid")


def _forms(entry: PoEntry) -> tuple[str, ...]:
    if not entry.last.startswith("msgstr["):
        return (entry.text("msgstr"),)
    return tuple(entry.text(f"msgstr[{index}]") for index in range(int(entry.last[-2]) + 1))


def _field(header: PoEntry | None, name: str) -> str:
    found = re.search(rf"(?im)^ *{name} *:(.*)$", header.text("msgstr") if header else "")
    return found[1].strip() if found else ""


def _stated_rule(header: PoEntry | None, file: AssetFile) -> PluralRule | None:
    if not (header and (stated := _field(header, "Plural-Forms"))):
        return None
    pieces = enumerate(header.parts["msgstr"], header.line + len(header.parts["msgid"]))
    line = next((number for number, piece in pieces if "Plural-Forms" in piece), header.line)
    parts = (part.partition("=") for part in stated.split(";"))
    values = {name.strip(): value.strip() for name, _, value in parts}
    if (count := values.get("nplurals", "missing")) not in map(str, range(1, _MOST_FORMS + 1)):
        cause = f"nplurals is {count}, and not a number from 1 to {_MOST_FORMS}"
        raise AssetError(cause, _PLURAL_REMEDY, path=file, line=line)
    try:
        rule = c2py(values.get("plural", ""))
        if not all(0 <= rule(n) < int(count) for n in range(COUNTS_TRIED)):
            raise ValueError(f"it picks a form beyond nplurals={count}")
    except (ValueError, ArithmeticError) as error:
        raise AssetError(
            f"The plural rule is wrong ({error})", _PLURAL_REMEDY, path=file, line=line
        ) from None
    return PluralRule(int(count), rule)
