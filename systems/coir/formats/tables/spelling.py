"""Tells a misspelt heading from one that names something else."""

from coir.formats.tables.sheet import field_name, folded

_SHORT_WORD = 3
_LONG_NAME = 8


def is_misspelling(heading: str, name: str) -> bool:
    """True for `prise` and `price`. False for `height` and `weight`, `pos_y` and `pos_x`, `a2` and `a`."""
    written, meant = folded(heading), folded(name)
    allowed = 2 if len(meant) >= _LONG_NAME else 1
    if written == meant or abs(len(written) - len(meant)) > allowed or min(len(written), len(meant)) < 3:
        return False
    if [*filter(str.isdigit, written)] != [*filter(str.isdigit, meant)]:
        return False
    words, meant_words = field_name(heading).split("_"), field_name(name).split("_")
    if len(words) != len(meant_words):
        if {*words} < {*meant_words} or {*meant_words} < {*words}:
            return False
        words, meant_words = [written], [meant]
    pairs = zip(words, meant_words, strict=True)
    return not any(_are_two_words(*pair) for pair in pairs) and _edit_distance(written, meant) <= allowed


def _are_two_words(one: str, other: str) -> bool:
    """Whether they are different words.

    A typo seldom changes the first letter, and short words often differ by one letter.
    """
    if sorted(one) == sorted(other):
        return False
    return one[:1] != other[:1] or max(len(one), len(other)) <= _SHORT_WORD


def _edit_distance(one: str, other: str) -> int:
    """Swapping two neighbours counts as one edit."""
    rows = [list(range(len(other) + 1))]
    for i, letter in enumerate(one, 1):
        row = [i]
        for j, wanted in enumerate(other, 1):
            row.append(min(row[-1] + 1, rows[-1][j] + 1, rows[-1][j - 1] + (letter != wanted)))
            if i > 1 and j > 1 and (letter, one[i - 2]) == (other[j - 2], wanted):
                row[-1] = min(row[-1], rows[-2][j - 2] + 1)
        rows.append(row)
    return rows[-1][-1]
