"""A group of voices with one volume, which is the player's preference."""

from coir.core.kinds import FLOAT
from coir.core.properties import Property
from coir.sound.voice import Voice
from coir.sound.voice_pool import VoicePool
from coir.variables import VariableSystem

MUTED = "preferences.muted"


class Bus:
    """Every voice is also on the master bus."""

    gain = Property(
        FLOAT, 1.0, "The game's own factor, for ducking. Not saved.", minimum=0, maximum=1, changed="_apply"
    )

    def __init__(
        self, name: str, buses: "dict[str, Bus]", pool: VoicePool, variables: VariableSystem
    ) -> None:
        self.name = name
        self.key = f"preferences.{name}_volume"
        self._buses, self._pool, self._variables = buses, pool, variables

    @property
    def volume(self) -> float:
        """The player's preference, which is the variable that `key` names."""
        volume: float = self._variables[self.key]
        return volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._variables[self.key] = volume

    @property
    def paused(self) -> bool:
        return self._pool.is_paused(self.name, "bus")

    def pause(self) -> None:
        """Until `resume`, new loops and music on it wait too, and other new sounds are dropped."""
        self._pool.set_paused(self.name, "bus", True)

    def resume(self) -> None:
        self._pool.set_paused(self.name, "bus", False)

    def stop(self, fade: float = 0) -> None:
        self._pool.each_on(self.name, lambda voice: voice.stop(fade))

    def _apply(self, _: object = None) -> None:
        master = self._buses["master"]
        overall = 0.0 if self._variables[MUTED] else master.volume * master.gain
        for name, bus in self._buses.items():
            self._pool.gains[name] = overall * (1 if bus is master else bus.volume * bus.gain)
        self._pool.each(Voice._update_mix)
