"""`coir schema` and `coir stubs`, which write the files that give editors completion."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from coir.cli.errors import exit_on_error, writing
from coir.cli.options import FILE, game_argument
from coir.cli.scratch import scratch_engine
from coir.core.errors import CoirError

if TYPE_CHECKING:
    from coir.gui.markup.components import LayoutComponent


def completion_command(function: Callable[[Path, Path | None, bool], None]) -> click.Command:
    client_help = "Whether to run client/main.py, for the game's own widgets."
    out_option = click.option("--out", type=FILE, help="The file to write.")
    client_option = click.option("--client/--no-client", default=True, help=client_help)
    return click.command()(game_argument(out_option(client_option(function))))


@contextmanager
def widgets_of(folder: Path, client: bool) -> Iterator[dict[str, Any]]:
    """The game's widgets by tag."""
    with exit_on_error(), scratch_engine(folder, render=False) as engine:
        if client:
            engine.start_client()
        yield {tag: engine.gui.widgets.maker(tag) for tag in engine.gui.widgets}


@completion_command
def stubs(folder: Path, out: Path | None, client: bool) -> None:
    """Write scripts_lua/coir.d.lua, which gives Lua editors completion."""
    from coir.script.stubs import annotations

    with widgets_of(folder, client) as widgets:
        text = annotations({tag: maker for tag, maker in widgets.items() if isinstance(maker, type)})
        with writing(out or folder / "scripts_lua" / "coir.d.lua") as path:
            path.write_text(text, encoding="utf-8")
    click.echo(path)


@completion_command
def schema(folder: Path, out: Path | None, client: bool) -> None:
    """Write assets/ui/coir.xsd, which gives XML editors completion."""
    from coir.gui.markup.schema import layout_schema

    layouts = folder / "assets" / "ui"
    with widgets_of(folder, client) as widgets:
        text = layout_schema(widgets, _components(layouts))
        with writing(out or layouts / "coir.xsd") as path:
            path.write_text(text, encoding="utf-8")
    click.echo(path)


def _components(layouts: Path) -> Iterator[LayoutComponent]:
    """The game's layout components. A broken file is skipped, since the schema helps to fix it."""
    from coir.core.reading.source import tag_of
    from coir.core.reading.xml import read_xml
    from coir.gui.markup.components import LayoutComponent

    for path in sorted(layouts.rglob("*.[xX][mM][lL]")):
        try:
            root = read_xml(path)
            if path.parent == layouts / "components":
                found = [LayoutComponent.read(root, path)._replace(name=path.stem)]
            else:
                inline = (each for each in root if tag_of(each).casefold() == "component")
                found = [LayoutComponent.read(each, path) for each in inline]
        except CoirError as error:
            click.echo(f"Left out: {error}", err=True)
        else:
            yield from filter(_can_be_written, found)


def _can_be_written(component: LayoutComponent) -> bool:
    from lxml.etree import QName

    try:
        for name in component.name, *component.defaults:
            QName(name)
    except ValueError:
        click.echo(f"Left out: {component.path}: {name!r} cannot be a name in XML.", err=True)
        return False
    return True
