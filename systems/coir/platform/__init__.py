"""The only package that knows which engine runs: a window, a GL context, raw input and services."""

from coir.core.factory import Factory
from coir.platform.window import Window, WindowSettings

BACKENDS: Factory[Window] = Factory("back end")
BACKENDS.register("auto", "coir.backends.window_choice:open_best")
BACKENDS.register("pyglet", "coir.backends.pyglet.window:PygletWindow")
BACKENDS.register("cocos2d", "coir.backends.window_choice:open_cocos2d")

__all__ = ["BACKENDS", "Window", "WindowSettings"]
