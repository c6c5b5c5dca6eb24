"""esper: dataclasses, and a Processor that loops over `get_components`, as in its manual."""

from dataclasses import dataclass

import esper

from benchmarks.objects import workloads


@dataclass(slots=True)
class Position:
    x: float
    y: float


@dataclass(slots=True)
class Velocity:
    x: float
    y: float


class Movement(esper.Processor):
    def process(self, dt: float) -> None:
        for _, (velocity, position) in esper.get_components(Velocity, Position):
            position.x += velocity.x * dt
            position.y += velocity.y * dt


class Move(workloads.Move):
    def open(self) -> None:
        esper.add_processor(Movement())

    def make(self, x: float, y: float, across: float, up: float) -> int:
        return esper.create_entity(Position(x, y), Velocity(across, up))

    def destroy(self, entity: int) -> None:
        esper.delete_entity(entity)

    def frame(self) -> None:
        esper.process(workloads.DT)

    def position(self, entity: int) -> tuple[float, float]:
        position = esper.component_for_entity(entity, Position)
        return position.x, position.y


class MoveScattered(Move, workloads.MoveScattered):
    pass


class Churn(Move, workloads.Churn):
    pass


class Trickle(Move, workloads.Trickle):
    pass
