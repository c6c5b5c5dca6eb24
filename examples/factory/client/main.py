"""A level that is only names: `coir run examples/factory`."""

from coir import Circle, Factory, Label, Node, Rectangle

LEVEL = "wall coin coin chest dragon wall"


def main(engine):
    # A name that nothing makes yet stands in the level as text.
    things = Factory("thing", base=Node, unknown=lambda name, **where: Label(f"{name}?", **where))

    @things.register("wall")
    class Wall(Rectangle):
        def __init__(self, **where):
            super().__init__((80, 160), fill="slategray", **where)

    @things.register
    def coin(**where):
        return Circle(24, fill="gold", **where)

    things.register("chest", lambda **where: Rectangle((80, 56), fill="sienna", radius=12, **where))

    x, y = engine.viewport.visible.center
    for place, name in enumerate(LEVEL.split()):
        things.create(name, parent=engine.scene, position=(x + (place - 2.5) * 110, y))
