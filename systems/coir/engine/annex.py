"""A small second world above the game's, in which the debugger draws."""

from __future__ import annotations

import math
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import TYPE_CHECKING, Any

from coir.core.inbox import Inbox
from coir.core.system import System
from coir.db import Assets, DBSystem, ImageManager
from coir.engine.assembly import make_stage
from coir.engine.registry import Registry
from coir.engine.scheduler import Fetched, Scheduler
from coir.engine.systems import Systems
from coir.events import EventSystem
from coir.platform.services import Platform
from coir.render.atlas import Atlas
from coir.render.layer import Contents
from coir.render.meshes import Meshes
from coir.render.viewport import Viewport
from coir.scene.stage import Stage
from coir.text.font_book import BITMAP_SUFFIXES, FontBook
from coir.variables import VariableSystem
from coir.variables.folder import ConfigFolder

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem
    from coir.gui.system import GUISystem
    from coir.input.system import InputSystem

SETTINGS = {"gui.scale": 0.5, "gui.transition_time": 0.15}


class Annex(Scheduler):
    """It has its own nodes, atlas, events, clock, variables, input and GUI, so the game cannot tell.

    It is the `engine` of its windows. It shares the host's window, log and faults.
    """

    input: Fetched[InputSystem] = Fetched()
    gui: Fetched[GUISystem] = Fetched()

    def __init__(self, host: EngineSystem, assets: Path, viewport: Viewport) -> None:
        self.logger, self.faults, self.inbox = host.logger, host.faults, Inbox()
        super().__init__(EventSystem(self.faults), self.faults, Registry(self.faults, self._adopt))
        self.clock.tick = math.inf
        self.platform = Platform(host._display.window, None, self.inbox)
        self.awake = False
        """Whether it has frames. Otherwise its last picture is only drawn again."""
        self.is_stepping = False
        """A recording keeps the variables that are changed meanwhile."""
        self._host, self._log = host, host.logger.get("debugger")
        self.variables = VariableSystem(
            self.events,
            self._log,
            self.faults,
            self.inbox,
            config=ConfigFolder([Path(__file__).with_name("defaults.xml")], None),
            user_dir=None,
            environ={},
            overrides=SETTINGS,
            live=False,
        )
        self.variables.start()
        self.db = DBSystem(
            Assets(assets),
            atlas=Atlas(),
            meshes=Meshes(),
            events=self.events,
            variables=self.variables,
            inbox=self.inbox,
            faults=self.faults,
            log=self._log,
            repeatable=True,
        )
        self.images = self.db.add(ImageManager())
        self.stage = self._make_stage(viewport)
        self.systems = Systems(self._registry, self.variables)
        make_input = partial(_make_input, self)
        self.systems.add_built_in("input", make_input, (), lazy=True)
        self.systems.add_built_in("gui", self._make_gui, ("input",), lazy=True)
        host._annex = self

    @property
    def viewport(self) -> Viewport:
        return self.stage.viewport

    def draw_with_host(self, dt: float) -> None:
        """Its own frame comes last in the host's, so that it shows what is about to be drawn."""
        host, display = self._host, self._host._display
        if self.awake:
            began = perf_counter()
            self._step(dt)
            host._meter.set_aside(perf_counter() - began)
        display.draw(host._stage)
        if display.above:
            host._meter.set_aside(display.seconds_above)

    def step_alone(self, dt: float) -> None:
        """A frame that the host sits out. Nothing reaches it, but it is drawn with whatever was changed."""
        host, display = self._host, self._host._display
        display.window.poll()
        self._step(dt)
        host._stage.settle()
        display.draw(host._stage)
        if display.window.on_screen:
            display.window.present()

    def show(self) -> None:
        """Hands the host its picture."""
        stage = self.stage
        stage.settle()
        drawn = stage.draw_list()
        contents = Contents(self.db.atlas, stage.meshes, stage.store.table, drawn, stage.viewport)
        self._host._display.above = contents if drawn.quads else None

    def close(self) -> None:
        """Called within its own frame, it waits for the frame's end."""
        self._host._annex = self._host._steer = self._host._display.above = None
        if self.is_stepping:
            return
        self._registry.stop_all()
        self.stage.close()
        self.db.stop()
        self.variables.stop()
        self.events.stop()

    def _step(self, dt: float) -> None:
        self.clock.advance(dt, dt)
        self.is_stepping = True
        try:
            self.events.deliver(self.inbox)
            self.stage.advance_actions()
            self._run_timers_and_ticks()
            self._registry.update(self.clock, len)
            self._run_updates()
        finally:
            self.is_stepping = False
            if self._host._annex is not self:
                self.close()
        if self._host._annex is self:
            self.show()

    def _adopt(self, system: Any) -> None:
        system.engine = self

    def _make_stage(self, viewport: Viewport) -> Stage:
        """The game's fonts serve for the characters of its own texts."""
        fonts = FontBook(self._host.db.assets.find, self.db.resources, self._log)
        listed = fonts.find_all(self._host.variables["text.fonts"])
        fonts.set_fallbacks([name for name in listed if not name.lower().endswith(BITMAP_SUFFIXES)])
        return make_stage(self.db, fonts, self.clock, viewport)

    def _make_gui(self) -> System:
        from coir.gui.context import Context
        from coir.gui.system import GUISystem

        context = Context(self.stage, self.events, self.variables, _English(), self.faults, self._log)
        return GUISystem(context, self.db.assets.files_in, lambda: self.input.cancel_held())


def _make_input(annex: Annex) -> System:
    from coir.input.system import InputSystem

    return InputSystem(annex.events, annex.variables, annex.stage)


class _English:
    def gettext(self, text: str, context: str | None = None) -> str:
        return text

    def ngettext(self, singular: str, plural: str, n: float, context: str | None = None) -> str:
        return singular if n == 1 else plural
