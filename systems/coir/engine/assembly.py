"""Builds the framework's own systems and hands each what it needs. Start order is written here, once."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from coir import logger
from coir.core.errors import BadValueError
from coir.core.protocols import FilesSaved, LanguageChanged
from coir.core.system import System, system_name
from coir.db import Assets, DBSystem, ImageManager, TranslationManager
from coir.engine.display import Display, Resized
from coir.engine.registry import Entry, Registry
from coir.platform.services import default_user_dir
from coir.scene.stage import Stage
from coir.text.font_book import FontBook
from coir.variables import VariableSystem

if TYPE_CHECKING:
    from coir.engine.annex import Annex
    from coir.engine.engine import EngineSystem
    from coir.render.viewport import Viewport

S = TypeVar("S", bound=System)

DEFAULTS = (Path(__file__).with_name("defaults.xml"), logger.DEFAULTS)


def start_fixed(registry: Registry, system: S) -> S:
    """Starts a system that others hold directly."""
    kind = type(system)
    registry.add(Entry(system_name(kind), lambda: system, system.requires, kind, fixed=True))
    registry.settle()
    return system


def make_variables(
    engine: EngineSystem, user_dir: Path | None, overrides: Mapping[str, object], *, live: bool
) -> VariableSystem:
    return VariableSystem(
        engine.events,
        engine.logger.get("variables"),
        engine.faults,
        engine.inbox,
        defaults=DEFAULTS,
        config_dir=engine.project.config if engine.project else None,
        user_dir=user_dir,
        environ=os.environ,
        overrides=overrides,
        live=live,
        refuse=engine._refuse_config,
    )


def find_user_dir(engine: EngineSystem, overrides: Mapping[str, object]) -> Path | None:
    """`app.id` names the folder that saved variables come from, so it is read before them."""
    if engine.project is None:
        return None
    unsaved = make_variables(engine, None, overrides, live=False)
    unsaved.start()
    try:
        return default_user_dir(unsaved.parsed("app.id", folder_name) or engine.project.root.name)
    finally:
        unsaved.stop()


def folder_name(app_id: str) -> str:
    if not re.fullmatch(r"(\w([\w .-]*\w)?)?", app_id.strip()):
        raise BadValueError(f"{app_id!r} cannot name a folder", "Use letters, digits, dots and dashes.")
    return app_id.strip()


def make_db(engine: EngineSystem, display: Display, repeatable: bool) -> DBSystem:
    db = DBSystem(
        Assets(engine.project.assets if engine.project else None),
        atlas=display.atlas,
        meshes=display.meshes,
        events=engine.events,
        variables=engine.variables,
        inbox=engine.inbox,
        faults=engine.faults,
        log=engine.logger.get("db"),
        repeatable=repeatable,
    )

    def add_paths(listed: str) -> None:
        for path in filter(None, map(str.strip, reversed(listed.split(",")))):
            db.assets.add_path(path)

    def follow_screen(_: object = None) -> None:
        db.assets.density = engine.variables["app.asset_density"] or display.viewport.scale

    engine.variables.parsed("app.asset_paths", add_paths)
    follow_screen()
    engine.events.on(Resized, follow_screen, priority=1e9, owner=db)
    engine.variables.watch("app.asset_density", follow_screen, owner=db)
    images = db.add(ImageManager())
    images.keep_unused(engine.variables["app.unused_image_mb"])
    engine.variables.watch("app.unused_image_mb", images.keep_unused, owner=db)
    return db


def make_translations(engine: EngineSystem) -> TranslationManager:
    translations = engine.db.add(
        TranslationManager(engine.events, engine.variables, engine.faults, lambda: engine.platform.locale)
    )
    engine._stage.lettering.fonts.set_language(translations.language)
    return translations


class SceneSystem(System):
    """Gives the stage its place in the order: nodes end after the game's systems, and before their images."""

    requires = ("render", "db")

    def __init__(self, engine: EngineSystem, display: Display) -> None:
        fonts = FontBook(engine.db.assets.find, engine.db.resources, engine.logger.get("text"))
        engine.variables.follow("text.fonts", fonts.find_all, fonts.set_fallbacks, owner=self)
        engine.variables.follow("text.system_fonts", bool, fonts.set_use_system, owner=self)
        engine.events.on(
            LanguageChanged, lambda now: fonts.set_language(now.language), priority=1e9, owner=self
        )
        self.stage = Stage(
            atlas=display.atlas,
            meshes=display.meshes,
            images=engine.images,
            resources=engine.db.resources,
            find_asset=engine.db.assets.find,
            fonts=fonts,
            events=engine.events,
            gates=engine.variables,
            clock=engine.clock,
            faults=engine.faults,
            viewport=display.viewport,
        )
        engine.events.on(
            FilesSaved,
            lambda saved: self.stage.follow_reload(engine.db.reload(saved.paths)),
            priority=1e9,
            owner=self,
        )
        engine.events.on(Resized, lambda resized: self.stage.fit(resized.viewport), priority=1e9, owner=self)

    def stop(self) -> None:
        self.stage.close()

    def stats(self) -> dict[str, int]:
        return self.stage.stats()


