"""`engine` is the game, started with no window or saves, and `pilot` plays it. Coir gives pytest both."""

import pytest

pytestmark = pytest.mark.coir(render=False)  # These tests look at no pixels, so nothing is drawn.


def test_a_caught_star_counts_and_becomes_the_best(engine, pilot):
    game = engine.get("game")
    pilot.tap("menu/play")
    pilot.wait_until(lambda: len(game.stars) > 0)
    pilot.tap((game.stars[0].x, 400))
    pilot.wait_until(lambda: engine.gui["hud/stars"].text == "1")

    pilot.tap("hud/pause")
    pilot.tap("pause/leave")
    pilot.tap("gui.confirm/yes")
    pilot.wait_until(lambda: "menu" in engine.gui)
    assert engine.gui["menu/message"].text == "You caught 1"
    assert engine.variables["account.best"] == 1


@pytest.mark.parametrize("storms", [True, False])
def test_storms_follow_their_switch(engine, pilot, storms):
    engine.variables["features.storms"] = storms
    game, seen = engine.get("game"), []
    engine.on_update(lambda dt: seen.extend(game.storms))
    pilot.tap("menu/play")
    pilot.wait_until(lambda: game.round is None, timeout=60)
    assert bool(seen) == storms
