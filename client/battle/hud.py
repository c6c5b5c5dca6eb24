"""Drives ui/hud.xml, which shows the numbers by itself. This announces waves and teaches the controls."""

from coir import Delay, FadeIn, FadeOut, Mediator, MoveBy, ScaleTo, interest

from ..player import Player
from ..tables import Wave
from .night import NightEnded

LESSONS = {"walk": "hero.walked", "gather": "night.level", "flare": "hero.flared"}
"""Each is shown until its event has come."""


class Hud(Mediator):
    opens = "hud"

    async def on_register(self) -> None:
        self.window.data.lesson = self.window.data.wave = ""
        if self.facade[Player].dawns:
            return
        sway = MoveBy((50, 0), 0.6, ease="in_out_sine")
        self.window["finger"].run((sway + sway.reversed()).forever())
        for lesson, event in LESSONS.items():
            self.window.data.lesson = lesson
            await self.engine.wait(event)
            await self.engine.wait(1.5)
        self.window.data.lesson = ""

    @interest(Wave)
    async def _announce(self, wave: Wave) -> None:
        await self.engine.wait()  # Large outlined letters are dear, and the first wave comes with the HUD.
        self.window.data.wave = self.engine.translations.gettext(wave.title)
        self.window["wave"].run(FadeIn(0.3) + Delay(2) + FadeOut(0.6))
        self.engine.sound.play("wave")

    @interest(NightEnded)
    def _close(self, _: NightEnded) -> None:
        self.window.close()

    @interest("night.hearts")
    def _throb(self, _: float) -> None:
        self.window["hearts"].run(ScaleTo(1.2, 0.08) + ScaleTo(1, 0.3, ease="out_back"))
