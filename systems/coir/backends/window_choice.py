"""Chooses the window back end. The choice is made before cocos2d is imported, since that starts OpenGL."""

import sys
from importlib.util import find_spec

import pyglet

from coir.backends.pyglet.window import MODERN, PygletWindow, starting_gl
from coir.core.errors import PlatformError
from coir.core.inbox import Inbox
from coir.platform.window import Window, WindowSettings

_INSTALL = 'pip install "cocos2d==0.6.10" "pyglet==1.5.31"'


def cocos2d_problem() -> PlatformError | None:
    if sys.platform == "darwin":
        cause = "cocos2d cannot host Coir on macOS, whose legacy OpenGL cannot run Coir's shaders"
        return PlatformError(cause, "Use --backend pyglet.")
    if find_spec("cocos") is None:
        remedy = f"Run {_INSTALL}, or use --backend pyglet."
        return PlatformError("The cocos2d back end is not installed", remedy)
    if MODERN:
        cause = f"cocos2d needs pyglet 1.5, and pyglet {pyglet.version} is installed"
        return PlatformError(cause, f"Run {_INSTALL}, or use --backend pyglet.")
    return None


def director_is_open() -> bool:
    module = sys.modules.get("cocos.director")
    window = module and getattr(module.director, "window", None)
    return bool(window and window.context)


def open_cocos2d(settings: WindowSettings, inbox: Inbox) -> Window:
    if problem := cocos2d_problem():
        raise problem
    if director_is_open():
        remedy = "Close the other engine first, or join a cocos2d game with coir.cocos.CoirLayer."
        raise PlatformError("cocos2d has one Director, and it is in use", remedy)
    with starting_gl(settings):
        from coir.backends.cocos2d.window import DirectorWindow
    return DirectorWindow(settings, inbox)


def open_best(settings: WindowSettings, inbox: Inbox) -> Window:
    """Opens cocos2d if it is installed with pyglet 1.5 and its Director is free, and else pyglet."""
    if MODERN or cocos2d_problem() or director_is_open():
        return PygletWindow(settings, inbox)
    return open_cocos2d(settings, inbox)
