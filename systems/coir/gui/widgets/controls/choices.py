"""A layout spells every choice as text, while the data that it is bound to may hold numbers or switches."""

from contextlib import suppress

from coir.core.kinds import BOOL, FLOAT, INT

_PARSERS = {bool: BOOL.parse, int: INT.parse, float: FLOAT.parse}


def chosen_like(current: object, choice: object) -> object:
    """`choice`, as the type that `current` has if its text can be read that way."""
    if isinstance(choice, str) and type(current) in _PARSERS:
        with suppress(ValueError):
            return _PARSERS[type(current)](choice)
    return choice


def same_choice(choice: object, value: object) -> bool:
    return chosen_like(value, choice) == value or choice == chosen_like(choice, value)
