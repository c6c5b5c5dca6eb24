"""Checks the configuration, and starts an engine with the entries that are valid."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from coir.backends.transports import built_in_transports
from coir.cli.checks.findings import Findings
from coir.cli.checks.project_index import ProjectIndex
from coir.core import faults
from coir.core.errors import CoirError, SettingError
from coir.core.kinds import comma_list
from coir.core.reading.source import SourceLocation
from coir.engine import assembly
from coir.engine.engine import EngineSystem
from coir.engine.parts import EnginePart
from coir.engine.project import Project
from coir.net.endpoint import ENDPOINTS, endpoint_names, find_endpoint
from coir.variables.folder import ConfigFolder

_QUIET = {"log.console.level": "off", "log.file.level": "off", "text.system_fonts": False}
_ENTRY_NAME = re.compile(r"""<(?!group\b)[^<>]*?name\s*=\s*["']([^"']*)""", re.IGNORECASE)
_CHECKED_ELSEWHERE = faults.LOADING_IMAGE, faults.LOADING_CUES, faults.LOADING_MAP, faults.DRAWING_GLYPH
"""These faults are dropped: assets.py reads those files itself, and references.py looks up the images."""
_KINDS = {
    faults.LOADING_TRANSLATION: "translation",
    faults.USING_TRANSLATION: "translation",
    faults.LOADING_TABLE: "table",
}


class _ErrorCollector(EnginePart):
    """Turns each bad entry of config/ and each fault into a finding, so that the engine goes on."""

    def __init__(self, project: Project, findings: Findings) -> None:
        self.findings, self.place = findings, SourceLocation(project.config, None)
        self.broken_files: set[Path] = set()

    def skips_config_error(self, error: CoirError) -> bool:
        self.broken_files.add(Path(error.path or ""))
        self.findings.add("config", self.place, error)
        return True

    def start(self, engine: EngineSystem) -> None:
        engine.faults.intercept = self._record

    def _record(self, error: Exception, doing: str) -> None:
        if doing not in _CHECKED_ELSEWHERE:
            self.findings.add(_KINDS.get(doing, "layout"), self.place, error)


@contextmanager
def lenient_engine(project: Project, findings: Findings) -> Iterator[EngineSystem | None]:
    """Starts an engine, retrying with defaults for refused settings. Yields None if it cannot start."""
    overrides: dict[str, object] = dict(_QUIET)
    with TemporaryDirectory() as saves:
        while True:
            try:
                engine = EngineSystem(
                    project.root,
                    render=False,
                    repeatable=True,
                    strict=False,
                    user_dir=saves,
                    overrides=overrides,
                    parts=[_ErrorCollector(project, findings)],
                )
                break
            except Exception as error:
                fallbacks = _fallback_settings(error)
                if fallbacks.keys() != {"systems.sound"}:  # assets.py reports all the cue file's errors.
                    findings.add("config", SourceLocation(project.config, None), error)
                if fallbacks.keys() <= overrides.keys():
                    engine = None
                    break
                overrides |= fallbacks
        with engine or nullcontext():
            yield engine


def _fallback_settings(error: Exception) -> dict[str, object]:
    """The overrides that avoid `error`: a refused setting's default, or no sound for a bad cue file."""
    if not isinstance(error, CoirError):
        return {}
    defaults = ConfigFolder(assembly.DEFAULTS, None)
    if isinstance(error, SettingError) and (variable := defaults.catalog.find(error.key)):
        declaration = variable.declaration
        blank = False if declaration.kind.name == "bool" else ""
        return {error.key: blank if declaration.default is None else declaration.default}
    return {"systems.sound": False} if error.path and Path(error.path).name.endswith("cues.xml") else {}


def check_settings(index: ProjectIndex) -> None:
    """Checks the settings that the engine does not read at start-up."""
    engine, findings = index.engine, index.findings
    variables = engine.variables
    with findings.at("config", place_of(index, "app.id")):
        variables.parsed("app.id", assembly.folder_name)
    for name in comma_list(variables["text.fonts"]):
        index.add_reference("font", name, place_of(index, "text.fonts"))
    for name in endpoint_names(variables):
        with findings.at(
            "config", place := place_of(index, f"{ENDPOINTS}.{name}", f"{ENDPOINTS}.{name}.url")
        ):
            transports = engine.net.transports if variables["systems.net"] else built_in_transports()
            ca_file = find_endpoint(variables, transports, name, {}, index.project.root).ca_file
            if ca_file and not Path(ca_file).is_file():
                raise place.error(f"The ca_file {Path(ca_file).name!r} is missing", "Check its path.")
    for collector in (part for part in engine.parts if isinstance(part, _ErrorCollector)):
        for path in filter(Path.is_file, collector.broken_files):
            written = _ENTRY_NAME.findall(path.read_text("utf-8", "replace"))
            index.keys.in_broken_files.update(name.rpartition(".")[2] for name in written)


def place_of(index: ProjectIndex, *keys: str) -> SourceLocation:
    """Where the game's files declare the first of these variables, or else the config folder."""
    variables = index.engine.variables
    for key in keys:
        variable = variables.describe(key) if key in variables else None
        if variable and variable.path and variable.source == "shipped":
            return SourceLocation(variable.path, variable.line)
    return SourceLocation(index.project.config, None)
