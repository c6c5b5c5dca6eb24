"""What the framework's defaults and the game's files declare, taken together."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from coir.core.declaration import Declaration, looks_secret
from coir.core.errors import BadValueError, ConfigError, Refuse, stop_at, suggest
from coir.core.kinds import BOOL
from coir.variables.keys import ANY, groups_of
from coir.variables.reader import ConfigEntry

Source = Literal["default", "shipped", "user", "environment", "set", "game"]


class Variable(NamedTuple):
    """A declared key. Its declaration's default is the shipped value, or None if only a `*` declares it."""

    key: str
    declaration: Declaration[Any]
    source: Source = "default"
    """Where that default comes from."""
    saved: bool = False
    player: bool = False
    path: Path | None = None
    line: int | None = None


class Catalog:
    """An entry that conflicts with the others is refused with a ConfigError that gives its file and line."""

    def __init__(
        self,
        defaults: Sequence[ConfigEntry] = (),
        shipped: Sequence[ConfigEntry] = (),
        refuse: Refuse = stop_at,
    ) -> None:
        self._refuse = refuse
        self.variables: dict[str, Variable] = {}
        self.groups: dict[str, None] = {}
        self.wildcards: dict[str, Variable] = {}
        """The `*` entry of each group that has one."""
        self._spellings: dict[str, str] = {}
        self._flags: dict[str, dict[str, bool]] = {
            "account": {"player": True},
            "preferences": {"player": True},
        }
        for entry in (*defaults, *shipped):
            self._flags.setdefault(entry.key, {}).update(entry.flags)
        self._closed: set[str] = set()
        self._add_all(defaults, "default")
        self._closed = {entry.key for entry in defaults if entry.flags.get("closed")}
        self._add_all(shipped, "shipped")

    def find(self, key: str) -> Variable | None:
        """The variable that `key` names, by itself or through a `*`."""
        if key in self.variables:
            return self.variables[key]
        wildcard = self._wildcard_for(key)
        if wildcard is None:
            return None
        secret = wildcard.declaration.secret or seems_secret(key, wildcard.declaration)
        declaration = replace(wildcard.declaration, default=None, secret=secret)
        return wildcard._replace(key=key, declaration=declaration)

    def closed_to(self, key: str) -> str | None:
        """The closed group, if any, that does not allow this new key."""
        group = next((group for group in groups_of(key) if group in self.groups), None)
        return group if group in self._closed and self._wildcard_for(key) is None else None

    def _wildcard_for(self, key: str) -> Variable | None:
        return next((self.wildcards[group] for group in groups_of(key) if group in self.wildcards), None)

    def _add_all(self, entries: Iterable[ConfigEntry], source: Source) -> None:
        seen: dict[str, ConfigEntry] = {}
        for entry in entries:
            try:
                self._add(entry, source, seen)
            except ConfigError as error:
                self._refuse(error)

    def _add(self, entry: ConfigEntry, source: Source, seen: dict[str, ConfigEntry]) -> None:
        if source == "shipped" and "closed" in entry.flags:
            raise entry.error("Only the framework's own groups can be closed", "Remove the attribute.")
        self._check_place(entry)
        self.groups.update(dict.fromkeys(groups_of(entry.key)))
        if entry.kind is None:
            self.groups[entry.key] = None
            return
        first = seen.setdefault(entry.key, entry)
        if first is not entry:
            cause = f"{entry.key} is also declared at {first.path.name}:{first.line}"
            raise entry.error(cause, "Keep one of the two.")
        group, _, name = entry.key.rpartition(".")
        if name == ANY:
            self.wildcards[group] = self._variable(entry, source)
        else:
            self.variables[entry.key] = self._variable(entry, source)

    def _check_place(self, entry: ConfigEntry) -> None:
        key = entry.key
        for name in reversed((key, *groups_of(key))):
            known = self._spellings.setdefault(name.casefold(), name)
            if known != name:
                raise entry.error(f"{name} differs from {known} only in letter case", f"Write {known!r}.")
        # Under a `*`, names nest freely: the loggers "net" and "net.udp" can each have a level.
        if self._wildcard_for(key) is None:
            as_groups = (*groups_of(key), *([key] if entry.kind is None else []))
            clashes = [name for name in as_groups if name in self.variables]
            if clashes or (entry.kind is not None and key in self.groups):
                name = clashes[0] if clashes else key
                raise entry.error(f"{name} is both a variable and a group", "Rename one of them.")
        if key not in self.variables and key not in self.groups and (group := self.closed_to(key)):
            name = key.removeprefix(f"{group}.")
            parts = (known.rpartition(".") for known in (*self.variables, *self.groups))
            remedy = suggest(name, [child for parent, _, child in parts if parent == group])
            raise entry.error(f"There is no {key}, and the group {group} takes no new names", remedy)

    def _variable(self, entry: ConfigEntry, source: Source) -> Variable:
        key, base = entry.key, self.find(entry.key)
        assert entry.kind is not None
        declaration = Declaration(
            entry.kind, None, entry.doc, minimum=entry.minimum, maximum=entry.maximum, choices=entry.choices
        )
        flags = {"saved": True, "player": False, "secret": seems_secret(key, declaration)} | self._flags_of(
            key
        )
        try:
            if base is not None:
                declaration = _narrowed(base, declaration)
            declaration = replace(declaration, secret=flags["secret"])
            declaration = replace(declaration, default=declaration.parse(key, entry.text))
        except BadValueError as error:
            raise entry.error(error.cause, error.remedy) from None
        return Variable(key, declaration, source, flags["saved"], flags["player"], entry.path, entry.line)

    def _flags_of(self, key: str) -> dict[str, bool]:
        """The key's own flags, or else those of the nearest group that holds it, from any file."""
        around = [name for group in reversed(groups_of(key)) for name in (group, f"{group}.{ANY}")]
        return {flag: on for name in (*around, key) for flag, on in self._flags.get(name, {}).items()}


def seems_secret(key: str, declaration: Declaration[Any]) -> bool:
    return declaration.kind is not BOOL and not declaration.choices and looks_secret(key)


def _narrowed(base: Variable, restated: Declaration[Any]) -> Declaration[Any]:
    """A game may narrow what the framework declared, but never widen it."""
    first = base.declaration
    if restated.kind is not first.kind:
        cause = f"{base.key} is declared as <{first.kind.name}>, not <{restated.kind.name}>"
        raise BadValueError(cause, f"Use the tag <{first.kind.name}>.")
    minimums = [bound for bound in (first.minimum, restated.minimum) if bound is not None]
    maximums = [bound for bound in (first.maximum, restated.maximum) if bound is not None]
    return replace(
        first,
        doc=restated.doc or first.doc,
        minimum=max(minimums, default=None),
        maximum=min(maximums, default=None),
        choices=tuple(first.parse(base.key, str(choice)) for choice in restated.choices) or first.choices,
    )
