"""pygame_gui: `UIButton`s at fixed places, in the default theme. It draws on the CPU."""

import os

import pygame
from pygame_gui import UIManager
from pygame_gui.elements import UIButton

from benchmarks.gui import picture, workloads
from benchmarks.sprites.script import DT, HEIGHT, WIDTH


class Screen(workloads.Screen):
    def launch(self) -> None:
        os.environ["SDL_VIDEODRIVER"] = "offscreen"  # A window, as for Kivy. The dummy driver makes none.
        pygame.display.init()
        pygame.font.init()
        self.screen = pygame.display.set_mode((WIDTH, HEIGHT))
        self.manager = UIManager((WIDTH, HEIGHT), enable_live_theme_updates=False)

    def open_window(self) -> None:
        places = zip(self.texts, picture.button_boxes(self.size), strict=True)
        self.buttons = [UIButton(pygame.Rect(box), text, self.manager) for text, box in places]

    def close_window(self) -> None:
        for button in self.buttons:
            button.kill()
        del self.buttons

    def change(self, texts: list[str]) -> None:
        for button, text in zip(self.buttons[::2], texts, strict=True):
            button.set_text(text)

    def frame(self) -> None:
        self.manager.update(DT)
        self.screen.fill("black")
        self.manager.draw_ui(self.screen)

    def pixels(self) -> bytes:
        return pygame.image.tobytes(self.screen, "RGB", True)


__getattr__ = workloads.mixed_with(Screen)
