"""The default device. SDL_mixer mixes on a thread of its own, so a stalled frame is not heard."""

import math
import wave
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import numpy as np

from coir.backends.sdl.mixer import BUFFER_FRAMES, Mixer
from coir.backends.sndfile.decoder import read_segment
from coir.core.errors import AssetError
from coir.core.reading.files import read_bytes
from coir.formats.sounds.contents import MAX_BYTES
from coir.platform.audio import RATE, Clip, Samples, SoundFile, read_clip
from coir.sound.device import Channel, Mix, RealTime

LONGEST_TAIL = 30.0
"""The most seconds of the old track that a cross-fade decodes."""
_TAIL_MARGIN = 1.0
"""Extra seconds, for the buffers that play while the tail is decoded, and for late frames."""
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
                    return _StreamChannel(self._mixer, source, mix, loop, start)
            source = read_clip(source.path)
        samples, skipped = source.samples, min(round(start * RATE), len(source.samples) - 1)
        if skipped:
            samples = np.roll(samples, -skipped, axis=0) if loop else samples[skipped:]
        return _ClipChannel(self._mixer, _pitched(samples, pitch), mix, loop)

    def update(self) -> None:
        pass

    def close(self) -> None:
        self._mixer.release()


class _ClipChannel:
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


class _StreamChannel:
    """The mixer's one stream. To make way for other music, it plays its last seconds from memory."""

    def __init__(self, mixer: Mixer, file: SoundFile, mix: Mix, loop: bool, start: float) -> None:
        self._mixer, self._music, self._paused = mixer, mixer.pygame.mixer.music, False
        self._file, self._loop, self._start = file, loop, start
        self._tail: _ClipChannel | None = None
        self._packed_music: int | None = None
        self.set_mix(mix)
        if isinstance(file.path, Path):
            self._music.load(file.path)
            with mixer.between_buffers():  # So that pygame's count starts with the track.
                self._music.play(-1 if loop else 0, start)
        else:
            self._play_bytes(read_bytes(file.path, MAX_BYTES))
        mixer.streaming = True

    def _play_bytes(self, data: bytes) -> None:
        """pygame would read a file object on the audio thread, which would then wait for Python's lock.

        So SDL_mixer reads the bytes itself. pygame counts the buffers only of music that it has started, so
        it starts a silent track, which is replaced before a buffer is mixed.
        """
        mixer, self._data = self._mixer, data
        self._music.load(_silent_wav())
        self._packed_music = mixer.open_music(data)
        with mixer.between_buffers():
            self._music.play()
            if mixer.calls.Mix_FadeInMusicPos(self._packed_music, -1 if self._loop else 0, 0, self._start):
                self.stop()
                raise mixer.pygame.error("SDL_mixer cannot stream this file")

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
        """Decodes the tail of the track, and switches to it at the exact sample that the stream is at."""
        if self._tail or self._mixer.closed:
            return
        first = self._frames_played()
        length = min(seconds, LONGEST_TAIL) + _TAIL_MARGIN
        try:
            samples = read_segment(self._file, self._start + first / RATE, length, loop=self._loop)
        except AssetError:  # Its file has gone.
            samples = np.zeros((0, 2), np.int16)
        with self._mixer.between_buffers():
            samples = samples[self._frames_played() - first :] if not self.finished else samples[:0]
            tail = _ClipChannel(self._mixer, samples if len(samples) else _SILENCE, self._mix, loop=False)
            tail.set_paused(self._paused)
            self.stop()
        self._tail = tail

    def stop(self) -> None:
        if self._tail:
            self._tail.stop()
        elif not self._mixer.closed:
            self._music.stop()
            self._music.unload()
            self._mixer.calls.Mix_FreeMusic(self._packed_music)  # It accepts None.
            self._mixer.streaming = False

    def _frames_played(self) -> int:
        """pygame counts whole buffers in milliseconds, and adds a guess unless the music is paused."""
        with self._mixer.between_buffers():
            self._music.pause()
            milliseconds: int = max(self._music.get_pos(), 0)
            if not self._paused:
                self._music.unpause()
        return round(milliseconds * RATE / 1000 / BUFFER_FRAMES) * BUFFER_FRAMES


def _silent_wav() -> BytesIO:
    with wave.open(file := BytesIO(), "wb") as writer:
        writer.setparams((2, 2, RATE, 0, "NONE", ""))
        writer.writeframes(_SILENCE.tobytes())
    file.seek(0)
    return file


def _pitched(samples: Samples, pitch: float) -> Samples:
    """SDL_mixer has no pitch, so a voice with one plays its own resampled copy."""
    if pitch == 1:
        return samples
    places = np.arange(max(round(len(samples) / pitch), 1)) * pitch
    before = places.astype(np.intp)
    share = (places - before).astype(np.float32).repeat(2).reshape(-1, 2)
    first, second = (samples.take(rows, axis=0, mode="clip") for rows in (before, before + 1))
    pitched: Samples = (first * (1 - share) + second * share).astype(np.int16)
    return pitched
