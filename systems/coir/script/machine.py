"""One script's Lua state, and every call between it and Python."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, lru_cache, partial
from importlib.resources import files
from typing import Any, NoReturn

from lupa.lua54 import LuaError, LuaMemoryError, LuaRuntime

from coir.core.awaiting import Routine
from coir.core.errors import CoirError, RunawayError
from coir.core.faults import is_recorded
from coir.core.lifetime import Finalizer
from coir.core.observable import Model
from coir.core.protocols import LuaLocation
from coir.script.errors import ScriptError, StackFrame, located_error
from coir.script.scope import ScriptScope
from coir.script.services import GLOBALS, IS_METHOD, SERVICES
from coir.script.sources import Source
from coir.script.values import SHARED, Boxed, Heap, LuaCallback, OutOfMemoryError, binary_from_lua, from_lua

MAX_NESTING = 16
MAX_CALLBACKS = 10_000
_PARTS = ("guard", "library", "bridge", "tasks", "snapshot", "merge", "files")
_HALT, _METHOD = (None, True), (None, False)
"""Special answers to bridge.lua: unwind without an error, and the name that was read is a method."""


class Machine:
    """Each script has a state of its own, so its memory is its own and all of it goes when it closes."""

    def __init__(self, scope: ScriptScope, seed: int, fail: Callable[[ScriptError], object]) -> None:
        """`fail` is called with the script's first error, and may raise it."""
        limits = scope.engine.variables
        self._max_steps: int = limits["script.max_steps"]
        self._max_seconds: float = limits["script.max_seconds"]
        self._max_bytes = int(limits["script.memory_mb"] * 2**20)
        self._scope, self._events = scope, scope.engine.events
        self._sampling = False
        self._fail = fail
        self._closed = self._failed = False
        self._depth = 0
        self._foreign_exception: BaseException | None = None
        """An exception that is not the script's, on its way out through Lua."""
        self._raised: tuple[str, Exception] | None = None
        """The last exception that became a Lua error, with its message."""
        self._released: list[int] = []
        self._callbacks = self._allowance = 0
        self._runs_late_module = False
        self._routines: dict[int, Routine] = {}
        self._lua = lua = _new_state(2 * self._max_bytes)
        main, *parts = (lua.compile(code, mode="b") for code in _compiled())
        entry_points = main(
            lua.table_from(dict(zip(map(str.encode, _PARTS), parts, strict=True))),
            *(self._call_service, self._build, self._set_allowance, self._mark_late_module),
            *(GLOBALS, seed, self._max_steps, self._max_seconds, self._max_bytes),
        )
        self._start, self._defines, self._hook, self._callback, self._release, self._wrap = entry_points[:6]
        self._explain, self._locate, self._sample_into, self._reload, self._evaluate = entry_points[6:]
        self._heap = Heap(lua, self._max_bytes, self._wrap)

    def start(self, name: str, text: str) -> None:
        self._enter(
            self._start, (self._scope.window, name, text, self._scope.engine.variables["app.hot_reload"])
        )

    def reload(self, name: str, text: str) -> None:
        """Runs the saved file. An error is raised, and does not end the script."""
        self._enter(self._reload, (None, name, text), fatal=False)

    def evaluate(self, text: str) -> Any:
        """Runs text from the console. An error is raised, and does not end the script."""
        return self._enter(self._evaluate, (None, text), fatal=False)

    def defines(self, hook: str) -> bool:
        return bool(self._defines(hook.encode()))

    def call(self, hook: str, arguments: tuple[object, ...]) -> Any:
        return self._enter(self._hook, (hook, *arguments))

    def close(self) -> None:
        """Frees the state, but not until a running function returns: it may be closing its own window."""
        self._closed = True
        if not self._depth:
            vars(self).clear()  # Breaks the cycle through Lua, which frees the state at once.
            self._closed, self._depth = True, 0

    def stats(self) -> tuple[int, int]:
        """Bytes in use, and the functions and coroutines that Python holds."""
        return self._lua.get_memory_used(total=True), self._callbacks - len(self._released)

    def place_of(self, target: str | int) -> LuaLocation | None:
        """Where a function is defined. `target` is the name of a hook, or the id of a callback."""
        found = None if self._closed else self._locate(self._heap.to_lua(target))
        return _place(found) if found else None

    # From Python into Lua

    def _call_back(self, *arguments: object) -> Any:
        return None if self._closed else self._enter(self._callback, arguments)

    def _enter(
        self, entry_point: Callable[..., Any], arguments: tuple[object, ...], fatal: bool = True
    ) -> Any:
        heap, fail = self._heap, self._fail
        error: ScriptError | None
        self._depth += 1
        try:
            try:
                if self._released:
                    self._release_callbacks()
                if heap.used() > heap.gc_threshold:
                    heap.make_room()
                if self._events.call_profiler is not None or self._sampling:
                    entry_point = self._timed(entry_point, arguments[0])
                done, result = entry_point(self._depth == 1, *map(heap.to_lua, arguments))
            except LuaMemoryError:
                error = self._error(OutOfMemoryError(self._max_bytes), [])
            except (CoirError, LuaError, OverflowError) as cause:
                error = self._error(cause, [])
            else:
                if done is True and self._foreign_exception is None:
                    return None if result is None else from_lua([result])[0]
                if done and self._foreign_exception is None:
                    return self._follow_routine(done)
                error = None if done else self._failure()
            foreign, self._foreign_exception = self._foreign_exception, None
            if error is not None and not fatal:
                raise error
            if error is not None and not self._failed:
                self._failed = True
                fail(error)
            if foreign is not None:
                raise foreign
            return None
        finally:
            self._depth -= 1
            if self._runs_late_module and not self._depth:  # The module waits, and others run meanwhile.
                self._mark_late_module(False)
            if self._closed:
                self.close()

    def _follow_routine(self, id: int) -> Routine | None:
        """Lua gives a call's id when it first waits, and the negative of that when it has ended."""
        routines = self._routines
        if id < 0:
            if routine := routines.get(-id):
                routine.cancel()
            return None
        routines[id] = routine = Routine(self._scope.window)
        Finalizer(partial(routines.pop, id), self._scope.keep(routine))
        return routine

    def _timed(self, entry_point: Callable[..., Any], target: object) -> Callable[..., Any]:
        """`target` is a hook's name or a callback's id. Sampling starts and stops with the profiler."""
        profiler = self._events.call_profiler
        if self._sampling != (profiler is not None):
            self._sampling = not self._sampling
            self._sample_into(self._sample if self._sampling else None)
        if profiler is None or not isinstance(target, str | int):
            return entry_point
        place = self.place_of(target)
        return profiler.timed(entry_point, self._scope.window.name, place=place) if place else entry_point

    def _sample(self, found: bytes) -> None:
        if self._events.call_profiler is not None:
            self._events.call_profiler.sample(_place(found))

    def _release_callbacks(self) -> None:
        while self._released:
            self._callbacks -= 1
            self._release(self._released.pop())

    def _failure(self) -> ScriptError | None:
        """The script's last error, or None if Lua only unwound to let a foreign exception through."""
        self._lua.set_max_memory(0)
        stop, problem, listing = from_lua(self._explain())
        self._lua.set_max_memory(2 * (self._max_bytes + self._allowance))
        if isinstance(problem, BaseException) and not isinstance(problem, Exception):
            self._foreign_exception = problem
            return None
        if stop == "halt":
            return None
        rows = (row.split("\t", 2) for row in listing.split("\n"))
        frames = [
            StackFrame(row[0], int(row[1]), row[2]) for row in rows if len(row) == 3 and row[1].isdigit()
        ]
        if stop == "memory":
            problem = OutOfMemoryError(self._max_bytes)
        elif stop:
            spent = f"{self._max_steps:,} steps" if stop == "steps" else f"{self._max_seconds:g} seconds"
            limit = "script.max_steps" if stop == "steps" else "script.max_seconds"
            remedy = f"End the loop, put a wait() in it, or raise {limit}."
            problem = RunawayError(f"The script ran for {spent} without a break", remedy)
        elif self._raised and self._raised[0] == problem:
            problem = self._raised[1]
        return self._error(problem, frames)

    def _error(self, problem: object, frames: list[StackFrame]) -> ScriptError:
        known = problem if isinstance(problem, CoirError) else CoirError(_message(problem))
        cause = self._scope.engine.logger.masked(known.cause)
        error = located_error(cause, known.remedy, frames, self._scope.files)
        if known.path is not None:
            error.path, error.line = known.path, known.line
        if isinstance(problem, Exception):
            error.__cause__ = problem
        return error

    # From Lua into Python. These must not raise, since Lua would get the exception as a Python object.

    def _set_allowance(self, size: float | None) -> None:
        """Raises the memory limit by what hot reload holds. None lifts the limit."""
        if size is None:
            self._lua.set_max_memory(0)
            return
        self._allowance = int(size)
        limit = self._max_bytes + self._allowance
        if self._lua.get_memory_used() > limit:
            self._lua.gccollect()
        self._lua.set_max_memory(2 * limit)
        self._heap = Heap(self._lua, limit, self._wrap)

    def _mark_late_module(self, is_running: bool) -> None:
        """Called before and after a module that a function requires, once the file has loaded."""
        self._runs_late_module = is_running
        self._scope.active_load = self._scope.last_load if is_running else None

    def _call_service(self, name: bytes, *arguments: Any) -> Any:
        heap = self._heap
        try:
            if self._depth > MAX_NESTING:
                cause = f"The script's callbacks set each other off {MAX_NESTING} levels deep"
                raise RunawayError(cause, "Break the cycle, or use events.post to wait for the next frame.")
            if heap.used() > heap.gc_threshold:
                heap.make_room()
            result = None if self._failed else SERVICES[name](self._scope, from_lua(arguments))
            if self._failed:
                return _HALT
            if result is None:
                return None
            if isinstance(result, SHARED):
                return result, id(type(result))
            return _METHOD if result is IS_METHOD else heap.to_lua(result)
        except BaseException as error:
            return self._to_lua_error(error)

    def _build(self, kind: bytes, into: Any, *items: Any) -> Any:
        """Makes the Python side of a function, or of a table, a batch of entries at a time.

        It also tells whether an object is a Model, whose strings are kept byte for byte.
        """
        if kind == b"is_model":
            return isinstance(into, Model)
        try:
            if self._heap.used() > self._heap.gc_threshold:
                self._heap.make_room()
            if kind == b"callback":
                return Boxed(self._new_callback(into))
            if kind == b"binary":
                return binary_from_lua(into)
            values = from_lua(items)
            if kind == b"list":
                into = into or []
                into.extend(values)
            else:
                into = into or {}
                into.update(zip(values[::2], values[1::2], strict=True))
            return into
        except BaseException as error:
            return self._to_lua_error(error)

    def _new_callback(self, id: int) -> LuaCallback:
        if self._callbacks >= MAX_CALLBACKS:
            self._lua.gccollect()
        self._release_callbacks()
        if self._callbacks >= MAX_CALLBACKS:
            cause = f"The script has {MAX_CALLBACKS:,} timers, listeners and waits at once"
            raise RunawayError(cause, "Look for one that is started again and again.")
        self._callbacks += 1
        return LuaCallback(id, self, self._released)

    def _to_lua_error(self, error: BaseException) -> tuple[None, bytes | bool]:
        if not isinstance(error, Exception) or is_recorded(error):
            self._foreign_exception = error
            return _HALT
        if isinstance(error, OutOfMemoryError | LuaMemoryError):
            return None, b"not enough memory"  # Lua's own message. It takes no memory, and is fatal.
        message = _message(error).encode("utf-8", "replace")[:1000]
        self._raised = message.decode("utf-8", "replace"), error
        return None, message


