"""The logger: names and levels in, masked records out."""

import sys
from collections import deque
from collections.abc import Callable, Mapping
from pathlib import Path
from threading import get_ident
from time import time
from traceback import format_exception
from typing import Any, Protocol

from coir.core.kinds import comma_list
from coir.core.lifetime import Handle, Owner
from coir.core.system import System
from coir.logger.bridge import BRIDGE
from coir.logger.logger import LEVELS, Logger, threshold_of
from coir.logger.masking import Masker
from coir.logger.record import Record, printable
from coir.logger.sinks import Sinks
from coir.platform.storage import Storage

LOGS_FOLDER = "logs"
MAX_WAITING = 10_000
"""Records from other threads that may wait for the next frame."""


class LogSettings(Protocol):
    """What the logger needs from the variables."""

    def group(self, prefix: str) -> Mapping[str, Any]: ...
    def watch(
        self, name: str, callback: Callable[[Any], object], *, owner: Owner | None = None
    ) -> Handle: ...
    def share_secrets(self, conceal: Callable[[str, str], object]) -> None: ...


class LoggerSystem(System):
    """Usable from construction. Any thread may log; only the one that runs the game writes."""

    runs_while_paused = True

    def __init__(self) -> None:
        self._levels = {"": LEVELS["info"]}
        self._loggers: dict[str, Logger] = {}
        self._masker = Masker()
        self.on_secret: list[Callable[[str, str], object]] = []
        """Each is called with the arguments of every call of `conceal`."""
        self.on_error: Callable[[], object] = bool
        """Is called for each record of the level `error`, on the game's thread."""
        self._sinks = Sinks(self.get("logger").warning, lambda: self.on_error())
        self._thread = get_ident()
        self._waiting: deque[Record] = deque()
        self._dropped = self._dropped_reported = 0
        self._bridged = self._stopped = False
        game = self.get("game")
        self.trace, self.debug, self.info = game.trace, game.debug, game.info
        self.warning, self.error = game.warning, game.error

    @property
    def ring(self) -> deque[Record]:
        """The latest records, oldest first."""
        return self._sinks.ring

    @property
    def errors(self) -> int:
        """How many records of the level `error` there have been."""
        return self._sinks.errors

    def get(self, name: str) -> Logger:
        """The logger of that name. "net.udp" has the level of "net" unless it is given its own."""
        if name not in self._loggers:
            self._loggers[name] = Logger(printable(name), threshold_of(name, self._levels), self._submit)
        return self._loggers[name]

    def conceal(self, name: str, secret: str) -> None:
        """Masks `secret` wherever it appears, until `name` gets another. Secret variables need no call."""
        self._masker.conceal(name, secret)
        for listener in self.on_secret:
            listener(name, secret)

    def masked(self, text: str) -> str:
        """`text` with every secret hidden, for showing outside the log."""
        return self._masker.text(text)

    def is_secret(self, text: str) -> bool:
        """Whether the whole of `text` is a secret, even one that is too short to be masked in other text."""
        return self._masker.is_secret(text)

    def configure(self, variables: LogSettings, storage: Storage, user_dir: Path | None) -> None:
        """Applies the `log` group and follows it. What was logged so far is copied to the files."""
        folder = user_dir / LOGS_FOLDER if user_dir else None
        variables.share_secrets(self.conceal)
        early = list(self.ring)
        self._apply(variables.group("log"), storage, folder)
        variables.watch("log", lambda settings: self._apply(settings, storage, folder), owner=self)
        for record in early:
            if self.get(record.logger).enabled(record.level):
                self._sinks.write_to_files(record)

    def write_failure(self, message: str, error: Exception, storage: Storage, user_dir: Path) -> None:
        """Logs an error to the files alone, even before `configure`. The caller shows it on the console."""
        record = Record(time(), "error", "engine", message, {}, self.masked(_traceback(error)))
        self._sinks.write_last(record, storage, user_dir / LOGS_FOLDER)

    def start(self) -> None:
        self._thread = get_ident()
        self._bridged, self._stopped = True, False
        BRIDGE.connect(self._receive, min(self._levels.values()))

    def update(self, dt: float) -> None:
        if self._waiting:
            self._write_waiting()

    def stop(self) -> None:
        BRIDGE.disconnect(self._receive)
        self._bridged, self._stopped = False, True
        self.cancel_owned()
        self._write_waiting()
        self._sinks.close()

    def stats(self) -> dict[str, int]:
        return {"records": self._sinks.count, "lost": self._sinks.lost + self._dropped}

    def _apply(self, settings: Mapping[str, Any], storage: Storage, folder: Path | None) -> None:
        self._levels = {"": LEVELS[settings["level"]]} | {
            key.removeprefix("levels.").casefold(): LEVELS[level]
            for key, level in settings.items()
            if key.startswith("levels.")
        }
        for name, logger in list(self._loggers.items()):
            logger.threshold = threshold_of(name, self._levels)
        self._masker.mask_names(comma_list(settings["mask"]))
        self._sinks.configure(settings, storage, folder)
        if self._bridged:
            BRIDGE.connect(self._receive, min(self._levels.values()))

    def _receive(self, level: str, name: str, message: str, fields: dict[str, Any]) -> None:
        if threshold_of(name, self._levels) <= LEVELS[level]:
            self._submit(level, printable(name), message, fields)

    def _submit(self, level: str, name: str, message: str, fields: dict[str, Any]) -> None:
        masker = self._masker
        traceback = masker.text(_traceback(fields.pop("exc_info"))) if "exc_info" in fields else ""
        message = printable(masker.text(str(message)))
        record = Record(time(), level, name, message, masker.fields(fields), traceback)
        if get_ident() == self._thread:
            if self._waiting:
                self._write_waiting()
            self._sinks.write(record)
            if self._stopped:
                self._sinks.close()
        elif len(self._waiting) < MAX_WAITING:
            self._waiting.append(record)
        else:
            self._dropped += 1

    def _write_waiting(self) -> None:
        # Taken out first, since a failing file logs a warning and so comes back here.
        for record in [self._waiting.popleft() for _ in range(len(self._waiting))]:
            self._sinks.write(record)
        if dropped := self._dropped - self._dropped_reported:
            self._dropped_reported += dropped
            self.get("logger").warning("other threads logged too much between two frames", dropped=dropped)


def _traceback(exc_info: object) -> str:
    """`exc_info` is an exception, a `sys.exc_info()` tuple, or True for the exception being handled."""
    if exc_info is True:
        exc_info = sys.exc_info()
    error = exc_info[1] if isinstance(exc_info, tuple) else exc_info
    return "".join(format_exception(error)).rstrip() if isinstance(error, BaseException) else ""
