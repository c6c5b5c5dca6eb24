"""Compares choices, which a layout writes as text, with bound data that may hold numbers or booleans."""

from contextlib import suppress

from coir.core.kinds import BOOL, FLOAT, INT

_PARSERS = {bool: BOOL.parse, int: INT.parse, float: FLOAT.parse}


def coerce_choice(current: object, choice: object) -> object:
    """Converts `choice` to the type of `current`, if its text can be parsed as that type."""
    if isinstance(choice, str) and type(current) in _PARSERS:
        with suppress(ValueError):
            return _PARSERS[type(current)](choice)
    return choice


def same_choice(choice: object, value: object) -> bool:
    return coerce_choice(value, choice) == value or choice == coerce_choice(choice, value)
