"""EngineSystem: one scene, one loop, and the systems on it."""

from __future__ import annotations

import atexit
import math
import random
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property, partial, reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from coir.backends.desktop.loops import UnpacedLoop
from coir.core.declaration import Declaration
from coir.core.errors import BadValueError, CoirError, UsageError
from coir.core.faults import Faults
from coir.core.inbox import Inbox
from coir.core.kinds import INT
from coir.core.phases import EventPhase, Phase
from coir.db import ImageManager
from coir.engine import assembly
from coir.engine.built_in import add_built_in_systems
from coir.engine.debugging import Debugging
from coir.engine.display import Display
from coir.engine.parts import EnginePart, FrameRunner
from coir.engine.plugins import load_plugins
from coir.engine.project import Project
from coir.engine.systems import Systems
from coir.engine.world import SystemAttribute, World
from coir.logger import LoggerSystem
from coir.platform.loop import FIXED_DT, Loop
from coir.platform.messages import CloseRequested, EnteredBackground, EnteredForeground, FocusChanged
from coir.platform.ports import Ports
from coir.platform.services import Platform
from coir.render.viewport import Viewport
from coir.scene.checks import checked_rect
from coir.scene.nodes.node import Node
from coir.variables.folder import ConfigFolder

if TYPE_CHECKING:
    import PIL.Image

    from coir.db.managers.atlases import AtlasManager
    from coir.db.saves.manager import SaveManager
    from coir.db.tables.manager import TableManager
    from coir.logic.facade import Facade
    from coir.logic.flows import FlowSystem
    from coir.logic.objects.system import ObjectSystem
    from coir.net.system import NetSystem
    from coir.profiler.system import ProfilerSystem
    from coir.sound.system import SoundSystem

BACKGROUND_FRAME_RATE = 10
_SIDE = Declaration(INT, 1, minimum=1, maximum=16384)


