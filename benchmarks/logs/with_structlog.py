"""Bare structlog: the filtering bound logger, bound once, on a WriteLogger."""

from typing import Any

import structlog
from structlog.processors import KeyValueRenderer, TimeStamper, add_log_level

from benchmarks.logs import workloads


class Written(workloads.Written):
    def open(self) -> Any:
        return structlog.wrap_logger(
            structlog.WriteLogger(self.file.open("w")),
            processors=[add_log_level, TimeStamper(fmt="iso"), KeyValueRenderer()],
            wrapper_class=structlog.make_filtering_bound_logger("info"),
        ).bind()


class Filtered(Written, workloads.Filtered):
    pass
