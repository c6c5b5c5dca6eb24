"""`engine.profiler`."""

from __future__ import annotations

import gc
import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from coir.core.lifetime import Finalizer, Owner, tie
from coir.core.meter import Meter
from coir.core.protocols import CallProfiler
from coir.core.system import System
from coir.profiler.call_timer import Kind
from coir.profiler.draw_report import AtlasPage, DrawReport, draw_report_of, pages_of
from coir.profiler.history import History, Pause
from coir.profiler.object_counts import ClassTotals, by_class, nodes_of
from coir.profiler.timeline import SlowFrame, title, write_trace
from coir.profiler.traffic import Rates, Traffic, TrafficTotals, by_message
from coir.render.atlas import Atlas
from coir.render.draw_list import DrawList
from coir.scene.stage import Stage

if TYPE_CHECKING:
    from coir.net.links.packet_log import LoggedPacket
    from coir.net.system import NetSystem


class DrawCounter(Protocol):
    """What the profiler needs of the engine's display."""

    atlas: Atlas

    def count_fragments(self) -> tuple[DrawList, list[int], NDArray[np.uint8]]: ...


class Percentiles(NamedTuple):
    """In milliseconds."""

    median: float
    p95: float
    p99: float
    worst: float


class Cost(NamedTuple):
    name: str
    place: str
    cause: str
    """The event that triggered its slowest call."""
    calls: int
    ms: float
    """The average time per frame. A function's time leaves out the listeners that it triggered."""
    worst_ms: float


