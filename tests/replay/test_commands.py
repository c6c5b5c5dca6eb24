"""`--record` and `--replay`, in processes of their own."""

import os
import re
import subprocess
import sys

import pytest
from PIL import Image

from tests.desktop import Desktop, wait_for
from tests.files import write_silence
from tests.testing.test_plugin import run_pytest

COIR = [sys.executable, "-m", "coir"]
MATCHES = re.compile(r".*: The replay matches the recording up to frame \d+\.\n")

GAME = {
    "config/app.xml": """
        <variables><group name="app">
          <string name="title">Recorded</string>
          <group name="window"><int name="width">400</int><int name="height">300</int></group>
        </group>
        <group name="debugger"><string name="badge">never</string></group></variables>
    """,
    "assets/ui/form.xml": """
        <Window><Column>
          <TextField id="name" height="60" autofocus="true"/>
          <TextField id="word" height="60" password="true" on-submit="sent"/>
        </Column></Window>
    """,
    "client/main.py": """
        from coir import MoveBy, Rectangle, Resized, Sprite, Tap

        def main(engine):
            def mark(color):
                place = engine.random.random() * 400, engine.random.random() * 150
                Rectangle((9, 9), parent=engine.scene, position=place, fill=color).run(MoveBy((30, 0), 9))
                print(color, flush=True)

            def begin(_):
                Sprite("dot.png", parent=engine.scene, position=(50, 50)).run(MoveBy((300, 0), 30))
                engine.sound.play("beep.wav", on_finished=lambda: mark("blue"))

            engine.after(90, engine.quit)  # A test that waits for a line in vain then fails.
            form = engine.gui.open("form")
            engine.db.load("dot.png", "beep.wav").then(begin)
            engine.events.on(Resized, lambda _: engine.viewport.pixels[0] == 480 and mark("white"))
            engine.events.on(Tap, lambda _: mark("red"))
            engine.events.on("sent", lambda _: (print(form["name"].text, form["word"].text), engine.quit()))
    """,
}


def coir(folder, *arguments, **options):
    command = [*COIR, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300, **options)


@pytest.fixture
def game(game_folder):
    folder = game_folder(GAME)
    Image.new("RGBA", (20, 20), "yellow").save(folder / "assets/dot.png")
    write_silence(folder / "assets/beep.wav", 0.125)
    return folder


def test_the_demo_replays_to_the_same_picture(tmp_path):
    small = "--set", "app.window.width=160"
    playing = "--frames", 90, "--set", "features.autoplay=true", *small
    recorded = coir(tmp_path, "demo", "--headless", *playing, "--record", "r", "--screenshot", "a.png")
    replayed = coir(tmp_path, "demo", "--headless", "--replay", "r", "--screenshot", "b.png")
    assert (recorded.returncode, replayed.returncode) == (0, 0)
    assert replayed.stderr == "r: The replay matches the recording up to frame 90.\n"
    assert (tmp_path / "a.png").read_bytes() == (tmp_path / "b.png").read_bytes()


def test_a_real_window_in_real_time_replays_headless(game, rig):
    with Desktop() as desktop:
        env = desktop.env | {"SDL_AUDIODRIVER": "dummy"}
        command = [*COIR, "run", "--record", rig.file, "--screenshot", "a.png"]
        process = desktop.start(command, cwd=game, env=env, stdout=subprocess.PIPE, text=True)
        window = desktop.find_window("Recorded")
        assert process.stdout.readline() == "blue\n"
        desktop.xdotool("windowfocus", window, "mousemove", "--window", window, 200, 280)
        desktop.xdotool("type", "Ann\tHunter22")
        desktop.xdotool("windowsize", "--sync", window, 480, 330)
        assert process.stdout.readline() == "white\n"
        desktop.xdotool("click", 1)
        assert process.stdout.readline() == "red\n"
        desktop.xdotool("mousemove", "--window", window, 100, 100, "click", 1, "key", "Return")
        assert (process.stdout.read(), process.wait(30)) == ("Ann Hunter22\n", 0)

        shown = coir(game, "run", "--replay", rig.file, "--screenshot", "c.png", env=env)
    hidden = coir(game, "run", "--headless", "--replay", rig.file, "--screenshot", "b.png")
    for replayed in hidden, shown:
        assert (replayed.stdout, replayed.returncode) == ("blue\nwhite\nred\nAnn xxxxxxxx\n", 0)
        assert MATCHES.fullmatch(replayed.stderr)
    assert (game / "a.png").read_bytes() == (game / "b.png").read_bytes() == (game / "c.png").read_bytes()
    assert rig.recorded("WindowResized")[-1] == {"pixels": [480, 330]}
    assert not rig.holds("Hunter22")


def test_a_killed_run_plays_and_a_changed_game_is_told_where_it_diverges(game, game_folder, rig):
    command = [*COIR, "run", "--headless", "--record", rig.file]
    with subprocess.Popen(command, cwd=game, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "blue\n"
            frames = len(rig.frames)
            wait_for(lambda: len(rig.frames) > frames + 1)
        finally:
            process.kill()
    replayed = coir(game, "run", "--headless", "--replay", rig.file)
    assert (replayed.stdout, replayed.returncode) == ("blue\n", 0)
    assert MATCHES.fullmatch(replayed.stderr)

    game_folder({"client/main.py": GAME["client/main.py"].replace("(9, 9)", "(9, 8)")})
    changed = coir(game, "run", "--headless", "--replay", rig.file, "--screenshot", "s.png")
    [said] = changed.stderr.splitlines()
    ended = 1 + ["SoundFinished" in dict(frame.messages) for frame in rig.frames].index(True)
    assert (changed.returncode, (game / "s.png").exists()) == (1, True)
    assert f"diverges at frame {ended} " in said
    assert "size or anchor" in said


def test_a_run_that_is_not_recorded_imports_nothing_for_it(game):
    ran = coir(game, "run", "--headless", "--frames", 2, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "coir.engine.display" in ran.stderr
    assert not [name for name in ("coir.replay", "coir.engine.crash", "msgspec") if name in ran.stderr]


def test_a_replay_cannot_be_recorded_over(game):
    refused = coir(game, "run", "--record", "r", "--replay", "r")
    assert (refused.returncode, "not both" in refused.stderr, (game / "r").exists()) == (1, True, False)


def test_a_recording_is_a_pytest_test(game, game_folder, rig):
    tests = """
        import pytest

        @pytest.mark.coir(replay="test_good.replay", render=False)
        def test_looks(engine):
            engine.run(5)
            assert engine.clock.frame == 5 and "form" in engine.gui

        @pytest.mark.coir(replay="test_good.replay", render=False)
        def test_meddles(engine):
            engine.scene.x = 1

        @pytest.mark.coir(replay="test_good.replay", render=False, verify=False)
        def test_unverified(engine):
            engine.scene.x = 1
    """
    rig.game = game_folder({"tests/test_it.py": tests})
    for name, opacity in ("good", 1), ("bad", 0.5):
        rig.file = game / f"tests/test_{name}.replay"
        with rig.record() as engine:
            engine.start_client()
            engine.run(9)
            engine.scene.opacity = opacity
            engine.step()
    outcomes, output = run_pytest(game)
    del outcomes["replay"]
    assert outcomes == {"test_looks": "PASSED", "test_meddles": "FAILED", "test_unverified": "PASSED"}
    assert "PASSED tests/test_good.replay::replay" in output
    assert "FAILED tests/test_bad.replay::replay" in output
    assert "diverges at frame 10 " in output
