import numpy as np
import pytest

from coir import (
    EASINGS,
    Animate,
    BadValueError,
    BezierBy,
    BezierTo,
    Blink,
    Call,
    Circle,
    Delay,
    FadeIn,
    FadeOut,
    FadeTo,
    Hide,
    JumpBy,
    JumpTo,
    MoveBy,
    MoveTo,
    Owner,
    Place,
    Rectangle,
    RotateBy,
    RotateTo,
    ScaleBy,
    ScaleTo,
    Sequence,
    Show,
    Speed,
    Sprite,
    TintBy,
    TintTo,
    Tween,
    UnknownNameError,
    UsageError,
)


@pytest.mark.parametrize(
    ("action", "name", "start", "halfway", "end"),
    [
        (MoveTo((0.1, 0.7), 1), "position", (10.1, 20.7), (5.1, 10.7), (0.1, 0.7)),
        (MoveBy(np.array([4, 8]), np.float32(1)), "position", (1, 1), (3, 5), (5, 9)),
        (RotateTo(10, 1), "rotation", 350, 0, 10),
        (RotateBy(720, 1), "rotation", 10, 370, 730),
        (ScaleTo((3, 5), 1), "scale", 1, (2, 3), (3, 5)),
        (ScaleBy(3, 1), "scale", 2, 4, 6),
        (ScaleBy(4, 1).reversed(), "scale", 4, 2.5, 1),
        (FadeTo(0.5, 1), "opacity", 1, 0.75, 0.5),
        (FadeIn(1), "opacity", 0.5, 0.75, 1),
        (FadeIn(1, ease="in_quad").reversed(), "opacity", 1, 0.25, 0),
        (TintTo("black", 1), "color", (200, 100, 0), (100, 50, 0), (0, 0, 0)),
        (TintBy((100, -100, 0), 1), "color", (200, 100, 0), (250, 50, 0), (255, 0, 0)),
        (JumpTo((10, 0), 1, height=30), "position", (0, 10), (5, 35), (10, 0)),
        (BezierTo((8, 16), (16, 16), (16, 8), 1), "position", (8, 8), (12, 14), (16, 8)),
        (Hide() + Delay(1) + Show(), "visible", True, False, True),
        (Place((5, 5)) + MoveBy((2, 0), 1), "position", (0, 0), (6, 5), (7, 5)),
    ],
)
def test_each_action_passes_its_midpoint_and_ends_exactly(engine, node, action, name, start, halfway, end):
    setattr(node, name, start)
    run = node.run(action)
    engine.step(0.5)
    assert getattr(node, name) == pytest.approx(halfway, abs=1e-6)
    engine.step(0.5)
    assert getattr(node, name) == end
    assert run.finished
    assert node.runs == []


@pytest.mark.parametrize("name", EASINGS)
def test_an_easing_joins_0_to_1_without_a_leap_and_is_retraced_when_reversed(engine, node, name):
    curve = EASINGS[name](np.linspace(0, 1, 2001))
    assert (curve[0], curve[-1]) == pytest.approx((0, 1), abs=1e-9)
    assert np.abs(np.diff(curve)).max() < 0.04
    node.run(MoveBy((1, 0), 1, ease=name).reversed())
    engine.step(0.3)
    assert node.x == pytest.approx(curve[1400] - 1)


def test_an_absolute_action_overrules_the_others_and_direct_writes(engine, node):
    node.run(MoveTo((-100, 0), 1))
    node.run(MoveTo((100, 0), 1))
    node.run(MoveBy((7, 0), 1))
    engine.step(0.25)
    node.x = 999
    engine.step(0.25)
    assert node.x == 50


def test_one_action_runs_on_many_nodes_each_from_its_own_start(engine):
    action = MoveBy((1, 0), 0.1) + MoveBy((0, 1), 0.1)
    sprites = [Sprite("red", parent=engine.scene, x=n) for n in range(9000)]
    for sprite in sprites:
        sprite.run(action)
    engine.step(0.15)
    assert np.allclose([sprite.position for sprite in sprites], [(n + 1, 0.5) for n in range(9000)])


def test_steps_of_different_widths_follow_each_other(engine, node):
    node.run(RotateBy(8, 1) + BezierBy((0, 8), (8, 8), (8, 0), 1) + TintTo("black", 1) + ScaleBy(3, 1))
    engine.step(1.5)
    assert (node.rotation, node.position, node.color, node.scale) == (8, (4, 6), (255, 255, 255), 1)
    engine.step(2)
    assert (node.rotation, node.position, node.color, node.scale) == (8, (8, 0), (0, 0, 0), 2)


def test_a_loop_keeps_its_place_while_crowds_come_and_go(engine, node):
    busy, repeats = Sprite("red", parent=engine.scene), []
    for frame in range(12):
        for _ in range(9000 if frame == 2 else 5):
            busy.run(MoveBy((1, 0), 0.25))
        if frame == 0:
            node.run((MoveBy((1, 2), 0.5) | Delay(0.25) + Call(repeats.append, 1)) * 5)
        engine.step(0.25)
    assert (busy.x, node.position, len(repeats)) == (9055, (5, 10), 5)


