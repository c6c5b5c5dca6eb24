"""Where a line may end: the main rules of Unicode's line breaking, with Korean kept to its spaces."""

import re

from coir.text.patterns import unicode_pattern

SPACES = " \u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a\u3000"
"""The spaces that are dropped at the end of a wrapped line."""

SOFT_HYPHEN = "\xad"

_CLOSING = r"\p{lb=CL}\p{lb=CP}\p{lb=EX}\p{lb=IS}"
_NEVER_FIRST = rf"{_CLOSING}\p{{lb=NS}}\p{{lb=CJ}}\p{{lb=IN}}\p{{lb=BA}}\p{{lb=HY}}\p{{lb=PO}}\p{{Pf}}"
_NEVER_LAST = r"\p{lb=OP}\p{lb=BB}\p{lb=PR}\p{Pi}"
_GLUE = r"\p{lb=GL}\p{lb=WJ}"
_SPACE = "".join(f"\\u{ord(space):04x}" for space in SPACES)
_WIDE = r"[[\p{ea=W}\p{ea=F}\p{lb=ID}\p{lb=RI}\ufffc]--\p{Hangul}]"

_OPPORTUNITY = rf"""
    (?<=[{_SPACE}\u200b]) (?![{_SPACE}\p{{lb=WJ}}]) (?![{_CLOSING}](?!\w))
  | (?<=[^{_SPACE}\xad]\xad+) (?![{_NEVER_FIRST}{_GLUE}{_SPACE}])
  | (?<=\w[-/\u2010\u2013\u2014]) (?=\p{{L}})
  | (?: (?<={_WIDE}\ufe0f?) | (?={_WIDE}) )
    (?<![{_NEVER_LAST}{_GLUE}]) (?![{_NEVER_FIRST}{_GLUE}{_SPACE}])
"""
_IN_ASCII = r"(?<= )(?! )(?![)\]}!?,.:;](?!\w))|(?<=\w[-/])(?=[A-Za-z])"
"""The same rules for ASCII text. Importing `regex` and compiling the full rules takes about 12 ms, which
would drop a frame when a game first wraps a line."""


def opportunities(paragraph: str) -> set[int]:
    """The indexes at which a line may start. Some may lie inside a grapheme cluster."""
    pattern = re.compile(_IN_ASCII) if paragraph.isascii() else unicode_pattern(_OPPORTUNITY)
    return {match.start() for match in pattern.finditer(paragraph)}
