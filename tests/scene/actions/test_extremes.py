"""Very long chains, and numbers that are not plain or not finite."""

import operator
import tracemalloc
from functools import reduce
from math import copysign, inf, nan

import numpy as np
import pytest

from coir import (
    BadValueError,
    BezierTo,
    Call,
    Delay,
    MoveBy,
    MoveTo,
    Parallel,
    Place,
    RotateBy,
    RotateTo,
    ScaleBy,
    Sequence,
    Speed,
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
JOINS = [operator.add, operator.or_, Sequence, Parallel, lambda chain, link: link + chain]


@pytest.mark.parametrize("join", JOINS)
def test_a_link_at_the_end_of_a_long_chain_copies_nothing_of_it(join):
    link = MoveBy((1, 0), 1)
    chain = reduce(join, [link] * 5000)
    tracemalloc.start()
    longer = join(chain, link)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5000
    assert len(longer.reversed().parts) == 5001


@pytest.mark.parametrize("join", JOINS)
@pytest.mark.parametrize("links", [16, 17, 33, 150])
def test_a_long_chain_runs_repeats_reverses_and_grows_on(engine, node, join, links):
    calls = []

    def chain():
        return reduce(join, [MoveBy((1, 0), 2**-10) + Call(calls.append, 1)] * links)

    kept = chain()
    for action, times in (kept, 1), (kept + kept, 2), (chain() * 3, 3), (chain().reversed(), -1):
        node.x = 0
        calls.clear()
        run = node.run(action)
        engine.step(action.duration + 0.001)
        assert (node.x, len(calls), run.finished) == (links * times, links * abs(times), True)


def test_a_long_chain_keeps_its_order_inside_another(engine, node):
    calls = []
    chain = reduce(operator.add, [Call(calls.append, n) for n in range(100)])
    node.run(Call(calls.append, "first") + (chain | Delay(1)) + Speed(chain, 2))
    engine.step(2)
    assert calls == ["first", *range(100), *range(100)]


@pytest.mark.parametrize("odd", [inf, -inf, nan])
@pytest.mark.parametrize("runs", [1, 2])
def test_a_relative_action_goes_on_once_its_node_is_finite_again(engine, node, odd, runs):
    for _ in range(runs):
        node.run(MoveBy((4, 4), 4))
    node.x = odd
    engine.step(1)
    engine.step(1)
    assert (np.isfinite(node.x), node.y) == (False, 2 * runs)
    node.x = 100
    engine.step(0.001)
    engine.step(2)
    assert node.position == pytest.approx((100 + 2 * runs, 4 * runs), abs=0.01)


@pytest.mark.parametrize("odd", [inf, nan])
@pytest.mark.parametrize("before", [0, 0.5])
@pytest.mark.parametrize("move", [MoveTo((8, 8), 1), BezierTo((1, 2), (3, 4), (8, 8), 1)])
def test_an_absolute_action_overrules_what_is_not_finite(engine, node, move, odd, before):
    node.run(move | RotateTo(30, 1))
    if before:
        engine.step(before)
    node.x = node.rotation = odd
    engine.step(0.25)
    assert np.isfinite([node.x, node.rotation]).all()
    engine.step(1)
    assert (node.position, node.rotation) == ((8, 8), 30)


def test_a_node_that_is_nowhere_can_be_placed(engine, node):
    node.position = nan, inf
    node.run(Place((1, 2)))
    engine.step()
    assert node.position == (1, 2)


def test_a_scale_can_double_for_ever(engine, node):
    node.run(ScaleBy(2, 0.001).forever() | MoveBy((2, 0), 2))
    engine.step(2)
    assert (node.scale_x > 1e38, node.x) == (True, 2)


def test_no_negative_zero_is_written(engine, node):
    node.x = -0.0
    node.run(MoveBy((0, 5), 1).reversed())
    engine.step(0.5)
    assert copysign(1, node.x) == 1


def test_an_action_keeps_the_numbers_that_it_was_made_with(engine, node):
    x = np.array(10.0)
    offset = [x, np.uint8(20)]
    action = MoveBy(offset, np.float32(1))
    x[...], offset[1] = 99, 99
    node.run(action.reversed())
    engine.step(1)
    assert node.position == (-10, -20)


@pytest.mark.parametrize(
    "make",
    [lambda: MoveBy((10**400, 0), 1), lambda: RotateBy(10**400, 1), lambda: Speed(Place((1, 1)), 1e-320)],
)
def test_what_a_float_cannot_hold_is_refused(make):
    with pytest.raises(BadValueError):
        make()
