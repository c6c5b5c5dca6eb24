"""Forwards records from the standard `logging` module. All engines of a process share one handler."""

import logging

from coir.logger.logger import LEVELS, Submit

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime"}


class _Bridge(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._receivers: dict[Submit, int] = {}
        self._host_level = logging.WARNING

    def connect(self, receiver: Submit, lowest: int) -> None:
        """Sends `receiver` every record from level `lowest` up. Call it again to change that level."""
        root = logging.getLogger()
        if not self._receivers:
            self._host_level = root.level
        self._receivers[receiver] = lowest
        root.addHandler(self)
        root.setLevel(min(self._host_level, *self._receivers.values()))

    def disconnect(self, receiver: Submit) -> None:
        """After the last receiver has left, the root logger is as it was before the first."""
        if self._receivers.pop(receiver, None) is None:
            return
        root = logging.getLogger()
        root.setLevel(min([self._host_level, *self._receivers.values()]))
        if not self._receivers:
            root.removeHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        level = next(
            (name for name in ("error", "warning", "info", "debug") if record.levelno >= LEVELS[name]),
            "trace",
        )
        fields = {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if record.exc_info:
            fields["exc_info"] = record.exc_info
        try:
            message = record.getMessage()
        except Exception as error:  # The arguments do not fit the format.
            message, fields["format_error"] = str(record.msg), error
        for receiver in list(self._receivers):
            receiver(level, record.name, message, dict(fields))


BRIDGE = _Bridge()
