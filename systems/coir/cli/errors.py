"""How a command ends when something is wrong."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from coir.core.errors import CoirError
from coir.core.faults import is_recorded, raised_at


@contextmanager
def exit_on_error() -> Iterator[None]:
    """Exits with one line on stderr for a user's mistake. A bug keeps its traceback, printed once."""
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if not is_recorded(error):
            if not isinstance(error, CoirError):
                raise
            if error.path is None and (place := raised_at(error, game_only=True)):
                error.path, error.line = place
            click.echo(error, err=True)
        sys.exit(1)


@contextmanager
def writing(path: Path) -> Iterator[Path]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield path
    except OSError as error:
        cause = f"The file cannot be written ({error.strerror or error})"
        raise CoirError(cause, "Choose another place.", path=path) from None
