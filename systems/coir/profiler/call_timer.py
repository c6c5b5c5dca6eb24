"""Times a game's callbacks, each without the ones that it sets off."""

from collections.abc import Callable, Collection, Iterable
from functools import partial
from itertools import islice
from pathlib import PurePath
from time import perf_counter
from types import CodeType, CoroutineType, MethodType
from typing import Any, Literal

from coir.core.protocols import LuaLocation

Kind = Literal["part", "listener", "lua", "gc", "debugger"]

SHORTEST_SPAN = 20e-6
"""A shorter call is counted, but has no bar on a timeline."""
MAX_SPANS = 5000
MAX_SITES = 2000
TIMED_OF_A_CLASS = 32
"""In a frame. The members of a larger class take turns."""
_FADING = 0.99
_MAX_WRAPPERS = 8
_TOOLS = [PurePath(__file__).parents[1] / package for package in ("debugger", "profiler")]


class Site:
    """Where time goes. The sums are of seconds, since they were last taken."""

    __slots__ = ("calls", "cause", "kind", "name", "place", "seconds", "subject", "turn", "weight", "worst")

    def __init__(self, kind: Kind, name: str, place: str = "", subject: type | None = None) -> None:
        self.kind, self.name, self.place = kind, name, place
        self.subject = subject
        """The class of the object that it works for."""
        self.cause: object = ""
        self.turn, self.weight = 0, 0.0
        """Of a crowd: whose turn it is to be timed, and what the others seem to have taken lately."""
        self.calls, self.seconds, self.worst = 0, 0.0, 0.0

    def add(self, seconds: float) -> None:
        self.calls += 1
        self.seconds += seconds
        self.worst = max(self.worst, seconds)

    def take(self) -> tuple[int, float, float]:
        sums = self.calls, self.seconds, self.worst
        self.calls, self.seconds, self.worst = 0, 0.0, 0.0
        return sums


Stretch = tuple[Site, object, float, float]
"""A site, its cause, and when it started and ended."""


