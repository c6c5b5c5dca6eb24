"""What a packed game's program does."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from coir.cli.run import run

GAMES = "game"
"""Beside the packed libraries. The game's folder in it keeps its name, which is the default `app.id`."""


def launch(folder_name: str, fixed: Mapping[str, str]) -> None:
    """`coir run`, with its options. Neither `--set` nor the environment changes the `fixed` variables."""
    folder = Path(vars(sys)["_MEIPASS"], GAMES, folder_name)

    def play(settings: dict[str, str], **options: Any) -> None:
        click.get_current_context().invoke(run, folder=folder, settings={**settings, **fixed}, **options)

    options = [parameter for parameter in run.params if isinstance(parameter, click.Option)]
    click.Command(None, params=[*options], callback=play).main()
