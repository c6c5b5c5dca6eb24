"""`coir stubs`."""

from pathlib import Path

import click

from coir.cli.completion import completion_command, widgets_of
from coir.cli.mistakes import writing


@completion_command
def stubs(folder: Path, out: Path | None, client: bool) -> None:
    """Write scripts_lua/coir.d.lua, which gives Lua editors completion."""
    from coir.script.stubs import annotations

    with widgets_of(folder, client) as widgets:
        text = annotations({tag: maker for tag, maker in widgets.items() if isinstance(maker, type)})
        with writing(out or folder / "scripts_lua" / "coir.d.lua") as path:
            path.write_text(text, encoding="utf-8")
    click.echo(path)
