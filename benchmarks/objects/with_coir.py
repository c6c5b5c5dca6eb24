"""Coir: a whole `engine.step`, with the default systems on and, since esper draws nothing, no renderer."""

from benchmarks.objects import workloads
from coir import VECTOR, Column, Component, EngineSystem, LogicSystem, Node


class Body(Component):
    velocity = Column(VECTOR, (0, 0), "Units a second.")


class Movement(LogicSystem):
    observes = (Body,)

    def process(self, dt: float) -> None:
        self.query.move_along("velocity", dt)


class Move(workloads.Move):
    """Moves the nodes themselves."""

    system = Movement

    def open(self) -> None:
        self.engine = EngineSystem(render=False)
        self.engine.add(self.system)

    def make(self, x: float, y: float, across: float, up: float) -> Node:
        return Body(Node(parent=self.engine.scene, position=(x, y)), velocity=(across, up)).node

    def destroy(self, node: Node) -> None:
        node.destroy()

    def frame(self) -> None:
        self.engine.step(workloads.DT)

    def position(self, node: Node) -> tuple[float, float]:
        return node.position

    def close(self) -> None:
        self.engine.close()


class MoveScattered(Move, workloads.MoveScattered):
    pass


class Churn(Move, workloads.Churn):
    pass


class MovementInEdit(Movement):
    def process(self, dt: float) -> None:
        with self.query.edit() as rows:
            rows.position += rows.velocity * dt


class MoveInEdit(Move):
    system = MovementInEdit


class Position(Component):
    __slots__ = "x", "y"


class Velocity(Component):
    __slots__ = "x", "y"


class MovementOneByOne(LogicSystem):
    """The loop that esper runs, on plain attributes."""

    observes = Velocity, Position

    def process(self, dt: float) -> None:
        for _, velocity, position in self.query.items():
            position.x += velocity.x * dt
            position.y += velocity.y * dt


class MoveOneByOne(Move):
    system = MovementOneByOne

    def make(self, x: float, y: float, across: float, up: float) -> Position:
        node = Node(parent=self.engine.scene)
        Velocity(node, x=across, y=up)
        return Position(node, x=x, y=y)

    def position(self, position: Position) -> tuple[float, float]:
        return position.x, position.y

    def destroy(self, position: Position) -> None:
        position.node.destroy()


class Trickle(MoveOneByOne, workloads.Trickle):
    pass
