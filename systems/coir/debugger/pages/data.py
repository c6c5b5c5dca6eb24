"""The Data page: what the managers hold, and which sounds are playing."""

from functools import partial
from itertools import count
from typing import Any

from coir.debugger.page import Page
from coir.debugger.palette import DIM
from coir.debugger.widgets.figures import Figures
from coir.debugger.widgets.marks import format_bytes
from coir.debugger.widgets.table import Field, Table
from coir.gui.widgets.containers import Column, Row
from coir.gui.widgets.controls.slider import Slider
from coir.gui.widgets.text.label import Label

TOTALS = "items", "references", "bytes"
WEIGHED_EVERY = 4
"""The sizes are refreshed once in this many updates, since that visits every item."""


class DataPage(Page):
    def create(self) -> None:
        bar = self.toolbar()
        self.search(bar, "Search by name")
        self.choice(bar, "Data", "Sound")
        self._data, self._sound = (Column(parent=self.root, gap=7, grow=1) for _ in range(2))
        self._updates, self._listed = count(), self._asked()
        held = Field("refs", 44), Field("size", 62, format_bytes, bar=True)
        self.managers = Table(
            Field("manager"), Field("items", 44), *held, parent=self._data, name="managers", lines=5
        )
        self.managers.marked = lambda row: row[0] == self.memory.get("manager")
        self.managers.on("pick", lambda table: self._choose(table.picked[0]))
        self.items = Table(Field("item"), *held, parent=self._data, name="items", grow=1, empty="No items")
        self.items.tint = lambda row: None if row[1] else DIM

        self._figures = Figures(parent=self._sound)
        fields = Field("voice"), Field("bus", 60, align=0), Field("state", 48, align=0)
        figures = Field("time", 44, "{:.1f} s".format), Field("level", 40, "{:.0%}".format, bar=True)
        self.voices = Table(*fields, *figures, parent=self._sound, name="voices", grow=1)
        self._mixer = Column(parent=self._sound, classes="card")
        self._faders: dict[str, tuple[Slider, Label]] = {}

    def update(self) -> None:
        self._data.visible = self.memory["view"] == "Data"
        self._sound.visible = not self._data.visible
        if self._sound.visible:
            self._show_sound()
        elif not next(self._updates) % WEIGHED_EVERY or self._asked() != self._listed:
            self._listed = self._asked()
            self._show_data()

    def _asked(self) -> tuple[object, ...]:
        return self.memory.get("manager"), self.memory["search"]

    def _choose(self, manager: str) -> None:
        """Shows only this manager's items, or all items if it was already chosen."""
        self.memory["manager"] = None if manager == self.memory.get("manager") else manager
        self.update()

    def _show_data(self) -> None:
        managers, chosen = self.engine.db.started, self.memory.get("manager")
        stats = {name: manager.stats() for name, manager in managers.items()}
        rows: list[Any] = [(name, *(each.get(key, 0) for key in TOTALS)) for name, each in stats.items()]
        self.managers.show(sorted(rows, key=lambda row: (-row[3], -row[1])))
        items = (
            row for name, manager in managers.items() if chosen in (None, name) for row in manager.listing()
        )
        self.items.show(sorted(self.matching(items, lambda row: str(row[0])), key=lambda row: -row[2]))

    def _show_sound(self) -> None:
        running = "sound" in self.engine.systems
        self._figures.visible = self._mixer.visible = running
        self.voices.empty = "Nothing is playing" if running else "The sound system is switched off"
        if not running:
            self.voices.show([])
            return
        sound = self.engine.sound
        stats, voices = sound.stats(), sound.voices
        self._figures.show({name: stats[name] for name in ("device", "voices", "stolen", "refused")})
        found = self.matching(voices, lambda voice: voice.name)
        self.voices.show([(voice.name, voice.bus, _state(voice), voice.time, voice.level) for voice in found])
        for name, bus in sound.buses.items():
            slider, note = self._faders.get(name) or self._add_fader(name, bus.key)
            slider.value = bus.volume
            playing = sum(name in ("master", voice.bus) for voice in voices)
            ducked = f" \u00d7 {bus.gain:.2g}" if bus.gain != 1 else ""
            note.text = f"{bus.volume:.0%}{ducked}, {'paused' if bus.paused else f'{playing} playing'}"

    def _add_fader(self, name: str, key: str) -> tuple[Slider, Label]:
        """Adds a volume slider, which overrides the bus's variable for this run only."""
        row, set_volume = Row(parent=self._mixer, gap=8), partial(self.engine.variables.override, key)
        Label(parent=row, text=name, width=58)
        slider = Slider(parent=row, name=name, grow=1)
        slider.on("change", lambda _: set_volume(round(slider.value, 2)))
        self._faders[name] = slider, Label(parent=row, classes="note", width=104, height=16, align="right")
        return self._faders[name]


def _state(voice: Any) -> str:
    return "paused" if voice.paused else "loop" if voice.loop else "once"
