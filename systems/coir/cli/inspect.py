"""`coir inspect`."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from coir.cli.errors import exit_on_error
from coir.core.errors import AssetError

if TYPE_CHECKING:
    from coir.db import Assets
    from coir.db.kinds import AssetKind


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def inspect(file: Path, as_json: bool) -> None:
    """Say what Coir's own loader reads from an asset."""
    from coir.db import Assets

    with exit_on_error():
        assets, name = Assets(None), str(file.absolute())
        kind = kind_of(assets, name)
        facts = {"kind": kind.name, **kind.facts(assets, name)}
    click.echo(json.dumps(facts, indent=2, default=str) if as_json else described(facts))


def kind_of(assets: Assets, name: str) -> AssetKind:
    from coir.cli.xml_kinds import XmlKinds
    from coir.db.kinds import AssetKinds

    kinds, path = AssetKinds(), assets.find(name)
    for each in XmlKinds(path).kinds:
        kinds.add(each)
    if not path.stat().st_size:
        raise AssetError("The file is empty", "Export it again.", path=path)
    if kind := kinds.of(path):
        return kind
    if near := [kind for kind in kinds if path.name.lower().endswith(kind.suffixes)]:
        try:
            near[0].facts(assets, name)
        except AssetError as error:
            if error.line:  # A syntax error is worth reporting, whichever kind was meant.
                raise
        cause = f"The file is no {' or '.join(kind.name for kind in near)}"
        raise AssetError(cause, "Give one that an editor exported.", path=path)
    raise AssetError(
        "This kind of file is unknown", f"Give one of: {', '.join(k.name for k in kinds)}.", path=path
    )


def described(facts: Mapping[str, Any]) -> str:
    return "\n".join(_lines(facts))


def _lines(facts: Mapping[str, Any], indent: str = "") -> Iterator[str]:
    for key, value in facts.items():
        if value and isinstance(value, Mapping):
            yield f"{indent}{key}:"
            yield from _lines(value, f"{indent}  ")
        elif value and isinstance(value, list) and isinstance(value[0], Mapping):
            yield f"{indent}{key}:"
            yield from (f"{indent}  {', '.join(_lines(item))}" for item in value)
        else:
            plain = isinstance(value, str) and value.isprintable()
            yield f"{indent}{key}: {value if plain else json.dumps(value, ensure_ascii=False, default=str)}"
