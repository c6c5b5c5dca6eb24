"""The overlay's window: a bar, the tabs and one page, or else a strip."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from coir.core.errors import BadValueError
from coir.core.kinds import Vector
from coir.debugger.gauges import Gauges
from coir.debugger.page import Page
from coir.debugger.pages import BUILT_IN, GAUGES
from coir.debugger.widgets.curve import Curve
from coir.debugger.widgets.figures import Figures
from coir.debugger.widgets.icon import Icon
from coir.debugger.widgets.pulse import Pulse
from coir.debugger.widgets.table import Table
from coir.gui.widgets.text.label import Label
from coir.gui.windows.window import IWindow

if TYPE_CHECKING:
    from coir.debugger.overlay import Overlay

REFRESH = 0.25
PANEL_WIDTH, PANEL_SHARE = 440, 0.62
WIDGETS = Curve, Figures, Icon, Table
"""The widget classes that the overlay's theme refers to."""


class Shell(IWindow):
    """The panel follows the `debugger` variables. Its buttons only set those variables."""

    page: Page | None = None

    def on_open(self, /, **args: Any) -> None:
        self.overlay: Overlay = args["overlay"]
        self.game, time_controls = self.overlay.engine, self.overlay.time_controls
        self._memory = self.overlay.memory.setdefault("", {})
        self._pulse = Pulse(parent=self["bar"], name="pulse", grow=1)
        self._pulse.dragged = self._drag
        self._pause = self._icon("pause", lambda _: time_controls.pause(not time_controls.paused))
        self._icon("step", lambda _: time_controls.step())
        self._sizes = [
            self._icon(size, lambda icon: self._set("size", icon.symbol)) for size in ("strip", "full")
        ]
        self._icon("close", lambda _: self._set("visible", False))
        self._gauges = Gauges(self["gauges"], self.overlay.readings, small=True)
        self["tabs"].on("change", lambda tabs: self._set("page", tabs.value))
        self["error"].on("click", lambda _: self.overlay.open_errors())
        self._shown: tuple[str, type | str] | None = None
        self._due, self._pages_turn = 0.0, False
        self._followed: object = None
        self.on_update(0)

    def on_update(self, dt: float) -> None:
        """The bar and the page take turns, so that no frame pays for both."""
        now, variables, time = self.engine.clock.real_time, self.game.variables, self.overlay.time_controls
        self.overlay.readings.sample(self.game.clock.frame)
        state = variables["debugger.size"], variables["debugger.page"], time.paused, time.speed
        if changed := (state, self.engine.viewport) != self._followed:
            self._followed = state, self.engine.viewport
            self._arrange()
        elif now < self._due:
            return
        self._due, self._pages_turn = now + REFRESH / 2, not (changed or self._pages_turn)
        if not self._pages_turn:
            self._show_tabs()
            self._show_bar()
        elif self.page:
            self._run(self.page.update)

    def _set(self, name: str, value: object) -> None:
        self.game.variables.override(f"debugger.{name}", value)

    def _icon(self, symbol: str, clicked: Callable[[Icon], object]) -> Icon:
        icon = Icon(parent=self["bar"], name=symbol, symbol=symbol)
        icon.on("click", clicked)
        return icon

    def _drag(self, point: Vector) -> None:
        """The strip follows the finger. The panel goes to the half of the screen that the finger is in."""
        screen, size = self.engine.viewport.safe, self.game.variables["debugger.size"]
        if size == "strip":
            self._memory["drop"] = screen.top - point[1] - self._pulse.height / 2
        elif screen.width < screen.height:
            self._memory["edge"] = "top" if point[1] > screen.top - screen.height / 5 else "bottom"
        else:
            self._memory["side"] = "left" if point[0] < screen.center[0] - PANEL_WIDTH / 4 else "right"
        self._arrange()

    def _arrange(self) -> None:
        """The panel takes the bottom of an upright screen, and the right of a wide one."""
        panel, screen, size = self["panel"], self.engine.viewport.safe, self.game.variables["debugger.size"]
        panel.classes, panel.margin, panel.width, panel.height = size, 0, None, None
        if size == "strip":
            drop = round(min(max(self._memory.get("drop", 0), 4), screen.height - 44))
            panel.anchor, panel.width, panel.margin = "top", min(screen.width - 8, PANEL_WIDTH), (drop, 0, 0)
        elif size == "full":
            panel.anchor = "fill"
        elif screen.width < screen.height:
            panel.anchor = f"fill-{self._memory.get('edge', 'bottom')}"
            panel.height = round(screen.height * PANEL_SHARE)
        else:
            panel.anchor = f"fill-{self._memory.get('side', 'right')}"
            panel.width = min(screen.width, PANEL_WIDTH)
        self["tabs"].visible = self["page"].visible = size != "strip"
        for icon in self._sizes:
            icon.symbol = "panel" if icon.name == size else icon.name
        self.overlay.world.stage.settle()

    def _show_bar(self) -> None:
        game, time_controls = self.game, self.overlay.time_controls
        stats = game.meter.stats()
        frame_ms, own_ms = stats["frame_ms"], game.meter.debugger_ms
        if "profiler" in game.systems and game.profiler.measuring and game.profiler.frame_ms:
            frame_ms, own_ms = game.profiler.frame_ms[-len(frame_ms) :], game.profiler.debugger_ms
        speed = time_controls.speed
        rate = f"{min(stats['fps'], 9999):.0f} fps" if speed == 1 else f"{speed:g}\u00d7"
        budget_ms = 1000 / game.variables["app.frame_rate"]
        self._pulse.show("Paused" if time_controls.paused else rate, frame_ms, own_ms, budget_ms)
        self["error"].text = "".join(self.overlay.errors[:1])
        self["error"].visible = bool(self.overlay.errors)
        self._pause.symbol = "play" if time_controls.paused else "pause"
        self._gauges.parent.visible = self._shown is None and bool(self.overlay.readings)
        if self._gauges.parent.visible:
            self._gauges.show()

    def _show_tabs(self) -> None:
        added = {name: added.value for name, added in self.game.debugger.pages.items()}
        pages = {**BUILT_IN, **(GAUGES if self.overlay.readings else {}), **added}
        wanted, tabs = self.game.variables["debugger.page"].strip().casefold(), self["tabs"]
        name = next((name for name in pages if name.casefold() == wanted), next(iter(pages)))
        if (items := tuple(pages)) != tabs.items:
            tabs.items = items
        tabs.value = name
        if (shown := (name, pages[name]) if tabs.visible else None) != self._shown:
            self._shown, self.page = shown, None
            self["page"].clear()
            if shown:
                self._run(partial(self._create, *shown))
        for index, title in enumerate(items):
            classes = "tab main alarmed" if title == "Events" and self.overlay.unread_errors else "tab main"
            if (tab := tabs.tab_at(index)).classes != classes:
                tab.classes = classes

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
            Label(
                parent=self["page"], classes="failed", text="This page has failed. Its fault is in the log."
            )
            self.game.faults.report(error, "showing a page of the debugger")
