"""Updates a window after its layout or script file has been saved."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path

from coir.core.lifetime import owned_by
from coir.gui.markup.patch import patch
from coir.gui.widget import Widget
from coir.gui.windows.loader import WindowLoader
from coir.gui.windows.stack import WindowStack
from coir.gui.windows.window import IWindow, UIWindowByScript


def reload_layout(window: IWindow, loader: WindowLoader) -> None:
    """Builds a throwaway copy first, so a layout that cannot be built changes nothing."""
    blueprint = loader.layouts.get(window._layout_name)
    if blueprint is not window.root._blueprint:
        try:
            loader.build(window, blueprint).frame.destroy()
        except Exception:
            loader.layouts.restore(window._layout_name, window.root._blueprint)
            raise
        before = _named_widgets(window)
        patch(window.root, blueprint)
        after = _named_widgets(window)
        if isinstance(window, UIWindowByScript) and any(before.get(n, w) is not w for n, w in after.items()):
            window._script.is_outdated = True  # Its top level may hold a widget that has been replaced.


def reload_script(window: IWindow, stack: WindowStack, paths: Collection[Path]) -> None:
    """A running script takes on the new functions. A script that had failed starts again."""
    if not isinstance(window, UIWindowByScript):
        return
    script = window._script
    may_fix = any(path.suffix.lower() in (".lua", ".xml") for path in paths)
    if script.name == window.root.script and script.enabled:
        if script.reads(paths) or (script.is_outdated and may_fix):
            with stack.loading(window, owned_by(window)):
                script.reload()
    elif not window.root.script:
        script.close()
    elif script.name != window.root.script or not script.error or may_fix:
        script.close()
        with stack.loading(window, owned_by(window)):
            window.on_load()
        if window.is_open:
            window._call("on_open", **window.args)
        if window.is_shown:
            window._call("on_show")
    stack.restack()


def _named_widgets(window: IWindow) -> dict[str, Widget]:
    return {widget.name: widget for widget in window.root.widgets_within() if widget.name}
