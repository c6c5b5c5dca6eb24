"""How a key is spelled: names joined by dots."""

import re
from functools import lru_cache

ANY = "*"
"""As the last name of a declared key, stands for every other key in that group."""

SPELLING = 'Use letters, digits, "_" and "-", with a dot between a group and what it holds.'

_KEY = re.compile(r"[\w-]+(\.[\w-]+)*")


def is_key(text: object) -> bool:
    return isinstance(text, str) and _KEY.fullmatch(text) is not None


@lru_cache(maxsize=1024)
def groups_of(key: str) -> tuple[str, ...]:
    """The groups that hold `key`, innermost first: "a.b.c" gives "a.b", then "a"."""
    groups = []
    while key := key.rpartition(".")[0]:
        groups.append(key)
    return tuple(groups)
