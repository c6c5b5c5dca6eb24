"""All that touches a device or a library for one. Each back end implements a port of `coir.platform`."""

from coir.platform.window import BACKENDS

# Each is imported at its first use. A name that a game has already registered is left as it is.
BACKENDS.register("auto", "coir.backends.window_choice:open_best", repeated="keep")
BACKENDS.register("pyglet", "coir.backends.pyglet.window:PygletWindow", repeated="keep")
BACKENDS.register("cocos2d", "coir.backends.window_choice:open_cocos2d", repeated="keep")
