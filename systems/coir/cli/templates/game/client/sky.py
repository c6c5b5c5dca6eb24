"""The backdrop. Positions are design units, from the bottom left."""

from coir import MoveBy, Node, Particles, Sprite

WIDTH, HEIGHT = 720, 1280


def make_sky(parent: Node) -> Node:
    """Anything put in it is cut off at the edges of the screen."""
    sky = Sprite("art/sky.png", parent=parent, size=(WIDTH, HEIGHT), anchor=(0, 0), clip=True)
    Particles(
        parent=sky,
        position=(WIDTH / 2, 950),
        position_variance=(WIDTH / 2, 330),
        rate=14,
        life=5,
        speed=0,
        speed_variance=0,
        start_size=0,
        end_size=22,
        start_color="white",
        end_color="#fff0",
    ).skip(5)
    for x, y, scale in (70, 660, 1.1), (560, 520, 1.4), (580, 720, 0.7), (160, 370, 0.8):
        cloud = Sprite("art/cloud.png", parent=sky, position=(x, y), scale=scale, opacity=0.16)
        drift = MoveBy((70 * scale, 0), 8, ease="in_out_sine")
        cloud.run((drift + drift.reversed()).forever())
    Sprite("art/hills.png", parent=sky, anchor=(0, 0))
    return sky
