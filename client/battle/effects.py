"""What the player sees and hears of the battle's events. The rules do not need it."""

from coir import Camera, FadeTo, Mediator, interest

from .horde import Banished
from .night import NightEnded


class Effects(Mediator):
    def __init__(self, camera: Camera) -> None:
        self._camera = camera

    def on_register(self) -> None:
        self._splashes = self.engine.objects.spawn("splashes", parent=self._camera)
        self._wash = self.engine.flows.current.scene.find("sky/wash")
        self._next_pop = 0.0

    @interest(Banished)
    def _splash(self, fallen: Banished) -> None:
        """Where hundreds fall, a few stand for all."""
        monster = fallen.monster
        if monster.leader or self.engine.clock.time >= self._next_pop:
            self._next_pop = self.engine.clock.time + 0.04
            self._splashes.start_color = self._splashes.end_color = monster.species.color
            self._splashes.burst(round(monster.girth**2 / 40), monster.node.position)
            self.engine.sound.play("pop", at=monster.node.position)

    @interest("hero.bitten")
    def _hurt(self, _: None) -> None:
        self._jolt("hurt", "#ff3355", 18)

    @interest("hero.flared")
    def _flare(self, _: None) -> None:
        self._jolt("flare", "#ffe9a8", 9)

    @interest(NightEnded)
    def _end(self, end: NightEnded) -> None:
        self.engine.sound.stop_music(0.5)
        self.engine.sound.play("dawn" if end.won else "defeat")
        self._wash.fill = "#ffcf8a" if end.won else "#040a10"
        self._wash.run(FadeTo(0.55, 1.5))

    def _jolt(self, sound: str, color: str, strength: float) -> None:
        self.engine.sound.play(sound)
        if self.engine.variables["preferences.shake"]:
            self._camera.shake(strength)
            self._wash.fill, self._wash.opacity = color, 0.22
            self._wash.run(FadeTo(0, 0.3))
