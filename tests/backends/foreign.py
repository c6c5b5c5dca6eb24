"""Runs pyglet's code for another system here, against a model of that system."""

import ast
import sys
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pyglet


@cache
def _tree(file):
    return ast.parse((Path(pyglet.__file__).parent / file).read_text("utf-8"))


def borrow(file, names, scope):
    """The functions of these names in one of pyglet's files, with `scope` as their globals."""
    found = {}
    for node in ast.walk(_tree(file)):
        if isinstance(node, ast.FunctionDef) and node.name in names.split():
            node.decorator_list = []
            module = ast.Module([*ast.parse("from __future__ import annotations").body, node], [])
            exec(compile(module, file, "exec"), scope)
            found[node.name] = scope[node.name]
    return found


def pretend(monkeypatch, system, window_class, platform_event_loop):
    """The next window on screen is a `window_class`, and Coir's back end believes that it is on `system`."""
    from coir.backends.pyglet import base, pads, window

    for module in base, pads, window:
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform=system, modules=sys.modules))
    no_pads = SimpleNamespace(push_handlers=id, remove_handlers=id, get_controllers=list)
    monkeypatch.setattr(pyglet, "input", SimpleNamespace(ControllerManager=lambda: no_pads))
    monkeypatch.setattr(pyglet.app, "platform_event_loop", platform_event_loop)
    monkeypatch.setattr(pyglet.window, "Window", window_class)


ON_SCREEN = {"headless": False, "overrides": {"app.backend": "pyglet"}}
