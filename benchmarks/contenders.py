"""Who is measured, and the environment that each runs in."""

import subprocess
import sys
import venv
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent


@dataclass(frozen=True)
class Contender:
    name: str
    version: str | None = None
    """The release of the package called `name`. Without one, the contender runs in this environment."""
    uses_gl: bool = True
    extras: tuple[str, ...] = ()
    """Packages that it uses and does not declare."""

    @property
    def module(self) -> str:
        return f"with_{self.name.replace('-', '_')}"

    def python(self) -> Path:
        """The interpreter that has this contender, which is installed first if it is missing."""
        if self.version is None:
            return Path(sys.executable)
        folder = ROOT / ".venvs" / f"{self.name}-{self.version}-{sys.implementation.cache_tag}"
        python, finished = folder / "bin" / "python", folder / "installed"
        if not (finished.exists() and python.exists()):
            print(f"Installing {self.name} {self.version} in {folder.relative_to(ROOT)}", file=sys.stderr)
            venv.create(folder, clear=True, symlinks=True, with_pip=True)
            install = [python, "-m", "pip", "install", f"{self.name}=={self.version}", *self.extras]
            subprocess.run(install, check=True, capture_output=True, text=True)
            finished.touch()
        return python


COIR = Contender("coir")
COCOS2D = Contender("cocos2d", "0.6.10", extras=("numpy",))
PYGLET = Contender("pyglet", "2.1.19")
ARCADE = Contender("arcade", "3.3.3")
PYGAME = Contender("pygame-ce", "2.5.9", uses_gl=False)
KIVY = Contender("kivy", "2.3.2")
PYGAME_GUI = Contender("pygame_gui", "0.6.14")
ESPER = Contender("esper", "3.9")
PYEE = Contender("pyee", "13.0.1")
STRUCTLOG = Contender("structlog", "26.1.0")
TWISTED = Contender("twisted", "26.10.0")
ASYNCIO = Contender("asyncio")
ENET = Contender("pyenet", "1.3.14")
LOGGING = Contender("logging")
CSV = Contender("csv")
LOGURU = Contender("loguru", "0.8.0")
