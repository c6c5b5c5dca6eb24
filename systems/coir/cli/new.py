"""`coir new`. Each template is a working project, whose placeholder names are replaced as it is copied."""

import keyword
import os
import re
import sys
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from secrets import token_hex

import click

from coir.cli.completion import widgets_of
from coir.cli.errors import exit_on_error, writing
from coir.cli.options import FOLDER
from coir.core.errors import UsageError

TEMPLATES = Path(__file__).with_name("templates")


@click.command()
@click.argument("folder", type=FOLDER)
@click.option("--plugin", is_flag=True, help="Write a plugin, and not a game.")
@click.option("--source", help="The folder, wheel or URL that it gets Coir from. By default, this Coir's.")
def new(folder: Path, plugin: bool, source: str | None) -> None:
    """Write a small game, or a plugin, into FOLDER. No file is overwritten."""
    from coir.cli.origin import given_source, installed_source

    folder, kind = folder.expanduser(), "plugin" if plugin else "game"
    with exit_on_error():
        url = given_source(source) if source else installed_source()
        names = _names(folder.resolve().name, kind) | {"file:///source-of-coir": url}
        names["-00000000"] = f"-{token_hex(4)}"  # Ends `app.id`, so games of one name keep their saves apart.
        _write(folder, _filled(TEMPLATES / kind, names) | ({} if plugin else _completion()))
    steps = ['pip install --editable ".[test]"', "coir run example"] if plugin else ["coir run"]
    place = f'"{folder}"' if re.search(r"[^\w./\\:-]", str(folder)) else folder
    click.echo("\n  ".join([f"Wrote the {kind} {names['My Project']}. To try it:\n", f"cd {place}", *steps]))


def _names(folder_name: str, kind: str) -> dict[str, str]:
    """Each placeholder's value. The title may be Unicode; a package name is ASCII and shadows no other."""
    words = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in folder_name).split()
    plain = unicodedata.normalize("NFKD", " ".join(words)).encode("ascii", "ignore").decode()
    parts = re.findall("[a-z0-9]+", plain.lower()) or [kind]
    name = "_".join(parts)
    is_taken = name in (*sys.stdlib_module_names, "accessibility") or keyword.iskeyword(name)
    if name == "coir" or (kind == "plugin" and (is_taken or name[0].isdigit())):
        parts.insert(0, kind)
    return {
        "My Project": " ".join(word[0].upper() + word[1:] for word in words) or kind.title(),
        "my-project": "-".join(parts),
        "my_project": "_".join(parts),
        "MyProject": "".join(map(str.capitalize, parts)),
    }


def _filled(template: Path, names: Mapping[str, str]) -> dict[str, bytes]:
    placeholders = re.compile("|".join(map(re.escape, names)))

    def filled(text: str) -> str:
        return placeholders.sub(lambda found: names[found[0]], text)

    return {
        filled(path.relative_to(template).as_posix()): (
            path.read_bytes() if path.suffix == ".png" else filled(path.read_text("utf-8")).encode()
        )
        for path in sorted(template.rglob("*"))
        if path.is_file() and path.suffix != ".pyc"
    }


def _completion() -> dict[str, bytes]:
    from coir.gui.markup.schema import layout_schema
    from coir.script.stubs import annotations

    with widgets_of(TEMPLATES / "game", client=False) as widgets:
        return {
            "assets/ui/coir.xsd": layout_schema(widgets, ()).encode(),
            "scripts_lua/coir.d.lua": annotations(widgets).encode(),
        }


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    """Writes all of the files or none."""
    if taken := [name for name in files if os.path.lexists(folder / name)]:
        listed = ", ".join(taken[:3]) + (f" and {len(taken) - 3} more" if taken[3:] else "")
        remedy = "Nothing was written. Choose another folder."
        raise UsageError(f"The folder already has {listed}", remedy, path=folder)
    written = []
    try:
        for name, content in files.items():
            with writing(folder / name) as path, path.open("xb") as file:
                written.append(path)
                file.write(content)
    except BaseException:
        for path in written:
            path.unlink()
        raise
