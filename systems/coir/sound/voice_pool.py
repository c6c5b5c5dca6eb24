"""The voices that are playing, with voice stealing, the buses' gains and the buses' pauses."""

import math
from collections.abc import Callable

from coir.core.faults import Faults
from coir.core.inbox import Inbox
from coir.sound.device import BUSES, Point, RealTime
from coir.sound.output import Output
from coir.sound.voice import SoundFinished, Voice

MAX_FADING_TRACKS = 3


class VoicePool:
    def __init__(self, output: Output, now: RealTime, faults: Faults, inbox: Inbox) -> None:
        self.output, self.now = output, now
        self.voices: dict[int, Voice] = {}
        """Oldest first, music included."""
        self.music: list[Voice] = []
        """Oldest first. All but the last are fading out."""
        self.gains = dict.fromkeys(BUSES, 1.0)
        self.listener_position: Point = (0.0, 0.0, 0.0)
        self.max_voices = 1
        self.refused = self.stolen = 0
        self.faults, self._inbox = faults, inbox
        inbox.register(SoundFinished)
        self._paused_buses: dict[tuple[str, str], None] = {}

    def each(self, call: Callable[[Voice], object]) -> None:
        for voice in reversed(tuple(self.voices.values())):
            if voice.alive:
                call(voice)

    def make_room(self, voice: Voice) -> bool:
        """Stops less important voices to keep within the limits, and returns whether this one fits."""
        if self._bus_pauses(voice) and not (voice.loop or voice._is_music):
            return False  # Otherwise every sound played during the pause would start together after it.
        limit = voice._settings.limit or math.inf
        while voice.alive and not voice._is_music:
            candidates = [each for each in self.voices.values() if not each._is_music]
            if len(same_name := [each for each in candidates if each.name == voice.name]) >= limit:
                candidates = same_name
            elif len(candidates) < self.max_voices:
                break
            weakest = min(candidates, key=_importance)
            if _importance(weakest) > _importance(voice):
                self.refused += 1
                return False
            self.stolen += 1
            weakest.cancel()
        return voice.alive

    def add(self, voice: Voice) -> None:
        self.voices[voice.id] = voice
        voice._pause_reasons.update(self._bus_pauses(voice))
        if voice._is_music:
            for older in self.music[:-MAX_FADING_TRACKS]:
                older.cancel()
            for older in self.music:
                older._wind_down()
            self.music.append(voice)
        voice._attach()

    def forget(self, voice: Voice) -> None:
        self.voices.pop(voice.id, None)
        if voice in self.music:
            self.music.remove(voice)

    def set_paused(self, bus: str, reason: str, paused: bool) -> None:
        """Pauses or resumes a bus's voices, including those that start later."""
        if paused:
            self._paused_buses[bus, reason] = None
        else:
            self._paused_buses.pop((bus, reason), None)
        self.each_on(bus, lambda voice: voice._set_paused(f"{reason} {bus}", paused))

    def is_paused(self, bus: str, reason: str) -> bool:
        return (bus, reason) in self._paused_buses

    def each_on(self, bus: str, call: Callable[[Voice], object]) -> None:
        self.each(lambda voice: call(voice) if _is_on(voice, bus) else None)

    def update(self) -> None:
        for voice in reversed(tuple(self.voices.values())):
            voice._advance()
        for id in self._inbox.ask("sounds.ended", list[int], self._ended):
            if ended := self.voices.get(id):
                ended._finishing = True
                self._inbox.put(SoundFinished(id, ended.name))

    def _ended(self) -> list[int]:
        playing = (voice for voice in reversed(self.voices.values()) if not voice._finishing)
        return [voice.id for voice in playing if voice._channel is not None and voice._channel.finished]

    def _bus_pauses(self, voice: Voice) -> list[str]:
        return [f"{reason} {bus}" for bus, reason in self._paused_buses if _is_on(voice, bus)]


def _is_on(voice: Voice, bus: str) -> bool:
    return bus in ("master", voice.bus)


def _importance(voice: Voice) -> tuple[int, bool, bool, int]:
    """Sorts by priority. Among equals, an ending voice is stolen first and a loop last, oldest first."""
    ending = voice._stopping or voice._finishing
    return voice._settings.priority, not ending, voice.loop, voice.id
