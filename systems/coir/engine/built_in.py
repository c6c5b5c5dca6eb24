"""The systems that a game can do without. One that is switched off, or never used, is not imported."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from coir.core.protocols import FilesSaved
from coir.core.system import System

if TYPE_CHECKING:
    from coir.engine.annex import Annex
    from coir.engine.engine import EngineSystem
    from coir.render.viewport import Viewport

Maker = Callable[["EngineSystem"], System]


def add_built_in_systems(engine: EngineSystem, *, live: bool) -> None:
    """In the order in which they start and update. A lazy one starts when it is first asked for."""

    def add(name: str, make: Maker, requires: tuple[str, ...], *switches: str, lazy: bool = False) -> None:
        engine.systems.add_built_in(name, partial(make, engine), requires, *switches, lazy=lazy)

    engine._stage.objects = lambda: engine.objects
    if live and engine.project:
        add("hot_reload", _make_hot_reload, ("db",), "app.hot_reload")
    add("input", _make_input, ("variables", "scene"), "systems.input")
    add("sound", _make_sound, ("variables", "db", "scene"), "systems.sound")
    add("gui", _make_gui, ("variables", "scene"), "systems.gui")
    add("net", _make_net, ("variables",), "systems.net", lazy=True)
    add("objects", _make_objects, ("scene",), lazy=True)
    add("flows", _make_flows, ("variables", "scene", "db"), lazy=True)
    add("facade", _make_facade, ("variables",), lazy=True)
    add("script", _make_script, ("variables",), "systems.script", lazy=True)
    add("profiler", _make_profiler, ("variables", "scene"), "systems.debugger", lazy=True)
    engine.variables.gate("debugger.profile", partial(_start_profiler, engine))
    add("debugger", _make_debugger, ("variables", "scene"), "systems.debugger", "features.debugger")


def _make_input(engine: EngineSystem) -> System:
    from coir.input.system import InputSystem

    return InputSystem(engine.events, engine.variables, engine._stage)


def _make_gui(engine: EngineSystem) -> System:
    from coir.gui.context import Context
    from coir.gui.system import GUISystem

    context = Context(
        engine._stage,
        engine.events,
        engine.variables,
        engine.translations,
        engine.faults,
        engine.logger.get("gui"),
    )
    context.top_flow = lambda: engine.flows.current if "flows" in engine.systems else None
    gui = GUISystem(context, engine.db.assets.files_in, partial(_cancel_held_input, engine))
    gui.data.tables = _BoundTables(engine)
    engine.events.on(FilesSaved, lambda _: setattr(gui.data, "tables", _BoundTables(engine)), priority=1e8)
    return gui


def _cancel_held_input(engine: EngineSystem) -> None:
    if "input" in engine.systems:
        engine.input.cancel_held()


def _make_script(engine: EngineSystem) -> System:
    from coir.script.system import ScriptSystem

    return ScriptSystem(engine.project.scripts if engine.project else None, engine.seed)


def _make_debugger(engine: EngineSystem) -> System:
    from coir.debugger.system import DebuggerSystem

    return DebuggerSystem(
        partial(_make_annex, engine),
        interactive=engine._display.window.on_screen and not engine.db.repeatable,
    )


def _make_annex(engine: EngineSystem, assets: Path, viewport: Viewport) -> Annex:
    from coir.engine.annex import Annex

    return Annex(engine, assets, viewport)


def _make_profiler(engine: EngineSystem) -> System:
    from coir.debugger.profiler.system import ProfilerSystem

    return ProfilerSystem(engine._meter, engine._set_probe, engine._stage, engine._display)


def _start_profiler(engine: EngineSystem, wanted: bool) -> None:
    if wanted and engine.variables["systems.debugger"]:
        engine.get("profiler")


def _make_sound(engine: EngineSystem) -> System:
    from coir.db.sounds import SoundManager
    from coir.sound.system import SoundSystem

    return SoundSystem(
        engine.db.get(SoundManager), engine._stage, "sdl" if engine._display.window.on_screen else "null"
    )


def _make_net(engine: EngineSystem) -> System:
    from coir.net.system import NetSystem

    return NetSystem(engine._user_dir, lambda sockets: setattr(engine, "_sockets", sockets))


def _make_hot_reload(engine: EngineSystem) -> System:
    from coir.engine.hot_reload import HotReloadSystem

    return HotReloadSystem()


def _make_objects(engine: EngineSystem) -> System:
    from coir.logic.objects.system import ObjectSystem

    return ObjectSystem(engine._stage)


def _make_flows(engine: EngineSystem) -> System:
    from coir.logic.flows import FlowSystem

    return FlowSystem(engine)


def _make_facade(engine: EngineSystem) -> System:
    from coir.logic.facade import Facade

    return Facade()


class _BoundTables:
    """What `{tables.items}` reads in a layout. A game that binds no table imports nothing for them."""

    def __init__(self, engine: EngineSystem) -> None:
        self._engine = engine

    def __getattr__(self, name: str) -> object:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._engine.tables[name].bound
