"""Logging: named loggers, and the console, files and ring buffer that they write to."""

from pathlib import Path

from coir.logger.logger import Logger
from coir.logger.record import Record
from coir.logger.system import LoggerSystem

DEFAULTS = Path(__file__).with_name("defaults.xml")
"""Declares the `log` group."""

__all__ = ["DEFAULTS", "Logger", "LoggerSystem", "Record"]
