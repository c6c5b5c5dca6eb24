"""Real read-only and full disks, in a child process, and two processes on one folder."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from coir import EngineSystem, Server
from tests.endurance import player
from tests.endurance.player import visit

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's namespaces")

OWN_MOUNTS = "unshare", "--user", "--map-root-user", "--mount", "sh", "-ec"
SMALL_DISK = """
    cp -a user kept; mount -t tmpfs -o size=256k,nr_inodes=99 none user; cp -a kept/. user
    {fill} 2>/dev/null || true
    "$@"
    rm -rf user/filler* kept; cp -a user kept; umount user; rm -r user; mv kept user
"""
HARDSHIPS = {
    # Even root obeys permissions in a namespace that gives it no powers.
    "no permission": ["sh", "-ec", f'chmod -R a-w user; {"unshare --user" * (os.getuid() == 0)} "$@"', "-"],
    "read-only disk": [*OWN_MOUNTS, 'mount --bind -o ro user user; "$@"', "-"],
    "full disk": [*OWN_MOUNTS, SMALL_DISK.format(fill="cp /dev/zero user/filler"), "-"],
    "no more files": [*OWN_MOUNTS, SMALL_DISK.format(fill="touch $(seq -f user/filler%g 99)"), "-"],
    "quota": ["prlimit", "--fsize=40"],
}


@pytest.fixture
def user(tmp_path):
    return tmp_path / "user"


def start(user, name, rounds=1, prefix=()):
    command = [*prefix, sys.executable, "-B", "-W", "error", player.__file__, user, name, str(rounds)]
    child = subprocess.Popen(
        command, cwd=user.parent, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )
    assert child.stdout.readline() == "ready\n"
    return child


def finish(child):
    with child:
        child.stdin.close()
        return json.loads(child.stdout.read())


def visit_in(hardship, user):
    probe = ["sh", "-c", "true"] if hardship == "quota" else [*OWN_MOUNTS, 'mount -t tmpfs none "$0"', user]
    if not shutil.which("unshare") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs user namespaces")
    try:
        return finish(start(user, "second", prefix=HARDSHIPS[hardship]))
    finally:
        subprocess.run(["chmod", "-R", "u+w", user], check=True)


def contents(folder):
    paths = (path for path in folder.rglob("*") if "logs" not in path.parts and path.suffix != ".lock")
    return {path: path.is_file() and path.read_bytes() for path in paths}


def logged(user):
    return re.findall(r"<\w+ \d+ \d+>", "".join(map(Path.read_text, user.glob("logs/all.log*"))))


@pytest.mark.parametrize("hardship", HARDSHIPS)
def test_a_game_goes_on_and_loses_nothing_where_it_cannot_write(user, hardship):
    pin, before, lines = visit(user, "first")["server"], contents(user), logged(user)
    seen = visit_in(hardship, user)
    assert seen.pop("refusal").startswith("The save cannot be changed")
    assert seen == {"fire": "f", "save": ["first", 0], "server": pin}
    assert contents(user) == before
    assert set(logged(user)) >= set(lines)
    assert visit(user, "third") == seen


@pytest.mark.parametrize("hardship", ["no permission", "full disk"])
def test_a_first_run_goes_on_where_it_cannot_write(user, hardship):
    user.mkdir()
    seen = visit_in(hardship, user)
    assert re.match("The (data folder|development certificate) cannot be made", seen["server"])
    assert "refusal" not in visit(user, "third")


def test_two_copies_lose_nothing_of_each_other(user):
    names, rounds = ["first", "second"], 60
    copies = [start(user, name, rounds) for name in names]
    for copy in copies:
        copy.stdin.close()
    seen = [finish(copy) for copy in copies]
    with Server(user_dir=user) as server:
        assert [each["server"] for each in seen] == [server.identity.pin] * 2
    assert {f"input.actions.{name}" for name in names} <= set(
        json.loads((user / "variables.json").read_text())["variables"]
    )
    with EngineSystem(render=False, user_dir=user) as engine:
        saves = [engine.saves.load(slot.name) for slot in engine.saves.slots()]
    assert [name for name in names if [name, rounds - 1] in saves] == names
    assert len(logged(user)) == len(set(logged(user))) == 2 * rounds * 20
    assert len(list(user.glob("crashes/*/report.txt"))) == 2
