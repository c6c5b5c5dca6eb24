"""Each text of the game, in each of its languages."""

from collections import defaultdict
from contextlib import suppress

from babel import Locale, UnknownLocaleError

from coir.cli.checks.survey import Survey, Text
from coir.core.errors import CoirError
from coir.gui.markup.template import parse_template


def check_texts(survey: Survey) -> None:
    """A regional form of the source language, as en_GB is of en, need not repeat every text."""
    variables, translations = survey.engine.variables, survey.engine.translations
    names = {name for language in translations.languages for name in _own_names(language)}
    texts = [text for text in survey.texts if _has_words(text.text) and text.text.casefold() not in names]
    lacking: defaultdict[Text, list[str]] = defaultdict(list)
    for language in translations.languages:
        variables.override("preferences.language", language)  # A file that cannot be read is a fault.
        if translations.language != language or _stem(language) == _stem(variables["app.source_language"]):
            continue
        for text in texts:
            if not (forms := translations.forms_of(text.text, text.context)):
                lacking[text].append(language)
            elif text.phrase and not all(map(text.phrase.accepts, forms)):
                cause = f"The {language} translation of {text.text!r} has other {{fields}}, and is not used"
                survey.findings.add(
                    "translation", text.place, text.place.error(cause, "Copy them unchanged.")
                )
    variables.override("preferences.language", variables["app.source_language"])
    for (source, _, place, _), languages in lacking.items():
        cause = f"{source!r} has no translation in {', '.join(languages)}"
        survey.findings.add("translation", place, place.error(cause, "Add it under assets/translations/."))


def _has_words(text: str) -> bool:
    with suppress(CoirError):
        text = "".join(parse_template(text).texts)
    return any(map(str.isalpha, text))


def _own_names(language: str) -> list[str]:
    """A menu of languages shows each in its own words, as "Deutsch", whichever is in use."""
    try:
        locale = Locale.parse(language.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        return []
    return [name.casefold() for name in (locale.language_name, locale.display_name) if name]


def _stem(language: str) -> str:
    return language.replace("-", "_").partition("_")[0].casefold()
