"""Waits for the key, the badge or a fault, and only then imports and opens the overlay."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any

from coir.core.system import System
from coir.engine.engine import EngineSystem
from coir.platform.keys import is_on_keyboard, parse_keys
from coir.platform.messages import RawKey, RawTouch, WindowResized
from coir.platform.watching import ConfigEdited

if TYPE_CHECKING:
    from coir.debugger.badge import Badge
    from coir.debugger.overlay import Overlay

CHECK_EVERY = 0.4
"""Seconds between checks while errors show. Otherwise only a key, tap, error, setting or edit causes one."""
FAULT_SECONDS = 8
"""How long a fault is shown."""
MOST_ERRORS = 3


class DebuggerSystem(System):
    """Until there is something to show, it is not updated, and has imported nothing but this file."""

    name = "debugger"
    requires = ("variables", "scene")
    runs_while_paused = True

    def __init__(self, engine: EngineSystem) -> None:
        self.overlay: Overlay | None = None
        self.badge: Badge | None = None
        self._interactive = engine.display.window.on_screen and not engine.db.repeatable
        """Whether the run is in a real window and not repeatable. The badge then shows by default."""
        self._keys: tuple[str, ...] = ()
        self._faults_seen = 0
        self._faults_shown_from = 0
        self._faults_shown_until = 0.0

    def start(self) -> None:
        engine = self.engine
        self._clock, self._faults, self._logger = engine.clock, engine.faults, engine.logger
        self._toggled = self._tapped = self._has_keyboard = False
        self._configure(engine.variables.group("debugger"))
        engine.variables.follow("debugger.key", parse_keys, partial(setattr, self, "_keys"), owner=self)
        engine.variables.watch("debugger", self._configure, owner=self)
        engine.variables.watch("app", self._check_soon, owner=self)
        for news in ConfigEdited, WindowResized:
            engine.events.on(news, self._check_soon, owner=self)
        engine.inbox.intercept = self._intercept
        self._faults.on_fault = self._logger.on_error = self._check_soon

    def update(self, dt: float) -> None:
        if self._clock.real_time >= self._next_check:
            began = perf_counter()
            self._check()
            self.engine.meter.charge_debugger(perf_counter() - began)

    def stop(self) -> None:
        self.engine.inbox.intercept = None
        self._faults.on_fault = self._logger.on_error = bool
        if self.badge:
            self.badge.hide()
        if overlay := self.overlay:
            self.overlay = None
            overlay.close()

    def stats(self) -> dict[str, object]:
        return {
            "visible": self._settings["visible"],
            "errors": self._errors(),
            "ms": self.engine.meter.debugger_ms,
        }

    def _configure(self, settings: Mapping[str, Any]) -> None:
        self._settings = settings
        self._check_soon()
        if self.overlay:
            self.overlay.time_controls.follow(settings)

    def _check_soon(self, _: object = None) -> None:
        self._next_check = 0.0
        self.engine.systems.set_idle(self.name, False)

    def _intercept(self, message: object) -> bool:
        """What the overlay takes never enters the game's inbox, so it is not recorded either."""
        if type(message) is RawKey:
            if not self._has_keyboard and is_on_keyboard(message.key):
                self._has_keyboard = True
                self._check_soon()
            if message.key in self._keys:
                self._toggled ^= message.down
                self._check_soon()
                return True
        elif type(message) is RawTouch and self.badge and self.badge.take(message):
            return True
        return self.overlay is not None and self.overlay.router.take(message)

    def _check(self) -> None:
        if self.engine.inbox.intercept is None:  # The overlay has just switched its own feature off.
            return
        tapped = self._tapped
        if self._toggled or tapped:
            self._toggled = self._tapped = False
            self.engine.variables.override("debugger.visible", not self._settings["visible"])
        now = self._now()
        if self._faults.count != self._faults_seen:
            if now >= self._faults_shown_until:
                self._faults_shown_from = self._faults_seen
            self._faults_seen, self._faults_shown_until = self._faults.count, now + FAULT_SECONDS
        errors, settings = self._errors(), self._settings
        self._next_check = self._clock.real_time + CHECK_EVERY
        self.engine.systems.set_idle(self.name, not errors)
        controls_time = settings["paused"] or settings["speed"] != 1
        if self.overlay is None and (errors or controls_time or settings["visible"]):
            from coir.debugger.overlay import Overlay

            self.overlay = Overlay(self.engine, self._check)
        if overlay := self.overlay:
            if tapped and overlay.unread_errors:
                overlay.open_errors()
            overlay.router.has_keyboard = self._has_keyboard
            overlay.show(settings, errors)
        self._show_badge()

    def _show_badge(self) -> None:
        when = self._settings["badge"]
        if not self._settings["visible"] and (when == "always" or (when == "auto" and self._interactive)):
            if self.badge is None:
                from coir.debugger.badge import Badge

                self.badge = Badge(self.engine, self._tap)
            self.badge.show(self.overlay.unread_errors if self.overlay else self._logger.errors)
        elif self.badge:
            self.badge.hide()

    def _tap(self) -> None:
        self._tapped = True
        self._check_soon()

    def _now(self) -> float:
        """Real time, including the debugger's pauses, during which the game's clock stops."""
        return self._clock.real_time + (self.overlay.time_controls.seconds_held if self.overlay else 0)

    def _errors(self) -> list[str]:
        """Config files that are broken now, and then the faults of the last few seconds, newest first."""
        errors = [self._logger.masked(problem.brief) for problem in self.engine.variables.problems]
        if self._now() < self._faults_shown_until:
            fresh = list(self._faults.recent)[self._faults_shown_from - self._faults.count :]
            errors += reversed(fresh)
        return list(dict.fromkeys(errors))[:MOST_ERRORS]
