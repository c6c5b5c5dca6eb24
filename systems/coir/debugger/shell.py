"""The overlay's window: a bar, the game's own gauges, the tabs and one page."""

from __future__ import annotations

from collections.abc import Callable
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import numpy as np

from coir.core.errors import BadValueError
from coir.debugger.gauges import Gauges
from coir.debugger.page import Page
from coir.debugger.pages import BUILT_IN, GAUGES
from coir.debugger.widgets.curve import Curve
from coir.debugger.widgets.figures import Figures
from coir.debugger.widgets.icon import Icon
from coir.debugger.widgets.pulse import Pulse
from coir.debugger.widgets.table import Table
from coir.gui.widgets.label import Label
from coir.gui.window import IWindow

if TYPE_CHECKING:
    from coir.debugger.overlay import Overlay

REFRESH = 0.25
PANEL_WIDTH = 440
WIDGETS = Curve, Figures, Icon, Table
"""Those that the theme names."""


class Shell(IWindow):
    """It follows the variables `debugger.size` and `debugger.page`, and its buttons only set them."""

    page: Page | None = None

    def on_open(self, /, **args: Any) -> None:
        self.overlay: Overlay = args["overlay"]
        self.game = self.overlay.engine
        bar = self["bar"]
        self._pulse = Pulse(parent=bar, name="pulse", grow=1)
        self._sizes = [self._icon(name, self._resize) for name in ("strip", "full")]
        self._icon("close", lambda _: self.game.variables.override("debugger.visible", False))
        self._gauges = Gauges(self["gauges"], self.overlay.readings, small=True)
        self["tabs"].on("change", lambda tabs: self.game.variables.override("debugger.page", tabs.value))
        self._arranged_for: object = None
        self._shown: tuple[str, object] | None = None
        self._page_due = self._bar_due = 0.0
        self.on_update(0)

    def on_update(self, dt: float) -> None:
        """The bar and the page take turns, so that no frame pays for both."""
        size, now = self.game.variables["debugger.size"], self.engine.clock.real_time
        if (size, self.engine.viewport) != self._arranged_for:
            self._arrange(size)
        self.overlay.readings.sample()
        self._turn_to(None if size == "strip" else self.game.variables["debugger.page"])
        if now >= self._bar_due:
            self._bar_due, self._page_due = now + REFRESH, min(self._page_due, now + REFRESH / 2)
            self._show_bar()
        elif now >= self._page_due and (page := self.page):
            self._page_due = now + REFRESH
            self._run(page.update)

    def _icon(self, symbol: str, clicked: Callable[[Icon], object]) -> Icon:
        icon = Icon(parent=self["bar"], name=symbol, symbol=symbol)
        icon.on("click", clicked)
        return icon

    def _resize(self, icon: Icon) -> None:
        self.game.variables.override("debugger.size", icon.symbol)

    def _arrange(self, size: str) -> None:
        """The panel takes the bottom of an upright screen, and the right of a wide one."""
        panel, screen = self["panel"], self.engine.viewport.safe
        self._arranged_for, self._bar_due = (size, self.engine.viewport), 0
        panel.classes = size
        if size == "strip":
            panel.anchor, panel.width, panel.height = "top", min(screen.width - 8, PANEL_WIDTH), None
        elif size == "full":
            panel.anchor, panel.width, panel.height = "fill", None, None
        elif screen.width < screen.height:
            panel.anchor, panel.width, panel.height = "fill-bottom", None, round(screen.height * 0.62)
        else:
            panel.anchor, panel.width, panel.height = "fill-right", min(screen.width, PANEL_WIDTH), None
        self["tabs"].visible = self["page"].visible = size != "strip"
        for icon in self._sizes:
            icon.symbol = "panel" if icon.name == size else icon.name
        self.overlay.annex.stage.settle()

    def _show_bar(self) -> None:
        stats, costs = self.game._meter.stats(), np.array(self.overlay.costs)
        work = np.array(stats["frame_ms"])
        if shared := min(len(work), len(costs)):
            work[-shared:] = np.maximum(work[-shared:] - costs[-shared:], 0)
        budget_ms = 1000 / self.game.variables["app.frame_rate"]
        self._pulse.show(f"{min(stats['fps'], 9999):.0f} fps", work, self.overlay.cost_ms, budget_ms)
        self["gauges"].visible = self._shown is None and bool(self.overlay.readings)
        if self["gauges"].visible:
            self._gauges.show()
        unread = self.overlay.unread_faults
        items = [
            {"value": name, "text": f"{name} {unread}!" if name == "Events" and unread else name}
            for name in self._pages()
        ]
        if items != self["tabs"].items:
            self["tabs"].items = items

    def _pages(self) -> dict[str, type | str]:
        added = {name: added.value for name, added in self.game.debugger.pages.items()}
        return {**BUILT_IN, **(GAUGES if self.overlay.readings else {}), **added}

    def _turn_to(self, wanted: str | None) -> None:
        pages = self._pages()
        name = wanted and next(
            (name for name in pages if name.casefold() == wanted.casefold()), next(iter(pages))
        )
        if (shown := None if name is None else (name, pages.get(name))) == self._shown:
            return
        self._shown, self.page = shown, None
        self["page"].clear()
        if name:
            self["tabs"].value = name
            self._run(lambda: self._create(name, pages[name]))

    def _create(self, name: str, given: type | str) -> None:
        kind = resolve_name(given) if isinstance(given, str) else given
        if not (isinstance(kind, type) and issubclass(kind, Page)):
            raise BadValueError(f"{kind!r} is not a page", "Give a subclass of coir.debugger.Page.")
        self.page = page = kind(self.overlay, name, self["page"])
        page.create()
        page.update()

    def _run(self, work: Callable[[], object]) -> None:
        """A page that fails is reported once, and stays closed until it is chosen again."""
        try:
            work()
        except Exception as error:
            self.page = None
            self["page"].clear()
            Label(parent=self["page"], classes="note", text="This page has failed. Its fault is in the log.")
            self.game.faults.report(error, "showing a page of the debugger")
