"""Recordings in each format, as the Coir that had that format wrote them."""

from pathlib import Path

import pytest

from coir import DivergenceError, ReplayEngine
from coir.replay.recording_file import VERSION

HERE = Path(__file__).parent
pytestmark = pytest.mark.parametrize("version", range(1, VERSION + 1))


def replay(version, name):
    file = HERE / f"v{version}" / f"{name}.replay"
    assert file.read_bytes()[8:10] == version.to_bytes(2, "big")
    return ReplayEngine(file, HERE / "game", render=False)


@pytest.mark.parametrize(("name", "gold", "taps"), [("first-run", 89, 2), ("with-saves", 107, 4)])
def test_it_plays_to_its_end_with_its_saves_and_variables(version, name, gold, taps):
    with replay(version, name) as engine:
        engine.start_client()
        engine.run()
        assert (engine.finished, engine.scene.find("hero").position) == (True, pytest.approx((300, 400)))
        assert (engine.saves.load("main"), engine.variables["account.taps"]) == ({"gold": gold}, taps)


def test_it_is_checked(version):
    with replay(version, "with-saves") as engine:
        engine.start_client()
        engine.scene.find("hero").rotation = 1
        with pytest.raises(DivergenceError, match=r"frame 1 .*position or rotation"):
            engine.run()


def test_it_is_checked_for_what_its_format_covers(version):
    with replay(version, "with-saves") as engine:
        engine.start_client()
        engine.scene.find("hero").fill = "blue"
        if version == 1:
            engine.run()
            assert engine.finished
        else:
            with pytest.raises(DivergenceError, match="shape"):
                engine.run()
