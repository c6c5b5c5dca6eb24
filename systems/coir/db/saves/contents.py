"""From a game's data to the contents of a save, and back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from msgspec import Raw
from msgspec.structs import replace

from coir.core.errors import BadValueError
from coir.core.protocols import Log
from coir.db.saves.leftovers import Leftover, adopted, by_owner, carried_in, leftovers_in, without_clashes
from coir.formats.saves.classes import is_record
from coir.formats.saves.columns import Column, MisfitError, column_in
from coir.formats.saves.decoder import Decoder
from coir.formats.saves.draft import Draft
from coir.formats.saves.encoder import Encoder, encoded
from coir.formats.saves.objects import ClassScope
from coir.formats.saves.save import MALFORMED, Save
from coir.formats.saves.shapes import ANY, shape_of

Migration = Callable[[Any], Any]


class _Seen(NamedTuple):
    """What is known of a slot since it was last saved, or loaded with a class."""

    stamp: tuple[str, float]
    kind: Any
    root: type | None
    """The type of the data. None if it did not fit."""
    leftovers: list[Leftover]


class Prepared(NamedTuple):
    """Data that is known to come back."""

    data: object
    packed: bytes
    encoder: Encoder
    protected: list[str]


class SaveContents:
    def __init__(self, packages: Sequence[str], log: Log) -> None:
        """`packages` hold the game's own classes."""
        self._scope = ClassScope((*packages, "__main__", "coir"))
        self._log = log
        self._seen: dict[str, _Seen] = {}
        self._named: set[tuple[str, str, str]] = set()

    def load(self, save: Save, kind: Any, migrations: Sequence[Migration]) -> Any:
        """Raises MisfitError."""
        with _readable():
            column = save.column(save.data)
        if migrations:
            column = _migrated(column, migrations)
        try:
            data, leftovers = self._decode(save, column, kind, is_migrated=bool(migrations))
        except MisfitError:
            self._seen[save.name] = _Seen(_stamp(save), kind, None, [])
            raise
        if shape_of(kind) is not ANY:
            self._seen[save.name] = _Seen(_stamp(save), kind, type(data), leftovers)
        return data

    def prepare(self, data: object) -> Prepared:
        """Refuses now what could not be loaded later, such as 1.5 in a field declared as an int."""
        with refusing("data"):
            packed, encoder = encoded([data])
            decoder = Decoder(saved=encoder.classes)
            if encoder.classes:
                decoder.decode(column_in(packed), ANY, self._scope._replace(finds_classes=True))
        return Prepared(data, packed, encoder, sorted(decoder.objects.protected))

    def write(self, new: Save, prepared: Prepared, old: Save | None, put: Callable[[Save], object]) -> None:
        """Calls `put` with `new`, filled with the data and with all in `old` that its classes lack."""
        data, packed, encoder, protected = prepared
        leftovers = list(without_clashes(self._leftovers(old, new, prepared) if old else []))
        # An object that was loaded from another slot brings its own.
        elsewhere = (it for name, seen in self._seen.items() if name != new.name for it in seen.leftovers)
        others = list(without_clashes(elsewhere))
        if carry := by_owner([*others, *leftovers]):
            packed, encoder = encoded([data], carry)
        kept = [it for it in leftovers if id(it.owner) in encoder.carried]
        if orphans := [it for it in leftovers if id(it.owner) not in encoder.carried]:
            orphans = list(without_clashes(adopted(orphans, data, set(encoder.carried))))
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
        seen = self._seen.get(new.name)
        self._seen[new.name] = _Seen(_stamp(new), seen.kind if seen else Any, type(data), kept)

    def forget(self, name: str) -> None:
        self._seen.pop(name, None)

    def _leftovers(self, old: Save, new: Save, prepared: Prepared) -> list[Leftover]:
        """What would be lost if `new` simply replaced `old`."""
        root, fields = type(prepared.data), prepared.encoder.fields
        seen = self._seen.get(old.name)
        is_current = seen is not None and seen.stamp == _stamp(old)
        if seen and is_current and seen.root is root:
            return seen.leftovers
        if seen and is_current and seen.root is None:
            self._log.warning("a save that could not be loaded is set aside in the new one", slot=old.name)
            with suppress(*MALFORMED):
                return [Leftover("$", None, {"": Draft(old.column(old.data)).stored})]
        has_others = any(set(names) - fields.get(name, set()) for name, names in old.fields.items())
        kind = root if is_record(root) else seen.kind if seen else Any
        if (old.format == 1 or old.carries or has_others) and old.version == new.version and fields:
            # The old save may be of something else altogether, and the game's constructors may fail on it.
            with suppress(Exception):
                if shape_of(kind) is not ANY:
                    return self._decode(old, old.column(old.data), kind, is_migrated=False)[1]
        if seen and is_current:
            return seen.leftovers
        with suppress(*MALFORMED):
            return carried_in(old.column(old.data)) if old.carries else []
        return []

    def _decode(self, save: Save, column: Column, kind: Any, is_migrated: bool) -> tuple[Any, list[Leftover]]:
        decoder = Decoder(protected=save.protected, is_migrated=is_migrated)
        with _readable():
            [data] = decoder.decode(column, shape_of(kind), self._scope)
        leftovers = leftovers_in(data, decoder.objects.unknown)
        new = {(type(it.objects[0]), it.field) for it in decoder.objects.unknown if it.is_new}
        self._name_once(save.name, leftovers, new)
        return data, leftovers

    def _name_once(self, slot: str, leftovers: Iterable[Leftover], new: set[tuple[type, str]]) -> None:
        for path, owner, fields in leftovers if new else ():
            for field in fields:
                key = slot, type(owner).__name__, field
                if (type(owner), field) in new and key not in self._named:
                    self._named.add(key)
                    message = f"a save holds {path}.{field}, which {key[1]} has no field for; it is kept"
                    self._log.warning(message, slot=slot)


@contextmanager
def refusing(what: str) -> Iterator[None]:
    try:
        yield
    except MisfitError as error:
        remedy = error.remedy or "Correct the value, or its field's type."
        raise BadValueError(f"The {what} cannot be saved: {error}", remedy) from None
    except RecursionError:
        raise BadValueError(f"The {what} is nested too deeply", "Use a list, and not a chain.") from None
    except UnicodeEncodeError as error:
        cause = f"The {what} cannot be saved: the name {error.object!r:.40} holds a lone surrogate"
        raise BadValueError(cause, "Rename it.") from None


@contextmanager
def _readable() -> Iterator[None]:
    try:
        yield
    except MALFORMED as error:
        raise MisfitError(0, f"cannot be read ({type(error).__name__}: {error})") from error


def _migrated(column: Column, migrations: Sequence[Migration]) -> Column:
    with _readable():
        draft = Draft(column)
    for migrate in migrations:
        if (anew := migrate(draft.data)) is not None:
            draft.data = anew
    with _readable():
        return Encoder().encode([draft.typed()])


def _stamp(save: Save) -> tuple[str, float]:
    return save.writer, save.saved_at