class Measuring(Finalizer):
    """Keeps the profiler measuring until it is cancelled, or its `with` block ends."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.cancel()


class ProfilerSystem(System):
    """Times cover about the last 600 measured frames. The other figures need no measuring."""

    requires = ("variables", "scene")

    def __init__(
        self, stage: Stage, display: DrawCounter, meter: Meter, attach: Callable[[CallProfiler | None], None]
    ) -> None:
        self._stage, self._display, self._meter, self._attach = (
            stage,
            display,
            meter,
            attach,
        )
        self._history = History(stage.clock, self._sample_traffic)
        self._traffic = Traffic()
        self._users = 0

    def start(self) -> None:
        variables = self.engine.variables

        def set_limit(_: object = None) -> None:
            self._history.slow_ms = variables["debugger.slow_ms"] or 1000 / variables["app.frame_rate"]

        variables.watch("debugger.slow_ms", set_limit, owner=self)
        variables.watch("app.frame_rate", set_limit, owner=self)
        set_limit()
        kept_on = Owner()

        def keep_on(on: bool) -> None:
            kept_on.cancel_owned()
            if on:
                self.measure(owner=kept_on)

        variables.gate("debugger.profile", keep_on, owner=self)

    @property
    def measuring(self) -> bool:
        return self._users > 0

    def measure(self, *, owner: Owner | None = None) -> Measuring:
        """Measures from the next frame on, for as long as any result of this call is alive."""
        self._count_users(1)
        handle = Measuring(lambda: self._count_users(-1), self)
        if owner is not None:
            tie(handle, owner)
        return handle

    def clear(self) -> None:
        """Forgets the times, the slow frames and the rates."""
        self._history.clear()
        self._traffic.rates.clear()

    # Logic

    @property
    def frame_ms(self) -> list[float]:
        """The game's work in each frame, oldest first."""
        return list(self._history.game_ms)

    @property
    def debugger_ms(self) -> float:
        """What the overlay and the measuring add to the average frame."""
        return sum(self._history.debugger_ms) / max(len(self._history.debugger_ms), 1)

    @property
    def slow_ms(self) -> float:
        return self._history.slow_ms

    @property
    def slow_frames(self) -> list[SlowFrame]:
        """Some of those that took longer than `slow_ms`, oldest first."""
        return list(self._history.slow_frames)

    def percentiles(self) -> Percentiles:
        ordered = sorted(self.frame_ms or [0.0])
        ranks = (math.ceil(len(ordered) * percent / 100) for percent in (50, 95, 99, 100))
        return Percentiles(*(ordered[rank - 1] for rank in ranks))

    def systems(self) -> list[Cost]:
        """The cost of each system and each other part of the frame, slowest first."""
        return self._costs("part")

    def listeners(self) -> list[Cost]:
        """The cost of each Python listener, timer, watch and hook, slowest first."""
        return self._costs("listener")

    def lua_functions(self) -> list[Cost]:
        """The cost of each Lua function, slowest first. Those called only from Lua have no call count."""
        return self._costs("lua")

    def gc_pauses(self) -> list[Pause]:
        return self._history.recent_pauses()

    def objects(self) -> list[ClassTotals]:
        """Nodes and components: the slowest class first, and then the most numerous."""
        ms: defaultdict[type, float] = defaultdict(float)
        for sums in self._history.sums():
            if sums.stats.subject is not None:
                ms[sums.stats.subject] += sums.ms
        found: list[object] = [*nodes_of(self._stage)]
        if "objects" in self.engine.systems:
            found += self.engine.objects.components()
        return sorted(by_class(found, ms), key=lambda each: (-round(each.ms, 2), -each.instances))

    def export_trace(self, path: str | Path, frames: Iterable[SlowFrame] | None = None) -> None:
        """Writes `frames`, or else all the slow frames, as a Chrome trace."""
        write_trace(self.slow_frames if frames is None else frames, Path(path))

    # Render

    def picture(self) -> DrawReport:
        """Draws the last frame again, and counts its draw calls and fragments."""
        return draw_report_of(self._stage, *self._display.count_fragments())

    def atlas_pages(self) -> list[AtlasPage]:
        return pages_of(self._display.atlas)

    # Net

    def rates(self) -> list[Rates]:
        """The network's rates, sampled four times a second, oldest first."""
        return list(self._traffic.rates)

    def messages(self) -> dict[str, tuple[TrafficTotals, TrafficTotals]]:
        """The totals sent and received for each message name, those with the most bytes first."""
        return by_message(net.stats()) if (net := self._net) else {}

    def packets(self) -> list[LoggedPacket]:
        """The latest packets, oldest first."""
        return net.packet_log.packets() if (net := self._net) else []

    def stats(self) -> dict[str, object]:
        slow = [{"frame": f.number, "ms": f.ms, "culprit": f.culprit.name} for f in self.slow_frames]
        frame_ms = self.percentiles()._asdict()
        return {"frame_ms": frame_ms, "debugger_ms": self.debugger_ms, "slow_frames": slow}

    @property
    def _net(self) -> NetSystem | None:
        return self.engine.net if "net" in self.engine.systems else None

    def _costs(self, kind: Kind) -> list[Cost]:
        """Merges the CallStats that one function has for each class that it ran for into one Cost."""
        costs: dict[tuple[str, str], Cost] = {}
        for stats, calls, ms, worst_ms in sorted(self._history.sums(), key=lambda sums: sums.worst_ms):
            if stats.kind == kind:
                if milder := costs.get(key := (stats.name, stats.place)):
                    calls, ms = calls + milder.calls, ms + milder.ms
                costs[key] = Cost(*key, title(stats.cause), calls, ms, worst_ms)
        return sorted(costs.values(), key=lambda cost: -cost.ms)

    def _count_users(self, change: int) -> None:
        was_measuring, history = self.measuring, self._history
        self._users += change
        if (on := self.measuring) == was_measuring:
            return
        history.resume()
        self._meter.observer = history if on else None
        self._attach(history.timer if on else None)
        (gc.callbacks.append if on else gc.callbacks.remove)(history.on_collection)
        self._traffic.interrupt()
        self._sample_traffic()

    def _sample_traffic(self) -> None:
        if self.measuring and self._traffic.is_due(now := self._stage.clock.real_time) and (net := self._net):
            self._traffic.sample(now, net.stats())
