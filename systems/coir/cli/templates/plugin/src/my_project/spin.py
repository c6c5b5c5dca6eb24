"""A component."""

from coir import FLOAT, Component, Property


class MyProjectSpin(Component):
    """Turns its node."""

    speed = Property(FLOAT, 90.0, "Degrees a second, clockwise.")

    def update(self, dt: float) -> None:
        self.node.rotation += self.speed * dt
