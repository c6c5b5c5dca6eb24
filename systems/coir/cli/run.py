"""`coir run` and `coir demo`."""

import gc
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from coir.cli.mistakes import one_message, writing
from coir.core.errors import CoirError

_FILE = click.Path(dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)


@one_message()
def settings_of(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    for text in given:
        if "=" not in text:
            raise CoirError(f"--set {text} has no value", "Write KEY=VALUE, as in features.shop=true.")
    return {key.strip(): value for key, _, value in (text.partition("=") for text in given)}


@one_message()
def picture_file(context: click.Context, option: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() not in (".png", ".jpg", ".jpeg", ".webp", ".bmp"):
        raise CoirError("The name gives no picture format", "End it with .png.", path=path)
    return path


_OPTIONS = (
    click.option("--headless", is_flag=True, help="Draw offscreen, with no window."),
    click.option(
        "--frames", type=click.IntRange(min=0), metavar="N", help="Take N steps of 1/60 s, then exit."
    ),
    click.option("--screenshot", type=_FILE, callback=picture_file, help="Save the last frame."),
    click.option("--stats", type=_FILE, help="Save the last figures as JSON."),
    click.option(
        "--set",
        "settings",
        multiple=True,
        callback=settings_of,
        metavar="KEY=VALUE",
        help="For this run only.",
    ),
    click.option("--user-dir", type=_FOLDER, help="Keep saves and logs here."),
    click.option("--backend", metavar="NAME", help="The engine that gives the window."),
)


def _run_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command()
@click.argument("folder", type=_FOLDER, default=".")
@_run_options
def run(folder: Path, **options: Any) -> None:
    """Run the game in FOLDER, or in this one."""
    _play(folder, **options)


@click.command()
@_run_options
def demo(**options: Any) -> None:
    """Run the game that comes with Coir."""
    from coir.engine.project import demo_folder

    _play(demo_folder(), **options)


def _play(
    folder: Path,
    *,
    headless: bool,
    frames: int | None,
    screenshot: Path | None,
    stats: Path | None,
    settings: dict[str, str],
    user_dir: Path | None,
    backend: str | None,
) -> None:
    from coir.engine.engine import EngineSystem
    from coir.engine.pacing import exit_on_sigterm

    repeatable = frames is not None
    overrides = settings | ({"app.backend": backend} if backend else {})
    with (
        one_message(),
        exit_on_sigterm(),
        EngineSystem(
            folder,
            headless=headless,
            user_dir=user_dir,
            overrides=overrides,
            strict=repeatable,
            repeatable=repeatable,
        ) as engine,
    ):
        if not (folder / "client" / "main.py").is_file():
            engine.logger.get("engine").warning(
                f"{folder.absolute()} has no client/main.py, so the scene is empty"
            )
        engine.start_client()
        gc.freeze()  # What is loaded by now stays, so no collection need stall a frame to look through it.
        if not engine.closed:
            engine.run(frames)
        if screenshot:
            with writing(screenshot):
                engine.screenshot().save(screenshot)
        if stats:
            with writing(stats):
                stats.write_text(json.dumps(engine.stats(), indent=2, default=str), encoding="utf-8")
