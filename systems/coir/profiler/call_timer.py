"""Measures the self time of a game's callbacks: their time without that of the callbacks they trigger."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import islice
from pathlib import PurePath
from time import perf_counter
from types import CodeType, CoroutineType, MethodType
from typing import Any, Literal

from coir.core.protocols import LuaLocation

Callback = Callable[..., Any]
Kind = Literal["part", "listener", "lua", "gc", "debugger"]

SHORTEST_SPAN = 20e-6
"""A shorter call is counted, but has no bar on a timeline."""
MAX_SPANS = 5000
MAX_FUNCTIONS = 2000
TIMED_OF_A_CLASS = 32
"""How many components of one class are timed in a frame. In a larger class they take turns."""
_WEIGHT_DECAY = 0.99
_MAX_WRAPPERS = 8
_TOOLS = [PurePath(__file__).parents[1] / package for package in ("debugger", "profiler")]


class CallStats:
    """The calls and seconds of one function or part of the frame, since the last `take`."""

    __slots__ = ("calls", "cause", "kind", "name", "place", "seconds", "subject", "turn", "weight", "worst")

    def __init__(self, kind: Kind, name: str, place: str = "", subject: type | None = None) -> None:
        self.kind, self.name, self.place = kind, name, place
        self.subject = subject
        """The class of the object that the function is bound to or owned by."""
        self.cause: object = ""
        self.turn, self.weight = 0, 0.0
        """For `run_sampled`: which members are timed next, and a decaying estimate of the others' time."""
        self.calls, self.seconds, self.worst = 0, 0.0, 0.0

    def add(self, seconds: float) -> None:
        self.calls += 1
        self.seconds += seconds
        self.worst = max(self.worst, seconds)

    def take(self) -> tuple[int, float, float]:
        sums = self.calls, self.seconds, self.worst
        self.calls, self.seconds, self.worst = 0, 0.0, 0.0
        return sums


RawSpan = tuple[CallStats, object, float, float]
"""What ran, the event that caused it, and its start and end by `perf_counter`."""


