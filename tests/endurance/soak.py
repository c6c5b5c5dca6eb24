"""A monkey plays a copy of a game for a long time: nothing may be raised, and nothing may pile up.

python -m tests.endurance.soak --frames 200000 --seed 1
"""

import argparse
import gc
import os
import re
import shutil
import socket
import sys
import threading
import time
import traceback
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from coir import CoirError, EngineSystem, FilesSaved, Server
from coir.debugger.pages import BUILT_IN
from coir.gui import Widget
from coir.gui.widgets.controls.button import Button
from coir.gui.widgets.text.text_field import TextField
from tests.monkey import Monkey

ROOT = Path(__file__).parents[2]
PERIODS = 8
ENOUGH_FRAMES = 40_000
"""A shorter run may miss the quiet screens, so it has more slack and finds only quick leaks."""
DIRECTIONS = "left", "right", "up", "down"
SLACK = {
    "memory_mb": 30,
    "python_blocks": 60_000,
    "nodes": 200,
    "listeners": 40,
    "watches": 40,
    "timers": 10,
    "actions": 20,
    "meshes": 200,
    "atlas_regions": 600,
    "texture_mb": 16,
    "references": 40,
    "voices": 4,
    "descriptors": 4,
    "threads": 4,
    "peers": 4,
}
"""How far each figure's floor may rise, as caches fill."""
_PLAYERS_OWN = "features.", "preferences.", "account."


def figures(engine, server):
    stats = engine.stats()
    return {
        "memory_mb": int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") >> 20,
        "python_blocks": sys.getallocatedblocks(),
        "nodes": stats["scene"]["nodes"],
        "listeners": stats["events"]["listeners"],
        "watches": stats["variables"]["watches"],
        "timers": stats["engine"]["timers"],
        "actions": stats["scene"]["actions"],
        "meshes": stats["render"]["meshes"],
        "atlas_regions": stats["render"]["atlas_regions"],
        "texture_mb": stats["render"]["texture_bytes"] >> 20,
        "references": sum(manager["references"] for manager in stats["db"].values()),
        "voices": stats.get("sound", {}).get("voices", 0),
        "descriptors": len(list(Path("/proc/self/fd").iterdir())),
        "threads": threading.active_count(),
        "peers": len(server.peers) if server else 0,
    }


class Backend:
    """The game's own server, on ports that stay its own while it is down. No other address can be dialled."""

    def __init__(self, game, user_dir):
        self._game, self._user_dir, self._held = game, user_dir, ExitStack()
        self.server, self.endpoints = None, {}
        self.start()
        self._addresses = [(url.hostname, url.port) for url in map(urlsplit, self.endpoints.values())]
        sys.addaudithook(self._refuse_strangers)

    def start(self):
        self._held.close()
        self.server = Server(self._game, user_dir=self._user_dir, overrides=self.endpoints)
        self.server.start(port=None if self.endpoints else 0)
        urls = self.server.urls.items()
        self.endpoints = {f"network.endpoints.{name}": url for name, url in urls if "://" not in name}

    def stop(self):
        server, self.server = self.server, None
        server.close()
        for url in map(urlsplit, self.endpoints.values()):
            kind = socket.SOCK_DGRAM if url.scheme == "quic" else socket.SOCK_STREAM
            held = self._held.enter_context(socket.socket(type=kind))
            held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            held.bind((url.hostname, url.port))

    def close(self):
        self._held.close()
        if self.server:
            self.server.close()

    def _refuse_strangers(self, event, args):
        """The monkey can type over an endpoint in the debugger."""
        if event == "socket.getaddrinfo" or (event == "socket.connect" and args[1] not in self._addresses):
            raise OSError("not this game's server")


