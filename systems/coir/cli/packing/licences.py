"""Collects the licence notices of everything that a packed game contains."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import NamedTuple

FOLDER = "licences"
_NOTICE = re.compile(r"(.*[-_.])?(licen[cs]es?|copying|notice|ofl|lgpl)([-_.].*)?", re.IGNORECASE)
_CODE = (".py", ".pyc", ".pyi")
_PREAMBLE = """\
This program contains the software below. The notices of each are in the folder of its name.
Shared libraries are separate files in _internal/, where they can be replaced.
"""


class LicensedPackage(NamedTuple):
    name: str
    about: str
    notices: list[Path]


def write_licences(folder: Path, packed: Iterable[str], also: Iterable[str]) -> list[str]:
    """Writes the notices for the `packed` files and the distributions in `also`. Returns those with none."""
    parts = sorted(_parts({_key(path): path for path in packed}, also), key=lambda part: part.name.casefold())
    for part in parts:
        home = folder / FOLDER / part.name
        home.mkdir(parents=True, exist_ok=True)
        for number, notice in enumerate(part.notices):
            taken = (home / notice.name).exists()
            shutil.copyfile(notice, home / (f"{number}-{notice.name}" if taken else notice.name))
    index = "".join(f"\n{part.name} {part.about}" for part in parts)
    (folder / FOLDER / "README.txt").write_text(f"{_PREAMBLE}{index}\n", encoding="utf-8")
    return [part.name for part in parts if not part.notices]


def is_system_library(path: str) -> bool:
    return path.startswith(("/lib/", "/lib64/", "/usr/lib/", "/usr/lib64/")) and "python" not in path


def _parts(packed: dict[str, str], also: Iterable[str]) -> Iterator[LicensedPackage]:
    beside = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    notices = [path for folder in beside if (path := folder / "LICENSE.txt").is_file()]
    yield LicensedPackage("Python", f"{sys.version.split()[0]}: PSF-2.0, https://www.python.org", notices[:1])
    named = {name.casefold() for name in also}
    for name, each in {each.name: each for each in reversed(list(distributions()))}.items():
        files = [Path(str(file.locate())) for file in each.files or ()]
        if name.casefold() in named or any(_key(file) in packed for file in files):
            yield LicensedPackage(name, _about(each), [file for file in files if _is_notice(file)])
    for library in filter(is_system_library, packed.values()):
        yield LicensedPackage(Path(library).name, "from the operating system", _debian_notices(library))


def _about(distribution: Distribution) -> str:
    def field(name: str) -> list[str]:
        return distribution.metadata.get_all(name) or []

    classified = [text.rpartition(" :: ")[2] for text in field("Classifier") if text.startswith("License")]
    licences = field("License-Expression") or classified or [text.split("\n")[0] for text in field("License")]
    homes = [*field("Home-page"), *(text.rpartition(" ")[2] for text in field("Project-URL"))]
    return f"{distribution.version}: {', '.join([*licences, *homes[:1]])}"


def _is_notice(file: Path) -> bool:
    is_declared = file.parent.name == "licenses" and file.parent.parent.suffix == ".dist-info"
    return (is_declared or bool(_NOTICE.fullmatch(file.name))) and file.suffix not in _CODE and file.is_file()


def _debian_notices(library: str) -> list[Path]:
    if not shutil.which("dpkg-query"):
        return []
    asked = ["dpkg-query", "--search", f"*/{Path(library).name}"]
    package = subprocess.run(asked, capture_output=True, check=False).stdout.partition(b":")[0].decode()
    return [path for path in [Path("/usr/share/doc", package, "copyright")] if path.is_file()]


def _key(path: str | Path) -> str:
    return os.path.normcase(os.path.normpath(path))
