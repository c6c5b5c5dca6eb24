"""The demo's icons, which make_art.py puts in the atlas. Upgrades and items go by their ids."""

from collections.abc import Iterator

from canvas import INK, Canvas, Point, circle, star, stroke

GOLD, CREAM, ORANGE = "#ffcf4d", "#fffbe6", "#ff8a3c"


def icon(*shapes: tuple[list[Point], str, float]) -> Canvas:
    art = Canvas(96, 96)
    for shape in shapes:
        art.blob(*shape)
    return art


def disc(x: float, y: float, radius: float) -> list[Point]:
    return [(x + radius * cos, y + radius * sin) for cos, sin in circle()]


def flame(x: float, y: float, radius: float, height: float, lean: float = 0) -> list[Point]:
    return [*disc(x, y, radius)[-6:], *disc(x, y, radius)[:55], (x + lean, y - height)]


def lines(*paths: tuple[Point, Point], radius: float = 8) -> Canvas:
    return icon(*((stroke(*path, radius), "white", 0) for path in paths))


def coin_large() -> Canvas:
    return icon((disc(0, 0, 36), "#e0a232", 4), (disc(0, -1, 29), GOLD, 0), (star(4, 21, 8), CREAM, 0))


def cog() -> Canvas:
    art = lines(*(((30 * cos, 30 * sin), (36 * cos, 36 * sin)) for cos, sin in circle(8)))
    art.blob(disc(0, 0, 32), "white")
    art.blob(disc(0, 0, 14), "#0f2229")
    return art


def bag() -> Canvas:
    neck = [(-20, -38), (20, -38), (10, -16), (-10, -16)]
    return icon(
        (neck, "#d9a066", 3.5),
        (disc(0, 11, 31), "#b9773f", 3.5),
        (stroke((-13, -19), (13, -19), 4), GOLD, 2.5),
    )


def trophy() -> Canvas:
    cup = [(-25, -36), (25, -36), *disc(0, -14, 25)[:49]]
    handles = ((disc(side * 28, -18, 11), "#e0a232", 3.5) for side in (-1, 1))
    foot = [(-6, 6), (6, 6), (7, 26), (21, 37), (-21, 37), (-7, 26)]
    return icon(*handles, (foot, "#e0a232", 3.5), (cup, GOLD, 3.5), (star(5, 14, 6, 0, -15), CREAM, 0))


def moon() -> Canvas:
    inner = disc(22, -10, 33)[21:69]
    return icon(([*disc(0, 0, 40)[10:79], *reversed(inner)], "#bcd4ff", 3))


def finger() -> Canvas:
    parts = stroke((-8, -34), (-8, 10), 9), stroke((2, 14), (10, 14), 24), stroke((-28, 8), (-12, 26), 8)
    return icon(*((part, "white", width) for width in (3.5, 0) for part in parts))


def vigour() -> Canvas:
    parts = disc(-17, -12, 21), disc(17, -12, 21), [(-33, 2), (0, -12), (33, 2), (0, 38)]
    plus = stroke((-11, 0), (11, 0), 4), stroke((0, -11), (0, 11), 4)
    return icon(
        *((part, "#ff5d73", width) for width in (3.5, 0) for part in parts),
        *((bar, CREAM, 0) for bar in plus),
    )


def magnet() -> Canvas:
    wings = [(side * x, y, size) for x, y, size in ((17, 18, 15), (22, -11, 20)) for side in (-1, 1)]
    spots = ((disc(x, y, size * 0.4), "#a07df0", 0) for x, y, size in wings)
    return icon(
        *((disc(*wing), "#e6d9ff", 3.5) for wing in wings),
        *spots,
        (stroke((0, -18), (0, 22), 6), "#7451c2", 3),
    )


def lantern(metal: str, light: str) -> Canvas:
    return icon(
        (disc(0, -33, 9), metal, 3),
        ([(-20, -14), (20, -14), (24, 30), (-24, 30)], light, 3.5),
        ([(-12, -28), (12, -28), (25, -14), (-25, -14)], metal, 3),
        (stroke((-24, 34), (24, 34), 5), metal, 3),
        (flame(0, 14, 9, 22), CREAM, 0),
    )


def cloak(cloth: str, hem: str) -> Canvas:
    return icon(
        ([(-16, -10), (16, -10), (37, 36), (0, 41), (-37, 36)], cloth, 3.5),
        ([(-33, 27), (0, 31), (33, 27), (37, 36), (0, 41), (-37, 36)], hem, 0),
        (flame(0, -14, 21, 29), cloth, 3.5),
        (disc(0, -13, 12), INK, 0),
        (disc(0, 11, 5), GOLD, 2),
    )


def boots(leather: str, cuff: str) -> Canvas:
    boot = [(-28, -28), (6, -28), (6, 2), (28, 10), (36, 20), (36, 34), (-28, 34)]
    return icon(
        (boot, leather, 3.5),
        (stroke((-26, -29), (4, -29), 8), cuff, 3),
        (stroke((-27, 34), (35, 34), 3), cuff, 2.5),
    )


def every() -> Iterator[tuple[str, Canvas]]:
    for draw in coin_large, cog, bag, trophy, moon, finger, vigour, magnet:
        yield draw.__name__, draw()
    bolt = [(10, -41), (-25, 7), (-3, 7), (-11, 41), (26, -10), (4, -10)]
    needle = [(38, -38), (30, -6), (23, -15), (-32, 38), (-38, 32), (15, -23), (6, -30)]
    yield from {
        "pause": lines(((-20, -28), (-20, 28)), ((20, -28), (20, 28)), radius=12),
        "cross": lines(((-26, -26), (26, 26)), ((26, -26), (-26, 26)), radius=9),
        "back": lines(((12, -30), (-18, 0)), ((-18, 0), (12, 30)), radius=9),
        "sun": icon((star(10, 43, 30), ORANGE, 3), (disc(0, 0, 25), GOLD, 0)),
        "fan": icon(*((star(4, 21, 8, x, y), GOLD, 3) for x, y in ((-22, 18), (22, 18), (0, -20)))),
        "haste": icon((bolt, GOLD, 3.5)),
        "needle": icon((disc(-6, 6, 22), "#7ade76", 3.5), (needle, GOLD, 3)),
        "wisps": icon(
            *((disc(27 * sin, 4 - 27 * cos, 14), "#fff3c4", 3.5) for cos, sin in circle(3)),
            (disc(0, 4, 7), "#f26b5b", 2.5),
        ),
        "heat": icon((flame(0, 13, 28, 54, 6), ORANGE, 3.5), (flame(0, 21, 15, 32, -3), CREAM, 0)),
        "glare": icon((star(8, 43, 22), GOLD, 3), (star(8, 25, 14), CREAM, 0)),
        "oil": icon((flame(0, 13, 27, 54), "#e0a232", 3.5), (disc(-10, 14, 7), CREAM, 0)),
        "brass_lantern": lantern("#c98a3a", GOLD),
        "silver_lantern": lantern("#cfdde6", "#7adcfa"),
        "star_lantern": lantern("#7451c2", "#ff9ad5"),
        "wool_cloak": cloak("#c9a67e", "#8a5a36"),
        "wisp_cloak": cloak("#5fc4e8", CREAM),
        "king_cloak": cloak("#c23a5b", GOLD),
        "felt_boots": boots("#b9773f", "#ffe3c2"),
        "moth_boots": boots("#a07df0", "#e6d9ff"),
        "storm_boots": boots("#3a8fc4", GOLD),
    }.items()
