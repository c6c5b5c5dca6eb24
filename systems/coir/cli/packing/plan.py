"""Works out the recipe for one game."""

import ast
import sys
from collections.abc import Iterable, Sequence
from importlib.metadata import EntryPoint
from importlib.util import find_spec
from pathlib import Path

from coir.cli.packing import launcher
from coir.cli.packing.contents import imports_of, whole_package
from coir.cli.packing.recipe import Recipe
from coir.core.errors import UsageError

FOR_PLAYERS = {"systems.debugger": "false", "app.hot_reload": "false"}

_BY_NAME = ("coir", "pyglet", "fontpkg_noto_sans", "cocos")
"""These load modules or files by name, which no analysis can follow. Each is taken whole, if installed."""
_NOT_FOR_GAMES = ("coir.demo", "coir.testing", "coir.cli", "coir.__main__")
_TOOLS = (
    *("PyInstaller", "coir.cli.checks", "coir.testing", "_pytest", "pytest", "hypothesis", "mypy"),
    *(
        "pip",
        "pkg_resources",
        "setuptools",
        "IPython",
        "rich",
        "tkinter",
        "readline",
        "zstandard.backend_cffi",
    ),
)
"""Libraries import these for tests and consoles. They are packed only if the game asks: readline is GPL."""


def plan(
    root: Path,
    files: Sequence[Path],
    plugins: Sequence[EntryPoint],
    *,
    name: str,
    app_id: str,
    packages: Iterable[str],
    debug: bool,
    icon: Path | None,
) -> Recipe:
    """Decides what PyInstaller packs. `packages` and the plugins are packed whole."""
    packages = [*packages, *(plugin.module.partition(".")[0] for plugin in plugins)]
    for package in packages:
        _refuse_unknown(package)
    data = {f"{launcher.GAMES}/{root.name}/{file.relative_to(root).as_posix()}": str(file) for file in files}
    modules = []
    for package in (*_BY_NAME, *packages):
        its_modules, its_data = whole_package(package, _NOT_FOR_GAMES)
        modules += its_modules
        data |= its_data
    imports = imports_of(file for file in files if file.suffix == ".py")
    asked = {*packages, *(module.partition(".")[0] for node in imports for module in _modules_of(node))}
    return Recipe(
        name=name,
        script=_script(root.name, app_id, imports, {} if debug else FOR_PLAYERS),
        modules=modules,
        excluded=[tool for tool in _TOOLS if tool not in asked],
        search_paths=_homes(sorted({"coir", *asked})),
        data=data,
        distributions=list(dict.fromkeys(["coir", *(plugin.dist.name for plugin in plugins if plugin.dist)])),
        console=debug,
        icon=str(icon.absolute()) if icon else None,
    )


def _refuse_unknown(package: str) -> None:
    if not (package.isidentifier() and find_spec(package)):
        raise UsageError(f"There is no package named {package!r}", "Install it, and give its top-level name.")


def _script(folder_name: str, app_id: str, imports: Iterable[ast.stmt], fixed: dict[str, str]) -> str:
    """The launch script. It has the game's imports in a dead branch, so that PyInstaller finds them."""
    lines = dict.fromkeys(f"    {ast.unparse(node)}" for node in imports)
    start = [f"from {launcher.__name__} import launch", f"launch({folder_name!r}, {app_id!r}, {fixed!r})"]
    return "\n".join(["if not __name__:", "    pass", *lines, *start, ""])


def _modules_of(node: ast.Import | ast.ImportFrom) -> list[str]:
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else [node.module or ""]


def _homes(packages: Iterable[str]) -> list[str]:
    """The folders of editable installs that use an import hook, which PyInstaller cannot follow."""
    specs = [spec for spec in map(find_spec, packages) if spec and spec.has_location and spec.origin]
    homes = (Path(str(spec.origin)).parents[1 if spec.submodule_search_locations else 0] for spec in specs)
    return [home for home in dict.fromkeys(map(str, homes)) if home not in sys.path]
