import pytest

pytestmark = pytest.mark.coir(render=False)


@pytest.fixture
def rules(engine):
    return engine.project.import_client("rules")


def play(engine, pilot, rules):
    """Makes the first good move, by drags and by taps in turn, until the level is over."""
    board = engine.flows.current.board
    while True:
        pilot.wait_until(lambda: board.ready or "result" in engine.gui, timeout=60)
        if not board.ready:
            return
        first, second = (board.gems[cell] for cell in next(rules.good_swaps(board.grid)))
        points = first.world_position, second.world_position
        if engine.flows.current.play.moves % 2:
            pilot.drag(*points)
        else:
            pilot.tap(points[0])
            pilot.tap(points[1])


def test_a_win_earns_stars_and_opens_the_next_level(engine, pilot, rules):
    pilot.wait(1)
    levels = engine.gui["menu/levels"]
    assert not levels.row_at(1).enabled
    pilot.tap(levels.row_at(0))
    play(engine, pilot, rules)
    assert engine.gui["result/title"].text == "You win!"
    assert engine.saves.load("stars")[0] >= 1

    pilot.tap("result/play")
    assert engine.gui["hud/moves"].text == "14"
    pilot.wait(1)
    pilot.press("escape")
    pilot.tap("pause/leave")
    pilot.tap("gui.confirm/yes")
    pilot.wait(1)
    assert [level["open"] for level in engine.gui["menu/levels"].items] == [True] * 2 + [False] * 4


def test_a_swap_that_matches_nothing_is_free_and_the_last_move_loses(engine, pilot, rules):
    engine.events.emit("level.play", 6)
    level = engine.flows.current
    pilot.wait_until(lambda: level.board.ready)
    before, good = level.board.grid, list(rules.good_swaps(level.board.grid))
    cells = next(pair for x in range(7) if (pair := ((x, 0), (x, 1))) not in good)
    pilot.drag(*(level.board.gems[cell].world_position for cell in cells))
    assert not level.board.ready
    pilot.wait_until(lambda: level.board.ready)
    assert (level.board.grid, level.play.moves) == (before, 26)

    level.play.moves = 1
    play(engine, pilot, rules)
    assert engine.gui["result/title"].text == "Out of moves"
    assert "stars" not in engine.saves
