"""Whole characters, as a reader sees them: a letter with its marks, an emoji sequence, a flag."""

from itertools import accumulate

from coir.text.patterns import unicode_pattern

# \X alone counts back through a row of flags for each one of them.
_CHARACTER = r"\p{Regional_Indicator}{2}(?=\p{Regional_Indicator}) | \X"


def boundaries(text: str) -> list[int]:
    """The index at which each whole character starts, and then the text's length."""
    if text.isascii() and "\r\n" not in text:
        return list(range(len(text) + 1))
    return list(accumulate(map(len, unicode_pattern(_CHARACTER).findall(text)), initial=0))
