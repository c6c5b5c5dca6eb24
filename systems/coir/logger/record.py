"""One record, and its two written forms. Neither lets a player's text start a line of its own."""

import json
import time
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple


class Record(NamedTuple):
    """Plain data with its secrets masked. It keeps none of the game's objects alive."""

    time: float
    """Seconds since the epoch."""
    level: str
    logger: str
    message: str
    fields: dict[str, Any]
    traceback: str = ""

    def __str__(self) -> str:
        return as_text(self)


def as_text(record: Record) -> str:
    seconds, level, logger, message, fields, traceback = record
    line = f"{_timestamp(seconds)} {level:7} {logger}: {message}"
    line = printable(f"{line} {_pairs_renderer()(None, level, fields)}" if fields else line)
    if traceback:
        line += "".join(f"\n    | {printable(part)}" for part in traceback.split("\n"))
    return line


def as_json(record: Record) -> str:
    seconds, level, logger, message, fields, traceback = record
    event = {"time": _timestamp(seconds), "level": level, "logger": logger, "event": message}
    if traceback:
        event["exception"] = traceback
    for name, value in fields.items():
        while name in event:  # A game's `level=3` must not replace the record's own.
            name += "_"
        event[name] = value
    return str(_json_renderer()(None, level, event))


FORMATS: dict[str, Callable[[Record], str]] = {"text": as_text, "json": as_json}


def printable(text: str) -> str:
    """Spells out line breaks, terminal escapes, direction marks and lone surrogates, as `repr` does."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() else repr(letter)[1:-1] for letter in text)


def _timestamp(seconds: float) -> str:
    whole = int(seconds)
    return _second(whole) % ((seconds - whole) * 1000)


@lru_cache(maxsize=1)
def _second(seconds: int) -> str:
    """Local time in ISO 8601, with a gap for the milliseconds."""
    local = time.localtime(seconds)
    offset = time.strftime("%z", local)
    return f"{time.strftime('%Y-%m-%dT%H:%M:%S', local)}.%03d{offset[:3]}:{offset[3:]}"


# structlog is slow to import, so it waits for the first line that needs it.


@cache
def _pairs_renderer() -> Callable[..., str]:
    from structlog.processors import KeyValueRenderer

    return KeyValueRenderer()


@cache
def _json_renderer() -> Callable[..., Any]:
    from structlog.processors import JSONRenderer

    encode = json.JSONEncoder(check_circular=False).encode
    return JSONRenderer(lambda event, **_: encode(event))
