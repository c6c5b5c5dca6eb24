"""pygame_gui: `append_html_text` on a `UITextBox`. It has no grid, so Python places the buttons anew."""

import pygame
from pygame_gui.elements import UITextBox

from benchmarks.gui import with_pygame_gui
from benchmarks.gui.picture import BUTTON_HEIGHT, COLUMNS, FONT_SIZE, GAP
from benchmarks.screens import workloads
from benchmarks.sprites.script import HEIGHT


class Cjk(with_pygame_gui.Screen, workloads.Cjk):
    def open_window(self) -> None:
        font = {"name": "cjk", "size": str(FONT_SIZE), "regular_path": workloads.cjk_font()}
        self.manager.get_theme().load_theme({"button": {"font": font}})
        super().open_window()


class Chat(with_pygame_gui.Screen, workloads.Chat):
    def open_window(self) -> None:
        area = pygame.Rect(0, 0, workloads.CHAT_WIDTH, HEIGHT)
        self.box = UITextBox("<br>".join(self.texts), area, self.manager)

    def say(self, message: str) -> None:
        self.box.append_html_text(f"<br>{message}")


class Counter(with_pygame_gui.Screen, workloads.Counter):
    def show(self, text: str) -> None:
        self.buttons[0].set_text(text)


class Resize(with_pygame_gui.Screen, workloads.Resize):
    buttons = ()

    def resize(self, width: int) -> None:
        self.screen = pygame.display.set_mode((width, HEIGHT))
        self.manager.set_window_resolution((width, HEIGHT))
        cell = width // COLUMNS
        for index, button in enumerate(self.buttons):
            button.set_position((index % COLUMNS * cell + GAP // 2, button.rect.top))
            button.set_dimensions((cell - GAP, BUTTON_HEIGHT))

    def button_width(self) -> float:
        return self.buttons[0].rect.width


class Hover(with_pygame_gui.Screen, workloads.Hover):
    def point_at(self, x: int, from_top: int) -> None:
        pygame.mouse.get_pos = lambda: (x, from_top)  # The offscreen driver has no mouse.
