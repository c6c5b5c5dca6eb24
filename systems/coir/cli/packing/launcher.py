"""The entry point of a packed game."""

import os
import sys
import textwrap
import traceback
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from coir.cli.errors import exit_on_error
from coir.cli.run import play, run

GAMES = "game"
"""The folder that holds the game's folder, which keeps its name because that is the default `app.id`."""


def launch(folder_name: str, app_id: str, fixed: Mapping[str, str]) -> None:
    """`coir run`, with its options. Neither `--set` nor the environment changes the `fixed` variables."""
    folder = Path(vars(sys)["_MEIPASS"], GAMES, folder_name)
    dialogs: list[str] = []

    def start(settings: dict[str, str], **options: Any) -> None:
        try:
            play(folder, settings={**settings, **fixed}, **options)
        except Exception as error:
            message = _reported(error, app_id, options["user_dir"])
            is_by_hand = not options["headless"] and options["frames"] is None
            if is_by_hand and not (sys.stderr and sys.stderr.isatty()):
                dialogs.append(message)
            raise

    options = [parameter for parameter in run.params if isinstance(parameter, click.Option)]
    try:
        click.Command(None, params=[*options], callback=exit_on_error()(start)).main()
    except Exception:  # PyInstaller would show a second dialog, with secrets that are not masked.
        traceback.print_exc()
        sys.exit(1)
    finally:  # Shown last, so that the message on stderr does not wait for a click.
        for message in dialogs:
            _show(message)


def _reported(error: Exception, app_id: str, user_dir: Path | None) -> str:
    """The dialog's text. It also writes a crash report, if the engine failed too early to write one."""
    from coir.backends.desktop.services import default_user_dir
    from coir.backends.desktop.storage import FileStorage
    from coir.engine.reports import report_failed_start, report_of
    from coir.logger import LoggerSystem

    summary, folder = report_of(error) or report_failed_start(
        error, LoggerSystem(), FileStorage(), user_dir or default_user_dir(app_id)
    )
    return f"{summary}\n\nA report is in\n{folder}" if folder else summary


def _show(message: str) -> None:
    """Shows SDL's message box, which needs no OpenGL. With no display or no SDL, it does nothing."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    with suppress(ImportError, RuntimeError):
        import pygame.display

        title = Path(sys.executable).name.removesuffix(".exe")
        # On X11, SDL does not wrap lines.
        lines = [part for line in message.splitlines() for part in textwrap.wrap(line, 80) or [""]]
        pygame.display.message_box(title, "\n".join(["The game had to stop.", "", *lines]), "error")
