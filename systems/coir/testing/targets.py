"""Finds what a test names, and says why a player could not touch it."""

from typing import cast

from coir.core.errors import UnknownNameError
from coir.core.kinds import Vector
from coir.engine.engine import EngineSystem
from coir.gui.widget import Widget
from coir.gui.windows.window import IWindow
from coir.gui.windows.window_frame import WindowFrame
from coir.scene.access import lineage_of, stage_of
from coir.scene.nodes.node import Node


class TargetNotFoundError(UnknownNameError, AssertionError):
    """No widget or node has that path: it is misspelt, or its window is not open."""


def find(engine: EngineSystem, path: str) -> Node:
    """The widget at `path` in an open window, or else the scene node at that path."""
    windows = engine.windows
    try:
        if not any(f"{path}/".startswith(f"{window.name}/") for window in windows):
            return _scene_node(engine, path, windows)
        engine.stage.settle()  # A list builds its rows when it is laid out.
        found: IWindow | Node = engine.gui[path]
        return found.root if isinstance(found, IWindow) else found
    except UnknownNameError as error:
        try:
            return cast(Node, engine.scene.find(path))
        except UnknownNameError:
            raise TargetNotFoundError(f"{path!r} was not found: {error.cause}", error.remedy) from None


def _scene_node(engine: EngineSystem, path: str, windows: list[IWindow]) -> Node:
    first = path.partition("/")[0]
    try:
        engine.scene.find(first)
    except UnknownNameError as error:
        names = ", ".join(window.name for window in windows) or "none"
        cause = f"the scene has no node {first!r}, and a window of that name is closed (open: {names})"
        raise UnknownNameError(cause, error.remedy) from None
    return cast(Node, engine.scene.find(path))


def middle(node: Node) -> Vector:
    """The node's centre on the screen, in design units."""
    stage_of(node).settle()
    if isinstance(node, Widget):
        return node.to_screen((0, 0))
    (width, height), (anchor_x, anchor_y) = node.size, node.anchor
    return node.to_screen((width * (0.5 - anchor_x), height * (0.5 - anchor_y)))


def describe(node: Node) -> str:
    if isinstance(node, WindowFrame):
        return f"the modal window {node.root.window.name!r}"
    if not isinstance(node, Widget):
        return repr(node)
    tag, window = type(node).__name__, node.window.name
    if node.name:
        return f"<{tag} '{window}/{node.name}'>"
    line = f", line {node.source.line} of {node.source.path.name}" if node.source else ""
    return f"<{tag} in {window!r}{line}>"


def why_not_drawn(node: Node) -> str | None:
    """Why the node is not drawn at all, or None if it is."""
    if isinstance(node, Widget) and not node.window.is_open:
        return f"its window {node.window.name!r} is closed"
    if not node.alive:
        return "it is destroyed"
    if isinstance(node, Widget) and not node.window.is_shown:
        pushed = [window for window in node.window.gui.windows if window.is_pushed]
        above = next(window for window in pushed if window.root.frame.z > node.window.root.frame.z)
        return f"it is covered by the pushed window {above.name!r}"
    if not node.shown:
        outermost = [above for above in lineage_of(node) if not above.shown][-1]
        return "it is hidden" if outermost is node else f"it is inside {describe(outermost)}, which is hidden"
    return None


def why_out_of_view(node: Node) -> str | None:
    """Why the node's centre cannot be seen, or None if it can."""
    x, y = point = middle(node)
    bounds = node.world_bounds
    if not (bounds.width and bounds.height):
        return "it has no size"
    if not stage_of(node).viewport.visible.contains(point):
        return f"it is off screen, at ({x:g}, {y:g})"
    if not node.hit_test(point):
        clipping = [above for above in lineage_of(node)[1:] if above.clip and not above.hit_test(point)]
        return f"it is clipped by {describe(clipping[-1])}" if clipping else "it has no size"
    return None


def why_blocked(engine: EngineSystem, node: Node) -> str | None:
    """Why a touch on the node's visible centre would not reach it, or None if it would."""
    if isinstance(node, Widget) and "disabled" in node.states:
        disabled = next(widget for widget in node.lineage() if not widget.enabled)
        return (
            "it is disabled" if disabled is node else f"it is inside {describe(disabled)}, which is disabled"
        )
    point = middle(node)
    for taker in engine.input.swallowing_nodes(point):
        if isinstance(taker, WindowFrame):
            taker = taker.root.widget_at(point) or taker
        if node not in lineage_of(taker) and stage_of(node).topmost_first([node, taker])[0] is taker:
            return f"it is covered by {describe(taker)}"
    return None
