"""The format of the user's file."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from coir.core.safe_file import DamagedError

FORMAT = 1


class Saved(NamedTuple):
    value: object
    replaced: object
    """The shipped value at the time of the change."""


class NewerFormatError(Exception):
    pass


def read_saves(path: Path) -> dict[str, Saved] | None:
    """None where there is no such file."""
    try:
        document = json.loads(path.read_bytes())
        if document["format"] > FORMAT:
            raise NewerFormatError
        return {key: Saved(entry["value"], entry["replaced"]) for key, entry in document["variables"].items()}
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
        raise DamagedError(error.msg if isinstance(error, json.JSONDecodeError) else "Not a save") from None


def encode_saves(saves: Mapping[str, Saved]) -> bytes:
    document = {"format": FORMAT, "variables": {key: saved._asdict() for key, saved in saves.items()}}
    # As \u escapes, two lone surrogates side by side would come back as one character.
    return json.dumps(document, ensure_ascii=False, indent=1).encode("utf-8", "surrogatepass") + b"\n"
