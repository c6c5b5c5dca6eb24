"""The Net page: the network's traffic, and sliders that simulate a bad connection."""

from collections.abc import Callable
from functools import partial

import numpy as np

from coir.debugger.pages.profiler_page import NONE, ProfilerPage, Refresh, format_ms, format_time
from coir.debugger.palette import AMBER, BLUE, DIM, GREEN, VIOLET
from coir.debugger.widgets.curve import Curve, Series
from coir.debugger.widgets.figures import Figures
from coir.debugger.widgets.marks import format_bytes, format_number
from coir.debugger.widgets.table import Field, Table
from coir.gui.widget import Widget
from coir.gui.widgets.containers import Column, Grid, Row
from coir.gui.widgets.controls.button import Button
from coir.gui.widgets.controls.slider import Slider
from coir.gui.widgets.controls.toggles import Switch
from coir.gui.widgets.text.label import Label
from coir.profiler.traffic import SAMPLES, slowest_trip_ms

_ROOM_FOR_TWO = 640
_BESIDE_CURVES = 210
"""The height of everything else on the page."""
_WAYS = {"sent": ("out", BLUE), "received": ("in", GREEN)}
_CURVES: dict[str, Callable[[float], str]] = {
    "Bytes a second": lambda kilobytes: format_bytes(kilobytes * 1024),
    "Packets a second": lambda count: format_number(round(count)),
    "Time a second": format_time,
}
_SLIDERS = {
    "delay_ms": ("Delay each way", 1000, 10, "{:.0f} ms"),
    "jitter_ms": ("Jitter", 300, 5, "± {:.0f} ms"),
    "loss": ("Loss", 0.5, 0.01, "{:.0%}"),
    "reorder": ("Reordering", 0.5, 0.01, "{:.0%}"),
}
"""The title, end, step and format of each variable under `network.simulate`."""
_PRESETS = {
    "Off": (0, 0, 0, 0),
    "4G": (40, 10, 0, 0),
    "3G": (150, 40, 0.02, 0.01),
    "Awful": (400, 200, 0.15, 0.1),
}


