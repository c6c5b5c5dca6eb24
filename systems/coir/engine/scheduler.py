"""The engine's time: the clock, per-frame callbacks, timers and pause."""

from __future__ import annotations

from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar, Unpack

from coir.core.clock import Clock
from coir.core.faults import Faults
from coir.core.lifetime import Handle, Owner
from coir.core.protocols import Options, Probe
from coir.core.timers import Timer, Timers
from coir.engine.registry import Registry
from coir.events import EventSystem

if TYPE_CHECKING:
    from coir.logic.tasks import Task, Wait

S = TypeVar("S")

FIXED_DT = 1 / 60
_UPDATE, _REAL_UPDATE, _TICK = "engine.update", "engine.real_update", "engine.tick"


@dataclass(frozen=True, slots=True)
class PauseChanged:
    paused: bool


class Fetched(Generic[S]):
    """An attribute that gives the system of its own name, and starts a lazy one."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, engine: Scheduler | None, owner: type) -> S:
        system: S = self if engine is None else engine._registry.get(self._name)  # type: ignore[assignment]
        return system


class Scheduler:
    """The base of EngineSystem, which calls the two `_run` methods once a frame."""

    def __init__(self, events: EventSystem, faults: Faults, registry: Registry) -> None:
        self.events, self.faults = events, faults
        self.clock = clock = Clock(FIXED_DT)
        self._registry = registry
        self._game_timers = Timers(lambda: clock.time, faults)
        self._real_timers = Timers(lambda: clock.real_time, faults)
        self._pause_reasons: set[str] = set()
        self._logic = Handle()
        """Owns tasks, state machines and the facade. They end first, while every system still runs."""

    def on_update(
        self, callback: Callable[[float], object], *, real_time: bool = False, **options: Unpack[Options]
    ) -> Handle:
        """Calls `callback(dt)` every frame, unless the game is paused. With `real_time`, even then."""
        return self.events.on(_REAL_UPDATE if real_time else _UPDATE, callback, **options)

    def on_tick(self, callback: Callable[[float], object], **options: Unpack[Options]) -> Handle:
        """Calls `callback(dt)` at `app.tick_rate` in game time, always with the same dt."""
        return self.events.on(_TICK, callback, **options)

    def every(
        self,
        interval: float,
        callback: Callable[[], object],
        *,
        times: int | None = None,
        owner: Owner | None = None,
        real_time: bool = False,
    ) -> Timer:
        """Calls `callback()` once for each `interval` seconds that pass."""
        return (self._real_timers if real_time else self._game_timers).add(interval, callback, times, owner)

    def after(
        self,
        delay: float,
        callback: Callable[[], object],
        *,
        owner: Owner | None = None,
        real_time: bool = False,
    ) -> Timer:
        return (self._real_timers if real_time else self._game_timers).add(delay, callback, 1, owner)

    def start_task(self, coroutine: Coroutine[Any, Any, Any], *, owner: Owner | None = None) -> Task:
        """Runs `coroutine` up to its first await now, and the rest on the main loop."""
        from coir.logic.tasks import Task

        return Task(self, coroutine, owner)

    def wait(
        self,
        what: Any = None,
        *,
        on: Owner | None = None,
        timeout: float | None = None,
        real_time: bool = False,
    ) -> Wait:
        """To await: the next frame, some seconds, or the payload of an event, which may be one `on` a node.

        `timeout` raises TimeoutError. For that, `what` can also be anything else that a task can await.
        """
        from coir.logic.tasks import Wait

        return Wait(self, what, on, timeout, real_time)

    @property
    def paused(self) -> bool:
        return self.clock.paused

    def pause(self, reason: str = "game") -> None:
        """Stops game time until every reason has been resumed. Input, events and drawing go on."""
        self._pause_reasons.add(reason)
        self._apply_pause()

    def resume(self, reason: str = "game") -> None:
        self._pause_reasons.discard(reason)
        self._apply_pause()

    def _set_probe(self, probe: Probe | None) -> None:
        self.events.set_probe(probe)
        self._game_timers.probe = self._real_timers.probe = probe

    def _apply_pause(self) -> None:
        if (paused := bool(self._pause_reasons)) != self.clock.paused:
            self.clock.paused = self._game_timers.held = paused
            self._registry.pause_game(paused)
            if paused == self.clock.paused:  # A system's `pause` may have resumed the game again.
                self.events.emit(PauseChanged(paused))

    def _run_timers_and_ticks(self) -> None:
        clock = self.clock
        self._real_timers.fire(clock.real_time)
        self._game_timers.fire(clock.time)
        while clock.take_tick():
            self.events.emit_guarded(_TICK, clock.tick)

    def _run_updates(self) -> None:
        clock = self.clock
        if not clock.paused:
            self.events.emit_guarded(_UPDATE, clock.dt)
        self.events.emit_guarded(_REAL_UPDATE, clock.real_dt)
