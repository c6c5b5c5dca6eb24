"""The parts of `coir check`. It reads the game's files with the same readers as a run."""

import sys
from contextlib import redirect_stdout
from contextvars import copy_context
from pathlib import Path

from coir.cli.checks import assets, config, layouts, lua, prefabs, python, references, translations
from coir.cli.checks.findings import Finding, Findings
from coir.cli.checks.project_index import ProjectIndex
from coir.core.errors import SUGGESTIONS_LEFT, UsageError
from coir.engine.project import Project

MOST_SUGGESTIONS = 100


def check_game(folder: Path) -> list[Finding]:
    """The findings, by file and line. Client modules and plugins are imported, but `main` is not called."""
    project = Project(folder)
    findings = Findings(folder, project.root)
    if not assets.check_folders(project, findings):
        remedy = "Give the folder that holds client/, config/, assets/ or scripts_lua/."
        raise UsageError("There is no game here", remedy, path=project.root)
    with redirect_stdout(sys.stderr):  # A module may print as it is imported.
        copy_context().run(_check, project, findings)
    return findings.in_order()


def _check(project: Project, findings: Findings) -> None:
    SUGGESTIONS_LEFT.set(MOST_SUGGESTIONS)
    with config.lenient_engine(project, findings) as engine:
        if engine is None:
            return
        index = ProjectIndex(engine, engine.project or project, findings)
        # The order matters: the code's registrations come first, and names are looked up once all are known.
        assets.match_case(index)
        python.read_client(index)
        config.check_settings(index)
        assets.read_all(index)
        prefabs.read_all(index)
        prefabs.check_map_objects(index)
        windows = layouts.read_all(index) if "gui" in engine.systems else []
        lua.read_all(index, windows)
        layouts.check_bindings(index, windows)
        translations.check_texts(index)
        references.look_up_all(index)
        layouts.build_all(index, windows)
