"""Language tags, compared by language, script and region as CLDR describes them."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

_LONGEST = 100
_TAG = re.compile(
    r"(?P<language>[a-z]{2,3})(?:_(?P<script>[a-z]{4}|ch[st]))?(?:_(?P<region>[a-z]{2}|\d{3}))?"
    r"(?:_(?P<variant>\w+))?(?:\.[\w.]*)?(?:@(?P<modifier>[\w=;]*))?",
    re.ASCII,
)
_SCRIPT_NAMES = {"latin": "Latn", "cyrillic": "Cyrl", "devanagari": "Deva", "chs": "Hans", "cht": "Hant"}
"""POSIX names a script after an @, and Windows has zh-CHS and zh-CHT."""


class LanguageTag(NamedTuple):
    """A part that is not given is empty."""

    language: str
    script: str = ""
    region: str = ""
    variant: str = ""

    def __str__(self) -> str:
        return "_".join(filter(None, self))


def parse_tag(name: str) -> LanguageTag:
    """Reads `zh-Hant-TW` or `sr_RS.UTF-8@latin`, in any letter case. Any other name is all `language`."""
    text = name.strip()[:_LONGEST].replace("-", "_").casefold()
    if not (found := _TAG.fullmatch(text)):
        return LanguageTag(text)
    language, script, region, variant, modifier = found.groups("")
    if modifier in _SCRIPT_NAMES:
        script = modifier
    elif modifier.isalpha() and modifier != "euro":
        variant = modifier
    return LanguageTag(language, _SCRIPT_NAMES.get(script, script.title()), region.upper(), variant)


@lru_cache(maxsize=256)
def canonical_tag(name: str) -> LanguageTag:
    """The tag with deprecated codes replaced: `iw` gives `he`, and `no` gives `nb`. It imports Babel."""
    from babel.core import get_global

    tag = parse_tag(name)
    alias = parse_tag(get_global("language_aliases").get(tag.language, tag.language))
    region = tag.region or alias.region
    return LanguageTag(
        "nb" if alias.language == "no" else alias.language,
        tag.script or alias.script,
        get_global("territory_aliases").get(region, [region])[0],
        tag.variant,
    )


@lru_cache(maxsize=256)
def likely_tag(name: str) -> LanguageTag:
    """With the likely script and region filled in: `zh-HK` gives `zh_Hant_HK`. It imports Babel."""
    from babel.core import get_global

    language, script, region, variant = canonical_tag(name)
    known = get_global("likely_subtags")
    keys = f"{language}_{script}" if script else f"{language}_{region}", language
    likely = parse_tag(next((known[key] for key in keys if key in known), language))
    return LanguageTag(language, script or likely.script, region or likely.region, variant)


def language_identity(name: str) -> LanguageTag:
    """Equal for two names of one translation, such as `zh_CN` and `zh-Hans`. `pt` is not `pt_BR`."""
    tag = canonical_tag(name)
    return likely_tag(name) if tag.script or tag.region else tag


def lookup_order(wish: str, available: Collection[str]) -> list[str]:
    """The available language that is nearest to `wish`, and then the more general ones to fall back on.

    The script must be the same, except for a name such as `sr`, which states neither script nor region.
    A language that is not available gives way to its parent in CLDR, as Nynorsk does to Norwegian.
    """
    from babel.core import get_global

    wanted = likely_tag(wish)
    names = [name for name in available if likely_tag(name).language == wanted.language]
    identities = dict.fromkeys(map(language_identity, names))
    usable = [tag for tag in identities if tag.script in ("", wanted.script)]
    if not usable:
        parent = get_global("parent_exceptions").get(wanted.language, wish)
        return lookup_order(parent, available) if likely_tag(parent).language != wanted.language else []
    best = min(usable, key=lambda tag: _distance(wish, tag))
    order = dict.fromkeys([best, best._replace(variant=""), *_more_general(best, usable)])
    return [name for tag in order for name in names if language_identity(name) == tag]


def _distance(wish: str, tag: LanguageTag) -> tuple[object, ...]:
    wanted, offered = likely_tag(wish), likely_tag(str(tag))
    regions = _wider_regions(wanted)
    return (
        offered.script != wanted.script,
        tag.variant not in ("", wanted.variant),
        bool(wanted.variant) and tag.variant != wanted.variant,
        tag != language_identity(wish),
        regions.index(tag.region) if tag.region in regions else len(regions),
        not set(regions) & set(_wider_regions(offered)),  # Mexico is nearer to Argentina than to Spain.
        bool(tag.region),
        offered.region not in ("GB", "MX", _usual_form(wanted).region),  # The most widely read forms.
        tag,
    )


def _more_general(tag: LanguageTag, usable: list[LanguageTag]) -> list[LanguageTag]:
    plain = LanguageTag(tag.language)
    if not tag.script:
        return [plain]
    wider = [LanguageTag(tag.language, tag.script, region) for region in _wider_regions(tag)]
    has_plain = plain in usable and likely_tag(tag.language).script == tag.script
    return [*wider, plain] if has_plain else [*wider, _usual_form(tag), plain]


def _usual_form(tag: LanguageTag) -> LanguageTag:
    return likely_tag(f"{tag.language}_{tag.script}")


def _wider_regions(tag: LanguageTag) -> list[str]:
    """Its own region and those of its parent locales: MX and 419 for `es_MX`."""
    from babel.core import get_global

    parents, regions = get_global("parent_exceptions"), [tag.region]
    name = parents.get(f"{tag.language}_{tag.region}") or parents.get(str(tag._replace(variant="")))
    while name and (region := parse_tag(name).region):
        regions.append(region)
        name = parents.get(name)
    return regions
