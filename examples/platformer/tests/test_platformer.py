import pytest

pytestmark = pytest.mark.coir(render=False)


@pytest.fixture
def hero(engine, pilot):
    pilot.wait_until(lambda: not engine.flows.in_transition)
    return pilot.find("hero")


def test_the_flag_can_be_reached(engine, pilot, hero):
    things, level, hurts = engine.project.import_client("things"), engine.flows.current.map, []

    def must_jump():
        ahead = hero.x + 60, hero.y, 90, 20
        foes = (engine.objects.query(kind).overlapping(ahead) for kind in (things.Slime, things.Spikes))
        stands, has_ground = (level.move((hero.x + dx, hero.y, 1, 1), (0, -200)).bottom for dx in (-18, 10))
        return any(foes) or (stands and not has_ground)

    engine.events.on("hero.hurt", hurts.append)
    with pilot.holding("right"):
        while "won" not in engine.gui:
            pilot.wait_until(lambda: must_jump() or "won" in engine.gui)
            pilot.press("jump", hold=0.4)
            assert hurts == []
    assert engine.flows.current.score.coins > 0

    pilot.tap("won/restart")
    pilot.wait(1)
    assert engine.gui["hud/coins"].text == "0 / 12"
    assert not engine.paused


def test_the_buttons_on_screen_jump_up_through_a_plank(pilot, hero):
    pilot.touch_down("hud/right")
    pilot.wait_until(lambda: hero.x > 600)
    pilot.touch_up("hud/right")
    pilot.tap("hud/jump", hold=1)
    assert hero.y == 4 * 64


def test_spikes_and_the_pit_send_the_hero_back(pilot, hero):
    home = hero.position
    for x in 2200, 3200:
        hero.position = x, 150
        pilot.wait_until(lambda: hero.position == home)


def test_a_slime_is_squashed_from_above_and_hurts_from_the_side(engine, pilot, hero):
    home = hero.position
    first, second = engine.objects.query(engine.project.import_client("things").Slime)[:2]
    hero.position = first.x, first.y + 70
    pilot.wait_until(lambda: not first.alive)
    pilot.wait(1)
    hero.position = second.position
    pilot.wait_until(lambda: hero.position == home)