class _BoundTables:
    """What `{tables.items}` reads in a layout. A game that binds no table imports nothing for them."""

    def __init__(self, engine: EngineSystem) -> None:
        self._engine = engine

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._engine.tables[name].bound


def add_optional_systems(engine: EngineSystem, stage: Stage, *, on_screen: bool, live: bool) -> None:
    """One that is switched off is never imported."""

    def make_input() -> System:
        from coir.input.system import InputSystem

        return InputSystem(engine.events, engine.variables, stage)

    def make_gui() -> System:
        from coir.gui.context import Context
        from coir.gui.system import GUISystem

        context = Context(
            stage,
            engine.events,
            engine.variables,
            engine.translations,
            engine.faults,
            engine.logger.get("gui"),
        )
        context.top_flow = lambda: engine.flows.current if "flows" in engine.systems else None
        gui = GUISystem(context, engine.db.assets.files_in, cancel_held_input)
        gui.data.tables = _BoundTables(engine)
        engine.events.on(
            FilesSaved, lambda _: setattr(gui.data, "tables", _BoundTables(engine)), priority=1e8
        )
        return gui

    def cancel_held_input() -> None:
        if "input" in engine.systems:
            engine.input.cancel_held()

    def make_script() -> System:
        from coir.script.system import ScriptSystem

        return ScriptSystem(engine.project.scripts if engine.project else None, engine.seed)

    def make_debugger() -> System:
        from coir.debugger.system import DebuggerSystem

        return DebuggerSystem(make_annex, interactive=on_screen and not engine.db.repeatable)

    def make_annex(assets: Path, viewport: Viewport) -> Annex:
        from coir.engine.annex import Annex

        return Annex(engine, assets, viewport)

    def make_profiler() -> System:
        from coir.debugger.profiler.system import ProfilerSystem

        return ProfilerSystem(engine._meter, engine._set_probe, stage, engine._display)

    def start_profiler(wanted: bool) -> None:
        if wanted and engine.variables["systems.debugger"]:
            engine.get("profiler")

    def make_sound() -> System:
        from coir.db.sounds import SoundManager
        from coir.sound.system import SoundSystem

        return SoundSystem(engine.db.get(SoundManager), stage, "sdl" if on_screen else "null")

    def make_net() -> System:
        from coir.net.system import NetSystem

        return NetSystem(engine._user_dir, lambda sockets: setattr(engine, "_sockets", sockets))

    def make_hot_reload() -> System:
        from coir.engine.hot_reload import HotReloadSystem

        return HotReloadSystem()

    def make_objects() -> System:
        from coir.logic.objects.system import ObjectSystem

        return ObjectSystem(stage)

    stage.objects = lambda: engine.objects
    def make_flows() -> System:
        from coir.logic.flows import FlowSystem

        return FlowSystem(engine)

    def make_facade() -> System:
        from coir.logic.facade import Facade

        return Facade()

    add = engine.systems.add_built_in
    if live and engine.project:
        add("hot_reload", make_hot_reload, ("db",), "app.hot_reload")
    add("input", make_input, ("variables", "scene"), "systems.input")
    add("sound", make_sound, ("variables", "db", "scene"), "systems.sound")
    add("gui", make_gui, ("variables", "scene"), "systems.gui")
    add("net", make_net, ("variables",), "systems.net", lazy=True)
    add("objects", make_objects, ("scene",), lazy=True)
    add("flows", make_flows, ("variables", "scene", "db"), lazy=True)
    add("facade", make_facade, ("variables",), lazy=True)
    add("script", make_script, ("variables",), "systems.script", lazy=True)
    add("profiler", make_profiler, ("variables", "scene"), "systems.debugger", lazy=True)
    engine.variables.gate("debugger.profile", start_profiler)
    add("debugger", make_debugger, ("variables", "scene"), "systems.debugger", "features.debugger")
