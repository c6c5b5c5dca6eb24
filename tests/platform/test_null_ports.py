"""A game on the null ports alone, as on a platform that has no threads and no file system to write to."""

import json
import subprocess
import sys

import PIL.Image

CONFIG = '<variables><int name="preferences.volume">5</int></variables>'
MAIN = """
def main(engine):
    runs = engine.saves.load("auto", default=0) + 1
    engine.saves.save("auto", runs)
    engine.variables["preferences.volume"] += 1
    return engine.db.load("dot.png").then(lambda _: engine.logger.info("loaded", run=runs))
"""
PLAY = """
import json, os, sys, threading
from contextlib import suppress

touched = []
start = threading.Thread.start
threading.Thread.start = lambda thread: (touched.append(thread.name), start(thread))

def audit(event, arguments):
    is_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR) and arguments[0] != os.devnull
    if is_write or event in ("os.mkdir", "os.rename", "os.remove", "socket.__new__"):
        touched.append(event)

sys.addaudithook(audit)
from coir import EngineSystem
from coir.platform import Ports

ports = Ports() if sys.argv[2] == "null" else None
for _ in range(2):
    with EngineSystem(sys.argv[1], render=False, ports=ports) as engine:
        group = engine.start_client()
        while not group.done:
            engine.step()
        found = [group.failures, engine.saves.load("auto"), engine.variables["preferences.volume"]]
        found.append([slot.name for slot in engine.saves.slots()])
        engine.on_update(lambda dt: 1 / 0)
        with suppress(ZeroDivisionError):
            engine.run(1)
storage, folder = engine.ports.storage, engine.platform.user_dir
log = storage.read(folder / "logs/all.log").decode()
found += [log.count("loaded run="), len(storage.names(folder / "crashes"))]
print(json.dumps([found, touched, "coir.backends.desktop.ports" in sys.modules]))
"""


def test_a_game_does_on_the_null_ports_what_it_does_on_the_desktop_with_no_thread_and_no_file(game_folder):
    folder = game_folder({"config/game.xml": CONFIG, "client/main.py": MAIN, "assets/notes.txt": ""})
    PIL.Image.new("RGBA", (4, 4), "red").save(folder / "assets/dot.png")

    def play(ports):
        command = [sys.executable, "-B", "-c", PLAY, folder, ports]
        return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=120).stdout)

    expected = [{}, 2, 7, ["auto"], 2, 2]
    assert play("null") == [expected, [], False]
    found, touched, has_desktop = play("desktop")
    assert (found, has_desktop) == (expected, True)
    assert {"open", "os.mkdir", "os.rename", "coir-config", "coir-loader_0"} <= set(touched)
