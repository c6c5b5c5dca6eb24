from pathlib import Path

import pytest

from coir import RecordingEngine, ReplayEngine
from coir.testing import Pilot
from tests.monkey import Monkey

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("game", [ROOT / "examples" / "gallery", ROOT], ids=["gallery", "demo"])
def test_random_play_raises_nothing_and_leaves_nothing_held(open_engine, game, seed):
    engine = open_engine(game, size=(390, 844), render=False, repeatable=True)
    engine.start_client()
    monkey = Monkey(engine, seed)
    monkey.play(250)
    monkey.let_go()
    Pilot(engine).wait_until(lambda: not any(getattr(w, "scrolling", False) for w in monkey.widgets()))
    assert [widget for widget in monkey.widgets() if "pressed" in widget.states] == []
    assert engine.stats()["input"] == {"touches": 0, "keys": 0}
    assert engine.stats()["engine"]["faults"] == 0


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("game", [ROOT / "examples" / "gallery", ROOT], ids=["gallery", "demo"])
def test_random_play_replays_to_the_same_checksums(game, seed, tmp_path):
    with RecordingEngine(tmp_path / "run", game, size=(390, 844), render=False) as recorded:
        recorded.start_client()
        recorded.step()  # Or the monkey's first look would lay out windows outside any frame.
        Monkey(recorded, seed, only_input=True).play(250)
    with ReplayEngine(tmp_path / "run", game, render=False) as replayed:
        replayed.start_client()
        replayed.run()
    assert (replayed.divergence, replayed.clock.frame) == (None, recorded.clock.frame)
