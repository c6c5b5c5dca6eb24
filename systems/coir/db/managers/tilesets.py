"""Tiled's tilesets and templates, for `coir inspect` and `coir preview`. A map loads its own."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from coir.db.kinds import AssetKind, PreviewHost
from coir.db.sources.assets import Assets
from coir.formats.entries import problem_facts
from coir.formats.tiled.files import open_element
from coir.formats.tiled.model import Tileset
from coir.formats.tiled.problems import tileset_problems
from coir.formats.tiled.properties import read_properties
from coir.formats.tiled.tilesets import read_tileset

if TYPE_CHECKING:
    from coir.scene.nodes.node import Node


def read_tileset_file(assets: Assets, name: str) -> Tileset:
    return read_tileset(open_element(name, assets.file(name), "tileset"), 1, assets.beside)


def _images(tileset: Tileset) -> list[str]:
    return list(dict.fromkeys(picture.name for picture in tileset.pictures() if picture.name))


def _tileset_facts(assets: Assets, name: str) -> dict[str, Any]:
    tileset = read_tileset_file(assets, name)
    return {
        "name": tileset.name,
        "tile_size": list(tileset.tile_size),
        "images": _images(tileset),
        "animated_tiles": [number for number, tile in tileset.details.items() if tile.frames],
        "classes": {number: tile.type for number, tile in tileset.details.items() if tile.type},
    } | problem_facts(tileset_problems(tileset))


def _preview(host: PreviewHost, name: str) -> Node:
    from coir.db.managers.contact_sheet import contact_sheet
    from coir.scene.nodes.sprite import Sprite

    images = _images(read_tileset_file(host.db.assets, name))
    if len(images) == 1:
        return Sprite(images[0], parent=host.scene)
    return contact_sheet(host, {host.db.assets.file(image).name: image for image in images})[0]


def _template_facts(assets: Assets, name: str) -> dict[str, Any]:
    item = open_element(name, assets.file(name), "template").child("object")
    return {
        "name": item.text("name"),
        "class": item.text("type") or item.text("class"),
        "size": [item.number("width"), item.number("height")],
        "properties": dict(read_properties(item, assets.beside)),
    }


TILESET = AssetKind("tileset", (".tsx", ".tsj"), facts=_tileset_facts, preview=_preview)
TEMPLATE = AssetKind("template", (".tx", ".tj"), facts=_template_facts)
