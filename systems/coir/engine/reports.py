"""The text report of a failure. It needs no engine, so it serves a game that could not start too."""

import platform
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from traceback import format_exception, format_exception_only
from typing import NamedTuple

from coir.core.errors import CoirError
from coir.logger import LoggerSystem

KEPT = 10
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


def write_report(error: Exception, headline: str, logger: LoggerSystem, reports: Path) -> Report:
    """Writes `report.txt` in a new folder under `reports`, and removes the oldest. Never raises."""
    summary = str(error) if isinstance(error, CoirError) else "".join(format_exception_only(error)).strip()
    folder = reports / datetime.now(UTC).strftime(_STAMP)
    report = Report(logger.masked(summary), folder)
    try:
        folder.mkdir(parents=True)
        (folder / "report.txt").write_text(_text(error, headline, logger), "utf-8", "backslashreplace")
    except Exception as failure:
        shutil.rmtree(folder, ignore_errors=True)  # Or it would push a whole report out.
        logger.get("engine").debug("no crash report could be written", reason=str(failure))
        report = report._replace(folder=None)
    else:
        for old in sorted(reports.glob(_STAMPED))[:-KEPT]:
            shutil.rmtree(old, ignore_errors=True)
    vars(error)[_REPORT] = report
    return report


def report_failed_start(error: Exception, logger: LoggerSystem, user_dir: Path) -> Report:
    """Leaves a log line and a report. The console is left to whoever catches the error."""
    logger.write_failure("the game could not start", error, user_dir)
    return write_report(error, "The game could not start.", logger, user_dir / "crashes")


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
        # A record may be older than the knowledge that it holds a secret.
        *(logger.masked(str(record)) for record in list(logger.ring)[-LOG_LINES:]),
    ]
    return "\n".join(lines) + "\n"
