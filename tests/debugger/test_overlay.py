import pytest

from coir import KeyPressed, Label, Sprite, Tap
from coir.testing import Pilot


def texts(engine):
    """No public name leads to the overlay's nodes, and pixels cannot be read as words."""
    return [node.text for node in engine._stage.overlay.subtree() if isinstance(node, Label) and node.shown]


def test_f1_opens_it_even_while_paused_and_closed_it_has_no_nodes(engine, pilot):
    keys = []
    engine.events.on(KeyPressed, keys.append)
    engine.pause()
    pilot.press("f1")
    assert {"draw calls", "quads", "nodes"} <= set(texts(engine))
    pilot.press("f1")
    assert (engine.stats()["scene"]["nodes"], keys) == (0, [])


def test_the_feature_takes_it_away_even_while_it_is_open(engine, pilot):
    pilot.press("f1")
    engine.variables["features.debugger"] = False
    pilot.press("f1")
    assert engine.stats()["scene"]["nodes"] == 0
    engine.variables["features.debugger"] = True
    engine.step()
    assert "quads" in texts(engine)


def test_it_can_open_at_start_lists_a_games_system_and_lets_touches_through(open_engine):
    engine, taps = open_engine(render=False, size=(800, 600), overrides={"debugger.visible": True}), []
    engine.add(type("Weather", (), {"update": lambda *_: None}))
    engine.events.on(Tap, taps.append)
    Pilot(engine).tap((50, 550), hold=0.3)
    engine.scene.clear()
    assert {"weather", "render", "events"} <= set(texts(engine))
    assert len(taps) == 1


def test_its_counts_are_those_of_stats(screen):
    for _ in range(1200):
        Sprite("red", parent=screen.scene)
    Pilot(screen).press("f1", hold=0.3)
    assert f"{screen.stats()['scene']['nodes']:,}" in texts(screen)


def test_a_fault_shows_its_place_for_a_while_without_secrets(lenient):
    def fail():
        raise ValueError("password=hunter22")

    lenient.after(0, fail)
    lenient.step()
    [text] = texts(lenient)
    assert "test_overlay.py:" in text
    assert "hunter22" not in text
    lenient.step(9)
    assert texts(lenient) == []


def test_a_system_whose_stats_fail_does_not_blind_it(lenient):
    lenient.add(type("Bad", (), {"stats": lambda _: 1 / 0}))
    Pilot(lenient).press("f1", hold=0.3)
    assert "ZeroDivisionError" in "".join(texts(lenient))


@pytest.mark.parametrize("size", [(367, 653), (1280, 720), (640, 200), (160, 120), (64, 64)])
def test_it_fits_any_window_with_errors_showing(open_engine, size):
    def fail(number):
        raise ValueError(f"{number} {'W' * 300}")

    engine = open_engine(size=size, strict=False, overrides={"debugger.visible": True})
    for number in range(3):
        engine.after(0, lambda number=number: fail(number))
    for _ in range(3):
        engine.step(0.2)
    left, _, right, _ = engine.screenshot().getbbox()
    assert right - left > 20
    boxes = [node.world_bounds for node in list(engine._stage.overlay.subtree())[2:] if node.shown]
    assert all(box.x >= 0 and box.y >= 0 and box.right <= size[0] and box.top <= size[1] for box in boxes)