class CallTimer:
    """The engine's CallProfiler while the profiler measures."""

    def __init__(self) -> None:
        self.sites: dict[object, Site] = {}
        self.stretches: list[Stretch] = []
        self.calls = 0
        self.inner = 0.0
        """The time within the running call that has been charged to others."""
        self.call_cost = self._around_call = 0.0
        """What timing adds to each call, and the part of it that the caller would be charged for."""
        self._entry: Site | None = None
        """The Lua function that Python called."""
        self._sampled = 0.0
        """When Lua was last sampled, on a clock that stands still while time is charged to others."""

    def timed(
        self,
        callback: Callable[..., Any],
        cause: object,
        owner: object = None,
        place: LuaLocation | None = None,
    ) -> Callable[..., Any]:
        site = self._lua_site(place) if place else self._python_site(callback, owner)
        if site is None:
            return callback
        call = self._timed_at(site, callback, cause)
        return partial(self._enter_lua, call, site) if place else call

    def run_sampled(
        self,
        run: Callable[[], object],
        calls: dict[Any, Callable[..., Any]],
        classes: Iterable[Collection[Any]],
        cause: object,
    ) -> None:
        """The total is measured. What went untimed is shared among the classes as their samples suggest."""
        sampled: list[tuple[Site, float, int, float]] = []
        for members in filter(None, classes):
            if site := self._python_site(calls[first := next(iter(members))], first):
                site.turn, stride = site.turn + 1, -(-len(members) // TIMED_OF_A_CLASS)
                chosen = list(islice(members, site.turn % stride, None, stride))
                calls.update({each: self._timed_at(site, calls[each], cause) for each in chosen})
                if stride > 1:
                    sampled.append((site, len(members) / len(chosen) - 1, site.calls, site.seconds))
        inner, start = self.inner, perf_counter()
        run()
        end = perf_counter()
        if not sampled:
            return
        untimed, self.inner = end - start - (self.inner - inner), inner + end - start
        for site, others, calls_before, seconds_before in sampled:
            # A hitch in a timed call says nothing of the others, which cannot have taken more than this.
            guess = min((site.seconds - seconds_before) * others, untimed)
            site.weight = site.weight * _FADING + max(guess, 1e-12)
            site.calls += round((site.calls - calls_before) * others)
        sites = sorted((site for site, *_ in sampled), key=lambda site: -site.weight)
        total_weight = sum(site.weight for site in sites)
        for site in sites:
            site.seconds += untimed * site.weight / total_weight
        names = ", ".join(dict.fromkeys(site.name for site in sites))
        self.stretches.append((Site("listener", names) if sites[1:] else sites[0], cause, start, end))

    def _timed_at(self, site: Site, callback: Callable[..., Any], cause: object) -> Callable[..., Any]:
        site.cause, stretches = site.cause or cause, self.stretches

        def call(*arguments: object, **keywords: object) -> Any:
            outer, self.inner = self.inner, 0.0
            start = perf_counter()
            try:
                return callback(*arguments, **keywords)
            finally:
                spent = perf_counter() - start
                own, self.inner = spent - self.inner, outer + spent + self._around_call
                self.calls += 1
                site.calls += 1
                site.seconds += own
                if own > site.worst:
                    site.worst, site.cause = own, cause
                if spent > SHORTEST_SPAN and len(stretches) < MAX_SPANS:
                    stretches.append((site, cause, start, start + spent))

        call.__qualname__ = site.name  # For the report of a fault.
        return call

    def sample(self, place: LuaLocation) -> None:
        now = perf_counter()
        spent, self._sampled = now - self.inner - self._sampled, now - self.inner
        if (site := self._lua_site(place)) is not self._entry:
            site.seconds += spent
            self.inner += spent
            self._sampled -= spent

    def site(self, key: object, kind: Kind, name: str, place: str = "", subject: type | None = None) -> Site:
        if key not in self.sites and len(self.sites) >= MAX_SITES and kind in ("listener", "lua"):
            key, name, place, subject = kind, "all others", "", None
        return self.sites.get(key) or self.sites.setdefault(key, Site(kind, name, place, subject))

    def calibrate(self) -> None:
        """By the quickest of a few trials."""

        def bare(payload: object) -> None: ...

        def seconds(function: Callable[[object], object]) -> float:
            start = perf_counter()
            for _ in range(50):
                function(None)
            return (perf_counter() - start) / 50

        trial = CallTimer()._timed_at(site := Site("listener", "trial"), bare, "")
        whole, within = min((seconds(trial), site.take()[1] / 50) for _ in range(5))
        self.call_cost = max(whole - min(seconds(bare) for _ in range(5)), 0)
        self._around_call = min(whole - within, self.call_cost)

    def _enter_lua(self, call: Callable[..., Any], site: Site, *arguments: object) -> Any:
        outer = self._entry, self._sampled
        self._entry, self._sampled = site, perf_counter()
        try:
            return call(*arguments)
        finally:
            self._entry, self._sampled = outer

    def _lua_site(self, place: LuaLocation) -> Site:
        name, file, line = place
        return self.sites.get(place[1:]) or self.site(place[1:], "lua", name, f"{file}:{line}")

    def _python_site(self, callback: Callable[..., Any], owner: object) -> Site | None:
        """None for what only passes a call on to Lua, which is timed by its own name."""
        function, subject = _unwrapped(callback, owner)
        code = getattr(function, "__code__", None) or getattr(function, "cr_code", None)
        code = code or getattr(type(function).__call__, "__code__", None)
        name = getattr(function, "__qualname__", None) or type(function).__qualname__
        path, line = (code.co_filename, code.co_firstlineno) if isinstance(code, CodeType) else ("", 0)
        if site := self.sites.get(key := (path, line, name, subject)):
            return site
        if str(getattr(function, "__module__", "")).startswith("coir.script"):
            return None
        place = f"{PurePath(path).name}:{line}" if path else ""
        kind: Kind = "debugger" if any(map(PurePath(path).is_relative_to, _TOOLS)) else "listener"
        return self.site(key, kind, _short(str(name)), place, subject)


def _short(qualified_name: str) -> str:
    *around, name = qualified_name.split(".<locals>.")
    return f"lambda in {around[-1]}" if around and name == "<lambda>" else name


def _unwrapped(function: Any, owner: object) -> tuple[Any, type]:
    """The game's own function or coroutine, and the class of the object that it works for."""
    for _ in range(_MAX_WRAPPERS):
        if isinstance(function, MethodType):  # Asking a method for what it lacks is slow.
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
