"""Coir: a layout file in the default theme, and a whole `engine.step` with the default systems on."""

import time

from benchmarks.drawn import Drawn
from benchmarks.gui import workloads
from benchmarks.gui.picture import BUTTON_HEIGHT, BUTTON_WIDTH, COLUMNS, FONT_SIZE, GAP, ROW_HEIGHT
from benchmarks.sprites.script import DT, HEIGHT, WIDTH
from benchmarks.workload import WrongResultError
from coir import EngineSystem, Rectangle
from coir.gui import Button, Grid

SCRIPT = """
local buttons, planned = {}, {}
events.on("plan", function(texts)
  planned = texts
  for i = #buttons + 1, #texts do buttons[i] = ui["b" .. 2 * (i - 1)] end
end)
events.on("change", function()
  for i, text in ipairs(planned) do buttons[i].text = text end
end)
"""


class Screen(Drawn, workloads.Screen):
    script = source = ""
    size_in_layout = f'width="{BUTTON_WIDTH}" height="{BUTTON_HEIGHT}"'

    def launch(self) -> None:
        if self.script:
            self.write(f"scripts_lua/{self.script}", self.source)
        self.write("assets/ui/main.xml", f'<Window script="{self.script}">{self.content()}</Window>')
        self.engine = EngineSystem(
            self.folder, headless=True, size=(WIDTH, HEIGHT), user_dir=self.folder / "user"
        )

    def content(self) -> str:
        look = f'{self.size_in_layout} font-size="{FONT_SIZE}" padding="0"'
        buttons = (f'<Button id="b{n}" text="{self.text_in_layout(n)}" {look}/>' for n in range(self.size))
        return f'<Grid columns="{COLUMNS}" gap="{GAP}" padding="{GAP // 2}">{"".join(buttons)}</Grid>'

    def text_in_layout(self, index: int) -> str:
        return self.texts[index]

    def open_window(self) -> None:
        self.window = self.engine.gui.open("main")

    def close_window(self) -> None:
        self.window.close()
        del self.window

    def frame(self) -> None:
        self.engine.step(DT)


class BuiltInPython(Screen):
    def content(self) -> str:
        return ""

    def open_window(self) -> None:
        super().open_window()
        grid = Grid(parent=self.window.root, columns=COLUMNS, gap=GAP, padding=GAP // 2)
        for text in self.texts:
            Button(
                parent=grid,
                text=text,
                width=BUTTON_WIDTH,
                height=BUTTON_HEIGHT,
                font_size=FONT_SIZE,
                padding=0,
            )


class OpenInPython(BuiltInPython, workloads.Open):
    pass


class ReopenInPython(BuiltInPython, workloads.Reopen):
    pass


class ChangeTexts(Screen, workloads.ChangeTexts):
    def begin(self) -> None:
        super().begin()
        self.changing = [self.window[f"b{index}"] for index in range(0, self.size, 2)]

    def change(self, texts: list[str]) -> None:
        for button, text in zip(self.changing, texts, strict=True):
            button.text = text


class ChangeTextsInLua(Screen, workloads.ChangeTexts):
    script = "main.lua"
    source = SCRIPT

    def plan(self, texts: list[str]) -> None:
        super().plan(texts)
        self.engine.events.emit("plan", texts)

    def change(self, texts: list[str]) -> None:
        self.engine.events.emit("change")


class ChangeBoundTexts(Screen, workloads.ChangeTexts):
    def text_in_layout(self, index: int) -> str:
        return f"{{text{index}}}"

    def open_window(self) -> None:
        data = {f"text{index}": text for index, text in enumerate(self.texts)}
        self.window, self.changing = self.engine.gui.open("main", **data), list(data)[::2]

    def change(self, texts: list[str]) -> None:
        for name, text in zip(self.changing, texts, strict=True):
            setattr(self.window.data, name, text)


class Redraw(Screen, workloads.Redraw):
    def begin(self) -> None:
        self.speck = Rectangle((1, 1), anchor=(0, 0), parent=self.engine.scene)
        super().begin()

    def force_drawing(self) -> None:
        """A node moves in the scene behind the window, as a game's would."""
        self.speck.x = self.steps

    def check(self) -> None:
        super().check()
        if self.pixels()[3 * self.steps] < 128:
            raise WrongResultError("The last step did not draw")


class IdleSecond(Screen):
    def measure(self, budget: float) -> float:
        self._run_for(2 * budget)  # The file watchers start meanwhile.
        began, used = time.perf_counter(), time.process_time()
        self._run_for(6 * budget)
        return (time.process_time() - used) / (time.perf_counter() - began)

    def _run_for(self, seconds: float) -> None:
        self.engine.after(seconds, self.engine.quit, real_time=True)
        self.engine.__enter__().run()  # As in a `with` block, it stays open.


class Scroll(Screen, workloads.Scroll):
    def content(self) -> str:
        row = f'<Label text="{{item}}" height="{ROW_HEIGHT}" font-size="{FONT_SIZE}" align="center"/>'
        return f'<ListView id="list" items="{{rows}}" grow="1" gap="0">{row}</ListView>'

    def open_window(self) -> None:
        self.list = self.engine.gui.open("main", rows=self.texts)["list"]

    def scroll_to(self, offset: int) -> None:
        self.list.scroll_y = offset


__getattr__ = workloads.mixed_with(Screen)