def test_a_sequence_of_thousands_of_parts_makes_each_call_in_turn(engine, node):
    made = []
    node.run(Sequence(*(MoveBy((1, 0), 0.001) | Call(made.append, n) for n in range(2000))))
    engine.step(3)
    assert (node.x, made) == (2000, list(range(2000)))


def test_an_endless_repeat_does_not_drift(engine, node):
    repeats = []
    node.run((MoveBy((10, 0), 0.1) + MoveBy((-10, 0), 0.1) + Call(repeats.append, 1)).forever())
    for _ in range(1200):
        engine.step(1 / 60)
    assert (len(repeats), node.x) == (100, pytest.approx(0, abs=1e-4))


def test_a_run_can_be_paused_and_hurried(engine, node):
    run = node.run(MoveBy((10, 0), 10))
    run.pause()
    run.speed = 3
    engine.step(1)
    assert node.x == 0
    run.resume()
    engine.step(1)
    assert node.x == pytest.approx(3)


def test_only_real_time_actions_go_on_while_the_game_is_paused(engine, node):
    node.run(MoveBy((10, 0), 1))
    node.run(MoveBy((0, 10), 1), real_time=True)
    engine.pause()
    engine.step(0.5)
    assert node.position == (0, 5)


def test_an_action_starts_at_the_moment_that_it_is_run(engine, node):
    engine.events.on("go", lambda _: node.run(MoveBy((10, 0), 1)))
    engine.events.post("go")
    engine.after(0.5, lambda: node.run(MoveBy((0, 10), 1)))
    engine.step(0.5)
    engine.step(0.5)
    assert node.position == (5, 5)


def test_a_run_ends_with_its_owner(engine, node):
    owner = Owner()
    run = node.run(MoveBy((10, 0), 1), owner=owner)
    engine.step(0.5)
    owner.cancel_owned()
    engine.step(0.5)
    assert (node.x, run.alive, run.finished) == (5, False, False)


def test_a_blink_that_is_stopped_ends_lit_and_leaves_visible_alone(engine, node):
    run = node.run(Blink(2, 1))
    engine.step(0.1)
    assert (node.shown, node.visible) == (False, True)
    run.cancel()
    engine.step(0.1)
    assert node.shown


def test_an_overshoot_stays_within_the_declared_range(engine):
    shape = Rectangle((9, 9), parent=engine.scene, radius=4)
    shape.run(
        Tween("radius", 1, to=0, ease="out_back")
        | Tween("fill", 1, to="black", ease="out_back")
        | FadeOut(1, ease="out_back")
    )
    engine.step(0.6)
    assert (shape.radius, shape.fill, shape.opacity) == (0, (0, 0, 0, 255), 0)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: MoveBy(2.0, (10, 0)), r"cannot last \(10, 0\) seconds"),
        (lambda: MoveBy((1, 1), -1), "cannot last"),
        (lambda: Delay("1"), "cannot last"),
        (lambda: MoveBy((1, float("nan")), 1), "cannot use"),
        (lambda: MoveBy("12", 1), "cannot use"),
        (lambda: MoveBy(5, 1), "takes 2 numbers"),
        (lambda: MoveBy((1, 1), 1, ease="out_qad"), "Did you mean 'out_quad'"),
        (lambda: BezierBy((1, 2, 3), (0, 0), (1, 1), 1), "two numbers"),
        (lambda: JumpBy((1, 1), 1, height=(1, 2)), "height cannot be"),
        (lambda: Blink(1.5, 1), "number of blinks"),
        (lambda: Delay(1) * "3", "number of repeats"),
        (lambda: Speed(Delay(1), 0), "more than 0"),
        (lambda: Call(print).forever(), "Add a Delay"),
        (lambda: Speed(Delay(1).forever(), 1e6), "Add a Delay"),
        (lambda: Delay(1).forever() + Delay(1), "never ends"),
        (lambda: Delay(1) + print, "wrap it in Call"),
        (lambda: Call(None), "not callable"),
        (lambda: Sequence(), "at least one"),
        (lambda: Hide, "not an action"),
        (lambda: MoveTo((1, 1), 1).reversed(), "ends in By"),
        (lambda: ScaleBy(0, 1).reversed(), "ScaleTo"),
        (lambda: Animate("walk.png", 1), "list of images"),
        (lambda: FadeTo(255, 1), "most it can be is 1"),
        (lambda: Tween("x", 1), "either to= or by="),
        (lambda: Tween("radus", 1, to=1), "Did you mean 'radius'"),
        (lambda: Tween("visible", 1, to=0), "cannot be tweened"),
        (lambda: Tween("blend", 1, by=1), "cannot be tweened"),
        (lambda: Tween("fill", 1, to=(300, 0, 0)), "fill cannot be"),
    ],
)
def test_a_mistake_is_refused_with_its_remedy_and_nothing_starts(engine, make, message):
    circle = Circle(3, parent=engine.scene)
    with pytest.raises((BadValueError, UnknownNameError, UsageError), match=message):
        circle.run(make())
    engine.step()
    assert engine.stats()["scene"]["actions"] == 0


def test_an_unknown_easing_is_told_how_the_names_are_made():
    with pytest.raises(KeyError, match=r"in_out_ and then one of: sine, .* bounce"):
        MoveBy((1, 0), 1, ease="ease_out")
