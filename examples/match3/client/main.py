"""A match-three whose board is Python and whose menus are Lua: `coir run examples/match3`."""

from coir import EngineSystem, FadeTransition, Flow, Model, Sprite

from .board import Board
from .rules import good_swaps, matched


class Menu(Flow):
    transition = FadeTransition()

    def enter(self) -> None:
        self.engine.gui.open("menu")


class Level(Flow):
    transition = FadeTransition()

    async def enter(self) -> None:
        level = self.engine.tables["levels"][self.trigger]  # The payload of "level.play".
        self.play = Model(score=0, moves=level["moves"])
        self.board = Board(self.engine, self.scene, level["kinds"])
        self.engine.gui.open("hud", level=level, play=self.play)
        while self.play.moves and self.play.score < level["goal"]:
            await self.take_turn()
        self.engine.gui.open("result", level=level, play=self.play)

    async def take_turn(self) -> None:
        board = self.board
        if not any(good_swaps(board.grid)):
            await board.deal()
        cells = await board.choice()
        await board.swap(*cells)
        if not matched(board.grid):
            await board.swap(*cells)
            return
        self.play.moves -= 1
        chain = 0
        while popped := matched(board.grid):
            chain += 1
            self.play.score += 20 * len(popped) * chain
            self.engine.sound.play("sound/chime.wav", pitch=min(0.75 + chain / 4, 4))
            await board.pop(popped)
            await board.fill()


def main(engine: EngineSystem) -> None:
    Sprite("art/cave.png", parent=engine.scene, size=engine.viewport.size, anchor=(0, 0), z=-1)
    engine.flows.when("level.play", source=(Menu, Level), to=Level)
    engine.flows.when("level.leave", to=Menu)
    engine.flows.run(Menu)
