"""Easings and paths, as functions on arrays of progress from 0 to 1."""

from collections.abc import Callable

import numpy as np

from coir.core.errors import UnknownNameError, suggest
from coir.scene.store.transform import Floats

Curve = Callable[[Floats], Floats]


def _bounce_in(t: Floats) -> Floats:
    """Four parabolic arches. Each is half as long as the next, and a quarter as high."""
    t = 2.75 * (1 - t)
    arches = ((0, 1), (1.5, 1 / 4), (2.25, 1 / 16), (2.625, 1 / 64))
    return np.max([height - (t - middle) ** 2 for middle, height in arches], axis=0)  # type: ignore[no-any-return]


_EASE_IN: dict[str, Curve] = {
    "sine": lambda t: 1 - np.cos(t * (np.pi / 2)),
    "quad": lambda t: t * t,
    "cubic": lambda t: t * t * t,
    "quart": lambda t: (t * t) ** 2,
    "quint": lambda t: (t * t) ** 2 * t,
    "expo": lambda t: np.exp2(10 * t - 10) * (t > 0),
    "circ": lambda t: 1 - np.sqrt(1 - t * t),
    "back": lambda t: t * t * (2.70158 * t - 1.70158),
    "elastic": lambda t: np.exp2(10 * t - 10) * np.cos((t - 1) * (2 * np.pi / 0.3)) * (t > 0),
    "bounce": _bounce_in,
}


def _out(ease_in: Curve) -> Curve:
    return lambda t: 1 - ease_in(1 - t)


def _in_out(ease_in: Curve) -> Curve:
    return lambda t: 0.5 + np.sign(t - 0.5) * (1 - ease_in(1 - np.abs(2 * t - 1))) / 2


EASINGS: dict[str, Curve] = {
    "linear": lambda t: t,
    **{f"in_{name}": curve for name, curve in _EASE_IN.items()},
    **{f"out_{name}": _out(curve) for name, curve in _EASE_IN.items()},
    **{f"in_out_{name}": _in_out(curve) for name, curve in _EASE_IN.items()},
}
CURVE_NUMBERS = {name: number for number, name in enumerate(EASINGS, 1)}
"""Curve 0 is for a step whose value does not change."""
LINEAR = CURVE_NUMBERS["linear"]
_CURVES = dict(enumerate(EASINGS.values(), 1))

STRAIGHT, JUMP, BEZIER = 0, 64, 128
"""A step's curve number is its easing's number, plus one of these for its path."""


def unknown_easing(name: object) -> UnknownNameError:
    rule = f"Write linear, or in_, out_ or in_out_ and then one of: {', '.join(_EASE_IN)}."
    return UnknownNameError(f"There is no easing named {name!r}", suggest(str(name), EASINGS, rule))


def mirrored(name: str) -> str:
    """The easing that looks like `name` played backwards."""
    side, _, family = name.rpartition("_")
    return {"in": f"out_{family}", "out": f"in_{family}"}.get(side, name)


def ease(curve: int, progress: Floats) -> Floats:
    return _CURVES[curve % JUMP](progress)


def hops(t: Floats, height: Floats, count: Floats) -> Floats:
    hop = t * count % 1
    return height * 4 * hop * (1 - hop)


def bezier(t: Floats, first: Floats, second: Floats, end: Floats) -> Floats:
    """A cubic curve that starts at 0."""
    return 3 * t * (1 - t) * ((1 - t) * first + t * second) + t * t * t * end