class CallTimer:
    """The engine's CallProfiler while the profiler measures."""

    def __init__(self) -> None:
        self.all_stats: dict[object, CallStats] = {}
        self.raw_spans: list[RawSpan] = []
        self.calls = 0
        self.inner = 0.0
        """The part of the current call's time that is already charged to nested calls and collections."""
        self.call_cost = self._around_call = 0.0
        """The overhead of timing one call, and the part of it that falls outside the timed interval."""
        self._lua_entry: CallStats | None = None
        """The Lua function that Python called."""
        self._sampled = 0.0
        """When Lua was last sampled, as `perf_counter() - inner`, which leaves out nested calls."""

    def timed(
        self, callback: Callback, cause: object, owner: object = None, place: LuaLocation | None = None
    ) -> Callback:
        stats = self._lua_stats(place) if place else self._python_stats(callback, owner)
        if stats is None:
            return callback
        call = self._timed_at(stats, callback, cause)
        return partial(self._enter_lua, call, stats) if place else call

    def run_sampled(
        self, run: Callback, calls: dict[Any, Callback], classes: Iterable[Collection[Any]], cause: object
    ) -> None:
        """Times some members of each class, and shares out the remaining time in proportion to them."""
        sampled: list[tuple[CallStats, float, int, float]] = []
        for members in filter(None, classes):
            if stats := self._python_stats(calls[first := next(iter(members))], first):
                stats.turn, stride = stats.turn + 1, -(-len(members) // TIMED_OF_A_CLASS)
                chosen = list(islice(members, stats.turn % stride, None, stride))
                calls.update({each: self._timed_at(stats, calls[each], cause) for each in chosen})
                if stride > 1:
                    sampled.append((stats, len(members) / len(chosen) - 1, stats.calls, stats.seconds))
        inner, start = self.inner, perf_counter()
        run()
        end = perf_counter()
        if not sampled:
            return
        untimed, self.inner = end - start - (self.inner - inner), inner + end - start
        for stats, others, calls_before, seconds_before in sampled:
            # Capped, since one slow timed call says nothing of the untimed members.
            guess = min((stats.seconds - seconds_before) * others, untimed)
            stats.weight = stats.weight * _WEIGHT_DECAY + max(guess, 1e-12)
            stats.calls += round((stats.calls - calls_before) * others)
        ranked = sorted((stats for stats, *_ in sampled), key=lambda stats: -stats.weight)
        total_weight = sum(stats.weight for stats in ranked)
        for stats in ranked:
            stats.seconds += untimed * stats.weight / total_weight
        names = ", ".join(dict.fromkeys(stats.name for stats in ranked))
        self.raw_spans.append((CallStats("listener", names) if ranked[1:] else ranked[0], cause, start, end))

    def _timed_at(self, stats: CallStats, callback: Callback, cause: object) -> Callback:
        stats.cause, raw_spans = stats.cause or cause, self.raw_spans

        def call(*arguments: object, **keywords: object) -> Any:
            outer, self.inner = self.inner, 0.0
            start = perf_counter()
            try:
                return callback(*arguments, **keywords)
            finally:
                spent = perf_counter() - start
                own, self.inner = spent - self.inner, outer + spent + self._around_call
                self.calls += 1
                stats.calls += 1
                stats.seconds += own
                if own > stats.worst:
                    stats.worst, stats.cause = own, cause
                if spent > SHORTEST_SPAN and len(raw_spans) < MAX_SPANS:
                    raw_spans.append((stats, cause, start, start + spent))

        call.__qualname__ = stats.name  # A fault's report names the function by this.
        return call

    def sample(self, place: LuaLocation) -> None:
        now = perf_counter()
        spent, self._sampled = now - self.inner - self._sampled, now - self.inner
        if (stats := self._lua_stats(place)) is not self._lua_entry:
            stats.seconds += spent
            self.inner += spent
            self._sampled -= spent

    def stats_for(
        self, key: object, kind: Kind, name: str, place: str = "", subject: type | None = None
    ) -> CallStats:
        if key not in self.all_stats and len(self.all_stats) >= MAX_FUNCTIONS and kind in ("listener", "lua"):
            key, name, place, subject = kind, "all others", "", None
        return self.all_stats.get(key) or self.all_stats.setdefault(
            key, CallStats(kind, name, place, subject)
        )

    def calibrate(self) -> None:
        """Measures the overhead of timing a call, as the best of a few trials."""

        def bare(payload: object) -> None: ...

        def seconds(function: Callable[[object], object]) -> float:
            start = perf_counter()
            for _ in range(50):
                function(None)
            return (perf_counter() - start) / 50

        trial = CallTimer()._timed_at(stats := CallStats("listener", "trial"), bare, "")
        whole, within = min((seconds(trial), stats.take()[1] / 50) for _ in range(5))
        self.call_cost = max(whole - min(seconds(bare) for _ in range(5)), 0)
        self._around_call = min(whole - within, self.call_cost)

    def _enter_lua(self, call: Callback, stats: CallStats, *arguments: object) -> Any:
        outer = self._lua_entry, self._sampled
        self._lua_entry, self._sampled = stats, perf_counter()
        try:
            return call(*arguments)
        finally:
            self._lua_entry, self._sampled = outer

    def _lua_stats(self, place: LuaLocation) -> CallStats:
        name, file, line = place
        return self.all_stats.get(place[1:]) or self.stats_for(place[1:], "lua", name, f"{file}:{line}")

    def _python_stats(self, callback: Callback, owner: object) -> CallStats | None:
        """Returns None for a wrapper that only calls into Lua: the Lua function is timed instead."""
        function, subject = _unwrapped(callback, owner)
        code = getattr(function, "__code__", None) or getattr(function, "cr_code", None)
        code = code or getattr(type(function).__call__, "__code__", None)
        name = getattr(function, "__qualname__", None) or type(function).__qualname__
        path, line = (code.co_filename, code.co_firstlineno) if isinstance(code, CodeType) else ("", 0)
        if stats := self.all_stats.get(key := (path, line, name, subject)):
            return stats
        if str(getattr(function, "__module__", "")).startswith("coir.script"):
            return None
        place = f"{PurePath(path).name}:{line}" if path else ""
        kind: Kind = "debugger" if any(map(PurePath(path).is_relative_to, _TOOLS)) else "listener"
        return self.stats_for(key, kind, _short(str(name)), place, subject)


def _short(qualified_name: str) -> str:
    *around, name = qualified_name.split(".<locals>.")
    return f"lambda in {around[-1]}" if around and name == "<lambda>" else name


def _unwrapped(function: Any, owner: object) -> tuple[Any, type]:
    """The game's function or coroutine inside any wrappers, and the class of its object or owner."""
    for _ in range(_MAX_WRAPPERS):
        if isinstance(function, MethodType):  # Checked first, as a failing getattr on a method is slow.
            function, owner = function.__func__, function.__self__
        elif (bound_to := getattr(function, "__self__", None)) is not None:
            if isinstance(bound_to, CoroutineType):
                while isinstance(bound_to.cr_await, CoroutineType):
                    bound_to = bound_to.cr_await
                return bound_to, type(owner)
            owner = bound_to
        inner = function.func if isinstance(function, partial) else getattr(function, "__wrapped__", None)
        if inner is None:
            break
        function = inner
    return function, type(owner)
