"""loguru: one file sink, in place of the default one."""

from typing import Any

from loguru import logger

from benchmarks.logs import workloads


class Written(workloads.Written):
    def open(self) -> Any:
        logger.remove()
        logger.add(self.file, level="INFO", format="{time} {level} {message} {extra}")
        return logger


class Filtered(Written, workloads.Filtered):
    pass
