"""`coir schema`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from coir.cli.completion import completion_command, widgets_of
from coir.cli.mistakes import writing
from coir.core.errors import CoirError

if TYPE_CHECKING:
    from coir.gui.markup.components import LayoutComponent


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
    """A broken file is only left out, since the schema is what helps to mend it."""
    from coir.core.reading.source import tag_of
    from coir.core.reading.xml import read_xml
    from coir.gui.markup.components import LayoutComponent

    for path in sorted(layouts.rglob("*.[xX][mM][lL]")):
        try:
            root = read_xml(path)
            if path.parent == layouts / "components":
                found = [LayoutComponent.read(root, path)._replace(name=path.stem)]
            else:
                found = [
                    LayoutComponent.read(each, path)
                    for each in root
                    if tag_of(each).casefold() == "component"
                ]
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
