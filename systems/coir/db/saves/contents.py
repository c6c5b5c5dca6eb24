"""From a game's data to the contents of a save, and back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from msgspec import Raw
from msgspec.structs import replace

from coir.core.errors import BadValueError
from coir.core.protocols import Log
from coir.db.saves.unknown_fields import (
    UnknownFields,
    by_owner,
    carried_in,
    reassigned,
    unknown_fields_in,
    without_clashes,
)
from coir.formats.saves.annotations import ANY, union_of
from coir.formats.saves.classes import is_record
from coir.formats.saves.columns import Column, MismatchError, column_in
from coir.formats.saves.decoder import Decoder
from coir.formats.saves.encoder import Encoder, encoded
from coir.formats.saves.migration import MigrationData
from coir.formats.saves.objects import ClassScope
from coir.formats.saves.save import MALFORMED, Save
from coir.formats.saves.script_edit import ScriptEdit, as_plain, has_same_keys
from coir.formats.saves.untyped import untyped

Migration = Callable[[Any], Any]


class _SlotState(NamedTuple):
    """What is known of a slot since it was last saved, or loaded with a class."""

    revision: tuple[str, float]
    kind: Any
    root: type | None
    """The type of the data. None if it did not fit."""
    extras: list[UnknownFields]


class Prepared(NamedTuple):
    """Data that is encoded, and has been checked to load again."""

    data: object
    packed: bytes
    encoder: Encoder
    protected: list[str]


class SaveContents:
    def __init__(self, packages: Sequence[str], log: Log) -> None:
        """`packages` hold the game's own classes."""
        self._scope = ClassScope((*packages, "__main__", "coir"))
        self._log = log
        self._slots: dict[str, _SlotState] = {}
        self._originals: dict[str, tuple[Any, list[str]]] = {}
        """The stored data that a script last loaded from each slot, with its `Save.protected`."""
        self._warned: set[tuple[str, str, str]] = set()

    def load(self, save: Save, kind: Any, migrations: Sequence[Migration]) -> Any:
        """Raises a MismatchError if the data does not fit `kind`."""
        column = _migrated(save, migrations)
        try:
            data, extras = self._decode(save, column, kind, is_migrated=bool(migrations))
        except MismatchError:
            self._slots[save.name] = _SlotState(_revision(save), kind, None, [])
            raise
        if union_of(kind) is not ANY:
            self._slots[save.name] = _SlotState(_revision(save), kind, type(data), extras)
        return data

    def prepare(self, data: object) -> Prepared:
        """Refuses now what could not be loaded later, such as 1.5 in a field declared as an int."""
        with as_bad_value("data"):
            packed, encoder = encoded([data])
            decoder = Decoder(saved=encoder.classes, left_out=encoder.left_out)
            if encoder.classes:
                decoder.decode(column_in(packed), ANY, self._scope._replace(finds_classes=True))
        for kind, name in encoder.left_out:
            if name[:1] != "_" and (key := ("", kind.__name__, name)) not in self._warned:
                self._warned.add(key)
                message = f"{kind.__name__}.{name} cannot be saved, and is left out"
                self._log.warning(message, remedy="If it is a link or a cache, begin its name with _.")
        return Prepared(data, packed, encoder, sorted(decoder.objects.protected))

    def load_plain(self, save: Save, migrations: Sequence[Migration]) -> Any:
        """The data as a script sees it. Its types are remembered for `prepare_plain`."""
        column = _migrated(save, migrations)
        with _malformed_as_mismatch():
            [stored] = untyped(column, "stored")
            self._originals.pop(save.name, None)
            self._originals[save.name] = stored, save.protected
            return as_plain(stored)

    def prepare_plain(self, name: str, data: object) -> Prepared:
        """Gives a script's data the types of what was loaded from this slot, or else of the last load."""
        prepared = self.prepare(data)
        stored, protected = self._originals.get(name) or next(reversed(self._originals.values()), (None, []))
        if name not in self._originals and not has_same_keys(data, stored):
            return prepared
        edit = ScriptEdit()
        with as_bad_value("data"):
            typed = edit.typed(data, stored)
            return Prepared(
                typed, *encoded([typed]), sorted({*prepared.protected, *protected, *edit.changed})
            )

    def write(self, new: Save, prepared: Prepared, old: Save | None, put: Callable[[Save], object]) -> None:
        """Calls `put` with `new`, filled with the data and with the fields of `old` that its classes lack."""
        data, packed, encoder, protected = prepared
        extras = list(without_clashes(self._fields_to_carry(old, new, prepared) if old else []))
        # An object that was loaded from another slot brings its unknown fields with it.
        elsewhere = (it for name, state in self._slots.items() if name != new.name for it in state.extras)
        others = list(without_clashes(elsewhere))
        if carry := by_owner([*others, *extras]):
            packed, encoder = encoded([data], carry)
        kept = [it for it in extras if id(it.owner) in encoder.carried]
        if orphans := [it for it in extras if id(it.owner) not in encoder.carried]:
            orphans = list(without_clashes(reassigned(orphans, data, set(encoder.carried))))
            packed, encoder = encoded([data], carry | by_owner(orphans))
        kept += [it for it in (*others, *orphans) if id(it.owner) in encoder.carried]
        set_aside = [
            (f"{orphan.path}.{name}".removesuffix("."), Raw(encoded([value])[0]))
            for orphan in orphans
            if orphan.owner is None
            for name, value in orphan.fields.items()
        ]
        put(
            replace(
                new,
                data=Raw(packed),
                fields={name: sorted(fields) for name, fields in encoder.fields.items()},
                protected=protected,
                carries=bool(kept),
                set_aside=[*(old.set_aside if old else ()), *set_aside],
            )
        )
        state = self._slots.get(new.name)
        self._slots[new.name] = _SlotState(_revision(new), state.kind if state else Any, type(data), kept)

    def forget(self, name: str) -> None:
        self._slots.pop(name, None)
        self._originals.pop(name, None)

    def _fields_to_carry(self, old: Save, new: Save, prepared: Prepared) -> list[UnknownFields]:
        """What would be lost if `new` simply replaced `old`."""
        root, fields = type(prepared.data), prepared.encoder.fields
        state = self._slots.get(old.name)
        is_current = state is not None and state.revision == _revision(old)
        if state and is_current and state.root is root:
            return state.extras
        if state and is_current and state.root is None:
            self._log.warning("a save that could not be loaded is set aside in the new one", slot=old.name)
            with suppress(*MALFORMED):
                return [UnknownFields("$", None, {"": MigrationData(old.column(old.data)).stored})]
        has_others = any(set(names) - fields.get(name, set()) for name, names in old.fields.items())
        kind = root if is_record(root) else state.kind if state else Any
        if (old.format == 1 or old.carries or has_others) and old.version == new.version and fields:
            # The old save may be of something else altogether, and the game's constructors may fail on it.
            with suppress(Exception):
                if union_of(kind) is not ANY:
                    return self._decode(old, old.column(old.data), kind, is_migrated=False)[1]
        if state and is_current:
            return state.extras
        with suppress(*MALFORMED):
            return carried_in(old.column(old.data)) if old.carries else []
        return []

    def _decode(
        self, save: Save, column: Column, kind: Any, is_migrated: bool
    ) -> tuple[Any, list[UnknownFields]]:
        decoder = Decoder(protected=save.protected, is_migrated=is_migrated)
        allowed = union_of(kind)
        with _malformed_as_mismatch():
            [data] = decoder.decode(column, allowed, self._scope._replace(finds_classes=allowed is not ANY))
        extras = unknown_fields_in(data, decoder.objects.unknown)
        new = {(type(it.objects[0]), it.field) for it in decoder.objects.unknown if it.is_new}
        self._warn_once(save.name, extras, new)
        return data, extras

    def _warn_once(self, slot: str, extras: Iterable[UnknownFields], new: set[tuple[type, str]]) -> None:
        for path, owner, fields in extras if new else ():
            for field in fields:
                key = slot, type(owner).__name__, field
                if (type(owner), field) in new and key not in self._warned:
                    self._warned.add(key)
                    message = f"a save holds {path}.{field}, which {key[1]} has no field for; it is kept"
                    self._log.warning(message, slot=slot)