class EngineSystem(World):
    """Starts its systems when it is made. Close it with `with` or `close()`; any number can be open.

    `headless` draws offscreen, and `render=False` needs no OpenGL at all. `overrides` set variables for this
    run. A fault in a callback is always logged. It is also raised, except within a `run()` that has no
    frame count; `strict` overrides that either way. A `repeatable` engine picks no seed of its own, and
    does not watch files for edits. `parts` change how it starts and steps. `ports` replace the desktop's
    threads and files.
    """

    sound: SystemAttribute[SoundSystem] = SystemAttribute()
    objects: SystemAttribute[ObjectSystem] = SystemAttribute()
    net: SystemAttribute[NetSystem] = SystemAttribute()
    profiler: SystemAttribute[ProfilerSystem] = SystemAttribute()
    flows: SystemAttribute[FlowSystem] = SystemAttribute()
    facade: SystemAttribute[Facade] = SystemAttribute()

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
        parts: Sequence[EnginePart] = (),
        ports: Ports | None = None,
    ) -> None:
        self.ports = ports or assembly.default_ports()
        size = None if size is None else _checked_size(size)
        self.project = None if folder is None else Project(folder)
        self.parts = tuple(parts)
        config_dir = self.project.config if self.project else None
        self.config = ConfigFolder(assembly.DEFAULTS, config_dir, self._refuse_config)
        logger = LoggerSystem()
        inbox = reduce(lambda inbox, part: part.wrap_inbox(inbox), parts, Inbox())
        super().__init__(logger, Faults(logger.get("engine"), logger.masked), inbox)
        self.faults.strict = strict is not False
        self.debugger = Debugging()
        self.user_dir: Path | None = None
        self._strict = strict
        self._closed = self._quitting = self._stepping = self._in_with_block = False
        self._chain_parts()
        try:
            live = not (repeatable or inbox.is_recorded_or_replayed)
            self._start_base_systems(user_dir, overrides or {}, live)
            for part in parts:
                part.start(self)
            self._start_world(size, headless, render, repeatable)
            seed = self.variables["app.seed"] or (0 if repeatable else random.getrandbits(31))
            self.seed: int = inbox.ask("seed", int, lambda: seed)
            self.stage.seed = self.seed
            self.random = random.Random(self.seed)
            """The game's random number generator. The same seed and input give the same run."""
            add_built_in_systems(self, live=live)
            self.plugins = load_plugins(self)
            """The names of the plugins that were loaded."""
            for part in parts:
                part.ready()
        except BaseException as error:
            if isinstance(error, Exception) and self.user_dir and not self.inbox.is_replay:
                from coir.engine.reports import report_failed_start

                report_failed_start(error, self.logger, self.ports.storage, self.user_dir)
            self.close()
            raise
        atexit.register(self.close)

    def _refuse_config(self, error: CoirError) -> None:
        if not any(part.skips_config_error(error) for part in self.parts):
            raise error from None

    def _start_base_systems(
        self, user_dir: str | Path | None, overrides: Mapping[str, object], live: bool
    ) -> None:
        assembly.start_fixed(self.registry, self.logger)
        assembly.start_fixed(self.registry, self.events)
        found = (
            assembly.find_user_dir(self, overrides)
            if user_dir is None
            else Path(user_dir).expanduser().absolute()
        )
        self.user_dir = reduce(lambda folder, part: part.choose_user_dir(folder), self.parts, found)
        variables = assembly.make_variables(self, self.user_dir, overrides, live=live)
        self.variables = assembly.start_fixed(self.registry, variables)
        self.logger.configure(variables, self.ports.storage, self.user_dir)
        self.systems = Systems(self.registry, variables)
        self.add, self.get, self.replace = self.systems.add, self.systems.get, self.systems.replace
        self.clock.tick = 1 / variables["app.tick_rate"]
        variables.watch("app.tick_rate", lambda rate: setattr(self.clock, "tick", 1 / rate))

    def _start_world(
        self, size: tuple[int, int] | None, headless: bool, render: bool, repeatable: bool
    ) -> None:
        display = Display(
            self.events, self.variables, self.inbox, size=size, headless=headless, render=render
        )
        self.display = assembly.start_fixed(self.registry, display)
        self.db = assembly.start_fixed(self.registry, assembly.make_db(self, display, repeatable))
        self.images = self.db.get(ImageManager)
        self.stage = assembly.start_fixed(self.registry, assembly.SceneSystem(self, display)).stage
        self.scene: Node = self.stage.scene
        self.platform = Platform(display.window, self.user_dir, self.inbox, self.ports.read_locale)
        self.translations = assembly.make_translations(self)
        display.window.while_blocked = partial(self.schedule.run, (Phase.RECEIVE, Phase.SEND))
        display.window.on_logout = self.close
        self.schedule.add(Phase.POLL, display.window.poll)
        self.schedule.add(Phase.POLL, self.ports.jobs.poll)
        self.schedule.add(Phase.DRAW, self._draw, label="render")
        if display.window.on_screen:
            self.schedule.add(Phase.PRESENT, display.window.present)
        first = partial(self.events.on, phase=EventPhase.FIRST)
        first(FocusChanged, lambda now: setattr(self.platform, "focused", now.focused))
        first(EnteredBackground, lambda _: self._set_in_background(True))
        first(EnteredForeground, lambda _: self._set_in_background(False))
        self.events.on(CloseRequested, lambda _: self.quit(), phase=EventPhase.UNHANDLED)

    def add_part(self, part: EnginePart) -> None:
        """Wraps the frames of a running engine in `part.run_frame`, outside the parts that it has."""
        self.parts += (part,)
        self._chain_parts()

    def remove_part(self, part: EnginePart) -> None:
        self.parts = tuple(each for each in self.parts if each is not part)
        self._chain_parts()

    def _chain_parts(self) -> None:
        self._run_wrapped_frame: FrameRunner = self.run_frame
        for part in self.parts:
            self._run_wrapped_frame = partial(part.run_frame, self._run_wrapped_frame)

    # The loop

    def step(self, dt: float = FIXED_DT, *, real_dt: float | None = None) -> None:
        """One whole frame of `dt` seconds, drawn. Real time moves on by `real_dt`, if that is given."""
        if real_dt is None:
            real_dt = dt
        self.check_idle("step")
        if not (0 <= dt < math.inf and 0 <= real_dt < math.inf):
            shown = real_dt if 0 <= dt < math.inf else dt
            raise BadValueError(f"A frame cannot last {shown} seconds", "Give 0 or more.")
        self._stepping = True
        try:
            self._run_wrapped_frame(dt, real_dt)
        finally:
            self._stepping = False
            if self._closed:
                self._stop()

    def advance(self, elapsed: float, *, capped: bool = True) -> bool:
        """What a loop calls for each frame: `step`, with `dt` capped at `app.max_dt` and a crash reported.

        After `quit()` or `close()` it runs no frame, and returns False.
        """
        if self._quitting or self._closed:
            return False
        try:
            self.step(min(elapsed, self.variables["app.max_dt"]) if capped else elapsed, real_dt=elapsed)
        except Exception as error:
            self._report_crash(error)
            raise
        if fault := self.faults.survived:
            self.faults.survived = None
            self._report_crash(fault, survived=True)
        return True

    def run(self, frames: int | None = None) -> None:
        """Steps in real time until `quit()`, or else `frames` times by 1/60 s, as fast as it can.

        The engine is closed afterwards, unless a `with` block will do that.
        """
        self.run_on(self.display.loop(self._frame_rate) if frames is None else UnpacedLoop(frames))

    def run_on(self, loop: Loop, frame: Callable[[float], bool] | None = None) -> None:
        """`run()` on another loop, which calls `frame` in place of `advance` if that is given."""
        self.check_idle("run")
        self.faults.strict = not loop.real_time if self._strict is None else self._strict
        loop.run(frame or partial(self.advance, capped=loop.real_time), self._end_run)

    def _end_run(self) -> None:
        self._quitting = False
        self.faults.strict = self._strict is not False
        if not self._in_with_block:
            self.close()

    def _draw(self) -> None:
        self.display.draw(self.stage)
        if self.display.above:
            self.meter.charge_debugger(self.display.seconds_above)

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

    @property
    def quitting(self) -> bool:
        """Whether `quit()` has been called, and the loop has yet to end."""
        return self._quitting

    @property
    def in_frame(self) -> bool:
        return self._stepping

    def check_idle(self, call: str) -> None:
        """Raises a UsageError that names `call` if the engine is closed or inside a frame."""
        if self._closed:
            raise UsageError("The engine is closed", "Make a new one.")
        if self._stepping:
            raise UsageError(f"{call}() was called from inside a frame", "Use a timer, or on_update.")

    def __enter__(self) -> Self:
        self._in_with_block = True
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # Data, screenshots and statistics

    @cached_property
    def tables(self) -> TableManager:
        from coir.db.tables.manager import TableManager

        return self.db.get(TableManager)

    @cached_property
    def saves(self) -> SaveManager:
        from coir.db.saves.manager import SaveManager

        packages = self.project.packages if self.project else ()
        return self.db.add(SaveManager(self.ports.storage, self.user_dir, self.logger.get("saves"), packages))

    @property
    def atlases(self) -> AtlasManager:
        from coir.db.managers.atlases import AtlasManager

        return self.db.get(AtlasManager)

    @property
    def viewport(self) -> Viewport:
        return self.display.viewport

    def screenshot(self, area: tuple[float, float, float, float] | None = None) -> PIL.Image.Image:
        """The scene as it is now, in the window's pixels.

        An `area` of the screen, which may reach past its edges, is drawn at one pixel per unit, on a
        transparent background.
        """
        if self._closed:
            raise UsageError("The engine is closed", "Take the screenshot inside its `with` block.")
        self.stage.settle()
        return self.display.screenshot(self.stage, None if area is None else checked_rect("area", area))

    def stats(self) -> dict[str, Any]:
        """JSON-ready statistics: the engine's own, and each running system's under its name."""
        clock = self.clock
        own = {"frame": clock.frame, "time": clock.time, "real_time": clock.real_time, "seed": self.seed}
        own |= {"timers": self._game_timers.count + self._real_timers.count, "faults": self.faults.count}
        return {"engine": own | self.meter.stats(), **self.registry.stats()}

    def _report_crash(self, error: Exception, *, survived: bool = False) -> None:
        from coir.engine.crash import write_crash_report

        if self.user_dir and not self.inbox.is_replay:
            write_crash_report(self, error, self.user_dir, survived=survived)

    def _set_in_background(self, hidden: bool) -> None:
        self.platform.in_background = hidden
        pauses = hidden and self.variables["app.pause_in_background"]
        (self.pause if pauses else self.resume)("background")

    def _frame_rate(self) -> float:
        rate: int = self.variables["app.frame_rate"]
        return min(rate, BACKGROUND_FRAME_RATE) if "background" in self._pause_reasons else rate

    def _stop(self) -> None:
        atexit.unregister(self.close)
        with ExitStack() as afterwards:
            for part in self.parts:
                afterwards.callback(part.stop)
            if self.project:
                afterwards.callback(self.project.unload)
            failures = self.stop_systems()
        if failures and self.faults.strict and sys.exception() is None:
            raise failures[0]


def _checked_size(size: Any) -> tuple[int, int]:
    try:
        width, height = (_SIDE.check("size", side) for side in size)
    except (TypeError, ValueError):
        raise BadValueError(f"size cannot be {size!r}", "Give two whole numbers from 1 to 16384.") from None
    return width, height