class NetPage(ProfilerPage):
    def create(self) -> None:
        super().create()
        self.profiler.measure(owner=self)
        self._figures = Figures(parent=self.root, name="totals")
        sections = {
            "Traffic": self._traffic,
            "Messages": self._messages,
            "Packets": self._packets,
            "Bad network": self._simulation,
        }
        self.add_sections(sections, self.root)

    def update(self) -> None:
        stats = self.engine.net.stats() if "net" in self.engine.systems else {}
        self._links = stats.get("links", [])
        trip = slowest_trip_ms(self._links)
        is_bad = any(self.engine.variables.group("network.simulate").values())
        caption = "simulated trip" if is_bad else "round trip"
        figures: dict[str, object] = {way: format_bytes(stats[way]["bytes"] if stats else 0) for way in _WAYS}
        figures[caption] = NONE if trip is None else format_time(trip)
        figures["links up"] = sum(link["state"] == "up" for link in self._links)
        self._figures.show(figures, {"sent": BLUE, "received": GREEN, "simulated trip": AMBER})
        super().update()

    def _traffic(self, parent: Widget) -> Refresh:
        grid = Grid(parent=parent, gap=7, columns=1)
        *curves, trips = (
            Curve(parent=grid, title=title, samples=SAMPLES) for title in (*_CURVES, "Round trip")
        )
        fields = Field("state", 64, align=0), Field("trip ms", 44), Field("queued", 52, format_bytes)
        table = Table(Field("link"), *fields, parent=parent, name="links", empty="No link is open")
        table.tint = lambda row: None if row[1] == "up" else AMBER

        def refresh() -> None:
            rates = self.profiler.rates()
            flows = np.array([(*rate.sent, *rate.received) for rate in rates], float).reshape(-1, 2, 3)
            flows[..., 0] /= 1024
            for curve, spelled, ways in zip(curves, _CURVES.values(), flows.T, strict=True):
                series = (Series(values, *way) for values, way in zip(ways, _WAYS.values(), strict=True))
                curve.show(*series, spelled=spelled)
            trips.show(Series([rate.round_trip_ms or 0 for rate in rates], color=VIOLET), spelled=format_time)
            table.show(
                [(link["name"], link["state"], link["rtt_ms"], link["queued"]) for link in self._links]
            )
            grid.columns = columns = 2 if self.root.width > _ROOM_FOR_TWO else 1
            for curve in *curves, trips:
                curve.height = max((self.root.height - _BESIDE_CURVES) * columns // 4, 80)

        return refresh

    def _messages(self, parent: Widget) -> Refresh:
        fields = Field("message"), Field("way", 26, align=0), Field("packets", 52)
        sizes = Field("bytes", 56, format_bytes, bar=True), Field("each", 48, format_bytes)
        table = Table(*fields, *sizes, Field("ms", 44, format_ms), parent=parent, name="messages", grow=1)
        table.empty = "Nothing has passed yet"
        table.tint = lambda row: row[-1]

        def refresh() -> None:
            rows = (
                (name, way, flow.packets, flow.bytes, flow.bytes / flow.packets, flow.ms, color)
                for name, flows in self.profiler.messages().items()
                for flow, (way, color) in zip(flows, _WAYS.values(), strict=True)
                if flow.packets
            )
            table.show(sorted(rows, key=lambda row: -row[3]))

        return refresh

    def _packets(self, parent: Widget) -> Refresh:
        frame = Field("frame", 42, align=0, color=DIM)
        fields = frame, Field("way", 22, align=0), Field("message", 84, align=0)
        contents = Field("contents", 0, lambda packet: packet.text, color=DIM)
        table = Table(*fields, Field("bytes", 34), contents, parent=parent, name="packets", grow=1)
        table.empty, table.tint = "No packet since measuring began", lambda row: _WAYS[row[-1].way][1]
        row = Row(parent=parent, gap=10)
        detail = Label(parent=row, name="packet", classes="note", grow=1)
        hold = Switch(parent=row, name="hold", text="Hold")

        def describe(_: object) -> None:
            packet, hold.checked = table.picked[-1], True
            table.marked = lambda row: row[-1] is packet
            table.invalidate()
            detail.text = f"{packet.name} on {packet.link}: {packet.text}"

        def refresh() -> None:
            if not hold.checked:
                detail.text = "Newest first. Tap one to read it whole."
                table.show(
                    [(p.frame, _WAYS[p.way][0], p.name, p.size, p) for p in self.profiler.packets()[::-1]]
                )

        table.on("pick", describe)
        return refresh

    def _simulation(self, parent: Widget) -> Refresh:
        variables, sliders = self.engine.variables, dict[str, tuple[Slider, Label]]()

        def turn(values: dict[str, float]) -> None:
            for key, value in values.items():
                variables.override(f"network.simulate.{key}", value)
            self.update()

        card = Column(parent=parent, classes="card", gap=4)
        for key, (title, most, step, _) in _SLIDERS.items():
            row = Row(parent=card, gap=8)
            Label(parent=row, text=title, width=92)
            slider = Slider(parent=row, name=key, max=most, step=step, grow=1)
            slider.on("change", partial(lambda key, slider: turn({key: slider.value}), key))
            sliders[key] = slider, Label(parent=row, width=58, align="right", weight=600)
        presets = Row(parent=parent, gap=6)
        for name, values in _PRESETS.items():
            button = Button(parent=presets, name=name, text=name, grow=1)
            button.on(
                "click", partial(lambda values, _: turn(dict(zip(_SLIDERS, values, strict=True))), values)
            )
        self.note("It acts on the links that this game opens, for this run only.", parent)

        def refresh() -> None:
            for key, (slider, label) in sliders.items():
                slider.value = variables[f"network.simulate.{key}"]
                label.text = _SLIDERS[key][-1].format(slider.value)

        return refresh
