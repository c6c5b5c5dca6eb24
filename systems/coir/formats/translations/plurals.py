"""A language's own plural rule, for translations that state none."""

from collections.abc import Callable
from functools import cache
from gettext import c2py
from typing import NamedTuple

from babel.messages.plurals import PLURALS

from coir.core.languages import canonical_tag

COUNTS_TRIED = 200
_ONE_AND_OTHER = 2, "n != 1"


class PluralRule(NamedTuple):
    form_count: int
    form_for: Callable[[int], int]


@cache
def plural_rule(language: str) -> PluralRule:
    """The language's rule from CLDR. An unknown language gets the rule of English."""
    tag = canonical_tag(language)
    count, expression = PLURALS.get(f"{tag.language}_{tag.region}") or PLURALS.get(
        tag.language, _ONE_AND_OTHER
    )
    return PluralRule(count, c2py(expression))


def completed(forms: tuple[str, ...], language: str) -> tuple[str, ...]:
    """Repeats the second of two forms, in languages where translators commonly leave out one of three.

    That is the form for whole millions in French, Spanish and related languages, and the dual in Hebrew.
    """
    count, form_for = plural_rule(language)
    if (len(forms), count) != (2, 3):
        return forms
    is_optional = canonical_tag(language).language == "he" or 1 not in map(form_for, range(COUNTS_TRIED))
    return (*forms, forms[1]) if is_optional else forms
