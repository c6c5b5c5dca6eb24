import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from coir import BadValueError, Camera, MoveBy, Node, Particles, Sprite, UnknownNameError

STILL = {"speed": 0, "speed_variance": 0, "angle_variance": 0, "life": 10, "emitting": False}
SQUARE = {"image": "white", "start_size": 4, "end_size": 4, "end_color": "white"}


def pixels(engine):
    return np.asarray(engine.screenshot()).astype(int)


def lit(engine):
    """The x and y of each pixel that is not the background."""
    picture = pixels(engine)[::-1]
    rows, columns = np.nonzero(np.abs(picture - picture[-1, -1]).sum(axis=2) > 60)
    return columns + 0.5, rows + 0.5


def centre(engine):
    return pytest.approx(tuple(axis.mean() for axis in lit(engine)), abs=0.75)


def one(parent, **properties):
    emitter = Particles(parent=parent, **{"position": (100, 50)} | STILL | SQUARE | properties)
    emitter.burst(1)
    return emitter


def run(engine, seconds, rate=60):
    for _ in range(round(seconds * rate)):
        engine.step(1 / rate)


@pytest.mark.parametrize(
    ("properties", "place"),
    [
        ({"speed": 30, "angle": 90}, (100, 80)),
        ({"speed": 30, "angle": 0, "gravity": (0, -40)}, (130, 30)),
        ({"speed": 30, "angle": 0, "radial_acceleration": 40}, (150, 50)),
        ({"speed": 30, "angle": 90, "rotation": 90, "gravity": (0, -40)}, (130, 30)),
        ({"speed": 30, "angle": 0, "scale": (-2, 2)}, (40, 50)),
        ({"speed": 30, "angle": 90, "rotation": 90, "gravity": (0, -40), "space": "emitter"}, (110, 50)),
        ({"mode": "radius", "angle": 0, "start_radius": 30, "end_radius": -1, "orbit_speed": 90}, (100, 80)),
        ({"mode": "radius", "angle": 0, "start_radius": 40, "orbit_speed": 180, "life": 2}, (80, 50)),
    ],
)
def test_a_particle_is_where_its_motion_puts_it_after_a_second(screen, properties, place):
    one(screen.scene, **properties)
    screen.step(1)
    assert centre(screen) == place


def test_a_swirling_path_matches_small_steps(screen):
    one(screen.scene, speed=40, angle=0, radial_acceleration=-30, tangential_acceleration=25, life=1.6)
    screen.step(1.5)
    place, velocity = 1e-9 + 0j, 40 + 0j
    for _ in range(1500):
        velocity += place / abs(place) * (-30 + 25j) / 1000
        place += velocity / 1000
    assert centre(screen) == (100 + place.real, 50 + place.imag)


def test_size_colour_and_spin_change_over_its_life(screen):
    looks = {"start_color": "#f00", "end_color": "#00f", "start_size": 10, "end_size": 70, "end_spin": 180}
    one(screen.scene, life=2, aspect=0.25, **looks)
    screen.step(1)
    x, y = lit(screen)
    assert (np.ptp(x) + 1, np.ptp(y) + 1) == (10, 40)
    assert pixels(screen)[50, 100] == pytest.approx((127, 0, 127), abs=1)


def test_with_no_image_a_particle_is_a_soft_glow(screen):
    Particles(parent=screen.scene, position=(100, 50), start_size=40, **STILL).burst(1)
    red = pixels(screen)[50, 100:125, 0]
    assert red[0] > 240
    assert (np.diff(red) <= 0).all()
    assert red[10] - red[-1] == pytest.approx(120, abs=20)


@pytest.mark.parametrize(
    ("space", "place"), [("world", (100, 50)), ("parent", (100, 70)), ("emitter", (130, 70))]
)
def test_space_says_what_living_particles_move_with(screen, space, place):
    ship = Node(parent=screen.scene, position=(60, 0))
    emitter = one(ship, position=(40, 50), space=space)
    screen.step()
    ship.y, emitter.x = 20, 70
    assert centre(screen) == place


