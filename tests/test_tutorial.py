"""Follows docs/tutorial.md from top to bottom. Installing and packing have tests of their own."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

TUTORIAL = Path(__file__).parents[1] / "docs" / "tutorial.md"
STEP = re.compile(r"^(?:(Create|Change) `(\S+)`:\n\n)?```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
TESTED_ELSEWHERE = ("python3 -m venv ", "source ", "pip install ", "coir pack")


def change(path, diff):
    lines = diff.splitlines(keepends=True)
    old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
    text = path.read_text("utf-8")
    assert text.count(old) == 1, f"{path.name} should have this once:\n{old}"
    path.write_text(text.replace(old, new), "utf-8")


def run(command, folder):
    unattended = ["--headless", "--frames", "3"] if command[:2] == ["coir", "run"] else []
    done = subprocess.run(
        [sys.executable, "-m", *command, *unattended], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_every_step_works(tmp_path):
    folder, said = tmp_path, {}
    for verb, name, language, text in STEP.findall(TUTORIAL.read_text("utf-8")):
        if verb == "Create":
            (folder / name).write_text(text, "utf-8")
        elif verb == "Change":
            change(folder / name, text)
        else:
            assert language == "sh", f"No file is named for:\n{text}"
            for line in text.splitlines():
                if line.startswith("cd "):
                    folder /= line.removeprefix("cd ")
                elif not line.startswith(TESTED_ELSEWHERE):
                    said[line] = run(shlex.split(line), folder)
    assert "4 passed" in said["pytest"]
    assert "No mistakes" in said["coir check"]
