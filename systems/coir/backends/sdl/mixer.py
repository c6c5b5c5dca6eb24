"""The process's one SDL_mixer, which pygame-ce brings. It is reference-counted.

pygame opens it and streams the music. Channels are driven through SDL_mixer's own functions, since pygame's
copy each clip, cannot tell that the device has gone, and make the audio thread wait for Python's lock.
"""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ctypes import c_char_p, c_double, c_int, c_uint8, c_uint32, c_void_p
from functools import cache
from threading import Lock
from typing import Any, ClassVar

from coir.core.errors import PlatformError
from coir.platform.audio import RATE

BUFFER_FRAMES = 512

_DEVICE_IDS = range(1, 17)
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "Mix_AllocateChannels": (c_int, c_int),
    "Mix_ChannelFinished": (None, c_void_p),
    "Mix_FadeInMusicPos": (c_int, c_void_p, c_int, c_int, c_double),
    "Mix_FreeMusic": (None, c_void_p),
    "Mix_LoadMUS_RW": (c_void_p, c_void_p, c_int),
    "Mix_FreeChunk": (None, c_void_p),
    "Mix_HaltChannel": (c_int, c_int),
    "Mix_Pause": (None, c_int),
    "Mix_PlayChannelTimed": (c_int, c_int, c_void_p, c_int, c_int),
    "Mix_Playing": (c_int, c_int),
    "Mix_QuickLoad_RAW": (c_void_p, c_void_p, c_uint32),
    "Mix_Resume": (None, c_int),
    "Mix_SetPanning": (c_int, c_int, c_uint8, c_uint8),
    "Mix_Volume": (c_int, c_int, c_int),
}


class Mixer:
    """The open output. Once it is lost it is closed for every engine, and `acquire` opens a new one."""

    _shared: ClassVar[Mixer | None] = None
    _lock: ClassVar[Lock] = Lock()

    def __init__(self) -> None:
        self.pygame, self.calls, self._sdl = _libraries()
        if self.pygame.mixer.get_init():
            raise PlatformError("pygame's mixer is already in use", "Leave pygame.mixer.init() to Coir.")
        others = self._running_devices()
        try:
            with _environment("SDL_NO_SIGNAL_HANDLERS"), _alsa_silenced():
                self.pygame.mixer.init(RATE, -16, 2, BUFFER_FRAMES, allowedchanges=0)
        except self.pygame.error as error:
            raise PlatformError(str(error), "Connect speakers or headphones.") from None
        self.calls.Mix_ChannelFinished(None)
        self._closed = self.streaming = False
        self._device = next((number for number in self._running_devices() if number not in others), 0)
        self._users = self._slots = 0
        self._free: list[int] = []

    @classmethod
    def acquire(cls) -> Mixer:
        with cls._lock:
            if cls._shared is None or cls._shared.lost:
                if cls._shared is not None:
                    cls._shared._close()
                cls._shared = cls()
            cls._shared._users += 1
            return cls._shared

    def release(self) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._close()

    @property
    def closed(self) -> bool:
        """pygame also closes it at exit, which is before an engine that was left open stops its voices."""
        return self._closed or not self.pygame.mixer.get_init()

    @property
    def lost(self) -> bool:
        return self.closed or not self._sdl.SDL_GetAudioDeviceStatus(self._device)

    @contextmanager
    def between_buffers(self) -> Iterator[None]:
        """Locks the audio thread out, so that all changes made inside take effect at the same sample."""
        self._sdl.SDL_LockAudioDevice(self._device)
        try:
            yield
        finally:
            self._sdl.SDL_UnlockAudioDevice(self._device)

    def open_music(self, data: bytes) -> int | None:
        """Returns a Mix_Music that streams from `data`, which must outlive it, or None if it cannot."""
        music: int | None = self.calls.Mix_LoadMUS_RW(self._sdl.SDL_RWFromConstMem(data, len(data)), 1)
        return music

    def take_slot(self) -> int:
        with self._lock:
            if self._free:
                return self._free.pop()
            self._slots += 1
            self.calls.Mix_AllocateChannels(self._slots)
            return self._slots - 1

    def free_slot(self, slot: int) -> None:
        self._free.append(slot)

    def _running_devices(self) -> list[int]:
        return [number for number in _DEVICE_IDS if self._sdl.SDL_GetAudioDeviceStatus(number)]

    def _close(self) -> None:
        if not self._closed:
            self._closed = True
            self.pygame.mixer.quit()


@cache
def _libraries() -> tuple[Any, ctypes.CDLL, ctypes.CDLL]:
    """Returns pygame, and the SDL_mixer and SDL that it has loaded."""
    ours = "pygame" not in sys.modules
    try:
        with _environment("PYGAME_HIDE_SUPPORT_PROMPT"):
            import pygame.mixer
        if ours:
            # The import handles fatal signals. `quit` undoes that, but only if a callback is registered.
            pygame.register_quit(lambda: None)
            pygame.quit()
        calls, sdl = (_loaded_by(pygame.mixer.__file__, name) for name in ("SDL2_mixer.dll", "SDL2.dll"))
    except (ImportError, OSError) as error:
        raise PlatformError(f"SDL_mixer cannot be loaded ({error})", "Install pygame-ce.") from None
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(calls, name)
        function.restype, function.argtypes = result, arguments
    sdl.SDL_RWFromConstMem.restype, sdl.SDL_RWFromConstMem.argtypes = c_void_p, (c_char_p, c_int)
    return pygame, calls, sdl


def _loaded_by(extension: str, dll: str) -> ctypes.CDLL:
    """Except on Windows, an extension module also exposes the symbols of the libraries it links to."""
    if sys.platform == "win32":
        # A packed game holds each DLL twice, and loading by name gives the copy that pygame does not use.
        find = ctypes.WinDLL("kernel32").GetModuleHandleW
        find.restype, find.argtypes = c_void_p, [ctypes.c_wchar_p]
        if not (handle := find(dll)):
            raise OSError(f"pygame has not loaded {dll}")
        return ctypes.CDLL(dll, handle=handle)
    return ctypes.CDLL(extension)


@contextmanager
def _environment(switch: str) -> Iterator[None]:
    """Sets an environment variable for the duration, unless the user has set it."""
    ours = switch not in os.environ
    os.environ.setdefault(switch, "1")
    try:
        yield
    finally:
        if ours:
            del os.environ[switch]


@contextmanager
def _alsa_silenced() -> Iterator[None]:
    """With no sound card, ALSA prints eight lines of its own at each attempt."""
    stderr = None
    if sys.platform == "linux":
        with suppress(OSError), open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            stderr = os.dup(2)
            os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        if stderr is not None:
            os.dup2(stderr, 2)
            os.close(stderr)
