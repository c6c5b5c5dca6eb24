"""The clearing, from a Tiled map."""

from coir import Node, Sprite, TileMap, Vector

GLOW, ABOVE = -10_000, 10_000
"""Values of z. All that stands on the ground lies between them, at z = -y."""

FEET = 44, 24
"""The size of what bumps into walls."""


class Arena(TileMap):
    def __init__(self, world: Node) -> None:
        super().__init__("maps/arena.tmx", parent=world, z=2 * GLOW)
        self.start = self.object("start").position
        for bush in (thing for thing in self.objects if thing.name == "bush"):
            Sprite("bush", parent=world, position=bush.position, z=-bush.position[1], flip_x=bush.id % 2 == 0)

    def step(self, feet: Vector, by: Vector) -> Vector:
        """Where a step ends, sliding along ponds and hedges."""
        (x, y), (width, height) = feet, FEET
        return self.move((x - width / 2, y - height / 2, width, height), by).rect.center
