"""A model of Windows' message queue and clipboard, under pyglet's own Win32 window procedure."""

import ctypes
import sys
import time
import unicodedata
from collections import deque
from types import SimpleNamespace
from unittest.mock import Mock

import pyglet

from tests.backends.foreign import borrow, pretend

WM_PAINT, WM_CLOSE, WM_CANCELMODE, WM_CHAR, WM_NCLBUTTONDOWN, WM_TIMER = 0xF, 0x10, 0x1F, 0x102, 0xA1, 0x113

WM_ENDSESSION = 0x16


class Windows:
    def __init__(self, monkeypatch):
        self.queue, self.timers = deque(), {}
        self.needs_paint = self.in_modal_loop = self.closed_in_modal_loop = False
        self.paints = self.swap_interval = self.compositor_waits = 0
        self.let_go = bool
        self.clipboard = b"\0\0"
        user32 = Mock(
            PeekMessageW=self._peek,
            DispatchMessageW=self._dispatch,
            DefWindowProcW=self._default,
            MsgWaitForMultipleObjects=lambda *_: 0 if self.queue or self.needs_paint else 258,
            SetTimer=Mock(side_effect=lambda _, __, ___, call: self.timers.update({1: call}) or 1),
            KillTimer=Mock(side_effect=lambda _, timer: self.timers.pop(timer)),
            PostMessageW=Mock(side_effect=lambda _, message, *__: self.post(message)),
        )
        monkeypatch.setattr(ctypes, "WinDLL", {"user32": user32}.get, raising=False)
        monkeypatch.setattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE, raising=False)
        constants = {"PM_REMOVE": 1, "QS_ALLINPUT": 0, "WAIT_OBJECT_0": 0, "GMEM_MOVEABLE": 2}
        scope = {
            **constants,
            "constants": SimpleNamespace(CF_UNICODETEXT=13, **constants),
            "_user32": user32,
            "_kernel32": Mock(),
            "_dwmapi": SimpleNamespace(DwmFlush=self._wait_for_compositor),
            "_priority_events": [],
            "MSG": SimpleNamespace,
            "types": SimpleNamespace(MSG=SimpleNamespace),
            "ctypes": SimpleNamespace(byref=lambda value: value),
            "byref": lambda value: value,
            "WCHAR": ctypes.c_uint16,
            "sizeof": ctypes.sizeof,
            "memmove": self._copy,
            "wstring_at": lambda _: self.clipboard.decode("utf-16-le", "surrogatepass").partition("\0")[0],
            "EventDispatcher": pyglet.event.EventDispatcher,
            "pyglet": pyglet,
            "unicodedata": unicodedata,
        }
        decorators = SimpleNamespace(Win32EventHandler=pyglet.window._PlatformEventHandler)
        monkeypatch.setitem(sys.modules, "pyglet.window.win32", decorators)
        loop = Mock(_wait_objects_n=0)
        loop.step = borrow("app/win32.py", "step", scope)["step"].__get__(loop)
        pretend(monkeypatch, "win32", self._window_class(scope), loop)

    def post(self, message, value=0):
        self.queue.append((message, value))

    def hold_title_bar(self, until):
        self.let_go = until
        self.post(WM_NCLBUTTONDOWN)

    def _window_class(self, scope):
        names = """dispatch_events dispatch_pending_events _get_window_proc _event_paint _event_close
            _event_char set_vsync flip set_clipboard_text get_clipboard_text"""
        system = self

        class Window(
            type("Win32", (pyglet.window.Window,), borrow("window/win32/__init__.py", names, scope))
        ):
            _hwnd = _view_hwnd = 1
            _always_dwm, _interval = True, 0

            def __init__(self, *arguments, **options):
                super().__init__(*arguments, **options)
                self.context.set_vsync = lambda on: setattr(system, "swap_interval", int(on))
                handlers = {WM_PAINT: self._event_paint, WM_CLOSE: self._event_close}
                for handler in (getattr(self, name) for name in self._platform_event_names):
                    handlers |= dict.fromkeys(handler._platform_event_data, handler)
                system.procedure = self._get_window_proc(handlers | {WM_CHAR: self._event_char})

            def close(self):
                system.closed_in_modal_loop |= system.in_modal_loop
                super().close()

        return Window

    def _peek(self, message, *_):
        """A repaint is never taken off the queue: it comes until the default procedure has had it."""
        if not (self.queue or self.needs_paint):
            return False
        message.id, message.value = self.queue.popleft() if self.queue else (WM_PAINT, 0)
        self.paints += message.id == WM_PAINT
        assert self.paints < 1000, "The repaint never clears"
        return True

    def _dispatch(self, message):
        self.procedure(1, message.id, message.value, 0)

    def _default(self, window, message, *_):
        if message == WM_PAINT:
            self.needs_paint = False
        elif message == WM_NCLBUTTONDOWN:
            self._modal_loop()
        return 0

    def _modal_loop(self):
        self.in_modal_loop, deadline = True, time.monotonic() + 30
        while not self.let_go() and (WM_CANCELMODE, 0) not in self.queue:
            assert time.monotonic() < deadline, "Nothing happened while the title bar was held"
            time.sleep(0.001)
            for timer, call in list(self.timers.items()):
                call(None, WM_TIMER, timer, 0)
        self.in_modal_loop = False

    def _copy(self, memory, text, size):
        """ctypes passes a string as UTF-16 on Windows."""
        self.clipboard = f"{text}\0".encode("utf-16-le", "surrogatepass")[:size]

    def _wait_for_compositor(self):
        self.compositor_waits += 1
