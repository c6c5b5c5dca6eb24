import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads its figures from /proc")


def soak(*arguments):
    command = [sys.executable, "-m", "tests.endurance.soak", *arguments]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


def test_the_demo_outlasts_a_short_visit_from_the_monkey():
    run = soak("--frames", "1200")
    assert run.returncode == 0, run.stdout + run.stderr
    assert [move for move in ("flip", "edit", "debug", "restart") if f"'{move}'" not in run.stdout] == []


def test_a_game_that_leaks_and_raises_is_found_out(game_folder):
    main = """
        from coir import Node
        def main(engine):
            engine.on_update(lambda dt: [Node(parent=engine.scene) for _ in range(99)])
            engine.after(0.1, lambda: 1 / 0)
    """
    run = soak(game_folder({"client/main.py": main, "assets/notes.txt": "a"}), "--frames", "800")
    assert "ZeroDivisionError was raised" in run.stderr
    assert "nodes rose" in run.stderr
