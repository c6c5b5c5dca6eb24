"""The format of the user's file, and how it is replaced."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

FORMAT = 1


class Saved(NamedTuple):
    value: object
    replaced: object
    """The shipped value at the time of the change."""


class DamagedError(Exception):
    pass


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


def replace_file(path: Path, data: bytes, *, sync: bool) -> None:
    """A reader finds the old bytes or the new, never a part. Writers must take turns."""
    draft = path.with_name(f"{path.name}.tmp")
    try:
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(data)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def set_aside(path: Path) -> Path:
    """Renames a damaged file, never over an earlier one."""
    number = 1
    while (aside := path.with_name(f"{path.name}.damaged-{number}")).exists():
        number += 1
    return path.rename(aside)
