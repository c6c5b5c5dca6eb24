"""The tests run twice: with pyglet 2.1, and with cocos2d and pyglet 1.5 first on the path."""

from importlib.util import find_spec

import pyglet
import pytest

needs_pyglet_2 = pytest.mark.skipif(pyglet.version.startswith("1."), reason="Needs pyglet 2.1")
needs_cocos2d = pytest.mark.skipif(find_spec("cocos") is None, reason="Runs in the cocos2d environment")
