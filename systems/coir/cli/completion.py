"""What the commands that write files for editors share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from coir.cli.mistakes import one_message
from coir.cli.options import FILE, game_argument
from coir.cli.scratch import scratch_engine


def completion_command(function: Callable[[Path, Path | None, bool], None]) -> click.Command:
    client_help = "Whether to run client/main.py, for the game's own widgets."
    out_option = click.option("--out", type=FILE, help="The file to write.")
    client_option = click.option("--client/--no-client", default=True, help=client_help)
    return click.command()(game_argument(out_option(client_option(function))))


@contextmanager
def widgets_of(folder: Path, client: bool) -> Iterator[dict[str, Any]]:
    """The game's widgets by tag."""
    with one_message(), scratch_engine(folder, render=False) as engine:
        if client:
            engine.start_client()
        yield {tag: engine.gui.widgets.maker(tag) for tag in engine.gui.widgets}
