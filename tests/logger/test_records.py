import gc
import json
import sys
import weakref
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings, strategies as st

from coir.logger import LoggerSystem

LEVELS = ["trace", "debug", "info", "warning", "error"]


def passing(rig, log):
    rig.logger.ring.clear()
    for level in LEVELS:
        getattr(log, level)("hello")
    return [record.level for record in rig.logger.ring]


def test_the_logger_works_from_construction(capsys):
    logger = LoggerSystem()
    logger.debug("hidden")
    logger.info("spawned", kind="bat", count=3)
    stamp, rest = capsys.readouterr().err.split(" ", 1)
    assert rest == "info    game: spawned kind='bat' count=3\n"
    assert datetime.fromisoformat(stamp).timestamp() == pytest.approx(logger.ring[0].time, abs=0.002)


@pytest.mark.parametrize("level", [*LEVELS, "off"])
def test_a_held_logger_follows_the_level(rig, variables, level):
    log = rig.logger.get("net")
    variables["log.level"] = level
    expected = LEVELS[[*LEVELS, "off"].index(level) :]
    assert passing(rig, log) == passing(rig, rig.logger) == expected
    assert [level for level in LEVELS if log.enabled(level)] == expected


def test_dotted_names_inherit_levels_from_a_live_edit(project, rig, variables):
    logs = [rig.logger.get(name) for name in ("net.tcp", "net.udp.ack", "network")]
    levels = '<string name="net">Trace</string><string name="net.udp">error</string>'
    path = project.write(f'<variables><group name="log.levels">{levels}</group></variables>', "log.xml")
    variables.reload()
    assert [passing(rig, log)[0] for log in logs] == ["trace", "error", "info"]
    path.unlink()
    variables.reload()
    assert [passing(rig, log)[0] for log in logs] == ["info"] * 3


def test_the_ring_is_bounded_and_resizes_live(rig, variables):
    for number in range(1005):
        rig.logger.info("tick", number=number)
    assert len(rig.logger.ring) == 1000
    variables["log.ring.size"] = 2
    assert [record.fields["number"] for record in rig.logger.ring] == [1003, 1004]


def test_the_console_has_its_own_level_and_format(rig, variables, capsys):
    variables["log.console.level"], variables["log.console.format"] = "warning", "json"
    rig.logger.info("quiet")
    rig.logger.warning("loud", level=3, event="coin", message=float("nan"), where=Path("a"), at=(1, 2))
    line = json.loads(capsys.readouterr().err)
    del line["time"]
    record = {"level": "warning", "logger": "game", "event": "loud"}
    assert line == record | {"level_": 3, "event_": "coin", "message": "nan", "where": "a", "at": [1, 2]}


def test_a_missing_console_is_harmless(rig, monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    rig.logger.info("hello")
    assert len(rig.logger.ring) == 1


def test_a_traceback_is_logged_with_each_line_marked(rig):
    try:
        raise ValueError("bad\n2027-01-01 error forged")
    except ValueError as error:
        for exc_info in (error, True, sys.exc_info()):
            rig.logger.error("failed", exc_info=exc_info)
    assert len({record.traceback for record in rig.logger.ring}) == 1
    first, *rest = str(rig.logger.ring[0]).splitlines()
    assert first.endswith("game: failed")
    assert "Traceback" in rest[0]
    assert all(line.startswith("    | ") for line in rest)


def test_a_record_is_a_bounded_snapshot_of_anything(rig):
    class Broken:
        def __repr__(self):
            raise RuntimeError

    broken, bag, loop = Broken(), ["sword"], []
    loop.append(loop)
    alive = weakref.ref(broken)
    rig.logger.info("odd", broken=broken, bag=bag, loop=loop, many=[0] * 60, long="x" * 10**6, huge=10**5000)
    bag.clear()
    del broken
    gc.collect()
    fields = rig.logger.ring[0].fields
    assert (alive(), fields["broken"], fields["bag"]) == (None, "<unprintable Broken>", ["sword"])
    assert (fields["loop"], fields["many"][-1]) == ([[["..."]]], "10 more")
    assert len(rig.logged()) < 9000


@dataclass
class Shown:
    text: str

    def __repr__(self):
        return self.text


@pytest.mark.parametrize("form", ["text", "json"])
@settings(max_examples=40, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(text=st.text(st.characters(exclude_categories=())))
@example(text="a\nb\rc\x0b\x1b[2J\x7f\x85\u2028\u2029\u202e\ud800 玩家")
def test_a_players_text_never_forges_a_line(project, rig, variables, capsys, form, text):
    variables["log.console.format"] = variables["log.file.format"] = form
    fields = {"name": text, "shown": Shown(text), "nested": {text: [text]}, f"x{text}": 1}
    rig.logger.get(text).info(text, **fields)
    console = capsys.readouterr().err
    assert console[:-1].isprintable()
    assert (project.user / "logs" / "all.log").read_text("utf-8").endswith(console)
    assert str(rig.logger.ring[-1]).isprintable()
    assert rig.logger.ring[-1].message.isprintable()
