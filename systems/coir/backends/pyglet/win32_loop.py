"""Keeps a game running while Windows holds its thread.

While the player drags or resizes the window, or has its menu open, the call that dispatches messages does not
return. Windows runs a modal loop inside it, which still dispatches timers.
"""

import ctypes
from collections.abc import Callable
from ctypes import c_size_t, c_ssize_t, c_uint, c_uint32, c_void_p
from typing import Any

from coir.backends.desktop.loops import Pacer
from coir.backends.pyglet.event_loop import EventLoop, TimerCallback
from coir.platform.loop import FrameCallback

_TIMER_MS = 10
"""The shortest interval that SetTimer gives."""
_WM_ENDSESSION, _WM_CANCELMODE = 0x16, 0x1F


def with_logout_handler(window_class: type, on_logout: Callable[[], object]) -> type:
    """Returns a subclass of pyglet's window. Windows may end the process as soon as `on_logout` returns."""
    from pyglet.window.win32 import Win32EventHandler

    def end_session(native: object, message: int, is_ending: int, reason: int) -> int:
        if is_ending:
            on_logout()
        return 0

    handlers = {"end_session": Win32EventHandler(_WM_ENDSESSION)(end_session)}
    return type(window_class.__name__, (window_class,), handlers)


class Win32Loop(EventLoop):
    def __init__(self, dispatch: Callable[[], object], handle: int) -> None:
        super().__init__(dispatch)
        self._handle = handle
        self._on_timer: Callable[[], object] = lambda: None
        windows: Any = ctypes
        timer_type = windows.WINFUNCTYPE(None, c_void_p, c_uint, c_size_t, c_uint32)
        self._timer_function = timer_type(lambda *_: self._on_timer())
        user32 = self._user32 = windows.WinDLL("user32")
        user32.SetTimer.restype = c_size_t
        user32.SetTimer.argtypes = c_void_p, c_size_t, c_uint, timer_type
        user32.KillTimer.argtypes = c_void_p, c_size_t
        user32.PostMessageW.argtypes = c_void_p, c_uint, c_size_t, c_ssize_t

    def poll(self, while_blocked: Callable[[], object]) -> None:
        """Polling happens inside a frame, so the timer cannot run another. It calls `while_blocked`."""

        def work() -> bool:
            while_blocked()
            return True

        if not self.is_running:
            self._dispatch_with_timer(work)

    def run(self, frame: FrameCallback, pacer: Pacer) -> None:
        """Dispatches messages between frames, so that the timer can run whole frames in a modal loop."""
        self.is_running = True
        try:
            while self._dispatch_with_timer(lambda: not pacer.is_due or pacer.call(frame)):
                if pacer.is_due and not pacer.call(frame):
                    break
                pacer.wait()
        finally:
            self.is_running = False

    def _dispatch_with_timer(self, work: Callable[[], bool]) -> bool:
        """Dispatches messages, with a timer that calls `work` meanwhile. Returns False if `work` did."""
        self._on_timer = callback = TimerCallback(work, self._end_modal_loop)
        timer = self._user32.SetTimer(None, 0, _TIMER_MS, self._timer_function)
        try:
            self._dispatch()
        finally:
            self._user32.KillTimer(None, timer)
            self._on_timer = lambda: None  # KillTimer leaves a message that is already queued.
        callback.raise_error()
        return not callback.is_done

    def _end_modal_loop(self) -> None:
        self._user32.PostMessageW(self._handle, _WM_CANCELMODE, 0, 0)
