"""`coir pack`."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

import click

from coir.cli.errors import exit_on_error
from coir.cli.options import FOLDER, game_argument
from coir.cli.scratch import scratch_engine
from coir.core.errors import UsageError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_ICON = click.Path(exists=True, dir_okay=False, path_type=Path)
_STEPS = 5


@click.command()
@game_argument
@click.option("--demo", is_flag=True, help="Pack the game that comes with Coir.")
@click.option("--out", type=FOLDER, help="The folder to write, in place of dist/NAME.")
@click.option("--name", help="The program's name, in place of app.id.")
@click.option("--icon", type=_ICON, help="The program's icon on Windows.")
@click.option("--package", "packages", multiple=True, metavar="NAME", help="Take this package whole.")
@click.option("--debug", is_flag=True, help="Keep the debugger, its console and hot reload.")
@click.option("--check/--no-check", default=True, help="Whether an error from coir check stops it.")
@exit_on_error()
def pack(
    folder: Path,
    demo: bool,
    out: Path | None,
    name: str | None,
    icon: Path | None,
    packages: tuple[str, ...],
    debug: bool,
    check: bool,
) -> None:
    """Build a folder in which the game in FOLDER, or in this one, runs without Python."""
    from coir.cli.packing.contents import game_files
    from coir.cli.packing.licences import write_licences
    from coir.cli.packing.output import refuse_foreign, replacing
    from coir.cli.packing.plan import plan
    from coir.cli.packing.recipe import build
    from coir.engine.project import Project, demo_folder

    if find_spec("PyInstaller") is None:
        raise UsageError(
            "PyInstaller is not installed", "Install Coir's extra `pack`: pip install pyinstaller."
        )
    root = Project(demo_folder() if demo else folder).root
    if not (root / "client" / "main.py").is_file():
        raise UsageError("There is no client/main.py", "Give a game's folder.", path=root)
    step = partial(_announce, iter(range(1, _STEPS + 1)), monotonic())

    step("Reading the game")
    if check:
        _stop_at_errors(root)
    app_id, places, plugins = _read_config(root)
    name = _program_name(name or re.sub(r"-[0-9a-f]{8}$", "", app_id) or root.name)
    out = (out or (Path() if demo else root) / "dist" / name).resolve()
    if inside := [place for place in places if out.is_relative_to(place.resolve())]:
        raise UsageError(
            f"The folder is inside {inside[0].name}, which is packed", "Give another --out.", path=out
        )
    refuse_foreign(out)
    files = game_files(
        root, places, lambda path, why: _say(f"Left out {path.relative_to(root).as_posix()}: {why}.")
    )
    recipe = plan(
        root, files, plugins, name=name, app_id=app_id or root.name, packages=packages, debug=debug, icon=icon
    )

    with replacing(out) as new:
        taken = build(recipe, new, step)
        step("Gathering the licences")
        if lacking := write_licences(new, taken, [*recipe.distributions, "pyinstaller"]):
            _say(f"These come with no licence text, so look theirs up: {', '.join(lacking)}.")
    click.echo(out / (f"{name}.exe" if sys.platform == "win32" else name))


def _stop_at_errors(root: Path) -> None:
    """Raises if `coir check` finds errors. Missing translations do not stop a release."""
    from coir.cli.checks import check_game

    if errors := [each for each in check_game(root) if each.is_error and each.kind != "translation"]:
        _say("\n".join(map(str, errors)))
        raise UsageError("The game has errors", "Mend them, or give --no-check.")


def _read_config(root: Path) -> tuple[str, list[Path], list[EntryPoint]]:
    from coir.cli.packing.contents import game_paths
    from coir.engine.plugins import switched_on

    with scratch_engine(root, render=False) as engine:
        return engine.variables["app.id"].strip(), game_paths(engine), switched_on(engine.variables)


def _program_name(name: str) -> str:
    if not re.fullmatch(r"\w([\w .()'&+-]*[\w)])?", name) or name.casefold() in ("_internal", "licences"):
        raise UsageError(f"{name!r} cannot name a program", "Give a --name of letters, digits and dashes.")
    return name


def _announce(numbers: Iterator[int], start: float, step: str) -> None:
    _say(f"[{next(numbers)}/{_STEPS}] {monotonic() - start:3.0f} s  {step}")


def _say(text: str) -> None:
    click.echo(text, err=True)
