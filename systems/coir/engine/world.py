"""A world: one stage with its clock, events, systems, input and GUI, and the frame that steps them."""

from __future__ import annotations

from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar, Unpack

from coir.core.awaiting import check_callback
from coir.core.clock import Clock
from coir.core.errors import BadValueError
from coir.core.faults import Faults
from coir.core.inbox import Inbox
from coir.core.lifetime import Handle, Owner
from coir.core.meter import Meter
from coir.core.phases import Phase
from coir.core.protocols import CallProfiler, Options
from coir.core.timers import Timer, Timers
from coir.db import DBSystem
from coir.engine.registry import Registry
from coir.engine.schedule import Schedule
from coir.engine.systems import Systems
from coir.events import EventSystem
from coir.logger import LoggerSystem
from coir.platform.loop import FIXED_DT
from coir.scene.stage import Stage
from coir.variables import VariableSystem

if TYPE_CHECKING:
    from coir.gui.system import GUISystem
    from coir.gui.windows.window import IWindow
    from coir.input.system import InputSystem
    from coir.logic.tasks import Task, Wait

S = TypeVar("S")

_UPDATE, _REAL_UPDATE, _TICK = "engine.update", "engine.real_update", "engine.tick"


@dataclass(frozen=True, slots=True)
class PauseChanged:
    paused: bool


class SystemAttribute(Generic[S]):
    """An attribute that gives the system of its own name, and starts a lazy one."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, world: World | None, owner: type) -> S:
        system: S = self if world is None else world.registry.get(self._name)  # type: ignore[assignment]
        return system


class World:
    """The engine is one world and the debugger's overlay another. Each is stepped by `run_frame`.

    A subclass sets the attributes that are only declared here before its first frame.
    """

    variables: VariableSystem
    systems: Systems
    db: DBSystem
    stage: Stage
    input: SystemAttribute[InputSystem] = SystemAttribute()
    gui: SystemAttribute[GUISystem] = SystemAttribute()

    def __init__(self, logger: LoggerSystem, faults: Faults, inbox: Inbox) -> None:
        self.logger, self.faults, self.inbox = logger, faults, inbox
        self.events = EventSystem(faults)
        self.clock = clock = Clock(FIXED_DT)
        self.registry = Registry(faults, self._adopt)
        self.lifetime = Handle()
        """Owns tasks, state machines and the facade. They end first, while every system still runs."""
        self.meter = Meter()
        self.schedule = Schedule(self.meter)
        self._game_timers = Timers(clock, faults, real_time=False)
        self._real_timers = Timers(clock, faults, real_time=True)
        self._pause_reasons: set[str] = set()
        add = self.schedule.add
        add(Phase.EVENTS, lambda: self.events.deliver(inbox), label="events")
        add(Phase.ACTIONS, lambda: self.stage.advance_actions(), label="actions")
        add(Phase.TIMERS, self._fire_timers)
        add(Phase.TICKS, self._run_ticks, label="game")
        add(Phase.SYSTEMS, lambda: self.registry.update(clock, self.meter.lap))
        add(Phase.UPDATE, self._run_updates)
        add(
            Phase.REAL_TIME_UPDATE,
            lambda: self.events.emit_guarded(_REAL_UPDATE, clock.real_dt),
            label="game",
        )
        add(Phase.LAYOUT, lambda: self.stage.settle(), label="layout")
        add(Phase.CAMERAS, lambda: self.stage.callbacks.update())
        add(Phase.PRESENT, lambda: self.stage.end_frame())
        add(Phase.PRESENT, self.meter.end_frame)

    def run_frame(self, dt: float, real_dt: float) -> None:
        """Advances the clock and runs every phase. A game calls `step`, which checks and wraps this."""
        self.registry.check()
        self.meter.begin_frame()
        self.clock.advance(dt, real_dt)
        self.schedule.run()

    @property
    def windows(self) -> list[IWindow]:
        """The open windows, from the bottom up. There are none while the GUI is switched off."""
        return self.gui.windows if "gui" in self.systems else []

    def on_phase(
        self, phase: Phase, callback: Callable[[float], object], *, owner: Owner | None = None
    ) -> Handle:
        """Calls `callback(dt)` every frame, after Coir's own work in that phase. In a pause, `dt` is 0."""
        if not isinstance(phase, Phase):
            raise BadValueError(f"{phase!r} is not a phase", "Give one such as Phase.LATE_UPDATE.")
        check_callback(callback)

        def step() -> None:
            try:
                self.events.timed(callback, phase.name.lower(), owner)(self.clock.dt)
            except Exception as error:
                self.faults.report(error, f"running the phase {phase.name}")

        return self.schedule.add(phase, step, owner=owner, label="game")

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
        """For `await`: the next frame, some seconds, or the payload of an event, perhaps `on` a node.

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

    def set_call_profiler(self, call_profiler: CallProfiler | None) -> None:
        """Has the profiler time every listener and timer. None stops that."""
        self.events.set_call_profiler(call_profiler)
        self._game_timers.call_profiler = self._real_timers.call_profiler = call_profiler

    def stop_systems(self) -> list[Exception]:
        """Ends tasks, systems and timers, in that order. Returns the systems' failures, which are logged."""
        try:
            self.lifetime.cancel()
        finally:
            failures = self.registry.stop_all()
            self._game_timers.cancel_all()
            self._real_timers.cancel_all()
        return failures

    def _apply_pause(self) -> None:
        if (paused := bool(self._pause_reasons)) != self.clock.paused:
            self.clock.paused = paused
            self.registry.pause_game(paused)
            if paused == self.clock.paused:  # A system's `pause` may have resumed the game again.
                self.events.emit(PauseChanged(paused))

    def _fire_timers(self) -> None:
        self._real_timers.fire()
        self._game_timers.fire()

    def _run_ticks(self) -> None:
        while self.clock.take_tick():
            self.events.emit_guarded(_TICK, self.clock.tick)

    def _run_updates(self) -> None:
        if not self.clock.paused:
            self.events.emit_guarded(_UPDATE, self.clock.dt)

    def _adopt(self, system: Any) -> None:
        if getattr(system, "engine", None) is None:
            with suppress(AttributeError):  # A class with slots need not have room for it.
                system.engine = self
