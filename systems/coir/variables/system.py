"""The variables as a game sees them."""

import atexit
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from coir.core.awaiting import check_callback
from coir.core.declaration import Declaration
from coir.core.errors import BadValueError, CoirError, NameTakenError, SettingError
from coir.core.faults import Faults
from coir.core.inbox import Inbox
from coir.core.kinds import FLOAT, INT, PLAIN_KINDS
from coir.core.lifetime import Finalizer, Handle, Owner
from coir.core.protocols import Log
from coir.core.system import System
from coir.events import EventSystem
from coir.platform.storage import Storage
from coir.platform.watching import ConfigEdited, WatchFailed, Watching
from coir.variables.catalog import Catalog, Source, Variable, seems_secret
from coir.variables.folder import ConfigFolder
from coir.variables.following import Follower
from coir.variables.names import check_new_key, is_group, unknown_group, unknown_key, variable_to_write
from coir.variables.outside import apply_environment, apply_overrides
from coir.variables.saves import SavedVariables
from coir.variables.store import Store
from coir.variables.watches import Watches

T = TypeVar("T")


class VariableSystem(System):
    """Values by dotted key. Later layers win: default, shipped, user, environment, set, game."""

    name = "variables"
    requires = ("events",)
    runs_while_paused = True

    def __init__(
        self,
        events: EventSystem,
        log: Log,
        faults: Faults,
        inbox: Inbox,
        *,
        config: ConfigFolder,
        storage: Storage,
        user_dir: Path | None,
        environ: Mapping[str, str],
        overrides: Mapping[str, object],
        watching: Watching,
    ) -> None:
        self._refuse = config.refuse
        self._broken_files: list[CoirError] = []
        self._followers: list[Follower] = []
        self._events = events
        self._log = log
        self._environ = environ
        self._overrides = overrides
        self._folder = config
        self._watcher = watching.config_watcher(config.path, inbox) if config.path else None
        self._saves = SavedVariables(storage, user_dir, log)
        self._store = Store(self._saves, log)
        self._values = self._store.values
        self._watches = Watches(events, faults, self._members)

    def start(self) -> None:
        for problem in self._folder.read():
            self._refuse(problem)
        self._store.load(self._folder.catalog)
        apply_environment(self._store, self._environ, self._log)
        apply_overrides(self._store, self._overrides)
        self._events.gates = self
        self._events.on(ConfigEdited, lambda _: self.reload(), owner=self)
        self._events.on(WatchFailed, self._warn_unwatched, owner=self)
        if not self._values.get("app.hot_reload", True):
            self._watcher = None
        if self._watcher:
            self._watcher.start()
        atexit.register(self._finish)

    def update(self, dt: float) -> None:
        if self._saves.dirty:
            self._saves.flush_if_due()

    def pause(self) -> None:
        self.save()

    def stop(self) -> None:
        atexit.unregister(self._finish)
        self.cancel_owned()
        for watch in self._watches.all():
            watch.cancel()
        self._events.gates = None
        self._finish()

    def stats(self) -> dict[str, int]:
        return {
            "keys": len(self._values),
            "watches": len(self._watches.all()),
            "saves": self._saves.count,
            "unsaved": self._saves.dirty,
            "problems": len(self.problems),
        }

    @property
    def problems(self) -> list[CoirError]:
        """What is wrong in the config files right now."""
        return self._broken_files + [problem for follower in self._followers for problem in follower.problems]

    def __getitem__(self, key: str) -> Any:
        try:
            return self._values[key]
        except KeyError:
            raise unknown_key(self._store, key) from None

    def __setitem__(self, key: str, value: object) -> None:
        """Saves a key that a file declares. A key outside every file's groups lives in memory."""
        self._watches.announce(*self._store.write(key, *self._checked(key, value)))

    def __contains__(self, key: object) -> bool:
        return key in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(list(self._values))

    def get(self, key: str, default: Any = None) -> Any:
        return self._values.get(key, default)

    def group(self, prefix: str) -> dict[str, Any]:
        """Every value under `prefix`, at any depth, by the rest of its key and in declaration order."""
        if not is_group(self._store, prefix):
            raise unknown_group(self._store, prefix)
        return self._members(prefix)

    def source(self, key: str) -> Source:
        return self._store.sources[self._known(key)]

    def describe(self, key: str) -> Variable | None:
        """The key's type, range, doc, flags, file and line. None for an undeclared, memory-only key."""
        return self._store.variables.get(self._known(key))

    def parsed(self, key: str, parse: Callable[[Any], T]) -> T:
        """`parse(value)`. If that refuses the value, the error gains the key and where it was set."""
        value, variable, source = self[key], self.describe(key), self.source(key)
        try:
            return parse(value)
        except CoirError as error:
            path, line = (variable.path, variable.line) if variable and source == "shipped" else (None, None)
            raise SettingError(key, error, path=path, line=line) from None

    def follow(
        self,
        name: str,
        parse: Callable[[Any], object],
        apply: Callable[[Any], object],
        *,
        owner: Owner | None = None,
    ) -> Handle:
        """Calls `apply(parse(value))` now and after each change; for a group, with a dict of those.

        A value for which `parse` raises a CoirError is refused: a write raises, and a live edit joins
        `problems` while the last good value holds.
        """
        check_callback(apply)
        follower = Follower(name, parse)

        def refresh(_: object) -> None:
            known = follower.problems
            value = follower.read(self._values, self.parsed)
            self._log_new(follower.problems, known)
            apply(value)

        self._ignore_unusable_saves(follower)
        first = follower.read(self._values, self.parsed)
        if follower.problems:
            raise follower.problems[0]
        watch = self.watch(name, refresh, owner=owner)
        self._followers.append(follower)
        Finalizer(lambda: self._followers.remove(follower), watch)
        if watch.alive:
            apply(first)
        return watch

    @property
    def catalog(self) -> Catalog:
        """What the defaults and the game's files declare, including the `*` entries. For tools."""
        return self._store.catalog

    def is_declared_group(self, name: str) -> bool:
        """Whether a file declares the group, so that a key which it lacks is a mistake."""
        return name in self._store.catalog.groups

    def is_secret(self, key: str) -> bool:
        return self._store.is_secret(key)

    def override(self, key: str, value: object, source: Source = "set") -> None:
        """Sets a value for this run only. It holds until the game writes or resets the key."""
        self._watches.announce(*self._store.override(key, *self._checked(key, value), source))

    def reset(self, key: str) -> None:
        """Forgets the saved value and any override. A key with no value to go back to is removed."""
        self._watches.announce(*self._store.reset(self._known(key)))

    def declare(
        self,
        key: str,
        default: bool | int | float | str,
        doc: str = "",
        *,
        minimum: float | None = None,
        maximum: float | None = None,
        choices: Iterable[Any] = (),
        secret: bool = False,
    ) -> None:
        """Makes a memory-only variable of `default`'s type. A value that the key already has is kept."""
        kind = PLAIN_KINDS.get(type(default))
        if kind is None:
            remedy = "Give a bool, int, float or str. An undeclared key can hold any value."
            raise BadValueError(f"{key} cannot be declared as a {type(default).__name__}", remedy)
        if kind not in (INT, FLOAT) and (minimum, maximum) != (None, None):
            raise BadValueError(
                f"{key} is not a number, so it has no range", "Leave out minimum and maximum."
            )
        declaration = Declaration(
            kind, default, doc, minimum=minimum, maximum=maximum, choices=tuple(choices)
        )
        declaration = replace(declaration, secret=secret or seems_secret(key, declaration))
        declaration.check(key, default)
        variable = Variable(key, declaration)
        earlier = self._store.variables.get(key) or self._store.catalog.find(key)
        if earlier is not None and earlier != variable:
            raise NameTakenError(f"{key} is already declared in another way", "Keep one declaration.")
        if key not in self._values:
            check_new_key(self._store, key)
        self._watches.announce(*self._store.declare(variable))

    def watch(self, name: str, callback: Callable[[Any], object], *, owner: Owner | None = None) -> Handle:
        """Calls `callback(value)` after each change of a key, or with `group(name)` for a group."""
        check_callback(callback)
        if name in self._values:

            def unless_deleted(value: object) -> object:
                return name in self and callback(value)

            unless_deleted.__wrapped__ = callback  # type: ignore[attr-defined]
            return self._watches.on_keys.add(name, unless_deleted, owner)
        if not is_group(self._store, name):
            raise unknown_group(self._store, name, or_key=True)
        return self._watches.on_groups.add(name, callback, owner)

    def gate(self, key: str, switch: Callable[[bool], object], *, owner: Owner | None = None) -> Handle:
        """Calls `switch` with the bool variable `key`, now and after each change. A deleted key is off."""
        check_callback(switch)
        on = self[key]
        if not isinstance(on, bool):
            raise BadValueError(f"{key} is not a bool, so it cannot be a gate", "Name a <bool> variable.")

        def follow(_: object) -> None:
            nonlocal on
            if on != (self._values.get(key) is True):
                on = not on
                switch(on)

        watch = self._watches.on_keys.add(key, follow, owner)
        try:
            if watch.alive:
                switch(on)
        except BaseException:
            watch.cancel()
            raise
        return watch

    def share_secrets(self, conceal: Callable[[str, str], object]) -> None:
        """Calls `conceal(key, value)` for each secret string: now, and before watchers hear of a new one."""
        self._store.on_secret.append(conceal)
        for key, value in self._values.items():
            if isinstance(value, str) and self.is_secret(key):
                conceal(key, value)

    def save(self) -> bool:
        """Writes waiting changes now. False, with the reason in the log, if the disk refused them."""
        return self._saves.flush()

    def reload(self) -> None:
        """Reads the config folder again. A broken file keeps its last good values and joins `problems`."""
        known, self._broken_files = self._broken_files, self._folder.read()
        self._log_new(self._broken_files, known)
        if changes := self._store.set_catalog(self._folder.catalog):
            self._log.info("configuration reloaded", changed=[change.key for change in changes])
            self._watches.announce(*changes)

    def _log_new(self, problems: list[CoirError], known: list[CoirError]) -> None:
        logged = set(map(str, known))
        for text in map(str, problems):
            if text not in logged:
                self._log.error(text)

    def _ignore_unusable_saves(self, follower: Follower) -> None:
        """A player cannot repair a save file, so a bad value there must not stop the start."""
        for key in filter(follower.covers, self):
            try:
                if self.source(key) == "user":
                    follower.check(key, self[key])
            except BadValueError as error:
                self._log.warning("a saved value does not fit and is not used", reason=str(error))
                self._watches.announce(*self._store.ignore_saved(key))

    def _known(self, key: str) -> str:
        if key not in self._values:
            raise unknown_key(self._store, key)
        return key

    def _checked(self, key: str, value: object) -> tuple[object, Variable | None]:
        variable = variable_to_write(self._store, key)
        if variable:
            value = variable.declaration.check(key, value)
            for follower in self._followers:
                if follower.covers(key):
                    follower.check(key, value)
        return value, variable

    def _members(self, group: str) -> dict[str, Any]:
        prefix = f"{group}."
        return {key[len(prefix) :]: value for key, value in self._values.items() if key.startswith(prefix)}

    def _warn_unwatched(self, failure: WatchFailed) -> None:
        self._log.warning("edits to the game's files will not apply until a restart", reason=failure.reason)

    def _finish(self) -> None:
        """Also runs at exit, for a program that never stops its engine."""
        self._saves.close()
        if self._watcher:
            self._watcher.stop()
