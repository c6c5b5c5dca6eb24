"""The Events page: a trace of events, the log, and the errors in it."""

import re
import time
from typing import Any

from coir.debugger.page import Page
from coir.debugger.palette import AMBER, DIM, RED
from coir.debugger.trace import Emitted, Trace
from coir.debugger.widgets.icon import Icon
from coir.debugger.widgets.table import Field, Row, Table
from coir.gui.widgets.scrolling.scroll_view import ScrollView
from coir.gui.widgets.text.label import Label
from coir.logger.record import Record

TINTS = {"trace": DIM, "debug": DIM, "warning": AMBER, "error": RED}
LONGEST_DETAIL = 4000
_FOLDERS = re.compile(r"""(?<![\w:/])(?:[A-Za-z]:)?(?:[\\/][^\\/\n:"']+)+[\\/](?=[^\\/\n:"']+:)""")
_CALL = re.compile(r'^( *)File "(?:.*[\\/])?(.+)", line (\d+)', re.M)


class EventsPage(Page):
    """Traces from when it is first shown until the overlay closes. A tap on a row freezes the list."""

    def create(self) -> None:
        if not ((trace := self.memory.get("trace")) and trace.owner.alive):
            trace = self.memory["trace"] = Trace(self.engine, self.root.window)
        self._trace: Trace = trace
        bar = self.toolbar()
        self._search = self.search(bar, "Filter, or -word")
        self._views = self.choice(bar, "Events", "Log", "Errors")
        self._search.on("change", lambda _: self._hold(False))
        self._views.on("change", lambda _: self._hold(False))
        self._holder = Icon(parent=bar, name="hold", symbol="pause", classes="boxed")
        self._holder.on("click", lambda _: self._hold(not self._held))
        self._held, self._chosen, self._listed = False, object(), object()
        look: dict[str, Any] = {"parent": self.root, "grow": 1, "follows": True}
        fields = Field("frame", 42, str, color=DIM), Field("event", 132, align=0), Field("payload", color=DIM)
        self.events = Table(*fields, Field("heard", 34), name="events", **look)
        self.events.tint = lambda row: None if row[3] else DIM
        clock = Field(
            "time", 50, lambda seconds: time.strftime("%H:%M:%S", time.localtime(seconds)), 0, color=DIM
        )
        self.log = Table(
            clock, Field("logger", 56, align=0), Field("message", spelled=_summary), name="log", **look
        )
        self.log.tint = lambda row: TINTS.get(row[2].level)
        for table in self.events, self.log:
            table.marked = lambda row: row[-1] is self._chosen
            table.on("pick", lambda table: self._pick(table.picked))
        self._card = ScrollView(parent=self.root, classes="card", max_height=150, visible=False)
        self._detail = Label(parent=self._card, name="detail", font_size=11)

    def update(self) -> None:
        view, entries, ring = self.memory["view"], self._trace.entries, self.engine.logger.ring
        self._trace.asked_for = self.memory["search"].casefold().split()
        self._views.value, self._search.text = view, self.memory["search"]
        self.events.visible, self.log.visible = view == "Events", view != "Events"
        if view != "Events":
            self.overlay.mark_errors_read()
        count = self._trace.count if view == "Events" else self.engine.logger.stats()["records"]
        if self._held or (listed := (view, self.memory["search"], count)) == self._listed:
            return
        self._listed = listed
        if view == "Events":
            shown = self.matching(entries, lambda entry: f"{entry.name} {entry.payload}")
            self.events.show([(e.frame, _titled(e), e.payload, e.heard_by, e) for e in shown])
        else:
            records = (record for record in ring if view == "Log" or record.level == "error")
            found = self.matching(
                records, lambda record: f"{record.level} {record.logger} {_summary(record)}"
            )
            self.log.empty = "Nothing yet" if view == "Log" else "No errors"
            self.log.show([(record.time, record.logger, record) for record in found])

    def _hold(self, held: bool) -> None:
        self._held, self._holder.symbol = held, "play" if held else "pause"
        self._holder.set_state("checked", held)
        if not held:
            self._card.visible, self._chosen, self._listed = False, object(), None
            self.update()

    def _pick(self, row: Row) -> None:
        if row[-1] is self._chosen:
            self._hold(False)
            return
        self._hold(True)
        self._chosen = chosen = row[-1]
        text = _event_in_full(chosen) if isinstance(chosen, Emitted) else _record_in_full(chosen)
        self._detail.text = self.engine.logger.masked(text)[-LONGEST_DETAIL:]
        self._card.visible, self._card.scroll_y = True, 0
        self.events.invalidate()
        self.log.invalidate()


def _titled(entry: Emitted) -> str:
    return entry.name if entry.times == 1 else f"{entry.times:,}\u00d7 {entry.name}"


def _event_in_full(entry: Emitted) -> str:
    lines = [
        f"{_titled(entry)}{entry.target and f' to {entry.target}'} in frame {entry.frame}",
        entry.payload[:1000],
    ]
    lines.append(f"Heard by {entry.heard_by}, in this order:" if entry.heard_by else "Nothing listens to it.")
    return "\n".join(filter(None, lines + [f"    {listener}" for listener in entry.listeners]))


def _summary(record: Record) -> str:
    """One line for a record: an exception's innermost line, or the message without folder names."""
    if record.traceback:
        calls = [f"{file}:{line}: " for _, file, line in _CALL.findall(record.traceback)]
        return "".join(calls[-1:]) + record.traceback.rpartition("\n")[2]
    fields = "".join(f"  {name}={value}" for name, value in record.fields.items())
    return _FOLDERS.sub("", record.message[:500]) + fields


def _record_in_full(record: Record) -> str:
    fields = (f"{name}: {value}" for name, value in record.fields.items())
    calls = (line for line in _CALL.sub(r"\1\2:\3", record.traceback).splitlines() if line.strip(" ^~"))
    return "\n".join((f"{record.level} from {record.logger}: {record.message}", *fields, *calls))