def test_particles_left_in_the_world_scroll_with_the_camera(screen):
    camera = Camera(parent=screen.scene, focus=(1000, 1000))
    one(Node(parent=camera, position=(900, 950)))
    screen.step()
    camera.focus = 1030, 1000
    screen.step()
    assert centre(screen) == (70, 50)


@pytest.mark.parametrize("space", ["world", "parent", "emitter"])
def test_each_burst_keeps_its_own_place_and_settings(screen, space):
    emitter = Particles(parent=screen.scene, position=(9, 9), scale=2, space=space, **STILL, **SQUARE)
    for color, x in ("#f00", 50), ("#0f0", 150):
        emitter.start_color = color
        emitter.burst(3, (x, 50))
    assert pixels(screen)[50, [50, 150]].tolist() == [[255, 0, 0], [0, 255, 0]]


def test_particles_are_drawn_in_tree_order_in_one_call_and_the_newest_on_top(screen):
    Sprite("red", parent=screen.scene, position=(100, 50), scale=3)
    emitter = one(screen.scene, start_size=40, end_size=40, limit=3)
    Sprite("blue", parent=screen.scene, position=(100, 50))
    for color in "white", "white", "white", "#0f0":
        emitter.start_color = color
        emitter.burst(1)
        screen.screenshot()
    assert pixels(screen)[50, [100, 115, 125]].tolist() == [[0, 0, 255], [0, 255, 0], [255, 0, 0]]
    assert (emitter.count, screen.stats()["render"]["draw_calls"]) == (3, 1)


def test_the_seed_alone_decides_the_picture_at_any_frame_rate(open_engine):
    def picture(seed, rate):
        engine = open_engine(overrides={"app.seed": seed})
        varied = {"life_variance": 0.8, "tangential_acceleration": 50, "blend": "normal", "rate": 77}
        emitter = Particles(parent=engine.scene, position=(20, 50), start_color_variance="#888f", **varied)
        engine.step(0.001)
        emitter.run(MoveBy((160, 0), 2))
        run(engine, 2, rate)
        return pixels(engine)

    usual = picture(1, 20)
    assert np.abs(usual - picture(1, 1.5)).max() <= 2
    assert np.abs(usual - picture(2, 20)).max() > 100


@settings(max_examples=25)
@given(st.lists(st.floats(0, 0.7), max_size=12), st.integers(1, 300))
def test_no_way_of_cutting_up_time_loses_a_particle(engine, steps, rate):
    emitter = Particles(parent=engine.scene, rate=rate, life=100, duration=2)
    for dt in [*steps, 2]:
        engine.step(dt)
    assert emitter.count == 2 * rate
    emitter.destroy()


def test_a_changing_count_does_not_list_the_scene_again(screen):
    emitter = Particles(parent=screen.scene, rate=200, life_variance=0.9)
    screen.step()
    listed, counts = screen.stage.draw_list(), set()
    for _ in range(30):
        screen.step(0.1)
        counts.add(emitter.count)
    assert len(counts) > 10
    assert screen.stage.draw_list() is listed


def test_a_thousand_explosions_lose_nothing_and_leave_nothing(screen):
    meshes = screen.stage.meshes.count
    emitter = Particles(parent=screen.scene, emitting=False, start_size=1, end_size=1)
    for _ in range(10):
        for number in range(100):
            emitter.burst(10, (number, 50))
        screen.step(0.05)
    assert emitter.count == 10_000
    screen.step(1)
    assert (screen.stats()["render"]["quads"], screen.stage.meshes.count, len(lit(screen)[0])) == (
        0,
        meshes,
        0,
    )


