"""Grapheme clusters, each seen as one character: a letter with its marks, an emoji sequence, a flag."""

from itertools import accumulate

from coir.text.patterns import unicode_pattern

# \X alone takes quadratic time on a row of flags, since it scans back from each flag.
_CHARACTER = r"\p{Regional_Indicator}{2}(?=\p{Regional_Indicator}) | \X"


def boundaries(text: str) -> list[int]:
    """The index at which each grapheme cluster starts, and then the text's length."""
    if text.isascii() and "\r\n" not in text:
        return list(range(len(text) + 1))
    return list(accumulate(map(len, unicode_pattern(_CHARACTER).findall(text)), initial=0))
