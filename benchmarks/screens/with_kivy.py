"""Kivy: a `RecycleView` of measured messages, a bound `StringProperty`, and a `GridLayout` to resize."""

from benchmarks.gui import with_kivy  # isort: split

from kivy.core.text import Label as CoreLabel
from kivy.core.window import Window
from kivy.event import EventDispatcher
from kivy.properties import StringProperty
from kivy.uix.button import Button
from kivy.uix.gridlayout import GridLayout
from kivy.uix.recycleboxlayout import RecycleBoxLayout
from kivy.uix.recycleview import RecycleView

from benchmarks.gui.picture import BUTTON_HEIGHT, COLUMNS, FONT_SIZE, GAP
from benchmarks.screens import workloads
from benchmarks.screens.workloads import CHAT_WIDTH
from benchmarks.sprites.script import HEIGHT


class Stretched(with_kivy.Screen):
    def open_window(self) -> None:
        rows = {"row_default_height": BUTTON_HEIGHT, "row_force_default": True}
        self.root = GridLayout(cols=COLUMNS, spacing=GAP, padding=GAP // 2, **rows)
        self.buttons = [Button(text=text, font_size=FONT_SIZE) for text in self.texts]
        for button in self.buttons:
            self.root.add_widget(button)
        Window.add_widget(self.root)


class Cjk(with_kivy.Screen, workloads.Cjk):
    def open_window(self) -> None:
        super().open_window()
        for button in self.buttons:
            button.font_name = workloads.cjk_font()


class Chat(with_kivy.Screen, workloads.Chat):
    def open_window(self) -> None:
        rows = RecycleBoxLayout(orientation="vertical", default_size_hint=(1, None), size_hint_y=None)
        rows.bind(minimum_height=rows.setter("height"))
        self.list = RecycleView(size_hint_x=None, width=CHAT_WIDTH, scroll_y=0)
        self.list.add_widget(rows)
        self.list.viewclass = "Label"
        self.list.data = [self.row(text) for text in self.texts]
        Window.add_widget(self.list)

    def row(self, text: str) -> dict[str, object]:
        row = {"text": text, "font_size": FONT_SIZE, "text_size": (CHAT_WIDTH, None)}
        label = CoreLabel(**row)
        label.resolve_font_name()
        return row | {"height": label.render()[1]}

    def say(self, message: str) -> None:
        self.list.data.append(self.row(message))


class Purse(EventDispatcher):
    gold = StringProperty()


class Counter(Stretched, workloads.Counter):
    def open_window(self) -> None:
        super().open_window()
        self.purse = Purse()
        self.purse.bind(gold=self.buttons[0].setter("text"))

    def show(self, text: str) -> None:
        self.purse.gold = text


class Resize(Stretched, workloads.Resize):
    def resize(self, width: int) -> None:
        Window.size = width, HEIGHT

    def button_width(self) -> float:
        return self.buttons[0].width