def test_stop_start_and_restart(engine):
    emitter = Particles(parent=engine.scene, rate=10, life=100, first_burst=5)
    engine.step(1)
    emitter.stop()
    engine.step(1)
    assert (emitter.count, emitter.emitting) == (15, False)
    emitter.emitting = True
    engine.step(1)
    assert emitter.count == 30
    emitter.restart()
    assert (emitter.count, emitter.emitting) == (5, True)


def test_a_rate_of_zero_rests_until_it_is_raised(engine):
    emitter = Particles(parent=engine.scene, rate=0, life=100)
    engine.step(5)
    emitter.rate = 10
    engine.step(1)
    assert emitter.count == 10


def test_skip_is_the_same_as_waiting(open_engine):
    waited, skipped = open_engine(repeatable=True), open_engine(repeatable=True)
    emitters = [
        Particles(parent=e.scene, position=(100, 50), duration=0.5, first_burst=9) for e in (waited, skipped)
    ]
    waited.step(0.7)
    emitters[1].skip(0.7)
    assert [emitter.count for emitter in emitters] == [39, 39]
    assert np.abs(pixels(waited) - pixels(skipped)).max() <= 2


def test_it_finishes_once_and_destroys_itself(engine):
    emitter, finished = Particles(parent=engine.scene, duration=0.5, auto_destroy=True), []
    emitter.on("finished", finished.append)
    run(engine, 1.4)
    assert emitter.alive
    run(engine, 0.3)
    assert (emitter.alive, finished) == (False, [emitter])


def test_finished_may_destroy_any_emitter_or_start_again(engine):
    first, second, again = (
        Particles(parent=engine.scene, rate=0, first_burst=1, auto_destroy=True) for _ in "123"
    )
    first.on("finished", lambda _: (first.destroy(), second.destroy()))
    second.on("finished", lambda _: pytest.fail("It had been destroyed"))
    again.on("finished", Particles.restart)
    engine.step(2)
    for call in first.start, first.stop, first.restart, lambda: first.burst(5), lambda: first.skip(1):
        call()
    assert (first.count, again.count, again.alive) == (0, 1, True)


def test_destroying_one_emitter_leaves_the_others_their_particles(engine):
    emitters = [Particles(parent=engine.scene, rate=rate, life=9) for rate in range(1, 41)]
    engine.step(1)
    for emitter in emitters[::2]:
        emitter.destroy()
    engine.step(1)
    assert [emitter.count for emitter in emitters[1::2]] == list(range(4, 81, 4))


def test_pause_holds_particles_still(screen):
    Particles(parent=screen.scene, position=(100, 50))
    screen.step(0.5)
    before = pixels(screen)
    screen.pause()
    screen.step(0.3)
    assert (pixels(screen) == before).all()


def test_nothing_is_emitted_under_a_feature_that_is_off(engine):
    engine.variables["quality.effects"] = False
    emitter = Particles(parent=Node(parent=engine.scene, feature="quality.effects"), rate=10, life=100)
    emitter.burst(5)
    engine.step(1)
    engine.variables["quality.effects"] = True
    engine.step(1)
    assert emitter.count == 10


def test_motion_stays_exact_after_days(screen):
    Particles(parent=screen.scene, visible=False)
    screen.variables["app.tick_rate"] = 1
    screen.step(1e6)
    screen.step(511.7)
    one(screen.scene, speed=300, angle=0, position=(0, 50))
    screen.step(0.01)
    screen.step(0.5)
    assert centre(screen) == (153, 50)


def test_mistakes_are_named_and_leave_nothing(engine):
    with pytest.raises(UnknownNameError, match="Did you mean 'speed'"):
        Particles(parent=engine.scene, image="red", sped=1)
    with pytest.raises(BadValueError, match="rate cannot be -1"):
        Particles(parent=engine.scene, rate=-1)
    assert (engine.scene.children, engine.images.stats()["references"]) == ([], 0)
    with pytest.raises(BadValueError, match="count cannot be"):
        Particles(parent=engine.scene).burst(-1)
