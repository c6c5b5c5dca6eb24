"""The format of variables.json, which holds the saved variables."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from coir.platform.backups import DamagedError

FORMAT = 1


class Saved(NamedTuple):
    value: object
    replaced: object
    """The shipped value at the time of the change."""


class NewerFormatError(Exception):
    pass


def decode_saves(content: bytes) -> dict[str, Saved]:
    try:
        document = json.loads(content)
        if document["format"] > FORMAT:
            raise NewerFormatError
        return {key: Saved(entry["value"], entry["replaced"]) for key, entry in document["variables"].items()}
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise DamagedError(error.msg if isinstance(error, json.JSONDecodeError) else "Not a save") from None


def encode_saves(saves: Mapping[str, Saved]) -> bytes:
    document = {"format": FORMAT, "variables": {key: saved._asdict() for key, saved in saves.items()}}
    # As \u escapes, two lone surrogates side by side would come back as one character.
    return json.dumps(document, ensure_ascii=False, indent=1).encode("utf-8", "surrogatepass") + b"\n"
