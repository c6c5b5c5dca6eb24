"""The language that a column's heading names."""

import re
from collections.abc import Mapping
from functools import cache

from babel import Locale, localedata

from coir.core.languages import canonical_tag, likely_tag, parse_tag
from coir.formats.tables.spelling import is_misspelling

_CODE = re.compile(r"(?i)[a-z]{2,3}([-_]([a-z]{4}|ch[st]))?([-_]([a-z]{2}|\d{3}))?(@[a-z]+)?", re.ASCII)
OWN_NAMES = {
    "ar": "العربية",
    "cs": "čeština",
    "da": "dansk",
    "de": "deutsch",
    "el": "ελληνικά",
    "en": "english",
    "es": "español",
    "fi": "suomi",
    "fr": "français",
    "he": "עברית",
    "hi": "हिन्दी",
    "hu": "magyar",
    "id": "bahasa indonesia",
    "it": "italiano",
    "ja": "日本語",
    "ko": "한국어",
    "nb": "norsk",
    "nl": "nederlands",
    "pl": "polski",
    "pt": "português",
    "ro": "română",
    "ru": "русский",
    "sv": "svenska",
    "th": "ไทย",
    "tr": "türkçe",
    "uk": "українська",
    "vi": "tiếng việt",
    "zh": "中文",
    "zh_Hans": "简体中文",
    "zh_Hant": "繁體中文",
}
"""The native names of the languages that games most often ship in. Babel would load a file for each."""
_REGION_NAMES = {"brasil": "BR", "españa": "ES", "latam": "419", "uk": "GB", "hong kong": "HK"}
_WITH_OLD_CODES = ("fil", "sr", "yi", *OWN_NAMES)
_INFORMAL_NAMES = {
    "bahasa": "id",
    "brazilian": "pt_BR",
    "castilian": "es",
    "chs": "zh_Hans",
    "cht": "zh_Hant",
    "farsi": "fa",
    "latam": "es_419",
    "mandarin": "zh",
    "mx": "es_MX",
    "schinese": "zh_Hans",
    "sp": "es",
    "tagalog": "fil",
    "tchinese": "zh_Hant",
}
_SHORTEST_COMPARED = 6
"""Shorter names are one letter from ordinary headings, as Nama is from Name."""


def language_of(heading: str) -> str | None:
    """`PT-br` and `Portuguese (Brazil)` give `pt_BR`, and `German`, `Deutsch` and `German(de)` give `de`."""
    text = heading[:100].lower()
    if language := _of_code(text) or _languages().get(text):
        return language
    if not (parts := re.fullmatch(r"(.+?)(?: *[(\[](.+)[)\]]|(?:,| -) *(.+))", text)):
        first, _, rest = text.partition(" ")
        return _qualified(rest, first) or _qualified(first, rest)
    name, note = parts[1], parts[2] or parts[3]
    named, coded = language_of(name), _of_code(note)
    if named and coded and canonical_tag(named).language == canonical_tag(coded).language:
        return coded
    return _qualified(name, note)


def probable_language(heading: str) -> str | None:
    """The language that an unknown heading seems to mean, as `Portugese`, `Farsi` and the country `jp` do."""
    name = re.split(r"[(\[]|[-_][a-z]{2}$", heading[:100].lower())[0].strip()
    if name.startswith("#"):
        return None
    countries = {likely_tag(code).region.lower(): code for code in reversed(OWN_NAMES)}
    similar = [
        code
        for known, code in _languages().items()
        if len(known) >= _SHORTEST_COMPARED and is_misspelling(name, known)
    ]
    nearest = min(similar, key=lambda code: code not in OWN_NAMES, default=None)  # Japanese before Javanese.
    return _INFORMAL_NAMES.get(name) or countries.get(name) or _languages().get(name) or nearest


def _of_code(text: str) -> str | None:
    """The language for a code.

    Obsolete and three-letter codes count only for common languages, since `src` is a valid code too.
    """
    if not _CODE.fullmatch(text):
        return None
    tag = parse_tag(text)
    is_known = localedata.exists(tag.language) or canonical_tag(text).language in _WITH_OLD_CODES
    return str(tag) if is_known else None


def _qualified(name: str, note: str) -> str | None:
    """A language with its script or region."""
    language = _languages().get(name)
    subtag = language and _subtags().get(note)
    return f"{language}_{subtag}" if subtag else None


@cache
def _languages() -> Mapping[str, str]:
    named = [*Locale("en").languages.items(), *OWN_NAMES.items()]
    return {name.lower(): code for code, name in reversed(named) if localedata.exists(code)}


@cache
def _subtags() -> Mapping[str, str]:
    english = Locale("en")
    named = [
        (str(code), str(name)) for code, name in (*english.territories.items(), *english.scripts.items())
    ]
    codes = {code.lower(): code for code in map(str, english.territories)}
    return codes | {name.lower(): code for code, name in named} | _REGION_NAMES
