"""The gems on screen. A method that moves them returns when they have come to rest."""

from coir import (
    Destroy,
    DragBegan,
    EngineSystem,
    MoveTo,
    Node,
    Particles,
    Rectangle,
    RotateBy,
    ScaleTo,
    Sprite,
    Tap,
    Vector,
)

from .rules import CELLS, COLUMNS, ROWS, Cell, Grid, good_swaps, matched

KINDS = [f"art/{name}.png" for name in ("ruby", "topaz", "emerald", "sapphire", "amethyst", "pearl")]
SIDE = 96
HINT_SECONDS = 5
VANISH = ScaleTo(0, 0.2, ease="in_back") + Destroy()
WOBBLE = (RotateBy(12, 0.08) + RotateBy(-24, 0.16) + RotateBy(12, 0.08)) * 2


def middle(cell: Cell) -> Vector:
    return (cell[0] + 0.5) * SIDE, (cell[1] + 0.5) * SIDE


class Board(Node):
    def __init__(self, engine: EngineSystem, parent: Node, kinds: int) -> None:
        size = COLUMNS * SIDE, ROWS * SIDE
        super().__init__(parent=parent, position=(24, 190), size=size, anchor=(0, 0), clip=True)
        self.engine, self.kinds = engine, KINDS[:kinds]
        self.gems: dict[Cell, Sprite] = {}
        self.chosen: Cell | None = None
        self.ready = False
        for x, y in CELLS:
            fill = "#0d0826aa" if (x + y) % 2 else "#0d082677"
            Rectangle((SIDE - 4, SIDE - 4), parent=self, position=middle((x, y)), radius=14, fill=fill)
        self.frame = Rectangle((SIDE - 4, SIDE - 4), parent=self, radius=14, fill="#fff5", visible=False)
        self.sparks = Particles(parent=self, emitting=False, life=0.45, speed=260, z=1)
        self.on(Tap, self.tap)
        self.on(DragBegan, self.drag)

    @property
    def grid(self) -> Grid:
        return {cell: gem.image for cell, gem in self.gems.items()}

    def cell_at(self, point: Vector) -> Cell:
        x, y = self.from_screen(point)
        return int(x // SIDE), int(y // SIDE)

    async def choice(self) -> tuple[Cell, Cell]:
        """The next two neighbours that the player picks, by a drag or by two taps."""
        self.ready, hints = True, self.engine.every(HINT_SECONDS, self.hint, owner=self)
        cells = await self.engine.wait("swap", on=self)
        self.ready = False
        hints.cancel()
        return cells

    def tap(self, tap: Tap) -> None:
        first, second = self.chosen, self.cell_at(tap.position)
        if first and abs(first[0] - second[0]) + abs(first[1] - second[1]) == 1:
            self.ask_to_swap(first, second)
        elif self.ready:
            self.chosen, self.frame.position, self.frame.visible = second, middle(second), True

    def drag(self, drag: DragBegan) -> None:
        x, y = self.cell_at(drag.start)
        dx, dy = drag.position[0] - drag.start[0], drag.position[1] - drag.start[1]
        other = (x + (1 if dx > 0 else -1), y) if abs(dx) > abs(dy) else (x, y + (1 if dy > 0 else -1))
        self.ask_to_swap((x, y), other)

    def ask_to_swap(self, *cells: Cell) -> None:
        self.chosen, self.frame.visible = None, False
        if all(cell in self.gems for cell in cells):
            self.emit("swap", cells)

    def hint(self) -> None:
        for cell in next(good_swaps(self.grid)):
            self.gems[cell].run(WOBBLE)

    async def swap(self, first: Cell, second: Cell) -> None:
        self.gems[first], self.gems[second] = self.gems[second], self.gems[first]
        await self.settle(0.16, "in_out_sine")

    async def pop(self, cells: list[Cell]) -> None:
        for cell in cells:
            self.sparks.burst(8, middle(cell))
        for run in [self.gems.pop(cell).run(VANISH) for cell in cells]:
            await run

    async def fill(self) -> None:
        """Gems fall into the gaps, and new ones follow from above."""
        for x in range(COLUMNS):
            column = [self.gems.pop((x, y)) for y in range(ROWS) if (x, y) in self.gems]
            column += [self.new_gem((x, ROWS + y)) for y in range(ROWS - len(column))]
            self.gems |= {(x, y): gem for y, gem in enumerate(column)}
        await self.settle(0.45, "out_bounce")

    def new_gem(self, cell: Cell) -> Sprite:
        return Sprite(self.engine.random.choice(self.kinds), parent=self, position=middle(cell))

    async def deal(self) -> None:
        """A whole new board, with no match on it and a move to make."""
        for gem in self.gems.values():
            gem.destroy()
        self.gems = {(x, y): self.new_gem((x, ROWS + y)) for x, y in CELLS}
        while cells := matched(self.grid) or ([] if any(good_swaps(self.grid)) else CELLS):
            for cell in cells:
                self.gems[cell].image = self.engine.random.choice(self.kinds)
        await self.settle(0.7, "out_bounce")

    async def settle(self, seconds: float, ease: str) -> None:
        for run in [gem.run(MoveTo(middle(cell), seconds, ease=ease)) for cell, gem in self.gems.items()]:
            await run
