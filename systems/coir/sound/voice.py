"""One sound, from when it is played until it ends."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from coir.core.awaiting import Awaited
from coir.core.clock import SLACK
from coir.core.errors import AssetError, UsageError
from coir.core.lifetime import Handle, Owner
from coir.formats.sounds.sound import Clip, SoundFile
from coir.sound.device import Channel, Mix
from coir.sound.places import Place, Spot
from coir.sound.settings import MusicSettings, Settings

if TYPE_CHECKING:
    from coir.sound.voice_pool import VoicePool


@dataclass(frozen=True, slots=True)
class SoundFinished:
    """A voice has played to its end. One that is stopped sends nothing."""

    id: int
    name: str


class _Ramp:
    def __init__(self, value: float, goal: float, seconds: float) -> None:
        self.value, self.goal, self.seconds = value, goal, seconds

    def advance(self, dt: float) -> float:
        done = dt + SLACK >= self.seconds
        self.value = self.goal if done else self.value + (self.goal - self.value) * dt / self.seconds
        self.seconds = 0.0 if done else self.seconds - dt
        return self.value


class Voice(Handle, Awaited):
    """Made by `play`. Every call is harmless once it has ended, and never reaches another sound."""

    def __init__(
        self, desk: VoicePool, id: int, name: str, settings: Settings, spot: Spot | None, owner: Owner | None
    ) -> None:
        self.id = id
        self.name = name
        """The file or cue that was asked for."""
        self._desk, self._settings, self._spot = desk, settings, spot
        self._pitch = settings.pitch
        self._source: Clip | SoundFile | None = None
        self._on_finished: Callable[[], object] | None = None
        self._channel: Channel | None = None
        self._mix: Mix | None = None
        self._holds: set[str] = set()
        """Why it is paused: by the game itself, the game's pause, the background, its bus or its owner."""
        self._envelope = _Ramp(0.0 if settings.fade else 1.0, 1.0, settings.fade)
        self._glide: _Ramp | None = None
        self._played, self._advanced_to = 0.0, desk.now()
        self._finishing = False
        super().__init__(owner)

    @property
    def volume(self) -> float:
        """From 0 to 1, before its bus. Setting it ends a `fade_to`."""
        return self._settings.volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._settings.volume, self._glide = volume, None
        self._remix()

    @property
    def pan(self) -> float:
        """From -1 on the left to 1 on the right."""
        return self._settings.pan

    @pan.setter
    def pan(self, pan: float) -> None:
        self._refuse_for_music("pan")
        self._settings.pan = pan
        self._remix()

    @property
    def at(self) -> Place | None:
        """The node that it follows, or its point. With None it is heard the same everywhere."""
        return None if self._spot is None else self._spot.place

    @at.setter
    def at(self, place: Place | None) -> None:
        self._refuse_for_music("place")
        self._spot = None if place is None else Spot(place)
        self._remix()

    @property
    def pitch(self) -> float:
        """With its variation. It is fixed at the start."""
        return self._pitch

    @property
    def bus(self) -> str:
        return self._settings.bus

    @property
    def loop(self) -> bool:
        return self._settings.loop

    @property
    def paused(self) -> bool:
        """Whether it waits, for whatever reason."""
        return self._alive and bool(self._holds)

    @property
    def time(self) -> float:
        """Seconds into the file, as of this frame."""
        if self._source is None:
            return self._played
        duration = self._source.duration
        return self._played % duration if self._settings.loop else min(self._played, duration)

    @property
    def level(self) -> float:
        """How loud it is now, from 0 to 1, with fades, buses and distance counted."""
        return self._mix.flat()[0] if self._alive and self._mix and not self._holds else 0.0

    def pause(self) -> None:
        self._hold("voice", True)

    def resume(self) -> None:
        self._hold("voice", False)

    def fade_to(self, volume: float, seconds: float) -> None:
        """Moves `volume` there in real time, and plays on."""
        goal = Settings.volume.declaration.check("volume", volume)
        seconds = Settings.fade.declaration.check("seconds", seconds)
        self._advance()
        self._glide = _Ramp(self.volume, goal, seconds)
        if not seconds:
            self.volume = goal

    def stop(self, fade: float = 0) -> None:
        """Ends it, after dying away for `fade` seconds. A second call can only hasten that."""
        fade = Settings.fade.declaration.check("fade", fade)
        self._advance()
        if not (fade and self._envelope.value) or self._holds:
            self.cancel()
        elif not self._stopping or fade < self._envelope.seconds:
            self._envelope = _Ramp(self._envelope.value, 0.0, fade)

    def __repr__(self) -> str:
        return f"<Voice {self.name!r}{'' if self._alive else ', ended'}>"

    # For the desk

    @property
    def _is_music(self) -> bool:
        return isinstance(self._settings, MusicSettings)

    @property
    def _stopping(self) -> bool:
        return not self._envelope.goal

    def _hold(self, reason: str, held: bool) -> None:
        self._advance()
        was_held = bool(self._holds)
        (self._holds.add if held else self._holds.discard)(reason)
        if self._holds and self._stopping:
            self.cancel()
        elif self._channel is None:
            self._attach()
        elif was_held != bool(self._holds):
            self._channel.set_paused(held)

    def _follow_suspension(self) -> None:
        self._hold("owner", self.suspended)

    def _attach(self) -> None:
        """Takes a channel, at the point that it has reached. One that waits needs none yet."""
        if self._source is None or self._channel is not None or self._holds or self._finishing:
            return
        self._mix = self._wanted_mix()
        try:
            self._channel = self._desk.output.device.play(
                self._source, self._mix, bus=self.bus, loop=self.loop, pitch=self._pitch, start=self.time
            )
        except AssetError as error:  # A stream's file may have gone since it was asked for.
            self.cancel()
            self._desk.faults.record(error, "playing a sound")

    def _wind_down(self) -> None:
        if self._channel is not None:
            self._channel.wind_down(self._envelope.seconds)

    def _detach(self) -> None:
        channel, self._channel = self._channel, None
        if channel is not None:
            channel.stop()

    def _advance(self) -> None:
        """Brings its time, fades and place up to this frame."""
        now = self._desk.now()
        dt, self._advanced_to = now - self._advanced_to, now
        if self._holds or not self._alive:
            return
        self._played += dt * self._pitch
        moving = self._spot or self._glide or self._envelope.seconds
        if self._envelope.seconds:
            self._envelope.advance(dt)
        if glide := self._glide:
            self._settings.volume = glide.advance(dt)
            self._glide = glide if glide.seconds else None
        if (self._stopping and not self._envelope.seconds) or self._loops_on_a_dead_node():
            self.cancel()
        elif moving:
            self._remix()

    def _loops_on_a_dead_node(self) -> bool:
        node = None if self._spot is None else self._spot.node
        return node is not None and not node.alive and self._settings.loop

    def _remix(self) -> None:
        if self._channel is not None and (mix := self._wanted_mix()) != self._mix:
            self._mix = mix
            self._channel.set_mix(mix)

    def _wanted_mix(self) -> Mix:
        settings = self._settings
        gain = settings.volume * self._envelope.value * self._desk.gains[settings.bus]
        if self._spot is None:
            return Mix(gain, settings.pan)
        # A voice whose node has had no usable position yet is silent until it has one.
        point = self._spot.locate()
        (x, y, z), (ear_x, ear_y, ear_z) = point or self._desk.ear, self._desk.ear
        gain = gain if point else 0.0
        return Mix(gain, settings.pan, (x - ear_x, y - ear_y, z - ear_z), settings.near, settings.far)

    def _refuse_for_music(self, what: str) -> None:
        if self._is_music:
            raise UsageError(f"Streamed music has no {what}", "Play the file with play(), and loop=True.")

    def _release(self) -> None:
        self._detach()
        self._played, self._source, self._on_finished = self.time, None, None
        self._desk.forget(self)
