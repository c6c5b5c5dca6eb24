"""All that touches a device or a library for one. Each back end implements a port of `coir.platform`."""

from coir.platform.audio import SOUND_DECODERS
from coir.platform.window import BACKENDS
from coir.sound.device import SOUND_DEVICES

__all__ = ["SOUND_DEVICES"]

# Each is imported at its first use. A name that a game has already registered is left as it is.
BACKENDS.register("auto", "coir.backends.window_choice:open_best", repeated="keep")
BACKENDS.register("pyglet", "coir.backends.pyglet.window:PygletWindow", repeated="keep")
BACKENDS.register("cocos2d", "coir.backends.window_choice:open_cocos2d", repeated="keep")
SOUND_DEVICES.register("sdl", "coir.backends.sdl.sound_device:SDLDevice", repeated="keep")
SOUND_DEVICES.register("fmod", "coir.backends.fmod.sound_device:FMODDevice", repeated="keep")
SOUND_DECODERS.register("auto", "coir.backends.sndfile.decoder:SndfileDecoder", repeated="keep")
