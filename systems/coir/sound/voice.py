"""One sound, from when it is played until it ends."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from coir.core.awaiting import Awaited
from coir.core.clock import SLACK
from coir.core.errors import AssetError, UsageError
from coir.core.lifetime import Handle, Owner
from coir.platform.audio import Clip, SoundFile
from coir.sound.device import Channel, Mix
from coir.sound.places import Place, TrackedPosition
from coir.sound.settings import MusicSettings, Settings

if TYPE_CHECKING:
    from coir.sound.voice_pool import VoicePool


@dataclass(frozen=True, slots=True)
class SoundFinished:
    """A voice has played to its end. One that is stopped sends nothing."""

    id: int
    name: str


class _Ramp:
    def __init__(self, value: float, target: float, seconds: float) -> None:
        self.value, self.target, self.seconds = value, target, seconds

    def advance(self, dt: float) -> float:
        done = dt + SLACK >= self.seconds
        self.value = self.target if done else self.value + (self.target - self.value) * dt / self.seconds
        self.seconds = 0.0 if done else self.seconds - dt
        return self.value


class Voice(Handle, Awaited):
    """Made by `play`. Every call is harmless once it has ended, and never affects another sound."""

    def __init__(
        self,
        pool: VoicePool,
        id: int,
        name: str,
        settings: Settings,
        position: TrackedPosition | None,
        owner: Owner | None,
    ) -> None:
        self.id = id
        self.name = name
        """The file or cue that was asked for."""
        self._pool, self._settings, self._position = pool, settings, position
        self._pitch = settings.pitch
        self._source: Clip | SoundFile | None = None
        self._on_finished: Callable[[], object] | None = None
        self._channel: Channel | None = None
        self._mix: Mix | None = None
        self._pause_reasons: set[str] = set()
        """What has paused it: its own `pause`, the game's pause, the background, its bus or its owner."""
        self._envelope = _Ramp(0.0 if settings.fade else 1.0, 1.0, settings.fade)
        self._volume_ramp: _Ramp | None = None
        self._played, self._advanced_to = 0.0, pool.now()
        self._finishing = False
        super().__init__(owner)

    @property
    def volume(self) -> float:
        """From 0 to 1, before its bus. Setting it ends a `fade_to`."""
        return self._settings.volume

    @volume.setter
    def volume(self, volume: float) -> None:
        self._settings.volume, self._volume_ramp = volume, None
        self._update_mix()

    @property
    def pan(self) -> float:
        """From -1 on the left to 1 on the right."""
        return self._settings.pan

    @pan.setter
    def pan(self, pan: float) -> None:
        self._refuse_for_music("pan")
        self._settings.pan = pan
        self._update_mix()

    @property
    def at(self) -> Place | None:
        """The node that it follows, or its point. With None it is heard the same everywhere."""
        return None if self._position is None else self._position.place

    @at.setter
    def at(self, place: Place | None) -> None:
        self._refuse_for_music("place")
        self._position = None if place is None else TrackedPosition(place)
        self._update_mix()

    @property
    def pitch(self) -> float:
        """The pitch, with its random variation. It is fixed when the voice starts."""
        return self._pitch

    @property
    def bus(self) -> str:
        return self._settings.bus

    @property
    def loop(self) -> bool:
        return self._settings.loop

    @property
    def paused(self) -> bool:
        """Whether it is paused, for any reason."""
        return self._alive and bool(self._pause_reasons)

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
        return self._mix.flat()[0] if self._alive and self._mix and not self._pause_reasons else 0.0

    def pause(self) -> None:
        self._set_paused("voice", True)

    def resume(self) -> None:
        self._set_paused("voice", False)

    def fade_to(self, volume: float, seconds: float) -> None:
        """Moves `volume` to that value over `seconds` of real time. The voice keeps playing."""
        target = Settings.volume.declaration.check("volume", volume)
        seconds = Settings.fade.declaration.check("seconds", seconds)
        self._advance()
        self._volume_ramp = _Ramp(self.volume, target, seconds)
        if not seconds:
            self.volume = target

    def stop(self, fade: float = 0) -> None:
        """Ends it, after fading out for `fade` seconds. A second call can only shorten the fade."""
        fade = Settings.fade.declaration.check("fade", fade)
        self._advance()
        if not (fade and self._envelope.value) or self._pause_reasons:
            self.cancel()
        elif not self._stopping or fade < self._envelope.seconds:
            self._envelope = _Ramp(self._envelope.value, 0.0, fade)

    def __repr__(self) -> str:
        return f"<Voice {self.name!r}{'' if self._alive else ', ended'}>"

    # For the voice pool

    @property
    def _is_music(self) -> bool:
        return isinstance(self._settings, MusicSettings)

    @property
    def _stopping(self) -> bool:
        return not self._envelope.target

    def _set_paused(self, reason: str, paused: bool) -> None:
        self._advance()
        was_paused = bool(self._pause_reasons)
        (self._pause_reasons.add if paused else self._pause_reasons.discard)(reason)
        if self._pause_reasons and self._stopping:
            self.cancel()
        elif self._channel is None:
            self._attach()
        elif was_paused != bool(self._pause_reasons):
            self._channel.set_paused(paused)

    def _follow_suspension(self) -> None:
        self._set_paused("owner", self.suspended)

    def _attach(self) -> None:
        """Starts a channel at the voice's current time. A paused voice gets none until it resumes."""
        if self._source is None or self._channel is not None or self._pause_reasons or self._finishing:
            return
        self._mix = self._wanted_mix()
        try:
            self._channel = self._pool.output.play(
                self._source, self._mix, bus=self.bus, loop=self.loop, pitch=self._pitch, start=self.time
            )
        except AssetError as error:  # A stream's file may have gone since it was asked for.
            self.cancel()
            self._pool.faults.record(error, "playing a sound")

    def _wind_down(self) -> None:
        if self._channel is not None:
            self._channel.wind_down(self._envelope.seconds)

    def _detach(self) -> None:
        channel, self._channel = self._channel, None
        if channel is not None:
            channel.stop()

    def _advance(self) -> None:
        """Brings its time, fades and position up to this frame."""
        now = self._pool.now()
        dt, self._advanced_to = now - self._advanced_to, now
        if self._pause_reasons or not self._alive:
            return
        self._played += dt * self._pitch
        moving = self._position or self._volume_ramp or self._envelope.seconds
        if self._envelope.seconds:
            self._envelope.advance(dt)
        if volume_ramp := self._volume_ramp:
            self._settings.volume = volume_ramp.advance(dt)
            self._volume_ramp = volume_ramp if volume_ramp.seconds else None
        if (self._stopping and not self._envelope.seconds) or self._loops_on_a_dead_node():
            self.cancel()
        elif moving:
            self._update_mix()

    def _loops_on_a_dead_node(self) -> bool:
        node = None if self._position is None else self._position.node
        return node is not None and not node.alive and self._settings.loop

    def _update_mix(self) -> None:
        if self._channel is not None and (mix := self._wanted_mix()) != self._mix:
            self._mix = mix
            self._channel.set_mix(mix)

    def _wanted_mix(self) -> Mix:
        settings = self._settings
        gain = settings.volume * self._envelope.value * self._pool.gains[settings.bus]
        if self._position is None:
            return Mix(gain, settings.pan)
        # A voice whose node has had no usable position yet is silent until it has one.
        point = self._position.locate()
        (x, y, z), (listener_x, listener_y, listener_z) = (
            point or self._pool.listener_position,
            self._pool.listener_position,
        )
        gain = gain if point else 0.0
        return Mix(
            gain, settings.pan, (x - listener_x, y - listener_y, z - listener_z), settings.near, settings.far
        )

    def _refuse_for_music(self, what: str) -> None:
        if self._is_music:
            raise UsageError(f"Streamed music has no {what}", "Play the file with play(), and loop=True.")

    def _release(self) -> None:
        self._detach()
        self._played, self._source, self._on_finished = self.time, None, None
        self._pool.forget(self)
