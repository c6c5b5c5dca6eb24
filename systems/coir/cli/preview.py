"""`coir preview`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from coir.cli.errors import exit_on_error, writing
from coir.cli.inspect import described, kind_of
from coir.cli.options import FILE, picture_file

if TYPE_CHECKING:
    from coir.scene.nodes.node import Node

_BACKGROUND = "#30343c"
_FILLED = 0.94
_MOST_LINES = 40


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--out", type=FILE, callback=picture_file, help="Save a picture instead.")
def preview(file: Path, out: Path | None) -> None:
    """Show an asset or a layout."""
    from PIL.Image import Image

    from coir import Assets, Label, Resized, Sprite
    from coir.cli.layouts import engine_for, preview_layout

    with exit_on_error():
        name = str(file.absolute())
        kind = kind_of(assets := Assets(None), name)
        facts = kind.facts(assets, name)  # A damaged file is refused before a window opens.
        is_layout = kind.name == "layout"
        settings = {"app.title": file.name} | ({} if is_layout else {"app.background": _BACKGROUND})
        with engine_for(Path(name), in_game=is_layout, headless=bool(out), overrides=settings) as engine:
            if is_layout:
                preview_layout(engine, name)
                shown = None
            elif show := (not out and kind.live_preview) or kind.preview:
                shown = show(engine, name)
            else:
                lines = described({"kind": kind.name, **facts})
                text = "\n".join(line[:120] for line in lines.splitlines()[:_MOST_LINES])
                shown = Label(text, parent=engine.scene, align="left")
            if isinstance(shown, Image) and not out:
                shown.thumbnail((4096, 4096))
                shown = Sprite(engine.images.add(file.name, shown), parent=engine.scene)
            if (node := shown) is not None and not isinstance(node, Image):
                _fit(node, engine.viewport.size)
                engine.events.on(Resized, lambda _: _fit(node, engine.viewport.size))
            if out is None:
                engine.run()
                return
            if not isinstance(shown, Image):
                engine.step()
                shown = engine.screenshot()
            with writing(out):
                shown.save(out) if out.suffix.lower() in (".png", ".webp") else shown.convert("RGB").save(out)


def _fit(node: Node, screen: tuple[float, float]) -> None:
    """Centres the node, and shrinks it if it is larger than the screen."""
    (across, down), (width, height) = screen, node.size
    node.position = across / 2, down / 2
    if width and height:
        node.anchor, node.scale = (0.5, 0.5), min(_FILLED * across / width, _FILLED * down / height, 1)
