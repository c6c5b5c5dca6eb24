"""`coir run` and `coir demo`."""

import gc
import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from coir.cli.errors import exit_on_error, writing
from coir.cli.options import FILE, FOLDER, game_argument, picture_file, set_option
from coir.core.errors import CoirError, DivergenceError

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem

_OPTIONS = (
    click.option("--headless", is_flag=True, help="Draw offscreen, with no window."),
    click.option(
        "--frames", type=click.IntRange(min=0), metavar="N", help="Take N steps of 1/60 s, then exit."
    ),
    click.option("--screenshot", type=FILE, callback=picture_file, help="Save the last frame."),
    click.option("--stats", type=FILE, help="Save the last figures as JSON."),
    set_option,
    click.option("--user-dir", type=FOLDER, help="Keep saves and logs here."),
    click.option("--backend", metavar="NAME", help="The engine that gives the window."),
    click.option("--record", type=FILE, help="Record the run in this file."),
    click.option("--replay", type=FILE, help="Play a recording, with no server and no saves of yours."),
)


def _run_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@click.command()
@game_argument
@_run_options
@exit_on_error()
def run(folder: Path, **options: Any) -> None:
    """Run the game in FOLDER, or in this one."""
    play(folder, **options)


@click.command()
@_run_options
@exit_on_error()
def demo(**options: Any) -> None:
    """Run the game that comes with Coir."""
    from coir.engine.project import demo_folder

    play(demo_folder(), **options)


def play(
    folder: Path,
    *,
    headless: bool,
    frames: int | None,
    screenshot: Path | None,
    stats: Path | None,
    settings: dict[str, str],
    user_dir: Path | None,
    backend: str | None,
    record: Path | None,
    replay: Path | None,
) -> None:
    from coir.backends.desktop.signals import exit_on_sigterm

    repeatable = frames is not None
    overrides = settings | ({"app.backend": backend} if backend else {})
    options: dict[str, Any] = {"headless": headless, "overrides": overrides}
    if not replay:
        options |= {"user_dir": user_dir, "strict": repeatable, "repeatable": repeatable}
    with exit_on_sigterm(), _open(folder, record, replay, options) as engine:
        if not (folder / "client" / "main.py").is_file():
            engine.logger.get("engine").warning(
                f"{folder.absolute()} has no client/main.py, so the scene is empty"
            )
        engine.start_client()
        gc.freeze()  # What is loaded by now is long-lived, so later collections need not scan it.
        in_step = engine.closed or _run(engine, frames)
        if screenshot:
            with writing(screenshot):
                engine.screenshot().save(screenshot)
        if stats:
            with writing(stats):
                stats.write_text(json.dumps(engine.stats(), indent=2, default=str), encoding="utf-8")
    if not in_step:
        sys.exit(1)
    if replay:
        click.echo(f"{replay}: The replay matches the recording up to frame {engine.clock.frame}.", err=True)


def _open(folder: Path, record: Path | None, replay: Path | None, options: dict[str, Any]) -> "EngineSystem":
    import coir

    if record and replay:
        raise CoirError("A replay cannot be recorded", "Give --record or --replay, not both.")
    if replay:
        return coir.ReplayEngine(replay, folder, **options)
    return coir.RecordingEngine(record, folder, **options) if record else coir.EngineSystem(folder, **options)


def _run(engine: "EngineSystem", frames: int | None) -> bool:
    """Returns False if a replay diverged. It still plays to the end, since a bug fix may be the cause."""
    try:
        engine.run(frames)
    except DivergenceError as error:
        click.echo(error, err=True)
        if not engine.closed:
            engine.run(frames and frames - error.frame)
        return False
    return True
