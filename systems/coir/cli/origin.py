"""Finds where Coir was installed from. It is on no package index, so a requirement needs its URL."""

import json
import re
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from coir.core.errors import UsageError

_REMEDY = "Give --source with the folder or wheel of Coir, or a URL such as git+https://host/coir.git."


def installed_source() -> str:
    """The URL that the installer recorded in direct_url.json, as a requirement writes it."""
    record = None
    with suppress(PackageNotFoundError):
        record = distribution("coir").read_text("direct_url.json")
    if record is None:
        raise UsageError("There is no record of where Coir was installed from", _REMEDY)
    origin = json.loads(record)
    url: str = origin["url"]
    if control := origin.get("vcs_info"):
        url = f"{control['vcs']}+{url}@{control['commit_id']}"
    return f"{url}#subdirectory={origin['subdirectory']}" if "subdirectory" in origin else url


def given_source(source: str) -> str:
    if re.fullmatch(r"[a-z][a-z+]+://[^\s\"\\]+", source):
        return source
    if not (path := Path(source).expanduser()).exists():
        raise UsageError(f"{source!r} is no URL, file or folder", _REMEDY)
    return path.resolve().as_uri()
