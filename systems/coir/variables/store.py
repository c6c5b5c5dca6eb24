"""The layers of values, and which of them wins."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from coir.core.declaration import looks_secret
from coir.core.errors import BadValueError
from coir.core.observable import unchanged
from coir.core.protocols import Log
from coir.variables.catalog import Catalog, Source, Variable
from coir.variables.keys import groups_of, is_key
from coir.variables.save_file import Saved
from coir.variables.saves import SavedVariables
from coir.variables.watches import VariableChanged

Changes = tuple[VariableChanged, ...]


class Store:
    """Holds values that are already checked. Each method that changes one returns what to announce."""

    def __init__(self, saves: SavedVariables, log: Log) -> None:
        self.catalog = Catalog()
        self.values: dict[str, Any] = {}
        self.sources: dict[str, Source] = {}
        self.variables: dict[str, Variable] = {}
        """Every typed key. A key that has a value and is not here takes any value."""
        self.groups: Counter[str] = Counter()
        """How many keys each group holds now."""
        self.on_secret: list[Callable[[str, str], object]] = []
        self._saves = saves
        self._log = log
        self._written: dict[str, tuple[Saved, Source]] = {}
        self._overrides: dict[str, tuple[object, Source]] = {}
        self._unused: set[str] = set()
        """Keys whose saved value does not fit. It stays in the file until the game writes or resets them."""

    def load(self, catalog: Catalog) -> None:
        self._written = {key: (saved, "user") for key, saved in self._saves.load().items()}
        self.set_catalog(catalog)
        if unknown := [key for key in self._written if key not in self.variables]:
            self._log.warning(f"saved variables are not declared, and stay in the file: {', '.join(unknown)}")

    def set_catalog(self, catalog: Catalog) -> Changes:
        """Recomputes every value. A memory-only key keeps its value, unless the new catalog declares it."""
        from_files = {key: None for key, variable in self.variables.items() if variable.path}
        self.catalog = catalog
        changes: list[VariableChanged] = []
        for key in {**from_files, **catalog.variables, **self._written, **self._overrides}:
            if is_key(key) and (variable := catalog.find(key)):
                self.variables[key] = variable
                changes += self._resolve(variable)
            elif key in from_files:
                changes += self._remove(key)
        ordered = {**dict.fromkeys(catalog.variables), **self.values}
        self.values.clear()
        self.values.update(ordered)
        return tuple(changes)

    def write(self, key: str, value: object, variable: Variable | None) -> Changes:
        """The game's own change. It ends any override of the key."""
        override = self._overrides.pop(key, None)
        if variable is not None and variable.path:
            if override is None and self.values.get(key) == value and key not in self._unused:
                return ()
            self._unused.discard(key)
            self.variables[key] = variable
            saved = Saved(value, variable.declaration.default)
            self._written[key] = saved, "game"
            if variable.saved:
                self._saves.put(key, saved if variable.player or value != saved.replaced else None)
        return self._put(key, value, "game")

    def override(self, key: str, value: object, variable: Variable | None, source: Source) -> Changes:
        if variable is not None and variable.path:
            self.variables[key] = variable
            self._overrides[key] = value, source
        return self._put(key, value, source)

    def declare(self, variable: Variable) -> Changes:
        key, declaration = variable.key, variable.declaration
        value = declaration.check(key, self.values.get(key, declaration.default))
        self.variables[key] = variable
        return self._put(key, value, self.sources.get(key, "default"))

    def reset(self, key: str) -> Changes:
        variable = self.variables.get(key)
        if variable is None:
            return self._remove(key)
        self._overrides.pop(key, None)
        if (self._written.pop(key, None) or key in self._unused) and variable.saved:
            self._saves.put(key, None)
        self._unused.discard(key)
        return self._resolve(variable)

    def ignore_saved(self, key: str) -> Changes:
        """Ignores the saved value for this run only, since a later run may be able to use it."""
        self._written.pop(key, None)
        self._unused.add(key)
        return self._resolve(self.variables[key])

    def is_secret(self, key: str) -> bool:
        variable = self.variables.get(key)
        return variable.declaration.secret if variable else looks_secret(key)

    def _resolve(self, variable: Variable) -> Changes:
        key, shipped = variable.key, variable.declaration.default
        layers = [self._overrides[key]] if key in self._overrides else []
        if variable.path and key in self._written:
            saved, source = self._written[key]
            if saved.replaced != shipped and not variable.player:
                # It is deleted, or undoing the edit of the file would bring the old value back.
                del self._written[key]
                if variable.saved:
                    self._log.info("a saved value gave way to a new shipped one", variable=key)
                    self._saves.discard_outdated(key, saved)
            elif variable.saved or source == "game":
                layers.append((saved.value, source))
        for value, source in layers:
            try:
                value = variable.declaration.check(key, value)
            except BadValueError as error:
                self._log.warning("a value no longer fits and is not used", source=source, reason=str(error))
                self._unused.add(key)
            else:
                return self._put(key, value, source)
        return self._remove(key) if shipped is None else self._put(key, shipped, variable.source)

    def _put(self, key: str, value: object, source: Source) -> Changes:
        old, secret = self.values.get(key), self.is_secret(key)
        self.sources[key] = source
        if secret and isinstance(value, str):
            for conceal in self.on_secret:
                conceal(key, value)
        if key not in self.values:
            self.groups.update(groups_of(key))
        elif unchanged(old, value):
            return ()
        self.values[key] = value
        return (VariableChanged(key, value, old, secret=secret),)

    def _remove(self, key: str) -> Changes:
        secret = self.is_secret(key)
        self.variables.pop(key, None)
        if key not in self.values:
            return ()
        del self.sources[key]
        for group in groups_of(key):
            self.groups[group] -= 1
            if not self.groups[group]:
                del self.groups[group]
        return (VariableChanged(key, None, self.values.pop(key), secret=secret),)
