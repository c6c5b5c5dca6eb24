"""`coir stubs`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from coir.cli.mistakes import one_message, writing


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), help="The file to write.")
@click.option("--client", is_flag=True, help="Run client/main.py first, to include the game's own widgets.")
def stubs(folder: Path, out: Path | None, client: bool) -> None:
    """Write scripts_lua/coir.d.lua, which gives Lua editors completion."""
    from coir.engine.engine import EngineSystem
    from coir.script.stubs import annotations

    with (
        one_message(),
        TemporaryDirectory() as saves,
        EngineSystem(folder, render=False, user_dir=saves, repeatable=True) as engine,
    ):
        if client:
            engine.start_client()
        widgets = engine.gui.widgets
        makers = {tag: widgets.maker(tag) for tag in widgets}
        text = annotations({tag: maker for tag, maker in makers.items() if isinstance(maker, type)})
        with writing(out or folder / "scripts_lua" / "coir.d.lua") as path:
            path.write_text(text, encoding="utf-8")
    click.echo(path)
