"""Chooses the theme's file and scale, and reads it."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

from coir.core.asset_file import AssetFile
from coir.core.errors import CoirError
from coir.gui.context import Context
from coir.gui.style.theme import DEFAULT_THEME, Theme

THEME_DIAGONAL = math.hypot(720, 1280)
"""The diagonal of the design resolution that themes are written for."""


class ThemeLoader:
    """Sets `context.theme`. No file is read before the first window opens."""

    def __init__(self, context: Context, files_in: Callable[[str], list[AssetFile]]) -> None:
        self.in_use = False
        self._context = context
        self._files_in = files_in

    @property
    def needs_rescale(self) -> bool:
        return self.in_use and self._context.theme.scale != self._scale()

    def comes_from(self, paths: tuple[Path, ...]) -> bool:
        return self.in_use and self._own_file() in paths

    def read(self) -> None:
        """A bad entry is reported and skipped. After a bad file, the previous or default theme is used."""
        try:
            self._context.theme = self._theme(self._own_file())
        except CoirError as error:
            self._context.faults.report(error, "reading the theme")
            if not self.in_use:
                self._context.theme = self._theme(None)
        self.in_use = True

    def fall_back_to_default(self) -> None:
        """Uses the default theme, unscaled, if no theme has been read yet."""
        if not self.in_use:
            self._context.theme, self.in_use = Theme([DEFAULT_THEME], 1), True

    def _theme(self, own: AssetFile | None) -> Theme:
        report = partial(self._context.faults.report, doing="reading the theme")
        theme = Theme([DEFAULT_THEME, *filter(None, [own])], self._scale(), report)
        widgets = self._context.widgets
        if own:
            theme.check(map(widgets.maker, widgets))  # type: ignore[arg-type]
        return theme

    def _own_file(self) -> AssetFile | None:
        if name := self._context.variables["gui.theme"]:
            return self._context.stage.find_asset(f"ui/{name.removesuffix('.xml')}.xml")
        return next((path for path in self._files_in("ui") if path.name == "theme.xml"), None)

    def _scale(self) -> float:
        """Follows the configured design resolution, so resizing the window does not change the scale."""
        variables = self._context.variables
        chosen: float = variables["gui.scale"]
        # With no design resolution a unit is a pixel, and text must stay legible in a small window.
        least = 0.01 if variables["app.design.width"] or variables["app.design.height"] else 0.5
        diagonal = math.hypot(*self._context.stage.viewport.design)
        return chosen or max(round(diagonal / THEME_DIAGONAL, 2), least)
