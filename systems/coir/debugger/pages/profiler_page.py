"""The base of the pages that show the profiler's figures."""

from collections.abc import Callable, Mapping

from coir.debugger.page import Page
from coir.gui.widget import Widget
from coir.gui.widgets.containers import Column
from coir.gui.widgets.controls.tabs import Tabs

NONE = "\N{EN DASH}"
Refresh = Callable[[], object]
Section = Callable[[Widget], Refresh]
"""Makes its widgets in the given parent, and returns what brings them up to date."""


class ProfilerPage(Page):
    """Only the section that is chosen exists, so only its figures are worked out."""

    def create(self) -> None:
        self.profiler = self.engine.profiler

    def add_sections(self, sections: Mapping[str, Section], parent: Widget) -> None:
        chosen = self.memory.get("section", next(iter(sections)))
        tabs = Tabs(parent=parent, name="sections", classes="choice", items=list(sections), value=chosen)
        body = Column(parent=parent, gap=7, grow=1)

        def build() -> None:
            self.memory["section"] = tabs.value
            body.clear()
            self._refresh_section = sections[tabs.value](body)

        def turn(_: object) -> None:
            build()
            self.update()

        tabs.on("change", turn)
        build()

    def update(self) -> None:
        self._refresh_section()

    def throttled(self, refresh: Refresh) -> Refresh:
        """Wraps an expensive refresh, so that it runs at once and then at most once a second."""
        due = 0.0

        def when_due() -> None:
            nonlocal due
            if (now := self.overlay.world.clock.real_time) >= due:
                due = now + 1
                refresh()

        return when_due


def format_ms(ms: float) -> str:
    return NONE if ms <= 0 else "<0.01" if ms < 0.005 else f"{ms:.2f}" if ms < 100 else f"{ms:,.0f}"


def format_time(ms: float) -> str:
    return f"{ms:.2f} ms" if 0 < ms < 10 and ms % 1 else f"{ms:.1f} ms".replace(".0 ", " ")
