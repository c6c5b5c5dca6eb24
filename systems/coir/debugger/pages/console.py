"""The Console page."""

import textwrap
from collections.abc import Callable

from coir.core.input_events import KeyPressed
from coir.debugger.console.interpreter import Interpreter
from coir.debugger.page import Page
from coir.debugger.palette import BLUE, DIM, RED
from coir.debugger.widgets.icon import Icon
from coir.debugger.widgets.table import Table
from coir.gui.widgets.controls.tabs import Tabs
from coir.gui.widgets.text.label import Label
from coir.gui.widgets.text.text_field import TextField

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
TINTS = {"typed": BLUE, "logged": DIM, "error": RED}
LETTER_WIDTH = 6.4
"""A little more than the average, for wrapping lines."""


class _Prompt(TextField):
    keys: dict[str, Callable[[], object]]

    def handle_key(self, key: KeyPressed) -> bool:
        if key.key not in self.keys:
            return super().handle_key(key)
        self.keys[key.key]()
        return True

    def fill_in(self, text: str) -> None:
        self.text = text
        self.select(len(text), len(text))


class ConsolePage(Page):
    """Up and Down go through the history, and Tab completes."""

    def create(self) -> None:
        if "interpreter" not in self.memory:
            self.memory["interpreter"] = Interpreter(self.overlay)
        self.interpreter: Interpreter = self.memory["interpreter"]
        bar = self.toolbar()
        self._frame = Label(parent=bar, classes="note", width=96, height=30)
        speeds = [{"value": speed, "text": f"{speed:g}\u00d7"} for speed in SPEEDS]
        self._speeds = Tabs(parent=bar, name="speed", classes="choice", items=speeds, grow=1)
        self._speeds.on("change", lambda tabs: self.engine.variables.override("debugger.speed", tabs.value))
        self.output = Table(
            parent=self.root, name="output", grow=1, follows=True, striped=False, pitch=19, padding=(4, 0)
        )
        self.output.empty = "Type help for the commands. Anything else is Lua."
        self.output.tint = lambda row: TINTS.get(row[1])
        bar = self.toolbar()
        self._prompt = prompt = _Prompt(parent=bar, name="prompt", grow=1, max_length=4000)
        prompt.keys = {"up": lambda: self._recall(1), "down": lambda: self._recall(-1), "tab": self._complete}
        prompt.on("submit", lambda _: self._submit())
        for symbol in "up", "down":
            Icon(parent=bar, name=symbol, symbol=symbol, classes="boxed").on("click", self._tap_arrow)
        self._back, self._draft = 0, ""
        self._listed: object = None

    def update(self) -> None:
        interpreter = self.interpreter
        self._frame.text = f"Frame {self.engine.clock.frame:,}"
        self._speeds.value = self.overlay.time_controls.speed
        inside = interpreter.lua.window
        self._prompt.placeholder = f"Command, or Lua in {inside}" if inside else "Command or Lua"
        lines, letters = list(interpreter.lines), max(int((self.output.width - 16) / LETTER_WIDTH), 20)
        if (lines, letters) != self._listed:
            self._listed = lines, letters
            wrap = textwrap.TextWrapper(letters, subsequent_indent="    ").wrap
            marked = (("> " * (kind == "typed") + line, kind) for line, kind in lines)
            self.output.show([(part, kind) for line, kind in marked for part in wrap(line)])

    def _submit(self) -> None:
        line, self._prompt.text, self._back = self._prompt.text, "", 0
        self.interpreter.run(line)
        if self.alive:
            self.update()
            self.output.reveal_row(len(self.output.rows) - 1)

    def _tap_arrow(self, icon: Icon) -> None:
        self._prompt.keys[icon.symbol]()
        self._prompt.edit()

    def _recall(self, way: int) -> None:
        """Moves through the history. Moving past the newest line restores the unfinished one."""
        history = self.interpreter.history
        if not self._back:
            self._draft = self._prompt.text
        self._back = min(max(self._back + way, 0), len(history))
        self._prompt.fill_in(history[-self._back] if self._back else self._draft)

    def _complete(self) -> None:
        self._prompt.fill_in(self.interpreter.completed(self._prompt.text))
        self.update()
