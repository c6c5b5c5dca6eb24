"""The clearing."""

import random

from coir import Node, Rect, Sprite

ARENA = Rect(0, 0, 1100, 1700)
LAWN = ARENA.inset(120, 140, 120, 150)
"""Where the hero can walk."""

GROUND, GLOW, ABOVE = -3 * ARENA.height, -2 * ARENA.height, ARENA.height
"""Values of z. All that stands on the ground lies between the last two, at z = -y."""


def plant_arena(world: Node) -> None:
    chance = random.Random(7)  # The same clearing in every round.
    for name, count in ("tuft", 90), ("flower", 26), ("stone", 12):
        for _ in range(count):
            place = chance.uniform(0, ARENA.width), chance.uniform(0, ARENA.height)
            Sprite(f"art/{name}.png", parent=world, position=place, z=GROUND, flip_x=chance.random() < 0.5)

    across = [(x, y) for x in range(0, int(ARENA.width) + 1, 110) for y in (20, ARENA.top - 20)]
    down = [(x, y) for y in range(110, int(ARENA.height), 90) for x in (10, ARENA.right - 10)]
    for x, y in across + down:
        place = x + chance.uniform(-14, 14), y + chance.uniform(-10, 10)
        Sprite("art/bush.png", parent=world, position=place, z=-y, flip_x=chance.random() < 0.5)


def frames(name: str) -> list[str]:
    return [f"art/{name}{number}.png" for number in range(4)]