@contextmanager
def as_bad_value(what: str) -> Iterator[None]:
    try:
        yield
    except MismatchError as error:
        remedy = error.remedy or "Correct the value, or its field's type."
        raise BadValueError(f"The {what} cannot be saved: {error}", remedy) from None
    except RecursionError:
        raise BadValueError(f"The {what} is nested too deeply", "Use a list, and not a chain.") from None
    except UnicodeEncodeError as error:
        cause = f"The {what} cannot be saved: the name {error.object!r:.40} holds a lone surrogate"
        raise BadValueError(cause, "Rename it.") from None


@contextmanager
def _malformed_as_mismatch() -> Iterator[None]:
    try:
        yield
    except MALFORMED as error:
        raise MismatchError(0, f"cannot be read ({type(error).__name__}: {error})") from error


def _migrated(save: Save, migrations: Sequence[Migration]) -> Column:
    with _malformed_as_mismatch():
        column = save.column(save.data)
        if not migrations:
            return column
        migrated = MigrationData(column)
    for migrate in migrations:
        if (replacement := migrate(migrated.data)) is not None:
            migrated.data = replacement
    with _malformed_as_mismatch():
        return Encoder().encode([migrated.typed()])


def _revision(save: Save) -> tuple[str, float]:
    return save.writer, save.saved_at
