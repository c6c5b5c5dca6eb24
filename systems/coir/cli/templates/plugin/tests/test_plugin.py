"""`engine` is the game in example/, which switches the plugin on."""

import pytest

pytestmark = pytest.mark.coir(render=False)


def test_the_clock_shows_the_time_played(engine):
    engine.step(61)
    assert engine.gui["hud/clock"].text == "Played 1:01"


def test_the_square_spins(engine):
    engine.step(2)
    assert engine.scene.find("square").rotation == 90


def test_the_debuggers_page_opens(engine, pilot):
    engine.variables["debugger.page"] = "My Project"
    engine.variables["debugger.visible"] = True
    pilot.wait(0.5)
    assert "My Project" in engine.debugger.pages
    assert engine.faults.count == 0
