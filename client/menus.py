"""The flows round a battle."""

from coir import Flow

from .arena import Clearing
from .data import Defeated


class Title(Clearing):
    def enter(self) -> None:
        super().enter()
        self.engine.gui.push("title")


class Pause(Flow):
    see_through = True

    async def enter(self) -> None:
        self.engine.events.on(
            "pause.leave", lambda _: self.engine.start_task(self._leave(), owner=self), owner=self
        )
        await self.engine.gui.open("pause")
        self.machine.pop()

    async def _leave(self) -> None:
        if await self.engine.gui.confirm(self.engine.translations.gettext("Leave, and lose this round?")):
            self.machine.run(Title)


class Defeat(Flow):
    see_through = True
    trigger: Defeated

    def enter(self) -> None:
        self.engine.gui.open("defeat", score=self.trigger.score, kills=self.trigger.kills)
