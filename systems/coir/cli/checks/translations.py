"""Checks that every text of the game is translated into each of its languages."""

from collections import defaultdict
from contextlib import suppress

from babel import Locale, UnknownLocaleError

from coir.cli.checks.project_index import ProjectIndex, TranslatedText
from coir.core.errors import CoirError
from coir.core.languages import likely_tag
from coir.core.reading.source import SourceLocation
from coir.formats.tables.language_headings import OWN_NAMES
from coir.formats.tables.sheet import folded
from coir.gui.markup.template import parse_template


def check_texts(index: ProjectIndex) -> None:
    """Reports missing and bad translations. A variant of the source language (en_GB of en) may omit texts."""
    variables, translations = index.engine.variables, index.engine.translations
    names = {name for language in translations.languages for name in _own_names(language)}
    texts = [text for text in index.texts if _has_words(text.text) and folded(text.text) not in names]
    lacking: defaultdict[TranslatedText, dict[str, None]] = defaultdict(dict)
    folder = SourceLocation(index.project.assets / "translations", None)
    source = variables["app.source_language"]
    for language in translations.languages:
        variables.override("preferences.language", language)  # An unreadable file is reported as a fault.
        for problem in translations.problems:
            index.findings.add("translation", folder, problem)
        if translations.language != language or likely_tag(language)[:2] == likely_tag(source)[:2]:
            continue
        for text in texts:
            if not (forms := translations.forms_of(text.text, text.context)):
                if not translations.has_mistake(text.text, text.context):
                    lacking[text][language] = None
            elif text.translatable and not all(map(text.translatable.accepts, forms)):
                cause = f"The {language} translation of {text.text!r} has other {{fields}}, and is not used"
                index.findings.add("translation", text.place, text.place.error(cause, "Copy them unchanged."))
    variables.override("preferences.language", source)
    for (words, _, place, _), languages in lacking.items():
        cause = f"{words!r} has no translation in {', '.join(languages)}"
        index.findings.add("translation", place, place.error(cause, "Add it under assets/translations/."))


def _has_words(text: str) -> bool:
    with suppress(CoirError):
        text = "".join(parse_template(text).texts)
    return any(map(str.isalpha, text))


def _own_names(language: str) -> set[str]:
    """A language's names for itself, such as "Português (Brasil)". These need no translation."""
    code, script, region, _ = likely_tag(language)
    try:
        locale = Locale.parse(f"{code}_{script}")
    except (ValueError, UnknownLocaleError):
        return set()
    own = locale.languages
    kinds = code, f"{code}_{script}", f"{code}_{region}", "no" if code == "nb" else code
    names = {own.get(kind, "") for kind in kinds} | {OWN_NAMES.get(kind, "") for kind in kinds}
    places = locale.scripts.get(script, ""), locale.territories.get(region, ""), region
    notes = "", *places, places[0] + places[1]
    return {folded(text) for name in names if name for note in notes for text in (name + note, note + name)}
