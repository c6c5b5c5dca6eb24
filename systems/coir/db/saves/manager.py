"""`engine.saves`: the player's progress, in named slots."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from secrets import token_hex
from time import time
from typing import Any, TypeVar, overload
from unicodedata import normalize

from msgspec import Raw
from msgspec.structs import replace

from coir.core.errors import BadValueError, NewerSaveError, SaveError, UsageError
from coir.core.protocols import Log
from coir.db.managers.base import Manager
from coir.db.saves.contents import Migration, Prepared, SaveContents, as_bad_value
from coir.db.saves.folder import SaveFolder
from coir.formats.saves.columns import MismatchError, column_in
from coir.formats.saves.encoder import encoded
from coir.formats.saves.save import FORMAT, MALFORMED, Save, SaveHeader, SaveIndex
from coir.formats.saves.untyped import untyped
from coir.platform.storage import MemoryStorage, Storage

T = TypeVar("T")
D = TypeVar("D")

MAX_NAME = 200
_REQUIRED: Any = object()


@dataclass(frozen=True, slots=True)
class SaveSlot:
    """What a menu shows of a save."""

    name: str
    saved_at: datetime
    version: int
    summary: Any
    is_newer: bool
    """A later version of the game wrote it, so this one can neither load nor replace it."""


class SaveManager(Manager):
    """With no user folder, saves are kept in memory until the engine closes."""

    def __init__(
        self, storage: Storage, user_dir: Path | None, log: Log, packages: Sequence[str] = ()
    ) -> None:
        """`packages` are the names under which the game's own code is imported."""
        self.version = 1
        """The version of the game's data. Adding a migration raises it."""
        self.on_change: list[Callable[[str, object, object], object]] = []
        """Each is called with the slot, data and summary of a save. After a delete, the last two are None."""
        self._contents = SaveContents(packages, log)
        if user_dir is None:
            storage, user_dir = MemoryStorage(), Path()
        self._folder = SaveFolder(storage, user_dir, log)
        self._log = log
        self._migrations: dict[int, Migration] = {}
        self._writer = token_hex(4)
        self._loaded: dict[str, tuple[str, float]] = {}
        """The writer and time of what was last loaded from each slot."""

    def start(self) -> None:
        self._started = self._now()

    def migration(self, to: int) -> Callable[[Migration], Migration]:
        """Marks a function that edits, or returns anew, the plain data of version `to - 1`."""
        if type(to) is not int or to < 2 or to in self._migrations:
            cause = f"A migration cannot lead to version {to!r}"
            raise UsageError(cause, "Write @saves.migration(to=2), and one for each later version.")

        def add(migrate: Migration) -> Migration:
            self._migrations[to] = migrate
            self.version = max(self.version, to)
            return migrate

        return add

    def save(self, slot: str, data: object, *, summary: object = None) -> None:
        """Returns once `data` is on the disk. If it raises, the slot is as it was."""
        name = _checked(slot)
        self._save(name, data, self._contents.prepare(data), summary)

    def save_from_script(self, slot: str, data: object, *, summary: object = None) -> None:
        """Like `save`. What came from `load_for_script` regains the types that it was saved with."""
        name = _checked(slot)
        self._save(name, data, self._contents.prepare_plain(name, data), summary)

    def _save(self, name: str, data: object, prepared: Prepared, summary: object) -> None:
        with as_bad_value("summary"):
            packed_summary = Raw(encoded([summary])[0])
        file = self._folder.file_for(name)
        with self._folder.lock(file):
            found = self._folder.recover(file)
            if old := self._unless_newer(found, file) if found else None:
                self._keep_if_unseen(old)
            new = Save(FORMAT, name, self.version, self._now(), self._writer, packed_summary, Raw())
            self._contents.write(new, prepared, old, self._folder.write)
        for listener in self.on_change:
            listener(name, data, summary)

    @overload
    def load(self, slot: str, kind: type[T]) -> T: ...
    @overload
    def load(self, slot: str, kind: type[T], *, default: D) -> T | D: ...
    @overload
    def load(self, slot: str, *, default: object = ...) -> Any: ...
    def load(self, slot: str, kind: Any = Any, *, default: object = _REQUIRED) -> Any:
        """The data, brought up to `version`, as a `kind`. `default` is for an empty slot.

        With no `kind`, an object of one of the game's classes comes back as a dict of plain values.
        """
        return self._load(slot, default, lambda save, migrations: self._contents.load(save, kind, migrations))

    def load_for_script(self, slot: str, *, default: object = None) -> Any:
        """The data as lists, dicts, numbers and text."""
        return self._load(slot, default, self._contents.load_plain)

    def _load(self, slot: str, default: object, decode: Callable[[Save, list[Migration]], Any]) -> Any:
        name = _checked(slot)
        file = self._folder.file_for(name)
        if (save := self._found(name)) is None:
            if default is _REQUIRED:
                raise SaveError(f"There is no good save named {name!r}", "Give a default.", path=file)
            return default
        try:
            with _gc_paused():
                data = decode(save, self._migrations_for(save, file))
        except MismatchError as error:
            remedy = error.remedy or "Give a new field a default, or add a migration."
            cause = f"The save {name!r} does not fit: {error}"
            raise SaveError(cause, remedy, path=file) from error.__cause__
        self._loaded[name] = save.writer, save.saved_at
        return data

    def set_aside(self, slot: str) -> list[tuple[str, Any]]:
        """The path and value of each stored field that its class lacked, and whose object is gone."""
        save = self._found(_checked(slot))
        entries = save.set_aside if save else []
        return [(path, untyped(column_in(packed), "standard")[0]) for path, packed in entries]

    def slots(self) -> list[SaveSlot]:
        """Newest first. A file that cannot be read is logged and left out."""
        slots = []
        for file in self._folder.files():
            try:
                save = self._folder.read_header(file)
            except SaveError as error:
                self._log.warning("a save cannot be listed", file=file, reason=error.cause)
                continue
            if save is not None and file == self._folder.file_for(save.name):
                when = self._local(save.saved_at)
                slots.append(SaveSlot(save.name, when, save.version, _summary(save), self._is_newer(save)))
        return sorted(slots, key=lambda slot: slot.saved_at, reverse=True)

    def __contains__(self, slot: str) -> bool:
        return self._folder.read(self._folder.file_for(_checked(slot))) is not None

    def delete(self, slot: str, *, even_if_newer: bool = False) -> None:
        """Removes the save and its backup. Doing so twice is harmless."""
        if slot in self:
            file = self._folder.file_for(name := _checked(slot))
            with self._folder.lock(file):
                if not even_if_newer and (old := self._folder.recover(file)) is not None:
                    self._unless_newer(old, file)
                self._folder.remove(file)
            self._contents.forget(name)
            for listener in self.on_change:
                listener(name, None, None)

    def _now(self) -> float:
        return self.db.inbox.ask("time", float, time)

    def _local(self, seconds: float) -> datetime:
        local = datetime.fromtimestamp(seconds, UTC).astimezone()
        return datetime.fromisoformat(self.db.inbox.ask("local time", str, local.isoformat))

    def _is_newer(self, save: SaveHeader) -> bool:
        return save.format > FORMAT or save.version > self.version

    def _unless_newer(self, save: SaveHeader, file: Path) -> Save:
        if self._is_newer(save) or not isinstance(save, Save):
            cause = f"A newer version of the game saved {save.name!r}"
            raise NewerSaveError(cause, "Update the game, or use another slot.", path=file)
        return save

    def _found(self, name: str) -> Save | None:
        file = self._folder.file_for(name)
        found = self._folder.read(file)
        return self._unless_newer(found, file) if found else None

    def _migrations_for(self, save: Save, file: Path) -> list[Migration]:
        versions = range(save.version + 1, self.version + 1)
        for version in versions:
            if version not in self._migrations:
                cause = f"The save {save.name!r} cannot be brought from version {version - 1} to {version}"
                raise SaveError(cause, f"Add @saves.migration(to={version}).", path=file)
        return [self._migrations[version] for version in versions]

    def _keep_if_unseen(self, old: Save) -> None:
        """Copies a save that another copy of the game has made meanwhile to a slot of its own."""
        if old.name in self._loaded:
            unseen = self._loaded[old.name] != (old.writer, old.saved_at)
        else:
            unseen = old.saved_at >= self._started
        if unseen and old.writer != self._writer:
            name = f"{old.name[: MAX_NAME - len(old.writer) - 3]} ({old.writer})"
            self._folder.write(replace(old, name=name))
            self._log.warning("another copy of the game had saved here", slot=old.name, kept_as=name)


@contextmanager
def _gc_paused() -> Iterator[None]:
    """Loading makes many objects that all stay alive. Collecting meanwhile would double its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _checked(slot: object) -> str:
    name = normalize("NFC", slot).strip() if isinstance(slot, str) else ""
    if not 0 < len(name) <= MAX_NAME or any("\ud800" <= letter <= "\udfff" for letter in name):
        raise BadValueError(f"{slot!r:.40} cannot name a save", f"Give text of 1 to {MAX_NAME} characters.")
    return name


def _summary(save: SaveHeader) -> object:
    with suppress(*MALFORMED):
        return untyped(save.column(save.summary), "standard")[0] if isinstance(save, SaveIndex) else None
    return None
