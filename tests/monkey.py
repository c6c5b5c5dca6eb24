"""Plays any game at random, the same way for the same seed."""

import random

from coir.gui import Widget
from coir.testing import Pilot

KEYS = ["tab", "enter", "space", "escape", "left", "right", "up", "down", "home", "end", "pageup", "pagedown"]
KEYS += ["backspace", "delete", "lshift", "lctrl", "a", "v", "x", "z", "f1", "pad_a", "pad_b", "pad_down"]
TEXTS = [
    "a",
    " ",
    "[b]",
    "[/link]",
    "{name}",
    "$size",
    "<Label/>",
    "%s\n",
    "e\u0301",
    "שלום",
    "你好",
    "😀",
]
SIZES = [(390, 844), (844, 390), (1024, 768), (333, 777), (1, 1), (2000, 30)]


class Monkey:
    """Leaves fingers and keys down between moves, so that everything also happens in mid-gesture."""

    def __init__(self, engine, seed, *, only_input=False):
        """With `only_input`, it does nothing that a recording would miss."""
        self.only_input = only_input
        self.engine, self.pilot, self.random = engine, Pilot(engine), random.Random(seed)
        self.fingers, self.keys = set(), set()

    def play(self, moves):
        weights = self.moves()
        for move in self.random.choices(list(weights), list(weights.values()), k=moves):
            self.make(move)

    def moves(self):
        weights = {self.tap: 8, self.finger: 8, self.drag: 2, self.mouse: 3, self.press: 8, self.hold: 2}
        return weights | {self.type: 2, self.wait: 1, self.interrupt: 2}

    def make(self, move):
        move()

    def let_go(self):
        for finger in sorted(self.fingers):
            self.pilot.touch_up(self.point(), finger)
        for key in sorted(self.keys):
            self.pilot.key_up(key)
        self.fingers, self.keys = set(), set()
        self.pilot.stick(0, 0)

    def widgets(self):
        nodes = (node for window in self.engine.gui.windows for node in window.root.subtree())
        return [node for node in nodes if isinstance(node, Widget)]

    def point(self):
        """Mostly on a control."""
        screen = self.engine.viewport.visible
        controls = [each.to_screen((0, 0)) for each in self.widgets() if each.interactive and each.shown]
        if (in_view := list(filter(screen.contains, controls))) and self.random.random() < 0.7:
            return self.random.choice(in_view)
        return self.random.uniform(screen.x - 9, screen.right), self.random.uniform(screen.y - 9, screen.top)

    def tap(self):
        self.pilot.tap(self.point(), finger=2)

    def finger(self):
        finger = self.random.randrange(2)
        if finger in self.fingers and self.random.random() < 0.5:
            self.pilot.touch_move(self.point(), finger)
        else:
            (self.pilot.touch_up if finger in self.fingers else self.pilot.touch_down)(self.point(), finger)
            self.fingers ^= {finger}

    def drag(self):
        self.pilot.drag(self.point(), self.point(), 0.05, finger=2)

    def mouse(self):
        self.pilot.hover(point := self.point())
        self.pilot.wheel(point, self.random.randint(-4, 4))

    def press(self):
        self.pilot.press(key := self.random.choice(KEYS))
        self.keys.discard(key)

    def hold(self):
        key = self.random.choice(sorted(self.keys) if len(self.keys) > 1 else KEYS)
        (self.pilot.key_up if key in self.keys else self.pilot.key_down)(key)
        self.keys ^= {key}

    def type(self):
        self.pilot.type(self.random.choice(TEXTS))

    def wait(self):
        self.engine.step(self.random.choice([0, 0.1, 0.6]))

    def interrupt(self):
        engine, pilot, pick = self.engine, self.pilot, self.random.choice
        interruptions = [
            lambda: pilot.resize(*pick(SIZES)),
            lambda: (pilot.focus(False), pilot.focus(True)),
            lambda: (pilot.background(True), pilot.background(False)),
            lambda: pilot.stick(pick([-1, 0, 1]), pick([-1, 0, 1])),
        ]
        calls = [
            lambda: (engine.pause("monkey"), self.tap(), engine.resume("monkey")),
            lambda: engine.variables.override("preferences.language", pick(engine.translations.languages)),
            lambda: engine.variables.override("gui.scale", pick([0.0, 0.5, 1.7])),
            lambda: engine.gui.toast(pick(TEXTS)),
        ]
        pick(interruptions if self.only_input else interruptions + calls)()
