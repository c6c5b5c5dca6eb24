"""Finds the plugins that a game has switched on. If there are none, no installed package is searched."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from coir.core.errors import ConfigError, suggest
from coir.variables import VariableSystem

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint, EntryPoints

    from coir.engine.engine import EngineSystem

GROUP = "coir.plugins"


def load_plugins(engine: EngineSystem) -> tuple[str, ...]:
    """Calls each plugin's `plug(engine)`, and returns their names."""
    points = switched_on(engine.variables)
    for point in points:
        engine.variables.parsed(f"plugins.{point.name}", partial(_imported, point))(engine)
    return tuple(point.name for point in points)


def switched_on(variables: VariableSystem) -> list[EntryPoint]:
    """The entry points of the enabled plugins, in the order of their variables. None is imported."""
    if not (names := [name for name, on in variables.group("plugins").items() if on]):
        return []
    from importlib.metadata import entry_points

    installed = entry_points(group=GROUP)
    return [variables.parsed(f"plugins.{name}", partial(_named, name, installed)) for name in names]


def _named(name: str, installed: EntryPoints, _: bool) -> EntryPoint:
    found = list(installed.select(name=name))
    if not found:
        remedy = suggest(name, installed.names, "Install its package, or switch it off.")
        raise ConfigError(f"No plugin named {name!r} is installed", remedy)
    if found[1:]:
        packages = " and ".join(sorted(point.dist.name for point in found if point.dist))
        raise ConfigError(f"{packages} each have a plugin named {name!r}", "Uninstall all but one.")
    return found[0]


def _imported(point: EntryPoint, _: bool) -> Callable[[EngineSystem], object]:
    try:
        plug: Any = import_module(point.module)
    except ModuleNotFoundError as error:
        cause = f"The plugin needs the module {error.name!r}, which is missing"
        raise ConfigError(cause, "Install the plugin again, with its dependencies.") from None
    for name in (point.attr or "").split("."):
        plug = getattr(plug, name, None)
    if not callable(plug):
        remedy = f'In its pyproject.toml, write {point.name} = "{point.module}:plug".'
        raise ConfigError(f"The plugin's entry point, {point.value!r}, is not a function", remedy)
    return plug  # type: ignore[no-any-return]
