"""The text report of a failure. It needs no engine, so it also serves a game that could not start."""

import fnmatch
import os
import platform
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from traceback import format_exception, format_exception_only
from typing import NamedTuple

from coir.core.errors import CoirError
from coir.logger import LoggerSystem
from coir.platform.storage import Storage

CRASHES_FOLDER = "crashes"
REPORTS_KEPT = 10
LOG_LINES = 200
_STAMP = "%Y%m%d-%H%M%S-%f"
_STAMPED = "[0-9]" * 8 + "-" + "[0-9]" * 6 + "-" + "[0-9]" * 6
_REPORT = "_coir_report"


class Report(NamedTuple):
    summary: str
    """The error in a line or two, with its secrets masked."""
    folder: Path | None
    """None if it could not be written."""


def report_of(error: Exception) -> Report | None:
    return vars(error).get(_REPORT)


def write_report(
    error: Exception, headline: str, logger: LoggerSystem, storage: Storage, user_dir: Path
) -> Report:
    """Writes `report.txt` in a new folder under crashes/, and removes the oldest. Never raises."""
    summary = str(error) if isinstance(error, CoirError) else "".join(format_exception_only(error)).strip()
    crashes = user_dir / CRASHES_FOLDER
    folder = crashes / datetime.now(UTC).strftime(_STAMP)
    report = Report(logger.masked(summary), folder)
    try:
        write_report_file(storage, folder / "report.txt", _text(error, headline, logger))
    except Exception as failure:
        storage.delete_folder(folder)  # An empty folder would count as a report, and displace a whole one.
        logger.get("engine").debug("no crash report could be written", reason=str(failure))
        report = report._replace(folder=None)
    else:
        for name in fnmatch.filter(storage.names(crashes), _STAMPED)[:-REPORTS_KEPT]:
            storage.delete_folder(crashes / name)
    vars(error)[_REPORT] = report
    return report


def write_report_file(storage: Storage, path: Path, content: str | bytes) -> None:
    """A report is for passing on, so it has ordinary permissions and the platform's line endings."""
    if isinstance(content, str):
        content = content.replace("\n", os.linesep).encode("utf-8", "backslashreplace")
    storage.write(path, content, sync=False, mode=0o666)


def report_failed_start(error: Exception, logger: LoggerSystem, storage: Storage, user_dir: Path) -> Report:
    """Writes a log line and a report. Showing the error on the console is left to whoever catches it."""
    logger.write_failure("the game could not start", error, storage, user_dir)
    return write_report(error, "The game could not start.", logger, storage, user_dir)


def _text(error: Exception, headline: str, logger: LoggerSystem) -> str:
    release = "unknown"
    with suppress(PackageNotFoundError):
        release = version("coir")
    lines = [
        headline,
        f"Coir {release}, Python {platform.python_version()}, {platform.platform()}",
        "",
        logger.masked("".join(format_exception(error))),
        "The end of the log:",
        # Masked again, since a value may have become a secret after it was logged.
        *(logger.masked(str(record)) for record in list(logger.ring)[-LOG_LINES:]),
    ]
    return "\n".join(lines) + "\n"
