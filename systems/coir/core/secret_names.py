"""Tells from a field's name whether it holds a secret."""

import re
from functools import lru_cache

_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")

_ANYWHERE = re.compile(
    r"(pass( ?words?|wd|phrase|code)|mnemonic|\bpwd|secret|token|credentials?|authori[sz]ation|\bcookie"
    r"|(api|access|private|session|secret|auth|signing|encryption|licen[cs]e) ?key|sess(ion)? ?id"
    r"|\b(card ?(number|num|no)|seed ?phrase)"
    r"|\b(o?auth|otp|pin|mfa|2 ?fa|sms|verification|security|recovery|backup) ?codes?)\d*\b"
)
"""Words that mean a secret wherever they stand in a name."""

_SUFFIX = r"\d*( ?(header|value|string|text|hash|number|data|blob))?$"
_AT_THE_END = re.compile(rf"\b(pw|jwt|[th]?otp|o?auth|cv[vc]|csrf|xsrf|ssn){_SUFFIX}")
"""Words that mean a secret only at the end of a name: `X-Auth` is one, and `auth_server` is not."""

_LOGIN_WORDS = "x|auth|login|account|user|admin|db|session|access|steam|app|join|match|server|service"
_ABOUT_LOGIN = re.compile(rf"(^|\b({_LOGIN_WORDS}) ?)(ticket|bearer|pass|pw|sid){_SUFFIX}")
"""Words that mean a secret only alone or after a login word, unlike `golden_ticket` or `season_pass`."""

_PIN = re.compile(rf"\b(user|card|new|old)?pin{_SUFFIX}")
_OTHER_PIN = re.compile(r"\b((mini|world)?maps?|bowling|grenade|joint|network|tls|cert|certificate)\b")

_NUMERIC = re.compile(r"\b(pin|[th]?otp|cv[vc]|ssn)\d*\b|pass( ?word|wd)|code\d*$|card ?n")

LEAST_SECRET_NUMBER = 100

HINT = (
    rb"pass|pw|secret|token|cred|auth|cookie|key|sess|sid|card|seed|code|mnemonic"
    rb"|jwt|otp|cv[vc]|srf|ssn|ticket|bearer|pin"
)
"""A pattern that is found in every name that looks secret, once that is in lower case."""


@lru_cache(maxsize=1024)
def looks_secret(name: str) -> bool:
    """True for `account.password`, `X-Auth` and `userPIN`; false for `tokens`, `author` and `map_pin`."""
    words = _words(name)
    if _ANYWHERE.search(words) or _AT_THE_END.search(words) or _ABOUT_LOGIN.search(words):
        return True
    return bool(_PIN.search(words)) and not _OTHER_PIN.search(words)


def is_secret_number(name: str, value: object) -> bool:
    """True for `pin=4821`. False for `pin=3` and `token=4821`, which are more likely a game's pieces."""
    return (
        type(value) is int
        and value >= LEAST_SECRET_NUMBER
        and looks_secret(name)
        and bool(_NUMERIC.search(_words(name)))
    )


def _words(name: str) -> str:
    return _WORD_BREAK.sub(" ", name).lower().strip()
