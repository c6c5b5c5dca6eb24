import json
import signal
import subprocess
import sys

import pytest
from PIL import Image

from tests.cli.command import needs_signals

COIR = [sys.executable, "-m", "coir", "run"]

SYSTEMS = """
from coir import System

class First(System):
    def stop(self):
        print("stop", type(self).__name__, flush=True)

class Second(First):
    pass

class Broken(First):
    def start(self):
        raise OSError("no start")

def main(engine):
    engine.add(First)
    engine.add(Second)
    {}
"""


def coir(folder, *options):
    return subprocess.run([*COIR, *options], cwd=folder, capture_output=True, text=True, timeout=60)


def test_a_frames_run_writes_the_same_picture_and_figures_and_saves_no_setting(game_folder, tmp_path):
    main = """
        from coir import MoveBy, Rectangle
        from .look import FILL

        def main(engine):
            box = Rectangle((9, 9), parent=engine.scene, position=(engine.random.random() * 60, 0), fill=FILL)
            box.run(MoveBy((0, 60), 1))
    """
    folder = game_folder({"client/main.py": main, "client/look.py": "FILL = 'red'"})
    options = [
        "--headless",
        "--frames=30",
        "--set=app.design.width=128",
        "--user-dir=u",
        "--stats=out/s.json",
    ]
    for name in "ab":
        done = coir(folder, *options, f"--screenshot=out/{name}.png")
        assert (done.returncode, done.stderr) == (0, "")
    assert (folder / "out/a.png").read_bytes() == (folder / "out/b.png").read_bytes()
    with Image.open(folder / "out/a.png") as picture:
        assert (picture.size, picture.getextrema()[0]) == ((128, 72), (0, 255))
    stats = json.loads((folder / "out/s.json").read_text())
    assert (stats["engine"]["frame"], stats["engine"]["seed"], stats["render"]["quads"]) == (30, 0, 1)
    assert not (folder / "u/variables.json").exists()


MAIN = {"client/main.py": "def main(engine): pass"}
MISTAKES = {
    "setting with no value": (MAIN, ["--set", "app.title"], "Write KEY=VALUE"),
    "unknown setting": (MAIN, ["--set", "app.titel=x"], "Did you mean 'app.title'"),
    "setting of the wrong type": (MAIN, ["--set", "app.frame_rate=fast"], "Expected a whole number"),
    "unknown back end": (MAIN, ["--backend", "piglet"], "Did you mean 'pyglet'"),
    "broken XML": ({"config/app.xml": "<variables>\n<oops></variables>"}, [], "app.xml:2: "),
    "no such folder": (MAIN, ["nowhere"], "nowhere: There is no such folder"),
    "no picture format": (MAIN, ["--screenshot", "s.txt"], "End it with .png"),
    "unwritable screenshot": (
        MAIN | {"f": ""},
        ["--screenshot", "f/s.png"],
        "s.png: The file cannot be written",
    ),
    "no main": ({"client/main.py": ""}, [], "main.py: There is no function named main"),
    "absolute import": (
        {"client/main.py": "\n#\nimport a", "client/a.py": ""},
        [],
        "main.py:2: 'a' cannot be",
    ),
    "bad call": ({"client/main.py": "def main(e):\n    e.variables['app.titel']"}, [], "main.py:2: "),
    "missing image": (
        {"client/main.py": "import coir\ndef main(e): coir.Sprite('a.png', parent=e.scene)"},
        [],
        "a.png: There is no such file",
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_ends_in_one_line(game_folder, mistake):
    files, options, message = MISTAKES[mistake]
    done = coir(game_folder(files), "--headless", "--frames=1", *options)
    [line] = done.stderr.splitlines()
    assert message in line
    assert done.returncode == 1


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("engine.after(0, lambda: 1 / 0)", "ZeroDivisionError"),
        ("engine.add(Broken)", "no start"),
    ],
)
def test_a_fault_in_code_gives_one_traceback_and_stops_systems_in_reverse(game_folder, fault, error):
    done = coir(game_folder({"client/main.py": SYSTEMS.format(fault)}), "--headless", "--frames=5")
    assert (done.returncode, done.stdout, done.stderr.count("Traceback")) == (
        1,
        "stop Second\nstop First\n",
        1,
    )
    assert error in done.stderr


@needs_signals
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_game_outlives_a_fault_and_a_signal_stops_systems_in_reverse(game_folder, number):
    ready = "engine.after(0, lambda: 1 / 0), engine.after(0.05, lambda: print('ready', flush=True))"
    folder = game_folder({"client/main.py": SYSTEMS.format(ready)})

    def hear_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A shell ignores it for a job in the background.

    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COIR, folder, "--headless"], preexec_fn=hear_ctrl_c, **pipes) as game:
        first = game.stdout.readline()
        game.send_signal(number)
        out, errors = game.communicate(timeout=60)
    assert (first + out, game.returncode) == ("ready\nstop Second\nstop First\n", 128 + number)
    assert errors.count("Traceback") == 1


def test_what_is_switched_off_is_not_imported_and_neither_is_gl_without_rendering():
    code = """if True:
        import sys, coir
        off = {"systems.input": False, "systems.debugger": False}
        coir.EngineSystem(render=False, overrides=off).run(3)
        print([name for name in sys.modules if name.startswith(("pyglet", "coir.input", "coir.debugger"))])
    """
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
