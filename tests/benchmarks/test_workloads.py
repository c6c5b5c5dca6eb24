"""Coir's workloads still run and still do their work. No time is asserted."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pytest

from benchmarks.contenders import COIR, ROOT
from benchmarks.gui.workloads import PLAIN
from benchmarks.rows import ROWS, Row
from benchmarks.runner import NULL, Runner
from benchmarks.worker import Job, perform
from benchmarks.workload import WrongResultError

TINY = 20
ONE_ROW_EACH = {row.workload_of(COIR): row for row in ROWS}


def stick_at_the_second_row(scrolling: Any) -> None:
    scrolling.scroll_to(40)
    scrolling.scroll_to = lambda offset: None


def draw_boxes_for_ideographs(screen: Any) -> None:
    change = screen.change
    screen.change = lambda texts: change(["口" * len(text) for text in texts])


def hide_the_landmark(screen: Any) -> None:
    screen.go = lambda pilot: setattr(pilot.engine.gui.open("login")["enter"], "opacity", 0)


@pytest.mark.parametrize("workload", ONE_ROW_EACH)
def test_workload_passes_its_check(workload: str, tmp_path: Path) -> None:
    perform(Job(workload, TINY, str(tmp_path), budget=0, check=True))


@pytest.mark.parametrize(
    ("workload", "spoil", "complaint"),
    [
        ("sprites.with_coir:Still", lambda it: setattr(it.engine.scene, "opacity", 0), "not where"),
        ("sprites.with_coir:Still", lambda it: setattr(it.sprites[0], "scale", 50), "belong to no sprite"),
        ("sprites.with_coir:Animated", lambda it: it.engine.pause(), "not where"),
        ("sprites.with_coir:Chained", lambda it: it.engine.pause(), "not where"),
        ("scenes.with_coir:Trees", lambda it: setattr(it, "update", tuple), "not where"),
        ("scenes.with_coir:Sorted", lambda it: setattr(it.engine.scene, "opacity", 0.5), "in order"),
        ("scenes.with_coir:Flurry", lambda it: setattr(it, "landed", int), "not where|callbacks"),
        ("scenes.with_coir:Touches", lambda it: setattr(it, "tap", max), "did not reach"),
        ("timers.with_coir:Fire", lambda it: it.engine.pause(), "fired 0 times"),
        ("gui.with_coir:Idle", lambda it: setattr(it.window["b3"], "opacity", 0), "not drawn"),
        ("gui.with_coir:Idle", lambda it: setattr(it.window["b3"], "text", ""), "is 0 pixels wide"),
        ("gui.with_coir:ChangeTexts", lambda it: setattr(it, "change", len), "'88' belongs"),
        ("gui.with_coir:Reopen", lambda it: setattr(it, "close_window", tuple), "Something is left"),
        ("gui.with_coir:Redraw", lambda it: setattr(it, "force_drawing", tuple), "did not draw"),
        ("gui.with_coir:Scroll", stick_at_the_second_row, "pixels wide"),
        ("screens.with_coir:Cjk", lambda it: setattr(it, "change", len), "pixels wide"),
        ("screens.with_coir:Cjk", draw_boxes_for_ideographs, "look the same"),
        ("screens.with_coir:Resize", lambda it: setattr(it, "resize", int), "A button is"),
        ("maps.with_coir:Scroll", lambda it: setattr(it.camera, "opacity", 0.5), "wrong tile"),
        ("particles.with_coir:Fountain", lambda it: it.engine.pause(), "0 particles are alive"),
        ("objects.with_coir:Move", lambda it: it.engine.pause(), "An object is at"),
        ("tables.with_coir:Load", lambda it: setattr(it, "step", tuple), "not those of the file"),
        ("replay.with_coir:Plain", lambda it: it.engine.pause(), "A node is at"),
        ("screens.with_coir:Chat", lambda it: setattr(it, "say", len), "pixels wide"),
        ("screens.with_coir:Counter", lambda it: setattr(it, "show", len), "'88' belongs"),
        ("screens.with_coir:Hover", lambda it: setattr(it, "point_at", max), "does not stand out"),
        ("numbers.with_coir:Float", lambda it: it.engine.pause(), "belong to no number|not where"),
        ("images.with_coir:Load", lambda it: setattr(it.engine.scene, "x", 28), "not in its place"),
        ("net.with_coir:Tcp", lambda it: it.server.on(7, lambda *_: it.got.append(b"")), "were changed"),
        ("events.with_coir:Emit", lambda it: it.engine.events.stop(), "called 0 times"),
        ("demo.screens.with_coir:Login", hide_the_landmark, "does not show"),
        ("logs.with_coir:Written", lambda it: setattr(it, "log", it.engine.logger.debug), "0 whole lines"),
    ],
)
def test_check_notices_work_left_undone(
    workload: str, spoil: Callable[[Any], object], complaint: str, tmp_path: Path
) -> None:
    with closing(resolve_name(f"benchmarks.{workload}")(TINY, tmp_path)) as running:
        spoil(running)
        running.warm_up_steps = 25
        running.measure(budget=0)
        with pytest.raises(WrongResultError, match=complaint):
            running.check()


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.name)
def test_every_contender_has_the_workload(row: Row) -> None:
    for contender in row.contenders:
        module, name = row.workload_of(contender).split(":")
        source = (ROOT / f"{module.replace('.', '/')}.py").read_text()
        assert f"class {name}(" in source or ("mixed_with(" in source and name in PLAIN)


def test_picture_is_checked_even_when_only_the_null_driver_is_timed(tmp_path: Path) -> None:
    row, runner = replace(ROWS[0], size=TINY), Runner([NULL], pictures=tmp_path)
    runner.run(row, COIR)
    assert runner.failures == {}
    assert COIR in runner.lines[NULL][row.name]
    assert (tmp_path / f"{row.name}-coir.png").exists()


def test_failed_workload_gets_no_figure() -> None:
    row, runner = replace(ROWS[0], workload="Absent"), Runner([NULL])
    runner.run(row, COIR)
    assert "Absent" in runner.failures[row.name, COIR]
    assert runner.lines[NULL][row.name] == {}