class Marathon(Monkey):
    """It also does what a game's maker and its server do to a running game."""

    def __init__(self, engine, seed, backend):
        super().__init__(engine, seed)
        self.frames, self.samples, self.done, self.seen, self.errors = 0, [], Counter(), Counter(), {}
        self._backend, self._broken, self._pressed = backend, False, Counter()
        folders = engine.project.assets, engine.project.scripts
        self._files = {p: p.read_bytes() for top in folders for p in sorted(top.rglob("*")) if p.is_file()}
        self._features = {k: engine.variables[k] for k in engine.variables if k.startswith("features.")}
        self._settings = {k: engine.variables[k] for k in engine.variables if not k.startswith(_PLAYERS_OWN)}
        self._step, engine.step = engine.step, self.step
        engine.faults.record = self._note

    def moves(self):
        rare = {self.flip: 0.4, self.edit: 0.3, self.debug: 0.2, self.restart: 0.1, self.explore: 0.5}
        return super().moves() | rare | {self.linger: 0.3, self.persevere: 0.15, self.tidy: 1}

    def make(self, move):
        self.done[move.__name__] += 1
        try:
            move()
        except Exception as error:
            self._note(error, move.__name__)

    def step(self, dt=1 / 60):
        self._step(dt)
        if server := self._backend.server:
            server.step(dt)
        self.frames += 1
        if self.frames % 20 == 0:
            self.samples.append(figures(self.engine, server))
            self.seen.update(window.name for window in self.engine.gui.windows)
            self.seen["(online)"] += bool(server and server.peers)

    def linger(self):
        with self.pilot.holding(self.random.choice(DIRECTIONS)):
            self.pilot.wait(self.random.uniform(0, 4))

    def persevere(self):
        """Gets far into a game: long frames, and a tap only when a window waits for one."""
        self.tidy()
        for _ in range(self.random.randrange(100)):
            if any(window.is_blocking for window in self.engine.gui.windows):
                self.tap()
            with self.pilot.holding(self.random.choice(DIRECTIONS)):
                for _ in range(10):
                    self.engine.step(0.1)

    def widgets(self):
        """Of the windows that can be reached."""
        windows = self.engine.gui.windows
        lowest = max((place for place, window in enumerate(windows) if window.is_blocking), default=0)
        return [widget for widget in super().widgets() if widget.window in windows[lowest:]]

    def explore(self):
        """Takes the buttons that it has pressed least. Its name will do as a password too."""
        self.let_go()
        self.tidy()
        for key, on in self._features.items():
            self.engine.variables.override(key, on)
        for _ in range(12):
            shown = [each for each in self.widgets() if each.shown]
            logging_in = any(isinstance(each, TextField) and each.password for each in shown)
            for field in shown:
                if isinstance(field, TextField) and field.alive:
                    field.focus()
                    field.select_all()
                    self.pilot.type("monkey2000")
            buttons = {
                (b.window.name, b.name or b.text): b for b in shown if isinstance(b, Button) and b.alive
            }
            if buttons:
                rarest = min(buttons, key=lambda name: self._pressed[name] * self.random.random())
                self._pressed[rarest] += 1
                self.pilot.tap(buttons[rarest].to_screen((0, 0)), finger=2)
            for _ in range(24):
                self.engine.step()
                if logging_in:
                    time.sleep(0.02)  # A server answers in real time.

    def flip(self):
        """In the config file, or from outside."""
        key, variables = self.random.choice(list(self._features)), self.engine.variables
        if self.random.random() < 0.5:
            variables.override(key, not variables[key])
            return
        variables.reset(key)
        line = rf'(<bool name="{key.partition(".")[2]}"[^>]*>)\w+'
        for path in sorted(self.engine.project.config.glob("*.xml")):
            text, found = re.subn(line, rf"\g<1>{not variables[key]}", path.read_text("utf-8"))
            if found:
                _save(path, text.encode())

    def edit(self):
        """Now and then the first save is cut short."""
        path = self.random.choice(list(self._files))
        data = self._files[path]
        if path.is_relative_to(self.engine.project.assets / "ui"):
            size = rb'( (?:gap|padding|width|height|font-size)=")(\d+)'
            data = re.sub(size, lambda old: old[1] + b"%d" % (int(old[2]) + self.random.randrange(3)), data)
        for content in [data[: len(data) // 2]] * (self.random.random() < 0.3) + [data]:
            self._broken |= content != data
            _save(path, content)
            self.engine.inbox.put(FilesSaved((path,)))  # The watcher tells of it too, in its own time.
            self.pilot.wait(2 / 60)
        self._broken = False

    def debug(self):
        variables = self.engine.variables
        variables.override("features.debugger", True)
        variables.override("debugger.page", self.random.choice(list(BUILT_IN)))
        variables.override("debugger.size", self.random.choice(["strip", "panel", "full"]))
        variables.override("debugger.visible", True)
        self.pilot.wait(0.3)
        for _ in range(self.random.randrange(8)):
            self.random.choice([self._tap_overlay, self._tap_overlay, self.drag, self.mouse, self.press])()
            self.engine.step(0.13)
        self.tidy()

    def restart(self):
        if self._backend.server:
            self._backend.stop()
        if self.random.random() < 0.8:
            self.pilot.wait(self.random.random())
            self._backend.start()

    def tidy(self):
        """Undoes what was set in passing, so that the game is mostly in a state to be played."""
        variables = self.engine.variables
        for key, value in self._settings.items():
            if variables[key] != value:
                variables.override(key, value)
        self.pilot.resize(390, 844)

    def _tap_overlay(self):
        if (overlay := self.engine.get("debugger").overlay) is None:
            return
        nodes = overlay.world.stage.interface.subtree()
        if controls := [
            node for node in nodes if isinstance(node, Widget) and node.interactive and node.shown
        ]:
            pixel = overlay.world.viewport.to_pixels(self.random.choice(controls).to_screen((0, 0)))
            self.pilot.tap(self.engine.viewport.to_design(pixel), finger=2)

    def _note(self, error, doing):
        if self._broken and isinstance(error, CoirError):
            return
        place = (
            type(error),
            *(line[:2] for line in map(tuple, traceback.extract_tb(error.__traceback__)[-1:])),
        )
        if place not in self.errors:
            self.errors[place] = None
            print(f"Frame {self.frames}, {doing}:", "".join(traceback.format_exception(error)), sep="\n")


def _save(path, data):
    (draft := path.with_name(".draft")).write_bytes(data)
    draft.replace(path)


def soak(game, frames, seed):
    """Returns what went wrong. A game's figures swing with its screens, so it is their floors that count."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        for name in "assets", "client", "config", "scripts_lua", "server":
            if (game / name).is_dir():
                shutil.copytree(game / name, folder / "game" / name)
        backend = Backend(folder / "game", folder / "user")
        stack.callback(backend.close)
        settings = {"app.seed": seed, "log.console.level": "off", "network.max_retry_delay": 1}
        options = {"size": (390, 844), "user_dir": folder / "user", "overrides": settings | backend.endpoints}
        engine = stack.enter_context(EngineSystem(folder / "game", headless=True, strict=False, **options))
        monkey = Marathon(engine, seed, backend)
        engine.start_client()
        for move in monkey.moves():  # Even the shortest run makes each.
            monkey.make(move)
        floors, peaks = [], Counter()
        print("frame", *SLACK)
        for _ in range(PERIODS):
            gc.collect()
            end = monkey.frames + frames / PERIODS
            while monkey.frames < end or not monkey.samples:
                monkey.play(1)
            floors.append({name: min(sample[name] for sample in monkey.samples) for name in SLACK})
            peaks |= {name: max(sample[name] for sample in monkey.samples) for name in SLACK}
            monkey.samples.clear()
            print(monkey.frames, *floors[-1].values())
    print("peak", *(peaks[name] for name in SLACK))
    print(f"Moves: {dict(monkey.done)}\nSeen: {dict(monkey.seen)}")
    early, late = floors[PERIODS // 4 : PERIODS // 2], floors[-PERIODS // 4 :]
    leeway = max(1, ENOUGH_FRAMES / frames)
    rises = {name: min(f[name] for f in late) - max(f[name] for f in early) for name in SLACK}
    risen = [name for name in SLACK if rises[name] > SLACK[name] * leeway]
    return [f"{kind.__name__} was raised" for kind, *_ in monkey.errors] + [f"{name} rose" for name in risen]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", type=Path, default=ROOT, help="Its folder. The demo, if left out.")
    parser.add_argument("--frames", type=int, default=200_000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    os.environ.update(GALLIUM_NOOP="1", GALLIUM_THREAD="0")
    sys.stdout.reconfigure(line_buffering=True)
    return ", ".join(soak(options.game, options.frames, options.seed)) or None


if __name__ == "__main__":
    sys.exit(main())