def _message(problem: object) -> str:
    if isinstance(problem, Exception) and not isinstance(problem, CoirError):
        return f"{type(problem).__name__}: {problem}"
    return str(problem)


@lru_cache(1024)
def _place(found: bytes) -> LuaLocation:
    file, line, name = found.decode("utf-8", "replace").split("\t", 2)
    return name, file, int(line)


def check_syntax(source: Source) -> None:
    """Compiles it as a script's start would, and runs none of it."""
    load = _new_state(0).eval("function(text, name) return (select(2, load(text, '@' .. name, 't'))) end")
    if message := load(source.text.encode(), source.name.encode()):
        raise located_error(message.decode("utf-8", "replace"), "", (), {source.name: source.path})


def _new_state(max_bytes: int) -> Any:
    return LuaRuntime(
        encoding=None,
        register_eval=False,
        register_builtins=False,
        unpack_returned_tuples=True,
        attribute_filter=_no_attribute,
        max_memory=max_bytes,
    )


def _no_attribute(target: object, name: object, writing: bool) -> NoReturn:
    raise AttributeError("Lua reaches Python objects only through their bindings")


@cache
def _compiled() -> list[bytes]:
    """Coir's own Lua, compiled once. A game's files are only ever loaded as text."""
    dump = _new_state(0).eval("function(text) return string.dump(assert(load(text, '=coir'))) end")
    return [dump((files("coir.script") / "lua" / f"{part}.lua").read_bytes()) for part in ("main", *_PARTS)]
