"""The Logic page: where a frame's time goes."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from coir.core.errors import UsageError
from coir.debugger.pages.profiler_page import NONE, ProfilerPage, Refresh, Section, format_ms, format_time
from coir.debugger.palette import AMBER, DIM, GREEN, RED
from coir.debugger.widgets.curve import Curve, Series
from coir.debugger.widgets.figures import Figures
from coir.debugger.widgets.marks import format_bytes, format_number
from coir.debugger.widgets.table import Field, Table
from coir.debugger.widgets.timeline import COLORS, Timeline
from coir.gui.widget import Widget
from coir.gui.widgets.containers import Column, Row
from coir.gui.widgets.controls.button import Button
from coir.gui.widgets.controls.toggles import Switch
from coir.gui.widgets.text.label import Label
from coir.profiler.history import FRAMES
from coir.profiler.system import Cost
from coir.profiler.timeline import SlowFrame, TimeSpan

_POOLED = 5
"""Each point of the curve shows the slowest of this many frames."""
_MS, _WORST = Field("ms", 44, format_ms, bar=True), Field("worst", 44, format_ms)
_PLACE = Field("where", 96, align=0, color=DIM)
_ROOM_FOR_PLACES = 420


class LogicPage(ProfilerPage):
    def create(self) -> None:
        super().create()
        self.profiler.measure(owner=self)
        is_roomy = self.overlay.world.viewport.safe.width >= _ROOM_FOR_PLACES
        self._place = _PLACE if is_roomy else Field("", 0.1, lambda place: "")
        self._overview = Column(parent=self.root, gap=7, grow=1)
        self._opened = Column(parent=self.root, gap=7, grow=1, visible=False)
        self._figures = Figures(parent=self._overview, name="percentiles")
        sections: dict[str, Section] = {
            "Systems": self._systems,
            "Listeners": partial(
                self._functions, self.profiler.listeners, self._place, "No listener has run yet"
            ),
            # Every script has the same hooks, so only the place tells them apart.
            "Lua": partial(self._functions, self.profiler.lua_functions, _PLACE, "No script has run yet"),
            "Objects": self._objects,
            "GC": self._collections,
            "Slow": self._slow_frames,
        }
        self.add_sections(sections, self._overview)

    def update(self) -> None:
        if self._overview.visible:
            limit, captions = self.profiler.slow_ms, ("median", "95%", "99%", "worst")
            times = dict(zip(captions, self.profiler.percentiles(), strict=True))
            colors = {name: RED if ms > limit else AMBER for name, ms in times.items() if ms > limit * 0.75}
            self._figures.show(
                {name: format_time(ms) if self.profiler.frame_ms else NONE for name, ms in times.items()},
                colors,
            )
            super().update()

    def _systems(self, parent: Widget) -> Refresh:
        curve = Curve(parent=parent, title="Work in a frame", samples=FRAMES // _POOLED, height=96)
        table = Table(Field("part of the frame"), _MS, _WORST, parent=parent, name="systems", grow=1)

        def refresh() -> None:
            frames = np.array(self.profiler.frame_ms)
            pooled = frames[len(frames) % _POOLED :].reshape(-1, _POOLED).max(axis=1)
            curve.show(Series(pooled, color=GREEN), spelled=format_time)
            table.show([(cost.name, cost.ms, cost.worst_ms) for cost in self.profiler.systems()])

        return refresh

    def _functions(
        self, costs: Callable[[], list[Cost]], where: Field, empty: str, parent: Widget
    ) -> Refresh:
        calls = Field("calls", 44, lambda calls: format_number(calls or NONE))
        table = Table(Field("function"), where, calls, _MS, _WORST, parent=parent, name="functions", grow=1)
        table.empty, table.tint = empty, lambda row: RED if row[4] > self.profiler.slow_ms else None
        detail = self.note("Time in the average frame, without the listeners that it sets off.", parent)

        def describe(_: object) -> None:
            name, place, *_, cause = table.picked
            table.marked = lambda row: row[:2] == (name, place)
            detail.text = f"{name} at {place}" + (f", for {cause}" if cause else "")

        table.on("pick", describe)
        return lambda: table.show(
            [(*cost[:2], cost.calls, cost.ms, cost.worst_ms, cost.cause) for cost in costs()]
        )

    def _objects(self, parent: Widget) -> Refresh:
        fields = Field("class"), Field("count", 52, bar=True), Field("size", 60, format_bytes)
        table = Table(*fields, Field("update ms", 62, format_ms), parent=parent, name="objects", grow=1)
        table.empty = "The scene is empty"
        return self.throttled(lambda: table.show(self.profiler.objects()))

    def _collections(self, parent: Widget) -> Refresh:
        fields = Field("generation"), Field("pauses", 48), Field("freed", 56)
        totals = Table(*fields, Field("total ms", 52, format_ms, bar=True), _WORST, parent=parent, name="gc")
        fields = Field("longest pauses"), Field("generation", 64), Field("freed", 56)
        longest = Table(*fields, _MS, parent=parent, grow=1, empty="The collector has not run")

        def refresh() -> None:
            pauses, rows = self.profiler.gc_pauses(), []
            for generation, name in enumerate(("0, young", "1, middle", "2, everything")):
                ms = [pause.ms for pause in pauses if pause.generation == generation]
                freed = sum(pause.collected for pause in pauses if pause.generation == generation)
                rows.append((name, len(ms), freed, sum(ms), max(ms, default=0)))
            totals.show(rows)
            pauses = sorted(pauses, key=lambda pause: -pause.ms)[:20]
            longest.show([(f"in frame {p.frame:,}", p.generation, p.collected, p.ms) for p in pauses])

        return refresh

    def _slow_frames(self, parent: Widget) -> Refresh:
        variables, profiler = self.engine.variables, self.profiler
        fields = Field("frame", 48, align=0), Field("most of it in"), self._place, _MS
        table = Table(*fields, parent=parent, name="slow", grow=1)
        table.on("pick", lambda _: self._open(table.picked[-1]))
        row = Row(parent=parent, gap=6)
        keep = Switch(parent=row, name="keep", text="Measure while closed", grow=1)
        keep.on("change", lambda _: variables.override("debugger.profile", keep.checked))
        Button(parent=row, name="clear", text="Clear").on("click", lambda _: profiler.clear())

        def refresh() -> None:
            keep.checked = variables["debugger.profile"]
            table.empty = f"No frame has taken more than {format_time(profiler.slow_ms)}"
            table.show(
                [(f.number, f.culprit.name, f.culprit.place, f.ms, f) for f in profiler.slow_frames[::-1]]
            )

        return refresh

    def _open(self, frame: SlowFrame) -> None:
        view = self._opened
        view.clear()
        self._show_overview(False)
        bar = Row(parent=view, gap=10)
        Button(parent=bar, name="back", text="Back").on("click", lambda _: self._show_overview(True))
        Label(parent=bar, text=f"Frame {frame.number:,} took {format_time(frame.ms)}", weight=700, grow=1)
        export = Button(parent=bar, name="export", text="Export")
        timeline = Timeline(frame.spans, self.profiler.slow_ms, parent=view)
        detail = self.note(parent=view)
        fields = Field("span"), self._place, Field("ms", 44, format_ms), Field("own", 44, format_ms, bar=True)
        table = Table(*fields, parent=view, name="spans", grow=1)
        notable = [span for span in frame.spans if span.ms >= frame.ms / 500]
        table.show([(span.name, span.place, span.ms, span.own_ms, span) for span in notable])
        table.tint, table.indent = lambda row: COLORS[row[-1].kind], lambda row: 10 * row[-1].depth
        table.marked = lambda row: row[-1] == timeline.picked

        def pick(span: TimeSpan | None) -> None:
            timeline.zoom_to(span)
            table.invalidate()
            detail.text = _described(span) if span else "Tap a span to zoom in, and again to zoom out."
            if span in notable:
                table.reveal_row(notable.index(span))

        timeline.on("pick", lambda _: pick(timeline.picked))
        table.on("pick", lambda _: pick(None if table.marked(table.picked) else table.picked[-1]))
        export.on("click", lambda _: setattr(detail, "text", self._export(frame)))
        pick(None)

    def _show_overview(self, shown: bool) -> None:
        self._overview.visible, self._opened.visible = shown, not shown

    def _export(self, frame: SlowFrame) -> str:
        path = (self.engine.platform.user_dir or Path.cwd()) / "traces" / f"frame-{frame.number}.json"
        try:
            self.profiler.export_trace(path, [frame])
        except UsageError as error:
            return error.brief
        self.engine.logger.get("debugger").info("trace written", path=path)
        return f"Open {path} in Perfetto."


def _described(span: TimeSpan) -> str:
    where, why = f" at {span.place}" * bool(span.place), f", for {span.cause}" * bool(span.cause)
    return f"{span.name}{where}{why}: {format_time(span.ms)}"
