"""Finds misspelt hooks, which a run would silently never call."""

from difflib import get_close_matches
from typing import Any

from coir.cli.checks.project_index import ProjectIndex
from coir.core.reading.source import SourceLocation, python_name
from coir.gui.windows.window import IWindow


def known_hooks(index: ProjectIndex) -> list[str]:
    widgets: Any = index.engine.gui.widgets if "gui" in index.engine.systems else ()
    events = (event for tag in widgets for event in getattr(widgets.maker(tag), "events", ()))
    life_cycle = (name for name in vars(IWindow) if name.startswith("on_"))
    return list(dict.fromkeys([*life_cycle, *(f"on_{python_name(event)}" for event in events)]))


def check_unused(index: ProjectIndex, kind: str, name: str, place: SourceLocation, hooks: list[str]) -> None:
    """Reports `name`, a function that no code refers to, if it looks like a hook but is not one."""
    if name in hooks or not (spelled := python_name(name)).startswith("on"):
        return
    events = [hook.removeprefix("on_") for hook in hooks]
    likeness = 0.7 if spelled.startswith("on_") else 1  # "online" is a word, but "onclick" is a typo.
    if near := get_close_matches(spelled[2:].lstrip("_"), events, n=1, cutoff=likeness):
        error = place.error(f"{name} is not a hook, so it is never called", f"Did you mean 'on_{near[0]}'?")
        index.findings.add(kind, place, error)
    elif spelled.startswith("on_"):
        error = place.error(
            f"{name} is not a hook, and nothing calls it", f"The hooks are {', '.join(hooks)}."
        )
        index.findings.add(kind, place, error, "warning")
