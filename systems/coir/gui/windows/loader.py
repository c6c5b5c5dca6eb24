"""Makes a window and its widgets from a layout."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from coir.core.asset_file import AssetFile
from coir.core.factory import Factory
from coir.core.observable import Model
from coir.gui.context import Context
from coir.gui.markup.blueprint import Blueprint
from coir.gui.markup.library import Layouts
from coir.gui.markup.scope import BindingScope
from coir.gui.windows.root import Window
from coir.gui.windows.window import IWindow, UIWindowByScript
from coir.gui.windows.window_frame import WindowFrame

if TYPE_CHECKING:
    from coir.gui.system import GUISystem


class WindowLoader:
    def __init__(self, gui: GUISystem, context: Context, files_in: Callable[[str], list[AssetFile]]) -> None:
        self.classes: Factory[IWindow] = Factory("window", base=IWindow)
        self.layouts = Layouts(files_in, context.stage.find_asset, context.widgets)
        self._gui = gui
        self._context = context
        self.classes.register("gui.confirm", "coir.gui.windows.dialogs:Confirm")
        self.classes.register("gui.dropdown", "coir.gui.widgets.controls.dropdown:DropdownList")
        self.classes.register("gui.toast", "coir.gui.windows.dialogs:Toast")

    def load(self, name: str, layout: str, args: dict[str, Any]) -> IWindow:
        """Makes the window and its widgets, and runs no hook. If that fails, nothing is left behind."""
        window = self.classes.create(name) if name in self.classes else None
        blueprint = self.layouts.get(layout := (window and window.layout) or layout)
        script = blueprint.attributes.get("script")
        if script and window is not None:
            raise blueprint.place.error(f"{name!r} has both a script and a class", "Keep one of them.")
        window = window or (UIWindowByScript if script else IWindow)()
        window.name, window.engine, window.gui = name, self._gui.engine, self._gui
        window.args, window.data, window._layout_name = args, Model(**args), layout
        self.build(window, blueprint)
        return window

    def build(self, window: IWindow, blueprint: Blueprint) -> Window:
        """Builds the widgets. Only the first build for a window becomes `window.root`."""
        stage = self._context.stage
        frame = WindowFrame(parent=stage.interface)
        try:
            root = Window.__new__(Window)
            vars(window).setdefault("root", root)
            scope = BindingScope(window.data, BindingScope(self._gui.data))
            root._enter_as_root(frame, window, self._context, scope, blueprint.classes, blueprint.attributes)
            blueprint.fill_in(root)
            frame.fit(stage.viewport.visible)
        except BaseException:
            frame.destroy()
            raise
        return root
