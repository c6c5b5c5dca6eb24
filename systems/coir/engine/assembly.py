"""Builds the systems that every engine has, and hands each what it needs."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from coir import logger
from coir.core.clock import Clock
from coir.core.errors import BadValueError
from coir.core.kinds import comma_list
from coir.core.phases import EventPhase
from coir.core.protocols import FilesSaved, LanguageChanged
from coir.core.system import System, system_name
from coir.db import Assets, DBSystem, ImageManager, TranslationManager
from coir.engine.display import Display, Resized
from coir.engine.registry import Registry, SystemEntry
from coir.platform.ports import Ports
from coir.platform.watching import NullWatching
from coir.render.viewport import Viewport
from coir.scene.stage import Stage
from coir.text.font_book import FontBook
from coir.variables import VariableSystem

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem

S = TypeVar("S", bound=System)

ENGINE_DEFAULTS = Path(__file__).with_name("defaults.xml")
DEFAULTS = (ENGINE_DEFAULTS, logger.DEFAULTS)


def default_ports() -> Ports:
    """The desktop's. They are imported only here, so an engine that is given others never loads them."""
    from coir.backends.desktop.ports import desktop_ports

    return desktop_ports()


def start_fixed(registry: Registry, system: S) -> S:
    """Starts a system that others refer to directly, and that therefore cannot be replaced or removed."""
    kind = type(system)
    registry.add(SystemEntry(system_name(kind), lambda: system, system.requires, kind, fixed=True))
    registry.reconcile()
    return system


def make_variables(
    engine: EngineSystem, user_dir: Path | None, overrides: Mapping[str, object], *, live: bool
) -> VariableSystem:
    return VariableSystem(
        engine.events,
        engine.logger.get("variables"),
        engine.faults,
        engine.inbox,
        config=engine.config,
        storage=engine.ports.storage,
        user_dir=user_dir,
        environ=os.environ,
        overrides=overrides,
        watching=engine.ports.watching if live else NullWatching(),
    )


def find_user_dir(engine: EngineSystem, overrides: Mapping[str, object]) -> Path | None:
    """`app.id` names the folder that saved variables come from, so it is read before them."""
    if engine.project is None:
        return None
    unsaved = make_variables(engine, None, overrides, live=False)
    unsaved.start()
    try:
        app_id = unsaved.parsed("app.id", folder_name)
        title = "" if unsaved.source("app.title") == "default" else unsaved["app.title"]
        return engine.ports.storage.user_folder(app_id, engine.project.root, title)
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
        jobs=engine.ports.jobs,
        faults=engine.faults,
        log=engine.logger.get("db"),
        repeatable=repeatable,
    )

    def add_paths(listed: str) -> None:
        for path in reversed(comma_list(listed)):
            db.assets.add_path(path)

    def follow_screen(_: object = None) -> None:
        db.assets.density = engine.variables["app.asset_density"] or display.viewport.scale

    engine.variables.parsed("app.asset_paths", add_paths)
    follow_screen()
    engine.events.on(Resized, follow_screen, phase=EventPhase.SYSTEMS, owner=db)
    engine.variables.watch("app.asset_density", follow_screen, owner=db)
    images = db.add(ImageManager())
    images.keep_unused(engine.variables["app.unused_image_mb"])
    engine.variables.watch("app.unused_image_mb", images.keep_unused, owner=db)
    return db


def make_translations(engine: EngineSystem) -> TranslationManager:
    translations = engine.db.add(
        TranslationManager(engine.events, engine.variables, engine.faults, lambda: engine.platform.locale)
    )
    engine.stage.set_language(translations.language)
    return translations


def make_stage(db: DBSystem, fonts: FontBook, clock: Clock, viewport: Viewport) -> Stage:
    return Stage(
        atlas=db.atlas,
        meshes=db.meshes,
        images=db.get(ImageManager),
        resources=db.resources,
        find_asset=db.assets.file,
        fonts=fonts,
        events=db.events,
        gates=db.variables,
        clock=clock,
        faults=db.faults,
        viewport=viewport,
    )


class SceneSystem(System):
    """Orders the stage among the systems: nodes end after the game's systems, and before their images."""

    requires = ("render", "db")

    def __init__(self, engine: EngineSystem, display: Display) -> None:
        fonts = FontBook(engine.db.assets.file, engine.db.resources, engine.logger.get("text"))
        engine.variables.follow("text.fonts", fonts.find_all, fonts.set_fallbacks, owner=self)
        engine.variables.follow("text.system_fonts", bool, fonts.set_use_system, owner=self)
        self.stage = make_stage(engine.db, fonts, engine.clock, display.viewport)
        engine.events.on(
            LanguageChanged,
            lambda now: self.stage.set_language(now.language),
            phase=EventPhase.SYSTEMS,
            owner=self,
        )
        engine.events.on(
            FilesSaved,
            lambda saved: self.stage.follow_reload(engine.db.reload(saved.paths)),
            phase=EventPhase.SYSTEMS,
            owner=self,
        )
        engine.events.on(
            Resized, lambda resized: self.stage.fit(resized.viewport), phase=EventPhase.SYSTEMS, owner=self
        )

    def stop(self) -> None:
        self.stage.close()

    def stats(self) -> dict[str, int]:
        return self.stage.stats()
