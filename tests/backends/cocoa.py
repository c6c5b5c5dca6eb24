"""A model of NSApplication, under pyglet's own code for Cocoa's key and wheel events."""

import importlib.util
import signal
import sys
import time
from collections import deque
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pyglet

from tests.backends.foreign import borrow, pretend

KEY_DOWN, KEY_UP, FLAGS_CHANGED = 10, 11, 12
CAPS_LOCK, SHIFT, COMMAND = 1 << 16, 1 << 17, 1 << 20
_MODIFIER_CODES = {CAPS_LOCK: 0x39, SHIFT: 0x38, COMMAND: 0x37}


class Terminated(BaseException):
    """macOS has ended the process."""


class Cocoa:
    """Also stands for the NSApplication."""

    def __init__(self, monkeypatch):
        self.queue, self.flags, self.polls = deque(), 0, 0
        self.terminated = self._stopping = False
        self._event = self._apple_event = self._delegate = self._timer = None
        self._methods = {}
        classes = {
            "NSApplication": SimpleNamespace(sharedApplication=lambda: self),
            "NSTimer": Mock(scheduledTimerWithTimeInterval_target_selector_userInfo_repeats_=self._schedule),
            "NSRunLoop": Mock(),
            "NSAppleEventManager": Mock(sharedAppleEventManager=lambda: self),
        }
        cocoapy = SimpleNamespace(
            ObjCClass=lambda name: classes.get(name) or Mock(alloc=lambda: Mock(init=lambda: self._methods)),
            ObjCSubclass=lambda *_: SimpleNamespace(method=lambda _: self._define),
            get_selector=str,
            cfstring_to_string=str,
            NSUIntegerEncoding=b"Q",
            NSEventTrackingRunLoopMode="tracking",
            NSKeyDown=KEY_DOWN,
            NSKeyUp=KEY_UP,
            NSAlphaShiftKeyMask=CAPS_LOCK,
            NSShiftKeyMask=SHIFT,
            NSCommandKeyMask=COMMAND,
            **dict.fromkeys(("NSControlKeyMask", "NSAlternateKeyMask", "NSFunctionKeyMask"), 0),
        )
        quartzkey = _load("quartzkey", Path(pyglet.__file__).parent / "libs/darwin/quartzkey.py")
        darwin = SimpleNamespace(cocoapy=cocoapy, quartzkey=quartzkey)
        monkeypatch.setitem(sys.modules, "pyglet.libs.darwin", darwin)
        for name in "coir.backends.pyglet.cocoa_loop", "coir.backends.pyglet.cocoa_events":
            monkeypatch.setitem(sys.modules, name, _load(name, importlib.util.find_spec(name).origin))
        key = pyglet.window.key
        scope = vars(quartzkey) | {
            "cocoapy": cocoapy,
            "maskForKey": {key.CAPSLOCK: CAPS_LOCK, key.LSHIFT: SHIFT, key.LCOMMAND: COMMAND},
            "getMousePosition": lambda *_: (5, 5),
        }
        names = "getSymbol getModifiers getMouseDelta keyDown_ keyUp_ flagsChanged_ scrollWheel_"
        self._view = type("View", (), borrow("window/cocoa/pyglet_view.py", names, scope))()
        pretend(monkeypatch, "darwin", self._window_class(), Mock())
        monkeypatch.setattr(pyglet, "app", _PygletApp(Mock(notify=lambda: self.queue.append(bool))))

    # The player

    def key(self, code, plain, shifted, *, down):
        flags = self.flags
        event = self._key_event(KEY_DOWN if down else KEY_UP, code)
        event.charactersIgnoringModifiers = lambda: shifted if flags & SHIFT else plain
        event.charactersByApplyingModifiers_ = lambda held: shifted if held & SHIFT else plain
        if down or not flags & COMMAND:
            self._post(self._view.keyDown_ if down else self._view.keyUp_, event)

    def toggle(self, modifier):
        self.flags ^= modifier
        self._post(self._view.flagsChanged_, self._key_event(FLAGS_CHANGED, _MODIFIER_CODES[modifier]))

    def scroll(self, left, up):
        self._post(self._view.scrollWheel_, SimpleNamespace(deltaX=lambda: left, deltaY=lambda: up))

    def quit_from_dock(self):
        self.choose_quit(SimpleNamespace(attributeDescriptorForKeyword_={}.get))

    def log_out(self):
        reason = {0x7768793F: "kAEReallyLogOut"}  # kAEQuitReason
        self.choose_quit(SimpleNamespace(attributeDescriptorForKeyword_=reason.get))

    def choose_quit(self, apple_event=None):
        def terminate():
            self._apple_event = apple_event
            ask = self._delegate and self._delegate.get("applicationShouldTerminate:")
            self.terminated = not ask or bool(ask(self._delegate, self))

        self.queue.append(terminate)

    # NSApplication and NSAppleEventManager

    def currentAppleEvent(self):  # noqa: N802
        return self._apple_event

    def delegate(self):
        return self._delegate

    def setDelegate_(self, delegate):  # noqa: N802
        self._delegate = delegate

    def currentEvent(self):  # noqa: N802
        return self._event

    def stop_(self, sender):
        self._stopping = True

    def run(self):
        """It stops only after an event, and what is raised in a call from it is lost."""
        deadline = time.monotonic() + 30
        while True:
            assert time.monotonic() < deadline, "The application never stopped"
            if self.queue:
                self.queue.popleft()()
                if self.terminated:
                    raise Terminated
                if self._stopping:
                    self._stopping = False
                    return
            else:
                time.sleep(0.001)
                self._timer()

    def _define(self, method):
        self._methods[method.__name__.replace("_", ":")] = method

    def _schedule(self, interval, target, selector, info, repeats):
        self._timer = lambda: target[selector](target, None)
        return SimpleNamespace(invalidate=lambda: setattr(self, "_timer", None))

    def _key_event(self, kind, code):
        flags = self.flags
        return SimpleNamespace(
            type=lambda: kind, keyCode=lambda: code, modifierFlags=lambda: flags, isARepeat=bool
        )

    def _post(self, respond, event):
        def send():
            self._event = event
            respond(event)

        self.queue.append(send)

    def _window_class(self):
        system = self

        class Window(pyglet.window.Window):
            def __init__(self, *arguments, **options):
                super().__init__(*arguments, **options)
                system._view._window = self

            def dispatch_events(self):
                system.polls += 1
                while system.queue:
                    system.queue.popleft()()

        return Window


class _PygletApp:
    def __init__(self, loop):
        self.windows, self.event_loop, self._loop = pyglet.app.windows, pyglet.app.event_loop, loop

    @property
    def platform_event_loop(self):
        """On macOS, pyglet takes the signals when it makes this."""
        if not self._loop.made.called:
            self._loop.made()
            signal.signal(signal.SIGINT, print)
        return self._loop


def _load(name, path):
    spec = importlib.util.spec_from_file_location(name, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
