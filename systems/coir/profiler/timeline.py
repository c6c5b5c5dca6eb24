"""One frame as nested spans, and frames as a Chrome trace."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from coir.core.errors import UsageError
from coir.profiler.call_timer import Kind, RawSpan


class TimeSpan(NamedTuple):
    name: str
    kind: Kind
    place: str
    """The file and line of a function."""
    cause: str
    start_ms: float
    """From the start of the frame."""
    ms: float
    own_ms: float
    """Self time: `ms` without the spans inside it."""
    depth: int


@dataclass(frozen=True, eq=False)
class SlowFrame:
    number: int
    ms: float
    """The game's work, without the debugger's."""
    _raw_spans: Sequence[RawSpan]
    """The first starts with the frame. Of two with the same start and end, the outer comes first."""

    def __repr__(self) -> str:
        return f"<frame {self.number}: {self.ms:.1f} ms, most of it in {self.culprit.name}>"

    @cached_property
    def spans(self) -> list[TimeSpan]:
        """The spans in order of their start, each before those inside it."""
        origin, spans = self._raw_spans[0][2], list[TimeSpan]()
        around: list[tuple[float, int]] = []
        for stats, cause, start, end in sorted(self._raw_spans, key=lambda each: (each[2], -each[3])):
            while around and around[-1][0] <= start:
                around.pop()
            if around:
                end, outer = min(end, around[-1][0]), spans[around[-1][1]]
                spans[around[-1][1]] = outer._replace(own_ms=outer.own_ms - (end - start) * 1000)
            ms, since = (end - start) * 1000, (start - origin) * 1000
            spans.append(
                TimeSpan(stats.name, stats.kind, stats.place, title(cause), since, ms, ms, len(around))
            )
            around.append((end, len(spans) - 1))
        return spans

    @cached_property
    def culprit(self) -> TimeSpan:
        """The longest span of the function or part with the most self time."""
        totals: dict[tuple[str, str], list[TimeSpan]] = {}
        for span in self.spans:
            totals.setdefault((span.name, span.place), []).append(span)
        worst = max(totals.values(), key=lambda all: sum(s.own_ms for s in all if s.kind != "debugger"))
        return max(worst, key=lambda span: span.own_ms)


def title(cause: object) -> str:
    return cause.__name__ if isinstance(cause, type) else str(cause).removeprefix("engine.")


def write_trace(frames: Iterable[SlowFrame], path: Path) -> None:
    """Writes the frames in the Trace Event Format, which Perfetto and chrome://tracing open."""
    thread = {"pid": 1, "tid": 1}
    events: list[dict[str, object]] = [{"ph": "M", "name": "thread_name", "args": {"name": "game"}, **thread}]

    def add(name: str, kind: str, start_ms: float, end_ms: float, **args: object) -> None:
        # Whole microseconds, since a span that overlaps the next by a rounding error is dropped.
        start, end = round(start_ms * 1000), round(end_ms * 1000)
        events.append({"ph": "X", "name": name, "cat": kind, "ts": start, "dur": end - start, **thread})
        events[-1]["args"] = {key: value for key, value in args.items() if value}

    frames = sorted(frames, key=lambda frame: frame.number)
    for frame in frames:
        origin = (frame._raw_spans[0][2] - frames[0]._raw_spans[0][2]) * 1000
        end = max(span.start_ms + span.ms for span in frame.spans)
        add(f"frame {frame.number}", "frame", origin, origin + end, game_ms=round(frame.ms, 3))
        for name, kind, place, cause, start, ms, *_ in frame.spans:
            add(name, kind, origin + start, origin + (start + ms), place=place, cause=cause)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"traceEvents": events, "displayTimeUnit": "ms"}), encoding="utf-8")
    except OSError as error:
        cause = f"The trace cannot be written ({error.strerror})"
        raise UsageError(cause, "Choose another file.", path=path) from None
