import math

import pytest

from coir import BadValueError, Camera, Node, Sprite, Tap, Tween


@pytest.fixture
def camera(engine):
    return Camera(parent=engine.scene)


def test_world_and_screen_coincide_until_the_camera_is_aimed(engine, camera):
    engine.step()
    assert camera.screen_to_world((7, 9)) == (7, 9)


def test_the_focus_is_in_the_middle_at_any_zoom_and_rotation(engine, camera):
    camera.focus, camera.zoom = (1000, 500), 2
    assert camera.view == (950, 475, 100, 50)
    assert camera.screen_to_world((0, 0)) == (950, 475)
    camera.rotation = 90
    engine.step()
    assert camera.world_to_screen((1010, 500)) == pytest.approx((100, 30))


def test_world_values_leave_the_camera_out_and_touches_do_not(pilot, camera):
    sprite, taps = Sprite("red", parent=camera, position=(1000, 500)), []
    sprite.on(Tap, taps.append)
    camera.focus, camera.zoom = (1000, 500), 2
    pilot.tap((118, 50))
    assert (sprite.world_position, sprite.world_bounds, len(taps)) == ((1000, 500), (990, 490, 20, 20), 1)


def test_the_view_stays_in_bounds_and_centres_those_smaller_than_itself(camera):
    camera.bounds, camera.focus = (0, 0, 1000, 60), (5000, 5000)
    assert camera.view == (800, -20, 200, 100)


@pytest.mark.parametrize("frames", [1, 30])
def test_a_lag_closes_the_same_share_of_the_gap_at_any_frame_rate(engine, camera, frames):
    camera.follow(Node(parent=camera, position=(200, 50)), lag=0.5)
    for _ in range(frames):
        engine.step(0.5 / frames)
    assert camera.focus == pytest.approx((200 - 100 / math.e, 50))


def test_following_is_never_a_frame_behind_and_ends_with_the_target(engine, camera):
    hero = Node(parent=camera)
    camera.follow(hero)
    engine.on_update(lambda dt: setattr(hero, "x", hero.x + 10))
    engine.step()
    assert hero.to_screen((0, 0)) == (100, 50)
    hero.destroy()
    engine.step()
    assert camera.focus == (10, 0)
    with pytest.raises(BadValueError, match="set focus"):
        camera.follow((1, 2), lag=1)


def test_a_shake_stays_within_its_strength_and_dies_away(engine, camera):
    camera.shake(5, 0.2)
    offsets = []
    for _ in range(14):
        engine.step()
        offsets.append(max(map(abs, camera.world_to_screen((0, 0)))))
    assert 1 < max(offsets) <= 5
    assert offsets[-1] == 0


def test_zoom_and_focus_can_be_tweened(engine, camera):
    camera.run(Tween("zoom", 1, to=3) | Tween("focus", 1, by=(100, 0)))
    engine.step(0.5)
    assert camera.view == pytest.approx((100, 25, 100, 50))


@pytest.mark.parametrize("far", [1e7, 1e30, -3e38])
def test_a_camera_is_back_at_once_after_its_target_was_very_far_away(engine, camera, far):
    hero = Node(parent=camera, position=(100, 50))
    camera.follow(hero, lag=0.5)
    for x in far, 120:
        hero.x = x
        engine.step()
    assert camera.focus == (120, 50)
    hero.x = 220
    engine.step()
    assert 120 < camera.focus[0] < 130
