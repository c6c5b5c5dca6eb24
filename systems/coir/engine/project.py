"""A game's folders. Every one of them is optional."""

import importlib
import itertools
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from coir.core.errors import ConfigError
from coir.core.faults import raised_at

_numbers = itertools.count(1)


class Project:
    def __init__(self, folder: str | Path) -> None:
        self.root = Path(folder).expanduser().resolve()
        if not self.root.is_dir():
            raise ConfigError("There is no such folder", "Give the folder that holds client/.", path=folder)
        self.config = self.root / "config"
        self.assets = self.root / "assets"
        self.scripts = self.root / "scripts_lua"
        self.client = self.root / "client"
        self._package = f"_coir_client_{next(_numbers)}"

    def import_client(self, module: str) -> Any:
        """A module of client/, which is a package under a private name: no two engines share its state."""
        try:
            if self._package not in sys.modules:
                self._make_package()
            return importlib.import_module(f"{self._package}.{module}".rstrip("."))
        except ModuleNotFoundError as error:
            name = error.name or ""
            if name != "client" and name not in (path.stem for path in self.client.glob("*")):
                raise
            path, line = raised_at(error) or (None, None)
            remedy = "Use a relative import, as in `from .monsters import Monster`."
            raise ConfigError(f"{name!r} cannot be imported by name", remedy, path=path, line=line) from None

    def find_main(self) -> Callable[[Any], object] | None:
        if not (path := self.client / "main.py").is_file():
            return None
        main: object = getattr(self.import_client("main"), "main", None)
        if not callable(main):
            raise ConfigError("There is no function named main", "Add `def main(engine): ...`.", path=path)
        return main

    def unload(self) -> None:
        for name in [name for name in sys.modules if name.partition(".")[0] == self._package]:
            del sys.modules[name]

    def _make_package(self) -> None:
        init = self.client / "__init__.py"
        spec = spec_from_file_location(self._package, init) if init.is_file() else None
        spec = spec or ModuleSpec(self._package, None, is_package=True)
        spec.submodule_search_locations = [str(self.client)]
        sys.modules[self._package] = package = module_from_spec(spec)
        if init.is_file() and spec.loader:
            spec.loader.exec_module(package)


def demo_folder() -> Path:
    """A wheel carries the demo inside the package. In a source tree it is the repository itself."""
    package = Path(__file__).parents[1]
    return package / "demo" if (package / "demo").is_dir() else package.parents[1]
