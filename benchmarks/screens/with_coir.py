"""Coir: layout files in the default theme, and a whole `engine.step` with the default systems on."""

from benchmarks.gui import with_coir
from benchmarks.gui.picture import BUTTON_HEIGHT, FONT_SIZE
from benchmarks.screens import workloads
from benchmarks.sprites.script import HEIGHT
from coir import ObservableList
from coir.platform.messages import RawHover, WindowResized


class Stretched(with_coir.Screen):
    size_in_layout = f'height="{BUTTON_HEIGHT}"'


class Cjk(workloads.Cjk, with_coir.ChangeTexts):
    """The layout names no font: the system's is found for each ideograph."""


class Chat(with_coir.Screen, workloads.Chat):
    frames_of_gliding = 40

    def content(self) -> str:
        return (
            f'<ListView items="{{lines}}" width="{workloads.CHAT_WIDTH}" align-self="start" grow="1" gap="0"'
            ' uniform="false" stick-to-end="true" selectable="false">'
            f'<Label text="{{item}}" font-size="{FONT_SIZE}"/></ListView>'
        )

    def open_window(self) -> None:
        self.lines = ObservableList(self.texts)
        self.engine.gui.open("main", lines=self.lines)

    def say(self, message: str) -> None:
        self.lines.append(message)


class Counter(Stretched, workloads.Counter):
    def text_in_layout(self, index: int) -> str:
        return self.texts[index] if index else "{gold}"

    def open_window(self) -> None:
        self.window = self.engine.gui.open("main", gold=self.texts[0])

    def show(self, text: str) -> None:
        self.window.data.gold = text


class CounterInLua(Counter):
    script = "main.lua"
    source = 'events.on("show", function(text) window.data.gold = text end)'

    def show(self, text: str) -> None:
        self.engine.events.emit("show", text)


class Zoom(Stretched, workloads.Resize):
    """With the default fit, the layout stays and all is drawn at another scale."""

    def resize(self, width: int) -> None:
        self.engine.inbox.put(WindowResized((width, HEIGHT)))

    def button_width(self) -> float:
        return self.window["b0"].width * self.engine.viewport.scale


class Resize(Zoom):
    def launch(self) -> None:
        super().launch()
        self.engine.variables["app.design.fit"] = "fixed_height"


class Hover(with_coir.Screen, workloads.Hover):
    def point_at(self, x: int, from_top: int) -> None:
        self.engine.inbox.put(RawHover((x, HEIGHT - from_top)))
