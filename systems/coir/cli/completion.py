"""What the commands that write files for editors share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from coir.cli.mistakes import one_message


def completion_command(function: Callable[[Path, Path | None, bool], None]) -> click.Command:
    client_help = "Whether to run client/main.py, for the game's own widgets."
    parameters = [
        click.Argument(["folder"], type=click.Path(file_okay=False, path_type=Path), default="."),
        click.Option(["--out"], type=click.Path(dir_okay=False, path_type=Path), help="The file to write."),
        click.Option(["--client/--no-client"], default=True, help=client_help),
    ]
    return click.command(params=parameters)(function)


@contextmanager
def widgets_of(folder: Path, client: bool) -> Iterator[dict[str, Any]]:
    """The game's widgets by tag. The player's saves are left alone."""
    from coir.engine.engine import EngineSystem

    with (
        one_message(),
        TemporaryDirectory() as saves,
        EngineSystem(folder, render=False, user_dir=saves, repeatable=True) as engine,
    ):
        if client:
            engine.start_client()
        yield {tag: engine.gui.widgets.maker(tag) for tag in engine.gui.widgets}
