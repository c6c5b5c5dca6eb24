"""Runs a game inside NSApplication's own loop on macOS, and makes Quit a request to close.

pyglet's authors found that polling through ctypes stops giving events on some Apple processors, and drive
their frames from a timer there. Coir does so on every Mac.
"""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

import pyglet
from pyglet.libs.darwin import cocoapy

from coir.backends.desktop.loops import Pacer
from coir.backends.pyglet.event_loop import EventLoop, TimerCallback
from coir.platform.loop import FrameCallback

_TIMER_SECONDS = 0.001
"""The most that a frame starts late. A tick never sleeps, since events are dispatched only between ticks."""
_TERMINATE_CANCEL, _TERMINATE_NOW = 0, 1
_QUIT_REASON = int.from_bytes(b"why?")
"""kAEQuitReason. A quit event has it only at a logout, a restart or a shutdown."""
_SIGNALS = signal.SIGINT, signal.SIGTERM


class Application:
    """The process's one NSApplication, with a delegate of Coir's."""

    def __init__(self) -> None:
        self.on_timer: Callable[[], object] = lambda: None
        self.try_logout: Callable[[], bool] = lambda: False
        """Closes the engine if it can do so at once, and returns whether it did."""
        # pyglet's own signal handlers would end the process with no system stopped.
        handlers = {number: signal.getsignal(number) for number in _SIGNALS}
        self.pyglet_loop = pyglet.app.platform_event_loop
        for number, handler in handlers.items():
            signal.signal(number, handler or signal.SIG_DFL)
        self.native = cocoapy.ObjCClass("NSApplication").sharedApplication()
        self._subclass = self._define_delegate(self.native.delegate())  # It keeps the methods alive.
        self.delegate = cocoapy.ObjCClass("CoirApplicationDelegate").alloc().init()
        self.native.setDelegate_(self.delegate)

    def stop(self) -> None:
        self.native.stop_(None)
        self.pyglet_loop.notify()  # The loop ends only after an event.

    def _define_delegate(self, pyglet_delegate: Any) -> Any:
        def applicationShouldTerminate_(delegate: Any, sender: Any) -> int:  # noqa: N802
            """Agreeing ends the process at once, and refusing cancels a logout.

            So a logout closes the engine here, and Cmd-Q or Quit in the Dock becomes a request to close.
            """
            if _is_logging_out() and self.try_logout():
                return _TERMINATE_NOW
            for window in list(pyglet.app.windows):
                window.dispatch_event("on_close")
            return _TERMINATE_CANCEL

        def applicationDidFinishLaunching_(delegate: Any, notification: Any) -> None:  # noqa: N802
            if pyglet_delegate:  # It brings the program to the front.
                pyglet_delegate.applicationDidFinishLaunching_(notification)

        def applicationSupportsSecureRestorableState_(delegate: Any, sender: Any) -> bool:  # noqa: N802
            return True

        def tick_(delegate: Any, timer: Any) -> None:
            self.on_timer()

        subclass = cocoapy.ObjCSubclass("NSObject", "CoirApplicationDelegate")
        subclass.method(cocoapy.NSUIntegerEncoding + b"@")(applicationShouldTerminate_)
        subclass.method("v@")(applicationDidFinishLaunching_)
        subclass.method("B@")(applicationSupportsSecureRestorableState_)
        subclass.method("v@")(tick_)
        return subclass


@cache
def application() -> Application:
    return Application()


def _is_logging_out() -> bool:
    event = cocoapy.ObjCClass("NSAppleEventManager").sharedAppleEventManager().currentAppleEvent()
    return bool(event and event.attributeDescriptorForKeyword_(_QUIT_REASON))


class CocoaLoop(EventLoop):
    def __init__(self, dispatch: Callable[[], object], on_logout: Callable[[], object]) -> None:
        super().__init__(dispatch)
        self._on_logout = on_logout

    def run(self, frame: FrameCallback, pacer: Pacer) -> None:
        app = application()

        def work() -> bool:
            while signals:
                signals.pop(0)()
            if not pacer.is_due:
                return True
            app.pyglet_loop.dispatch_posted_events()
            return pacer.call(frame)

        def try_logout() -> bool:
            if callback.is_busy:  # An engine cannot close in the middle of a frame.
                return False
            self._on_logout()
            return True

        app.on_timer = callback = TimerCallback(work, app.stop)
        app.try_logout = try_logout
        timer = cocoapy.ObjCClass("NSTimer").scheduledTimerWithTimeInterval_target_selector_userInfo_repeats_(
            _TIMER_SECONDS, app.delegate, cocoapy.get_selector("tick:"), None, True
        )
        # The run loop is in this mode while a menu is open or the window is being resized.
        run_loop = cocoapy.ObjCClass("NSRunLoop").currentRunLoop()
        run_loop.addTimer_forMode_(timer, cocoapy.NSEventTrackingRunLoopMode)
        self.is_running = True
        try:
            with _signals_deferred() as signals:
                while not callback.is_done:
                    app.native.run()
        finally:
            self.is_running = False
            timer.invalidate()
            app.on_timer, app.try_logout = lambda: None, lambda: False
        callback.raise_error()


@contextmanager
def _signals_deferred() -> Iterator[list[Callable[[], object]]]:
    """Queues the signal handlers' calls, since an exception raised in a callback from Cocoa is lost."""
    calls: list[Callable[[], object]] = []
    handlers = {int(each): handler for each in _SIGNALS if callable(handler := signal.getsignal(each))}
    for number in handlers:
        signal.signal(number, lambda got, frame: calls.append(partial(handlers[got], got, frame)))
    try:
        yield calls
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
