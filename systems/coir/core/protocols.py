"""What lower layers need from the systems above them."""

from collections.abc import Callable
from typing import Protocol

from coir.core.lifetime import Handle, Owner


class Log(Protocol):
    """A named logger. `message` is fixed text; whatever varies goes in `fields`."""

    def trace(self, message: str, /, **fields: object) -> None: ...
    def debug(self, message: str, /, **fields: object) -> None: ...
    def info(self, message: str, /, **fields: object) -> None: ...
    def warning(self, message: str, /, **fields: object) -> None: ...
    def error(self, message: str, /, **fields: object) -> None: ...


class Gates(Protocol):
    """Feature switches."""

    def gate(self, key: str, switch: Callable[[bool], object], *, owner: Owner | None = None) -> Handle:
        """Calls `switch` with the bool variable `key`, now and after each change."""
