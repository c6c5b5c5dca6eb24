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
        self._client_code = _PrivatePackage("client", self.client, "from .monsters import Monster")
        self._server_code = _PrivatePackage("server", self.root, "from ..client.messages import MESSAGES")

    @property
    def packages(self) -> tuple[str, str]:
        """The names under which this engine imports client/, for the game and for its server."""
        return self._client_code.name, f"{self._server_code.name}.client"

    def import_client(self, module: str) -> Any:
        return self._client_code.load(module)

    def find_main(self) -> Callable[[Any], object] | None:
        return self._client_code.find_main("main", "engine")

    def find_server_main(self) -> Callable[[Any], object] | None:
        return self._server_code.find_main("server.main", "server")

    def unload(self) -> None:
        self._client_code.unload()
        self._server_code.unload()


class _PrivatePackage:
    """A folder that is imported under a name of its own, so that no two engines share its state."""

    def __init__(self, side: str, folder: Path, good_import: str) -> None:
        self.name = f"_coir_{side}_{next(_numbers)}"
        self._folder = folder
        self._good_import = good_import

    def load(self, module: str) -> Any:
        try:
            if self.name not in sys.modules:
                self._make()
            return importlib.import_module(f"{self.name}.{module}".rstrip("."))
        except ModuleNotFoundError as error:
            name = (error.name or "").partition(".")[0]
            if name != "client" and name not in (path.stem for path in self._folder.glob("*")):
                raise
            path, line = raised_at(error) or (None, None)
            remedy = f"Use a relative import, as in `{self._good_import}`."
            raise ConfigError(f"{name!r} cannot be imported by name", remedy, path=path, line=line) from None

    def find_main(self, module: str, parameter: str) -> Callable[[Any], object] | None:
        if not (path := self._folder.joinpath(*module.split(".")).with_suffix(".py")).is_file():
            return None
        main: object = getattr(self.load(module), "main", None)
        if not callable(main):
            remedy = f"Add `def main({parameter}): ...`."
            raise ConfigError("There is no function named main", remedy, path=path)
        return main

    def unload(self) -> None:
        if self.name in sys.modules:
            for name in [name for name in sys.modules if name.partition(".")[0] == self.name]:
                del sys.modules[name]

    def _make(self) -> None:
        init = self._folder / "__init__.py"
        spec = spec_from_file_location(self.name, init) if init.is_file() else None
        spec = spec or ModuleSpec(self.name, None, is_package=True)
        spec.submodule_search_locations = [str(self._folder)]
        sys.modules[self.name] = package = module_from_spec(spec)
        if init.is_file() and spec.loader:
            spec.loader.exec_module(package)


def demo_folder() -> Path:
    """A wheel carries the demo inside the package. In a source tree it is the repository itself."""
    package = Path(__file__).parents[1]
    return package / "demo" if (package / "demo").is_dir() else package.parents[1]
