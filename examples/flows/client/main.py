"""A lobby, a battle and a pause menu. The battle stands still under the menu: `coir run examples/flows`."""

from coir import FadeTransition, Flow, Rectangle, RotateBy, SlideTransition


class Lobby(Flow):
    transition = FadeTransition()

    def enter(self):
        self.engine.gui.open("screen", title="Lobby", button="Play")


class Battle(Flow):
    transition = SlideTransition()

    def enter(self):
        self.seconds = 0
        self.hud = self.engine.gui.open("screen", title="Battle", button="Pause")
        self.engine.every(1, self.count, owner=self)
        middle = self.engine.viewport.visible.center
        self.hero = Rectangle((160, 160), parent=self.scene, position=middle, fill="gold", radius=24)
        self.hero.run(RotateBy(360, 4).forever())

    def count(self):
        self.seconds += 1
        self.hud.data.title = f"Battle, {self.seconds} s"


class Pause(Flow):
    see_through = True

    async def enter(self):
        if await self.engine.gui.confirm("Leave the battle?"):
            self.machine.run(Lobby)
        else:
            self.machine.pop()


def main(engine):
    engine.flows.when("next", source=Lobby, to=Battle)
    engine.flows.when("next", source=Battle, push=Pause)
    engine.flows.run(Lobby)
