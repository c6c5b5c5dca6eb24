"""The default device. SDL_mixer mixes on a thread of its own, so a stalled frame is not heard."""

import math
from contextlib import suppress

import numpy as np

from coir.backends.sdl.mixer import BUFFER_FRAMES, Mixer
from coir.core.errors import AssetError
from coir.formats.sounds.sound import RATE, Clip, Samples, SoundFile, read_clip, read_stretch
from coir.sound.device import Channel, Mix, RealTime

LONGEST_TAIL = 30.0
"""Seconds of the old track that a cross-fade decodes at once."""
_TAIL_MARGIN = 1.0
"""For the buffers that play while it is decoded, and for late frames."""
_FULL_VOLUME = 128
_FULL_SIDE = 255
_SILENCE = np.zeros((1, 2), np.int16)


class SDLDevice:
    def __init__(self, now: RealTime) -> None:
        self._mixer = Mixer.acquire()

    @property
    def lost(self) -> bool:
        return self._mixer.lost

    def play(
        self, source: Clip | SoundFile, mix: Mix, *, bus: str, loop: bool, pitch: float, start: float
    ) -> Channel:
        if isinstance(source, SoundFile):
            # The process has one stream. What cannot have it, or cannot be streamed, is played from memory.
            # SDL_mixer follows a WAV's loop points for ever, even when it is told to play the file once.
            can_stream = source.streamable and (loop or not source.has_loop_points)
            if can_stream and not (self._mixer.streaming or self._mixer.closed):
                with suppress(self._mixer.pygame.error):
                    return _Stream(self._mixer, source, mix, loop, start)
            source = read_clip(source.path)
        samples, skipped = source.samples, min(round(start * RATE), len(source.samples) - 1)
        if skipped:
            samples = np.roll(samples, -skipped, axis=0) if loop else samples[skipped:]
        return _Slot(self._mixer, _pitched(samples, pitch), mix, loop)

    def update(self) -> None:
        pass

    def close(self) -> None:
        self._mixer.release()


class _Slot:
    """A mixer channel that reads straight from `samples`. It is idle once another engine closes the mixer."""

    def __init__(self, mixer: Mixer, samples: Samples, mix: Mix, loop: bool) -> None:
        self._mixer, self._calls, self._samples = mixer, mixer.calls, samples
        self._chunk = None
        if not mixer.closed:
            self._slot = mixer.take_slot()
            self._chunk = self._calls.Mix_QuickLoad_RAW(samples.ctypes.data, samples.nbytes)
            self.set_mix(mix)  # First, so that not one buffer is mixed at another volume.
            self._calls.Mix_PlayChannelTimed(self._slot, self._chunk, -1 if loop else 0, -1)

    @property
    def finished(self) -> bool:
        return not (self._mixer.closed or self._calls.Mix_Playing(self._slot))

    def set_mix(self, mix: Mix) -> None:
        if not self._mixer.closed:
            gain, pan = mix.flat()
            # The volume has few steps. The two sides make up the rest, which keeps quiet fades smooth.
            volume = math.ceil(gain * _FULL_VOLUME)
            side = _FULL_SIDE * gain * _FULL_VOLUME / (volume or 1)
            left, right = (round(side * math.cos(max(away, 0) * math.pi / 2)) for away in (pan, -pan))
            self._calls.Mix_SetPanning(self._slot, left, right)
            self._calls.Mix_Volume(self._slot, volume)

    def set_paused(self, paused: bool) -> None:
        if not self._mixer.closed:
            (self._calls.Mix_Pause if paused else self._calls.Mix_Resume)(self._slot)

    def wind_down(self, seconds: float) -> None:
        pass

    def stop(self) -> None:
        if not self._mixer.closed:
            self._calls.Mix_HaltChannel(self._slot)
            self._mixer.free_slot(self._slot)
        self._calls.Mix_FreeChunk(self._chunk)


class _Stream:
    """The mixer's one stream. To make way for other music, it plays its last seconds from memory."""

    def __init__(self, mixer: Mixer, file: SoundFile, mix: Mix, loop: bool, start: float) -> None:
        self._mixer, self._music, self._paused = mixer, mixer.pygame.mixer.music, False
        self._file, self._loop, self._start = file, loop, start
        self._tail: _Slot | None = None
        self._music.load(file.path)
        self.set_mix(mix)
        with mixer.between_buffers():  # So that pygame's count starts with the track.
            self._music.play(-1 if loop else 0, start)
        mixer.streaming = True

    @property
    def finished(self) -> bool:
        if self._tail:
            return False  # It is about to be stopped.
        return not (self._mixer.closed or self._paused or self._music.get_busy())

    def set_mix(self, mix: Mix) -> None:
        self._mix = mix
        if self._tail:
            self._tail.set_mix(mix)
        elif not self._mixer.closed:
            self._music.set_volume(math.ceil(mix.flat()[0] * _FULL_VOLUME) / _FULL_VOLUME)

    def set_paused(self, paused: bool) -> None:
        self._paused = paused
        if self._tail:
            self._tail.set_paused(paused)
        elif not self._mixer.closed:
            (self._music.pause if paused else self._music.unpause)()

    def wind_down(self, seconds: float) -> None:
        """The tail takes over at the very sample that the stream has reached."""
        if self._tail or self._mixer.closed:
            return
        first = self._frames_played()
        length = min(seconds, LONGEST_TAIL) + _TAIL_MARGIN
        try:
            samples = read_stretch(self._file, self._start + first / RATE, length, loop=self._loop)
        except AssetError:  # Its file has gone.
            samples = np.zeros((0, 2), np.int16)
        with self._mixer.between_buffers():
            samples = samples[self._frames_played() - first :] if not self.finished else samples[:0]
            tail = _Slot(self._mixer, samples if len(samples) else _SILENCE, self._mix, loop=False)
            tail.set_paused(self._paused)
            self.stop()
        self._tail = tail

    def stop(self) -> None:
        if self._tail:
            self._tail.stop()
        elif not self._mixer.closed:
            self._music.stop()
            self._music.unload()
            self._mixer.streaming = False

    def _frames_played(self) -> int:
        """pygame counts whole buffers in milliseconds, and adds a guess unless the music is paused."""
        with self._mixer.between_buffers():
            self._music.pause()
            milliseconds: int = max(self._music.get_pos(), 0)
            if not self._paused:
                self._music.unpause()
        return round(milliseconds * RATE / 1000 / BUFFER_FRAMES) * BUFFER_FRAMES


def _pitched(samples: Samples, pitch: float) -> Samples:
    """SDL_mixer has no pitch, so a voice with one plays a resampled copy, which ends with it."""
    if pitch == 1:
        return samples
    places = np.arange(max(round(len(samples) / pitch), 1)) * pitch
    before = places.astype(np.intp)
    share = (places - before).astype(np.float32).repeat(2).reshape(-1, 2)
    first, second = (samples.take(rows, axis=0, mode="clip") for rows in (before, before + 1))
    pitched: Samples = (first * (1 - share) + second * share).astype(np.int16)
    return pitched
