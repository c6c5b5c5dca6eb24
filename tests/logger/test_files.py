import json
import re
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def logs(project):
    return project.user / "logs"


def numbers(folder):
    """The `n=` of each line, oldest first."""
    paths = sorted(folder.iterdir(), key=lambda path: -int(path.name.partition(".log.")[2] or 0))
    return [int(n) for path in paths for n in re.findall(r"n=(\d+)", path.read_text())]


def test_files_rotate_by_size_and_keep_a_bounded_count(project, logs):
    rig = project.start(overrides={"log.file.max_bytes": 300, "log.file.count": 12})
    for n in range(100):
        rig.logger.info("tick", n=n)
    assert len(list(logs.iterdir())) == 12
    assert max(path.stat().st_size for path in logs.iterdir()) <= 300
    assert numbers(logs) == list(range(numbers(logs)[0], 100))
    rig.variables.override("log.file.count", 1)
    for n in range(100, 110):
        rig.logger.info("tick", n=n)
    assert [path.name for path in logs.iterdir()] == ["all.log"]
    assert numbers(logs)[-1] == 109


def test_a_new_run_appends_even_after_a_line_that_was_cut_short(project, logs):
    logs.mkdir(parents=True)
    (logs / "all.log").write_text("cut sh")
    project.start().logger.info("hello")
    assert [line[-5:] for line in (logs / "all.log").read_text().splitlines()] == ["ut sh", "hello"]


def test_level_and_format_change_live(rig, variables, logs):
    variables["log.file.level"] = "off"
    rig.logger.error("unwritten")
    assert not logs.exists()
    variables["log.file.level"], variables["log.file.format"] = "warning", "json"
    rig.logger.info("quiet")
    rig.logger.error("failed", name="玩家\n", exc_info=ValueError("bad"))
    line = json.loads((logs / "all.log").read_text())
    assert (line["event"], line["name"], line["exception"]) == ("failed", "玩家\n", "ValueError: bad")


def test_a_logger_can_have_a_file_of_its_own(rig, variables, logs):
    variables["log.file.separate.net"] = True
    for n, name in enumerate(("net", "network", "net.udp")):
        rig.logger.get(name).info("hello", n=n)
    assert re.findall(r"n=\d", (logs / "net.log").read_text()) == ["n=0", "n=2"]
    assert len((logs / "all.log").read_text().splitlines()) == 3


def test_a_line_after_the_stop_is_still_written(rig, logs):
    rig.close()
    rig.logger.info("late", n=1)
    assert numbers(logs) == [1]


def test_two_games_on_one_folder_lose_no_line(project, logs):
    rigs = [project.start(overrides={"log.file.max_bytes": 1000, "log.file.count": 50}) for _ in range(2)]
    for n in range(200):
        rigs[n % 2].logger.info("tick", n=n)
    assert sorted(numbers(logs)) == list(range(200))


def test_two_processes_that_rotate_at_the_same_moment_lose_no_line(project, logs):
    code = f"""
from pathlib import Path
from coir.backends.desktop.storage import FileStorage
from coir.logger.files import RotatingFile
file = RotatingFile(FileStorage(), Path({str(logs / "all.log")!r}), 500, 1000, print)
print(flush=True), input()
for n in range(3000):
    file.write(f"n={{n}}")
"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    children = [subprocess.Popen([sys.executable, "-c", code], **pipes) for _ in range(2)]
    assert [child.stdout.readline() for child in children] == ["\n"] * 2
    for child in children:
        print(file=child.stdin, flush=True)
    assert [child.communicate()[0] for child in children] == [""] * 2
    assert sorted(numbers(logs)) == sorted([*range(3000)] * 2)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_is_told_once_and_the_log_resumes_with_the_count_of_lost_lines(rig, logs):
    logs.mkdir(parents=True)
    (logs / "all.log").symlink_to("/dev/full")
    for _ in range(20):
        rig.logger.info("tick")
    assert rig.logged().count("No space left") == 1
    assert rig.logger.stats() == {"records": 21, "lost": 21}
    (logs / "all.log").unlink()
    rig.step_until(lambda: rig.logger.info("tock") or (logs / "all.log").exists())
    assert f"lines_lost={rig.logger.stats()['lost']}" in (logs / "all.log").read_text()


def test_a_folder_that_cannot_be_made_does_not_stop_the_game(project):
    project.user.write_text("in the way")
    rig = project.start()
    rig.logger.info("hello")
    assert [record.level for record in rig.logger.ring] == ["info", "warning"]


def test_a_quiet_start_imports_no_slow_library(project):
    child = project.spawn("print([name for name in ('structlog', 'filelock') if name in sys.modules])")
    assert child.communicate()[0] == "[]\n"
