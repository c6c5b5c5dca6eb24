"""Turns the words of a command into a function's arguments."""

import re
import shlex
from collections.abc import Callable
from inspect import Parameter, getdoc, signature
from typing import Any

from coir.core.declaration import Declaration
from coir.core.errors import UsageError
from coir.core.kinds import PLAIN_KINDS

Command = Callable[..., object]


def call(command: Command, line: str) -> object:
    name, *words = _words(line)
    try:
        signature(command).bind(*words)
    except TypeError:
        raise UsageError(f"{name} needs other words", f"Write: {usage(name, command)}") from None
    parameters = _parameters(command)
    parameters += parameters[-1:] * len(words)
    return command(*map(_read, parameters, words))


def usage(name: str, command: Command) -> str:
    return " ".join((name, *map(_placeholder, _parameters(command))))


def summary(name: str, command: Command) -> str:
    doc = (getdoc(command) or "").partition("\n")[0]
    return f"{usage(name, command)}  \N{EN DASH}  {doc}" if doc else usage(name, command)


def _words(line: str) -> list[str]:
    """Quotes group words. A backslash is an ordinary character, as in a Windows path."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.escape, lexer.commenters = True, "", ""
    try:
        return list(lexer)
    except ValueError:
        raise UsageError("A quote is not closed", "Put a word with an apostrophe in double quotes.") from None


def _parameters(command: Command) -> list[Parameter]:
    return [each for each in signature(command).parameters.values() if each.kind < each.KEYWORD_ONLY]


def _placeholder(parameter: Parameter) -> str:
    name = parameter.name.upper()
    if parameter.kind is parameter.VAR_POSITIONAL:
        return f"{name}…"
    return name if parameter.default is parameter.empty else f"[{name}]"


def _read(parameter: Parameter, word: str) -> Any:
    """Parses `word` by the parameter's annotation (even a string one) or default. Otherwise it stays text."""
    wanted = type(parameter.default) if parameter.annotation is parameter.empty else parameter.annotation
    names = re.findall(r"\w+", wanted.__name__ if isinstance(wanted, type) else str(wanted))
    kind = next((kind for plain, kind in reversed(PLAIN_KINDS.items()) if plain.__name__ in names), None)
    return word if kind is None else Declaration(kind, None).parse(parameter.name.upper(), word)
