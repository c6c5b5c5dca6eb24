"""`coir schema`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import click

from coir.cli.mistakes import one_message, writing
from coir.core.errors import CoirError

if TYPE_CHECKING:
    from coir.gui.markup.components import Component


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="The file to write.")
@click.option(
    "--client/--no-client", default=True, help="Whether to run client/main.py, for the game's own widgets."
)
def schema(folder: Path, out: Path | None, client: bool) -> None:
    """Write assets/ui/coir.xsd, which gives XML editors completion."""
    from coir.engine.engine import EngineSystem
    from coir.gui.markup.schema import layout_schema

    layouts = folder / "assets" / "ui"
    with (
        one_message(),
        TemporaryDirectory() as saves,
        EngineSystem(folder, render=False, user_dir=saves, repeatable=True) as engine,
    ):
        if client:
            engine.start_client()
        widgets: dict[str, Any] = {tag: engine.gui.widgets.maker(tag) for tag in engine.gui.widgets}
        text = layout_schema(widgets, _components(layouts))
        with writing(out or layouts / "coir.xsd") as path:
            path.write_text(text, encoding="utf-8")
    click.echo(path)


def _components(layouts: Path) -> Iterator[Component]:
    """A broken file is only left out, since the schema is what helps to mend it."""
    from coir.core.xml import read_xml
    from coir.gui.markup.components import Component
    from coir.gui.markup.source import tag_of

    for path in sorted(layouts.rglob("*.[xX][mM][lL]")):
        try:
            root = read_xml(path)
            if path.parent == layouts / "components":
                found = [Component.read(root, path)._replace(name=path.stem)]
            else:
                found = [
                    Component.read(each, path) for each in root if tag_of(each).casefold() == "component"
                ]
        except CoirError as error:
            click.echo(f"Left out: {error}", err=True)
        else:
            yield from filter(_can_be_written, found)


def _can_be_written(component: Component) -> bool:
    from lxml.etree import QName

    try:
        for name in component.name, *component.defaults:
            QName(name)
    except ValueError:
        click.echo(f"Left out: {component.path}: {name!r} cannot be a name in XML.", err=True)
        return False
    return True
