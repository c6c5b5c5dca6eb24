"""EngineSystem: one scene, one loop, and the systems on it."""

from __future__ import annotations

import atexit
import math
import random
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from coir.core.debugging import Debugging
from coir.core.declaration import Declaration
from coir.core.errors import BadValueError, CoirError, UsageError
from coir.core.faults import Faults
from coir.core.inbox import Inbox
from coir.core.kinds import INT
from coir.core.protocols import Sockets
from coir.db import ImageManager
from coir.engine import assembly
from coir.engine.built_in import add_built_in_systems
from coir.engine.display import Display
from coir.engine.meter import Meter
from coir.engine.pacing import Pacer, exit_on_sigterm
from coir.engine.plugins import load_plugins
from coir.engine.project import Project
from coir.engine.registry import Registry
from coir.engine.scheduler import FIXED_DT, Fetched, Scheduler
from coir.engine.systems import Systems
from coir.events import EventSystem
from coir.logger import LoggerSystem
from coir.platform.messages import CloseRequested, EnteredBackground, EnteredForeground, FocusChanged
from coir.platform.services import Platform
from coir.render.viewport import Viewport
from coir.scene.checks import checked_rect
from coir.scene.node import Node
from coir.variables.folder import ConfigFolder

if TYPE_CHECKING:
    import PIL.Image

    from coir.db.atlases import AtlasManager
    from coir.db.saves import SaveManager
    from coir.db.tables import TableManager
    from coir.debugger.profiler.system import ProfilerSystem
    from coir.engine.annex import Annex
    from coir.gui.system import GUISystem
    from coir.input.system import InputSystem
    from coir.logic.facade import Facade
    from coir.logic.flows import FlowSystem
    from coir.logic.objects.system import ObjectSystem
    from coir.net.system import NetSystem
    from coir.sound.system import SoundSystem

BACKGROUND_FRAME_RATE = 10
_SIDE = Declaration(INT, 1, minimum=1, maximum=16384)


