"""Drives PyInstaller, in a process of its own. Each line on its standard output names a step."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from coir.cli.packing.licences import is_system_library
from coir.core.errors import PlatformError

_PLAYERS_OWN = re.compile(
    r"lib(stdc\+\+|gcc_s|X|xcb|GL|EGL|drm|gbm|fontconfig|freetype|png|brotli|asound|pulse)"
)
"""Graphics and sound drivers load these too, and fail beside a copy from another Linux."""
_LOG_LINES_SHOWN = 15


@dataclass(frozen=True)
class Recipe:
    name: str
    script: str
    """The program's Python source."""
    modules: list[str]
    excluded: list[str]
    search_paths: list[str]
    data: dict[str, str]
    """Each data file's source path, by its path in the pack."""
    distributions: list[str]
    """The distributions whose metadata is read at run time."""
    console: bool
    icon: str | None


def build(recipe: Recipe, folder: Path, step: Callable[[str], object]) -> list[str]:
    """Writes `folder`, and returns the files that were taken."""
    with TemporaryDirectory(prefix="coir-pack-") as scratch:
        work = Path(scratch)
        (work / "recipe.json").write_text(json.dumps(asdict(recipe)), encoding="utf-8")
        spec = f"from {__name__} import _run_spec\n_run_spec({folder.name!a})\n"
        (work / "game.spec").write_text(spec, encoding="utf-8")
        command = [sys.executable, "-m", "PyInstaller", "game.spec", "--distpath", str(folder.parent)]
        settings = os.environ | {"PYINSTALLER_CONFIG_DIR": scratch}
        with (
            (work / "log").open("wb") as log,
            subprocess.Popen(command, cwd=work, env=settings, stdout=subprocess.PIPE, stderr=log) as child,
        ):
            for line in child.stdout or ():
                if line.startswith(b"step: "):
                    step(line.removeprefix(b"step: ").decode().strip())
        if child.returncode:
            lines = (work / "log").read_text("utf-8", "replace").splitlines()
            raise PlatformError(
                "PyInstaller failed", "\n".join(["Its log ends:", *lines[-_LOG_LINES_SHOWN:]])
            )
        taken: list[str] = json.loads((work / "taken.json").read_bytes())
        return taken


def _run_spec(folder_name: str) -> None:
    from PyInstaller.building.api import COLLECT, EXE, PYZ
    from PyInstaller.building.build_main import Analysis
    from PyInstaller.utils.hooks import copy_metadata

    recipe = Recipe(**json.loads(Path("recipe.json").read_bytes()))
    Path("launch.py").write_text(recipe.script, encoding="utf-8")

    print("step: Following the imports", flush=True)
    metadata = [pair for name in recipe.distributions for pair in copy_metadata(name)]
    found = Analysis(
        ["launch.py"],
        pathex=recipe.search_paths,
        datas=metadata,
        hiddenimports=recipe.modules,
        excludes=recipe.excluded,
    )
    binaries = [
        (place, source, kind)
        for place, source, kind in found.binaries
        if not (is_system_library(source) and _PLAYERS_OWN.match(place))
    ]
    # This file holds the path that the developer installed from, which players should not see.
    data = [entry for entry in found.datas if Path(entry[0]).name != "direct_url.json"]
    Path("taken.json").write_text(
        json.dumps([source for _, source, _ in (*found.pure, *binaries, *data) if source]), encoding="utf-8"
    )

    print("step: Building the program", flush=True)
    look = {"name": recipe.name, "console": recipe.console, "icon": recipe.icon}
    program = EXE(PYZ(found.pure), found.scripts, exclude_binaries=True, upx=False, **look)

    print("step: Copying the files", flush=True)
    own = [(str(Path(place)), source, "DATA") for place, source in recipe.data.items()]
    COLLECT(program, binaries, data, own, upx=False, name=folder_name)
