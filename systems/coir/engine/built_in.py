"""The systems that a game can do without. One that is switched off, or never used, is not imported."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from coir.core.lifetime import Owner
from coir.core.phases import EventPhase
from coir.core.protocols import FilesSaved, Translator
from coir.core.system import System
from coir.engine.world import World

if TYPE_CHECKING:
    from coir.engine.engine import EngineSystem
    from coir.gui.system import GUISystem

Maker = Callable[["EngineSystem"], System]


def add_built_in_systems(engine: EngineSystem, *, live: bool) -> None:
    """Adds them in the order in which they start and update. A lazy one starts when it is first used."""

    def add(name: str, make: Maker, requires: tuple[str, ...], *switches: str, lazy: bool = False) -> None:
        engine.systems.add_built_in(name, partial(make, engine), requires, *switches, lazy=lazy)

    engine.stage.objects = lambda: engine.objects
    if live and engine.project:
        add("hot_reload", _make_hot_reload, ("db",), "app.hot_reload")
    add("input", make_input, ("variables", "scene"), "systems.input")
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


def make_input(world: World) -> System:
    from coir.input.system import InputSystem

    return InputSystem(world.events, world.variables, world.stage)


def make_gui(
    world: World, translator: Translator, log: str, top_flow: Callable[[], Owner | None]
) -> GUISystem:
    """`top_flow` gives the owner of a window that opens now."""
    from coir.gui.context import Context
    from coir.gui.system import GUISystem

    def cancel_held_input() -> None:
        if "input" in world.systems:
            world.input.cancel_held()

    context = Context(
        world.stage, world.events, world.variables, translator, world.faults, world.logger.get(log)
    )
    context.top_flow = top_flow
    return GUISystem(context, world.db.assets.files_in, cancel_held_input)


def _make_gui(engine: EngineSystem) -> System:
    def bind_tables(_: object = None) -> None:
        gui.data.tables = _BoundTables(engine)

    gui = make_gui(
        engine,
        engine.translations,
        "gui",
        lambda: engine.flows.current if "flows" in engine.systems else None,
    )
    bind_tables()
    engine.events.on(FilesSaved, bind_tables, phase=EventPhase.GUI)
    return gui


def _make_script(engine: EngineSystem) -> System:
    from coir.script.system import ScriptSystem

    return ScriptSystem(engine.project.scripts if engine.project else None, engine.seed)


def _make_debugger(engine: EngineSystem) -> System:
    """The debugger is built on the engine, as a plugin is, so the engine knows it only by name."""
    debugger: System = resolve_name("coir.debugger.system:DebuggerSystem")(engine)
    return debugger


def _make_profiler(engine: EngineSystem) -> System:
    from coir.profiler.system import ProfilerSystem

    return ProfilerSystem(engine.stage, engine.display, engine.meter, engine.set_call_profiler)


def _start_profiler(engine: EngineSystem, wanted: bool) -> None:
    if wanted and engine.variables["systems.debugger"]:
        engine.get("profiler")


def _make_sound(engine: EngineSystem) -> System:
    from coir.db.managers.sounds import SoundManager
    from coir.sound.system import SoundSystem

    return SoundSystem(
        engine.db.get(SoundManager),
        engine.stage,
        engine.events,
        engine.variables,
        engine.inbox,
        engine.platform,
        engine.faults,
        engine.logger.get("sound"),
        default_device="sdl" if engine.display.window.on_screen else "null",
        has_project=engine.project is not None,
    )


def _make_net(engine: EngineSystem) -> System:
    from coir.backends.transports import built_in_transports
    from coir.net.system import NetSystem

    return NetSystem(engine.user_dir, engine.schedule, built_in_transports())


def _make_hot_reload(engine: EngineSystem) -> System:
    from coir.engine.hot_reload import HotReloadSystem

    assets, scripts = engine.db.assets, [engine.project.scripts] if engine.project else []
    return HotReloadSystem(engine.ports.watching, lambda: [*assets.paths, *scripts], engine.inbox)


def _make_objects(engine: EngineSystem) -> System:
    from coir.logic.objects.system import ObjectSystem

    return ObjectSystem(engine.stage, engine, engine.db.assets, engine.logger.get("objects"))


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
