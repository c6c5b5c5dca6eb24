"""The variables and saves that a run begins with."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from coir.core.errors import CoirError
from coir.core.protocols import Log
from coir.db.saves.folder import SaveFolder
from coir.formats.saves.save import FORMAT, Save, SaveHeader, pack, unpack
from coir.platform.storage import Storage
from coir.replay.secrets import is_harmless_number, placeholder_for
from coir.variables import VariableSystem
from coir.variables.catalog import Source

Values = dict[str, tuple[Any, Source]]

_LOCAL = (
    *("app.asset_paths", "app.backend", "app.hot_reload", "app.id", "sound.device", "systems.debugger"),
    *("debugger.", "log.", "plugins."),
)


def is_local(key: str) -> bool:
    """Whether the variable is never recorded: a recording must not choose what is opened or imported."""
    return key.startswith(_LOCAL)


def take_variables(variables: VariableSystem, keys: Iterable[str]) -> Values:
    return {
        key: (
            placeholder_for(variables[key]) if _is_hidden(variables, key) else variables[key],
            variables.source(key),
        )
        for key in keys
        if key in variables and not is_local(key)
    }


def _is_hidden(variables: VariableSystem, key: str) -> bool:
    return variables.is_secret(key) and not is_harmless_number(key, variables[key])


def restore_variables(variables: VariableSystem, recorded: Values, log: Log) -> None:
    """Applies the recorded values. The replay's own overrides win, and the environment is ignored."""
    for key in variables:
        if variables.source(key) == "environment" and not is_local(key):
            variables.reset(key)
    for key, (value, source) in recorded.items():
        if is_local(key) or (key in variables and variables.source(key) == "set"):
            continue
        try:
            if key not in variables or variables[key] != value:
                variables.override(key, value, source)
        except CoirError as error:
            log.warning("a recorded variable no longer fits, and is not used", reason=str(error))


def take_saves(storage: Storage, user_dir: Path | None, log: Log) -> list[bytes]:
    """Packs every readable save. A damaged file is left untouched, for the game to find."""
    if user_dir is None:
        return []
    folder, saves = SaveFolder(storage, user_dir, log), []
    for file in folder.files():
        with suppress(OSError):
            if (save := folder.read_file_or_backup(file)) is not None and file == folder.file_for(save.name):
                saves.append(pack(save))
    return saves


def restore_saves(storage: Storage, user_dir: Path, saves: list[bytes], log: Log) -> None:
    """Writes the recorded saves. File names are derived from slot names, so they stay in the folder."""
    folder = SaveFolder(storage, user_dir, log)
    for body in saves:
        try:
            save = unpack(body, SaveHeader)
            folder.write(save if save.format > FORMAT else unpack(body, Save))
        except (ValueError, RecursionError):
            log.warning("a recorded save cannot be read, and is left out")
