"""The arguments and options that commands share."""

from pathlib import Path

import click

from coir.cli.errors import exit_on_error
from coir.core.errors import CoirError

FILE = click.Path(dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)


@exit_on_error()
def _settings(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    for text in given:
        if "=" not in text:
            raise CoirError(f"--set {text} has no value", "Write KEY=VALUE, as in features.shop=true.")
    return {key.strip(): value for key, _, value in (text.partition("=") for text in given)}


@exit_on_error()
def picture_file(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp", ".bmp"):
        raise CoirError("The name gives no picture format", "End it with .png.", path=path)
    return path


game_argument = click.argument("folder", type=FOLDER, default=".")
set_option = click.option(
    "--set", "settings", multiple=True, callback=_settings, metavar="KEY=VALUE", help="For this run only."
)
