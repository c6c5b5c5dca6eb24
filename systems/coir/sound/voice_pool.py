"""The voices that are playing: who gets one, how loud they are, and what holds them."""

import math
from collections.abc import Callable

from coir.core.faults import Faults
from coir.core.inbox import Inbox
from coir.sound.device import Point, RealTime
from coir.sound.output import Output
from coir.sound.settings import BUSES
from coir.sound.voice import SoundFinished, Voice

MOST_DYING_TRACKS = 3


class VoicePool:
    def __init__(self, output: Output, now: RealTime, faults: Faults, inbox: Inbox) -> None:
        self.output, self.now = output, now
        self.voices: dict[int, Voice] = {}
        """Oldest first, music included."""
        self.music: list[Voice] = []
        """Oldest first. All but the last are dying away."""
        self.gains = dict.fromkeys(BUSES, 1.0)
        self.ear: Point = (0.0, 0.0, 0.0)
        self.max_voices = 1
        self.refused = self.stolen = 0
        self.faults, self._inbox = faults, inbox
        inbox.register(SoundFinished)
        self._held_buses: dict[tuple[str, str], None] = {}

    def each(self, call: Callable[[Voice], object]) -> None:
        for voice in reversed(tuple(self.voices.values())):
            if voice.alive:
                call(voice)

    def make_room(self, voice: Voice) -> bool:
        """Stops the voices that give way to this one, and returns whether there is room."""
        if self._holds_on(voice) and not (voice.loop or voice._is_music):
            return False  # Or all that was played during the pause would sound at once after it.
        limit = voice._settings.limit or math.inf
        while voice.alive and not voice._is_music:
            rivals = [each for each in self.voices.values() if not each._is_music]
            if len(namesakes := [each for each in rivals if each.name == voice.name]) >= limit:
                rivals = namesakes
            elif len(rivals) < self.max_voices:
                break
            weakest = min(rivals, key=_claim)
            if _claim(weakest) > _claim(voice):
                self.refused += 1
                return False
            self.stolen += 1
            weakest.cancel()
        return voice.alive

    def add(self, voice: Voice) -> None:
        self.voices[voice.id] = voice
        voice._holds.update(self._holds_on(voice))
        if voice._is_music:
            for older in self.music[:-MOST_DYING_TRACKS]:
                older.cancel()
            for older in self.music:
                older._wind_down()
            self.music.append(voice)
        voice._attach()

    def forget(self, voice: Voice) -> None:
        self.voices.pop(voice.id, None)
        if voice in self.music:
            self.music.remove(voice)

    def hold(self, bus: str, why: str, held: bool) -> None:
        """Pauses or resumes a bus's voices, those to come included."""
        if held:
            self._held_buses[bus, why] = None
        else:
            self._held_buses.pop((bus, why), None)
        self.each_on(bus, lambda voice: voice._hold(f"{why} {bus}", held))

    def is_held(self, bus: str, why: str) -> bool:
        return (bus, why) in self._held_buses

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

    def _holds_on(self, voice: Voice) -> list[str]:
        return [f"{why} {bus}" for bus, why in self._held_buses if _is_on(voice, bus)]


def _is_on(voice: Voice, bus: str) -> bool:
    return bus in ("master", voice.bus)


def _claim(voice: Voice) -> tuple[int, bool, bool, int]:
    """Among equals in priority, one that is ending gives way first, a loop last, and then the oldest."""
    ending = voice._stopping or voice._finishing
    return voice._settings.priority, not ending, voice.loop, voice.id