class EngineSystem(Scheduler):
    """Starts its systems when it is made. Close it with `with` or `close()`; any number can be open.

    `headless` draws offscreen, and `render=False` needs no OpenGL at all. `overrides` set variables for this
    run. A fault in a callback is always logged. It is also raised, except within a `run()` that has no
    frame count; `strict` settles that either way. A `repeatable` engine picks no seed of its own, and
    does not watch files for edits.
    """

    input: Fetched[InputSystem] = Fetched()
    gui: Fetched[GUISystem] = Fetched()
    sound: Fetched[SoundSystem] = Fetched()
    objects: Fetched[ObjectSystem] = Fetched()
    net: Fetched[NetSystem] = Fetched()
    profiler: Fetched[ProfilerSystem] = Fetched()
    flows: Fetched[FlowSystem] = Fetched()
    facade: Fetched[Facade] = Fetched()

    def __init__(
        self,
        folder: str | Path | None = None,
        *,
        headless: bool = False,
        render: bool = True,
        size: tuple[int, int] | None = None,
        user_dir: str | Path | None = None,
        overrides: Mapping[str, object] | None = None,
        strict: bool | None = None,
        repeatable: bool = False,
    ) -> None:
        size = None if size is None else _checked_size(size)
        self.project = None if folder is None else Project(folder)
        config_dir = self.project.config if self.project else None
        self._config = ConfigFolder(assembly.DEFAULTS, config_dir, self._refuse_config)
        self.inbox = self._open_inbox()
        self.logger = LoggerSystem()
        self.faults = Faults(self.logger.get("engine"), self.logger.masked)
        self.faults.strict = strict is not False
        super().__init__(EventSystem(self.faults), self.faults, Registry(self.faults, self._adopt))
        self._strict = strict
        self._meter = Meter()
        self._sockets: Sockets | None = None
        self._annex: Annex | None = None
        self._steer: Callable[[float, float], object] | None = None
        """Stands in for `_frame` while the debugger holds the game or changes its speed."""
        self.debugger = Debugging()
        self._user_dir: Path | None = None
        self._closed = self._quitting = self._stepping = self._in_with_block = False
        try:
            folder = None if user_dir is None else Path(user_dir).expanduser().absolute()
            live = not (repeatable or self.inbox.is_taped)
            self._start_base_systems(folder, overrides or {}, live)
            self._before_world()
            self._start_world(size, headless, render, repeatable)
            seed = self.variables["app.seed"] or (0 if repeatable else random.getrandbits(31))
            self.seed: int = self.inbox.ask("seed", int, lambda: seed)
            self._stage.seed = self.seed
            self.random = random.Random(self.seed)
            """The game's source of chance. The same seed and input give the same run."""
            add_built_in_systems(self, live=live)
            self.plugins = load_plugins(self)
            """The names of those that were loaded."""
        except BaseException as error:
            if isinstance(error, Exception) and self._user_dir and not self.inbox.is_replay:
                from coir.engine.reports import report_failed_start

                report_failed_start(error, self.logger, self._user_dir)
            self.close()
            raise
        atexit.register(self.close)

    def _refuse_config(self, error: CoirError) -> None:
        raise error from None

    def _open_inbox(self) -> Inbox:
        return Inbox()

    def _before_world(self) -> None:
        """The variables have their starting values, and nothing but the logger has read them."""

    def _start_base_systems(self, user_dir: Path | None, overrides: Mapping[str, object], live: bool) -> None:
        assembly.start_fixed(self._registry, self.logger)
        assembly.start_fixed(self._registry, self.events)
        self._user_dir = user_dir or assembly.find_user_dir(self, overrides)
        variables = assembly.make_variables(self, self._user_dir, overrides, live=live)
        self.variables = assembly.start_fixed(self._registry, variables)
        self.logger.configure(variables, self._user_dir)
        self.systems = Systems(self._registry, variables)
        self.add, self.get, self.replace = self.systems.add, self.systems.get, self.systems.replace
        self.clock.tick = 1 / variables["app.tick_rate"]
        variables.watch("app.tick_rate", lambda rate: setattr(self.clock, "tick", 1 / rate))

    def _start_world(
        self, size: tuple[int, int] | None, headless: bool, render: bool, repeatable: bool
    ) -> None:
        display = Display(
            self.events, self.variables, self.inbox, size=size, headless=headless, render=render
        )
        self._display = assembly.start_fixed(self._registry, display)
        self.db = assembly.start_fixed(self._registry, assembly.make_db(self, display, repeatable))
        self.images = self.db.get(ImageManager)
        self._stage = assembly.start_fixed(self._registry, assembly.SceneSystem(self, display)).stage
        self.scene: Node = self._stage.scene
        self.platform = Platform(display.window, self._user_dir, self.inbox)
        display.window.while_blocked, display.window.on_logout = self._serve_sockets, self.close
        self.translations = assembly.make_translations(self)
        self.events.on(CloseRequested, lambda _: self.quit(), priority=-math.inf)
        self.events.on(
            FocusChanged, lambda now: setattr(self.platform, "focused", now.focused), priority=math.inf
        )
        self.events.on(EnteredBackground, lambda _: self._set_in_background(True), priority=math.inf)
        self.events.on(EnteredForeground, lambda _: self._set_in_background(False), priority=math.inf)

    # The loop

    def step(self, dt: float = FIXED_DT, *, real_dt: float | None = None) -> None:
        """One whole frame of `dt` seconds, drawn. Real time moves on by `real_dt`, if that is given."""
        if real_dt is None:
            real_dt = dt
        self._check_idle("step")
        if not (0 <= dt < math.inf and 0 <= real_dt < math.inf):
            shown = real_dt if 0 <= dt < math.inf else dt
            raise BadValueError(f"A frame cannot last {shown} seconds", "Give 0 or more.")
        self._stepping = True
        try:
            (self._steer or self._frame)(dt, real_dt)
        finally:
            self._stepping = False
            if self._closed:
                self._stop()

    def _frame(self, dt: float, real_dt: float) -> None:
        clock, window = self.clock, self._display.window
        if self._registry.unchecked:
            self._registry.check()
        lap = self._meter.begin_frame()
        clock.advance(dt, real_dt)

        window.poll()
        if self._sockets:
            self._sockets.poll()
            lap("net")
        self.events.deliver(self.inbox)
        lap("events")

        self._stage.advance_actions()
        lap("actions")

        self._run_timers_and_ticks()
        lap("game")

        self._registry.update(clock, lap)
        self._run_updates()
        lap("game")

        self._stage.settle()
        lap("layout")

        self._stage.aim_cameras()
        if self._annex:
            self._annex.draw_with_host(real_dt)
        else:
            self._display.draw(self._stage)
        lap("render")

        if self._sockets:
            self._sockets.flush()
            lap("net")
        self._meter.end_frame()
        if window.on_screen:
            window.present()

    def run(self, frames: int | None = None) -> None:
        """Steps in real time until `quit()`, or else `frames` times by 1/60 s, as fast as it can.

        The engine is closed afterwards, unless a `with` block will do that.
        """
        self._check_idle("run")
        self.faults.strict = frames is not None if self._strict is None else self._strict

        def frame(real_dt: float) -> bool:
            if self._quitting or self._closed:
                return False
            cap = self.variables["app.max_dt"] if frames is None else real_dt
            self.step(min(real_dt, cap), real_dt=real_dt)
            if fault := self.faults.survived:
                self.faults.survived = None
                self._report_crash(fault, survived=True)
            return True

        try:
            with exit_on_sigterm():
                if frames is None:
                    self._display.window.run(frame, Pacer(self._frame_rate))
                else:
                    all(frame(FIXED_DT) for _ in range(frames))
        except Exception as error:
            self._report_crash(error)
            raise
        finally:
            self._quitting = False
            self.faults.strict = self._strict is not False
            if not self._in_with_block:
                self.close()

    def quit(self) -> None:
        """Ends `run()` after this frame."""
        self._quitting = True

    def start_client(self) -> Any:
        """Calls `main(engine)` in the project's client/main.py, if there is one, and returns its result."""
        try:
            main = self.project and self.project.find_main()
            return main and main(self)
        except Exception as error:
            self._report_crash(error)
            raise

    def close(self) -> None:
        """Stops the systems in reverse order. Called within a frame, it waits for the frame's end."""
        if not self._closed:
            self._closed = True
            if not self._stepping:
                self._stop()

    @property
    def closed(self) -> bool:
        return self._closed

    def __enter__(self) -> Self:
        self._in_with_block = True
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # Looking in

    @cached_property
    def tables(self) -> TableManager:
        from coir.db.tables import TableManager

        return self.db.get(TableManager)

    @cached_property
    def saves(self) -> SaveManager:
        from coir.db.saves import SaveManager

        packages = self.project.packages if self.project else ()
        return self.db.add(SaveManager(self._user_dir, self.logger.get("saves"), packages))

    @property
    def atlases(self) -> AtlasManager:
        from coir.db.atlases import AtlasManager

        return self.db.get(AtlasManager)

    @property
    def viewport(self) -> Viewport:
        return self._display.viewport

    def screenshot(self, area: tuple[float, float, float, float] | None = None) -> PIL.Image.Image:
        """The scene as it is now, in the window's pixels.

        An `area` of the screen, which may reach past its edges, comes at a pixel a unit on transparency.
        """
        if self._closed:
            raise UsageError("The engine is closed", "Take the screenshot inside its `with` block.")
        self._stage.settle()
        return self._display.screenshot(self._stage, None if area is None else checked_rect("area", area))

    def stats(self) -> dict[str, Any]:
        """Plain figures: the engine's own, and each running system's under its name."""
        clock = self.clock
        own = {"frame": clock.frame, "time": clock.time, "real_time": clock.real_time, "seed": self.seed}
        own |= {"timers": self._game_timers.count + self._real_timers.count, "faults": self.faults.count}
        return {"engine": own | self._meter.stats(), **self._registry.stats()}

    def _report_crash(self, error: Exception, *, survived: bool = False) -> None:
        from coir.engine.crash import write_crash_report

        if self._user_dir and not self.inbox.is_replay:
            write_crash_report(self, error, self._user_dir / "crashes", survived=survived)

    def _adopt(self, system: Any) -> None:
        if getattr(system, "engine", None) is None:
            with suppress(AttributeError):  # A class with slots need not have room for it.
                system.engine = self

    def _serve_sockets(self) -> None:
        """Keeps links alive while no frame can run. What arrives waits in the inbox."""
        if sockets := self._sockets:
            sockets.poll()
            sockets.flush()

    def _set_in_background(self, hidden: bool) -> None:
        self.platform.in_background = hidden
        pauses = hidden and self.variables["app.pause_in_background"]
        (self.pause if pauses else self.resume)("background")

    def _frame_rate(self) -> float:
        rate: int = self.variables["app.frame_rate"]
        return min(rate, BACKGROUND_FRAME_RATE) if "background" in self._pause_reasons else rate

    def _check_idle(self, call: str) -> None:
        if self._closed:
            raise UsageError("The engine is closed", "Make a new one.")
        if self._stepping:
            raise UsageError(f"{call}() was called from inside a frame", "Use a timer, or on_update.")

    def _stop(self) -> None:
        atexit.unregister(self.close)
        try:
            self._logic.cancel()
        finally:
            failures = self._registry.stop_all()
            self._game_timers.cancel_all()
            self._real_timers.cancel_all()
            if self.project:
                self.project.unload()
        if failures and self.faults.strict and sys.exception() is None:
            raise failures[0]


def _checked_size(size: Any) -> tuple[int, int]:
    try:
        width, height = (_SIDE.check("size", side) for side in size)
    except (TypeError, ValueError):
        raise BadValueError(f"size cannot be {size!r}", "Give two whole numbers from 1 to 16384.") from None
    return width, height
