"""Fresh virtual environments that hold only what was declared, made without a download."""

import os
import shutil
import subprocess
import sys
import venv
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement


def user_folder_variables(folder):
    """Those that make platformdirs put each game's user folder in `folder`, on every system."""
    return dict.fromkeys(("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(folder))


def closure(requirements, extra=""):
    """The distributions of this environment that these requirements lead to, by name."""
    found = {}
    for requirement in map(Requirement, requirements):
        if requirement.marker is None or requirement.marker.evaluate({"extra": extra}):
            each = distribution(requirement.name)
            found[each.name] = each
            for its_extra in ("", *requirement.extras):
                found |= closure(each.requires or (), its_extra)
    return found


def lend(requirements, site, extra=""):
    """Links their installed files into `site`, with the bytecode, as if pip had put them there."""
    for each in closure(requirements, extra).values():
        for file in each.files:
            source, target = Path(file.locate()), site / file
            if file.parts[0] != ".." and source.exists() and not target.exists():
                target.parent.mkdir(parents=True, exist_ok=True)
                try:
                    os.link(source, target)
                except OSError:  # It is on another disk.
                    shutil.copy2(source, target)


class Environment:
    def __init__(self, folder):
        venv.create(folder, symlinks=True)
        self.folder = folder
        [self.site] = folder.glob("lib/python*/site-packages")
        self.variables = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        self.variables |= user_folder_variables(folder / "data")

    def install(self, source, **variables):
        """pip can fetch nothing, so it fails unless each dependency is here in a version that fits."""
        pip = [
            sys.executable,
            "-m",
            "pip",
            "--isolated",
            "--python",
            self.folder / "bin" / "python",
            "install",
        ]
        run(
            [*pip, "--no-index", "--no-build-isolation", "--no-compile", source],
            env=self.variables | variables,
        )

    def run(self, program, *arguments, cwd=None):
        return run([self.folder / "bin" / program, *arguments], cwd=cwd or self.folder, env=self.variables)


def run(command, **options):
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=900, check=False, **options)
    assert done.returncode == 0, f"{command} failed:\n{done.stdout}\n{done.stderr}"
    return done
