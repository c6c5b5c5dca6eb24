"""Makes the game's registering and loading calls whose arguments are constant, without running `main`."""

import ast
from collections.abc import Mapping
from contextlib import suppress
from operator import attrgetter

from coir.cli.checks.assets import match_case
from coir.cli.checks.client import UNKNOWN, Module, name_suffix
from coir.cli.checks.project_index import ProjectIndex, folded
from coir.core.errors import CoirError, NameTakenError
from coir.gui.widget import Widget
from coir.logic.objects.component import Component
from coir.scene.nodes.node import Node

_CALLS = {
    "assets.add_path": ("db.assets.add_path", "search path"),
    "kinds.add": ("db.kinds.add", "asset kind"),
    "variables.declare": ("variables.declare", "declaration"),
    "gui.register_widget": ("gui.register_widget", "widget"),
    "widgets.register": ("gui.widgets.register", "widget"),
    "gui.register": ("gui.register", "window"),
    "window_classes.register": ("gui.register", "window"),
    "objects.register": ("objects.register", "component"),
    "prefabs.register": ("objects.register", "component"),
    "components.register": ("objects.prefabs.components.register", "component"),
    "nodes.register": ("objects.prefabs.nodes.register", "component"),
    "tables.load": ("tables.load", "table"),
    "tables.load_all": ("tables.load_all", "table"),
}
"""By the call's suffix: the engine's method, and what it adds. The calls are made in this order."""


def register_all(index: ProjectIndex, modules: list[Module]) -> None:
    calls = [(name_suffix(call.func), module, call) for module in modules for call in module.calls]
    for wanted, (method, adds) in _CALLS.items():
        if "gui" in index.engine.systems or not method.startswith("gui."):
            for module, call in ((module, call) for suffix, module, call in calls if suffix == wanted):
                _make_call(index, module, call, method, adds)
    # If some arguments were computed, any class of the game may have been registered.
    for cls in (cls for module in modules for cls in module.classes):
        if issubclass(cls, Widget):
            if "widget" in index.open_ended:
                index.engine.gui.widgets.register(cls, repeated="keep")
        elif issubclass(cls, Component | Node) and "component" in index.open_ended:
            with suppress(CoirError):
                index.engine.objects.register(cls)


def _make_call(index: ProjectIndex, module: Module, call: ast.Call, method: str, adds: str) -> None:
    arguments, place = [module.value_of(node) for node in call.args], module.place_of(call)
    keywords = {keyword.arg or "": module.value_of(keyword.value) for keyword in call.keywords}
    first = arguments[0] if arguments else UNKNOWN
    if adds == "window":
        index.add_reference("window", first, place)
    if "" in keywords or any(value is UNKNOWN for value in (first, *arguments, *keywords.values())):
        index.supply(adds, first if adds == "window" else None)  # A window's class may name another layout.
        return
    if adds == "table":
        keywords["strict"] = True
        for name in first if isinstance(first, Mapping) else [first]:
            index.supply("table", folded(str(name).partition("#")[0]))
    try:
        attrgetter(method)(index.engine)(*arguments, **keywords)
    except Exception as error:
        if adds == "table":
            index.findings.add("table", place, error)
        elif adds == "search path" or not isinstance(error, CoirError):
            index.open_ended.add(adds)  # A folder not yet downloaded, or a call that is not Coir's.
        elif not isinstance(error, NameTakenError):  # The two calls may be in different branches.
            index.findings.add("python", place, error)
    if adds == "search path":
        match_case(index)
