"""The second world, in which the debugger's overlay lives."""

import math
from functools import partial
from pathlib import Path
from time import perf_counter

from coir.backends.opengl.layer import LayerContents
from coir.core.inbox import Inbox
from coir.core.phases import Phase
from coir.db import Assets, DBSystem, ImageManager
from coir.engine.assembly import ENGINE_DEFAULTS, make_stage
from coir.engine.built_in import make_gui, make_input
from coir.engine.engine import EngineSystem
from coir.engine.systems import Systems
from coir.engine.world import World
from coir.platform.services import Platform
from coir.render.atlas import Atlas
from coir.render.meshes import Meshes
from coir.render.viewport import Viewport
from coir.scene.stage import Stage
from coir.text.font_book import BITMAP_SUFFIXES, FontBook
from coir.variables import VariableSystem
from coir.variables.folder import ConfigFolder

SETTINGS = {"gui.scale": 0.5, "gui.transition_time": 0.15}


class DebugWorld(World):
    """It has its own nodes, atlas, events, clock, variables, input and GUI, so the game cannot notice it.

    It is the `engine` of the overlay's windows. It shares the game's window, log and faults.
    """

    def __init__(self, game: EngineSystem, assets: Path, viewport: Viewport) -> None:
        super().__init__(game.logger, game.faults, Inbox())
        self.clock.tick = math.inf
        self.platform = Platform(game.display.window, None, self.inbox)
        self.awake = False
        """Whether it gets frames. Otherwise its last picture is only drawn again."""
        self.closed = False
        self._in_frame = False
        self._game, self._log = game, game.logger.get("debugger")
        self.variables = VariableSystem(
            self.events,
            self._log,
            self.faults,
            self.inbox,
            config=ConfigFolder([ENGINE_DEFAULTS], None),
            storage=game.ports.storage,
            user_dir=None,
            environ={},
            overrides=SETTINGS,
            watching=game.ports.watching,
        )
        self.variables.start()
        self.db = DBSystem(
            Assets(assets),
            atlas=Atlas(),
            meshes=Meshes(),
            events=self.events,
            variables=self.variables,
            inbox=self.inbox,
            jobs=game.ports.jobs,
            faults=self.faults,
            log=self._log,
            repeatable=True,
        )
        self.images = self.db.add(ImageManager())
        self.stage = self._make_stage(viewport)
        self.systems = Systems(self.registry, self.variables)
        self.systems.add_built_in("input", partial(make_input, self), (), lazy=True)
        gui = partial(make_gui, self, _English(), "debugger", lambda: None)
        self.systems.add_built_in("gui", gui, ("input",), lazy=True)
        self._in_game_frame = game.schedule.add(Phase.DEBUG, self._step_with_game)

    @property
    def viewport(self) -> Viewport:
        return self.stage.viewport

    def step(self, dt: float) -> None:
        self._in_frame = self._game.debugger.overlay_is_running = True
        try:
            self.run_frame(dt, dt)
        finally:
            self._in_frame = self._game.debugger.overlay_is_running = False
            if self.closed:
                self._stop()
        if not self.closed:
            self.show()

    def show(self) -> None:
        """Gives the overlay's draw list to the game's display."""
        stage = self.stage
        stage.settle()
        drawn = stage.draw_list()
        contents = LayerContents(self.db.atlas, stage.meshes, stage.store.table, drawn, stage.viewport)
        self._game.display.above = contents if drawn.quads else None

    def close(self) -> None:
        """Stops the world. If it is called during the world's own frame, that frame finishes first."""
        self.closed, self._game.display.above = True, None
        self._in_game_frame.cancel()
        if not self._in_frame:
            self._stop()

    def _step_with_game(self) -> None:
        if self.awake:
            began = perf_counter()
            self.step(self._game.clock.real_dt)
            self._game.meter.charge_debugger(perf_counter() - began)

    def _stop(self) -> None:
        self.stop_systems()
        self.stage.close()
        self.db.stop()
        self.variables.stop()
        self.events.stop()

    def _make_stage(self, viewport: Viewport) -> Stage:
        """The game's fonts are the fallbacks, so that the overlay can show the game's texts."""
        fonts = FontBook(self._game.db.assets.file, self.db.resources, self._log)
        listed = fonts.find_all(self._game.variables["text.fonts"])
        fonts.set_fallbacks([name for name in listed if not name.lower().endswith(BITMAP_SUFFIXES)])
        return make_stage(self.db, fonts, self.clock, viewport)


class _English:
    def gettext(self, text: str, context: str | None = None) -> str:
        return text

    def ngettext(self, singular: str, plural: str, n: float, context: str | None = None) -> str:
        return singular if n == 1 else plural
