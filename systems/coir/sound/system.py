"""`engine.sound`: plays sounds, music and cues."""

from collections.abc import Callable, Mapping
from copy import copy
from functools import partial
from itertools import count
from os import PathLike, fspath
from pathlib import Path
from random import Random
from typing import Any, Protocol

from coir.core.asset_file import AssetFile
from coir.core.awaiting import check_callback
from coir.core.bad_numbers import usable
from coir.core.errors import AssetError, BadValueError, CoirError, ConfigError, UsageError, suggest
from coir.core.faults import Faults
from coir.core.inbox import Inbox
from coir.core.lifetime import Finalizer, Handle, Owner, tie
from coir.core.phases import EventPhase
from coir.core.protocols import FilesSaved, Log
from coir.core.system import System
from coir.events import STOP, EventSystem
from coir.platform.audio import Clip, read_header
from coir.platform.messages import EnteredBackground, EnteredForeground, FocusChanged
from coir.platform.services import Platform
from coir.scene.stage import Stage
from coir.sound.bus import MUTED, Bus
from coir.sound.cue_library import STOP_FADE, CueLibrary
from coir.sound.cues import Cue
from coir.sound.device import BUSES, SOUND_DEVICES, Point
from coir.sound.output import Output
from coir.sound.places import Place, TrackedPosition
from coir.sound.settings import MusicSettings, Settings
from coir.sound.voice import SoundFinished, Voice
from coir.sound.voice_pool import VoicePool
from coir.variables import VariableSystem

CUE_FILE = "sound/cues.xml"
"""Loaded at the start, if the game has it."""


class AssetFinder(Protocol):
    def file(self, name: str) -> AssetFile: ...
    def exists(self, name: str) -> bool: ...


class ClipCache(Protocol):
    """Decoded sounds by name, with reference counts. The db's SoundManager is one."""

    @property
    def assets(self) -> AssetFinder: ...
    def acquire(self, name: str) -> Clip: ...
    def release(self, name: str) -> None: ...
    def keep_unused(self, megabytes: float) -> None: ...
    def stats(self) -> Mapping[str, int]: ...


class SoundSystem(System):
    requires = ("variables", "db", "scene")
    runs_while_paused = True

    def __init__(
        self,
        clips: ClipCache,
        stage: Stage,
        events: EventSystem,
        variables: VariableSystem,
        inbox: Inbox,
        platform: Platform,
        faults: Faults,
        log: Log,
        *,
        default_device: str,
        has_project: bool,
    ) -> None:
        self._clips, self._stage, self._events, self._variables = clips, stage, events, variables
        self._inbox, self._platform, self._log, self._faults = inbox, platform, log, faults
        self._default_device, self._has_project = default_device, has_project
        self.devices = SOUND_DEVICES.copy()
        """What `sound.device` can name in this engine."""
        self._ids = count(1)
        self._running = False

    def start(self) -> None:
        clock, variables = self._stage.clock, self._variables
        on = partial(self._events.on, owner=self)
        self._random = Random(f"sound {self._stage.seed}")  # Sounds must not advance engine.random.
        self._listener: TrackedPosition | None = None
        self._unplayable: set[tuple[str, str]] = set()
        self._output = output = Output(
            self.devices,
            now := lambda: clock.real_time,
            self._log,
            detach=lambda: pool.each(Voice._detach),
            attach=lambda: pool.each(Voice._attach),
        )
        self._pool = pool = VoicePool(output, now, self._faults, self._inbox)
        self._library = CueLibrary(
            self._events, self._faults, self._clips.assets.file, self._play_cue, self.stop_all
        )
        self.buses: dict[str, Bus] = {}
        self.buses.update({name: Bus(name, self.buses, pool, variables) for name in BUSES})

        for key in MUTED, *(bus.key for bus in self.buses.values()):
            variables.watch(key, self.buses["master"]._apply, owner=self)
        self.buses["master"]._apply()
        variables.follow("sound.device", self._device_named, output.choose, owner=self)
        variables.follow("sound.max_voices", int, partial(setattr, pool, "max_voices"), owner=self)
        variables.follow("sound.unused_mb", float, self._clips.keep_unused, owner=self)
        variables.follow("sound.pause_in_background", bool, self._follow_background, owner=self)

        on(SoundFinished, self._finish, phase=EventPhase.FIRST)
        on(EnteredBackground, self._follow_background, phase=EventPhase.SYSTEMS)
        on(EnteredForeground, self._follow_background, phase=EventPhase.SYSTEMS)
        on(FocusChanged, lambda now: output.retry() if now.focused else None, phase=EventPhase.SYSTEMS)
        on(FilesSaved, lambda _: self._unplayable.clear(), phase=EventPhase.SYSTEMS)
        on("sound.play", lambda name: self.play(name))
        on("sound.stop", lambda name: self.stop_all(name, STOP_FADE))
        if self._has_project and self._clips.assets.exists(CUE_FILE):
            self.load_cues(CUE_FILE)
        self._running = True

    def play(
        self,
        name: str | Path,
        *,
        at: Place | None = None,
        owner: Owner | None = None,
        on_finished: Callable[[], object] | None = None,
        **options: Any,
    ) -> Voice:
        """Plays a cue or a file. `options` are those of `Settings`, and override a cue's own.

        A sound that cannot be played gives a voice that has already ended.
        """
        cue = self._cue(name, Settings)
        return self._start(cue, cue.settings.changed(options), at, owner, on_finished)

    def play_music(
        self,
        name: str | Path,
        *,
        owner: Owner | None = None,
        on_finished: Callable[[], object] | None = None,
        **options: Any,
    ) -> Voice:
        """Streams a cue or a file, and cross-fades to it from the music before in `fade` seconds.

        If that track is already playing, it continues undisturbed and its voice is returned.
        """
        cue = self._cue(name, MusicSettings)
        if not isinstance(cue.settings, MusicSettings):
            raise cue.error(f"The cue {cue.name!r} is not music", "Make it a <music>, or use play().")
        return self._start(cue, cue.settings.changed(options), None, owner, on_finished)

    @property
    def music(self) -> Voice | None:
        """The track that plays, or is about to."""
        return next((voice for voice in self._pool.music if not (voice._stopping or voice._finishing)), None)

    def stop_music(self, fade: float = 0) -> None:
        for voice in self._pool.music[::-1]:
            voice.stop(fade)

    def stop_all(self, name: str | Path | None = None, fade: float = 0) -> None:
        """Stops every voice, or those that were played by that name."""
        wanted = None if name is None else _text(name)
        self._pool.each(lambda voice: voice.stop(fade) if wanted in (None, voice.name) else None)

    @property
    def device(self) -> Any:
        """The device that plays now, opened if need be. Another takes its place when it is lost."""
        return self._output.device

    @property
    def voices(self) -> list[Voice]:
        """The voices that are playing or paused, oldest first."""
        return list(self._pool.voices.values())

    @property
    def listener(self) -> Place | None:
        """Where sounds are heard from. None is the middle of the screen, through the oldest shown camera."""
        return None if self._listener is None else self._listener.place

    @listener.setter
    def listener(self, place: Place | None) -> None:
        self._listener = None if place is None else TrackedPosition(place)

    @property
    def cues(self) -> Mapping[str, Cue]:
        return self._library.cues

    def load_cues(self, name: str, *, owner: Owner | None = None) -> Handle:
        """Adds a file's cues until the handle is cancelled."""
        loaded = self._library.load(name, self)
        if owner is not None:
            tie(loaded, owner)
        return loaded

    def update(self, dt: float) -> None:
        if self._pool.voices:
            self._pool.listener_position = self._listener_position()
            self._pool.update()
        self._output.update()

    def pause(self) -> None:
        """Pauses the effects that are playing. A sound that is played during the pause is heard."""
        self._pool.each_on("effects", lambda voice: voice._set_paused("game", True))

    def resume(self) -> None:
        self._pool.each(lambda voice: voice._set_paused("game", False))

    def stop(self) -> None:
        self._running = False
        try:
            self._pool.each(Voice.cancel)
        finally:
            self._output.close()

    def stats(self) -> dict[str, object]:
        pool, clips = self._pool, self._clips.stats()
        return {
            "device": self._output.name,
            "voices": len(pool.voices),
            "streams": len(pool.music),
            "loaded": clips["items"] - clips["unused"],
            "cached": clips["unused"],
            "bytes": clips["bytes"],
            "stolen": pool.stolen,
            "refused": pool.refused,
        }

    def _cue(self, name: str | Path, kind: type[Settings]) -> Cue:
        name = _text(name)
        return self.cues.get(name) or Cue(name, (name,), kind())

    def _play_cue(self, cue: Cue, payload: Any) -> None:
        self.play(cue.name, at=payload if cue.positional else None)

    def _start(
        self,
        cue: Cue,
        settings: Settings,
        at: Place | None,
        owner: Owner | None,
        on_finished: Callable[[], object] | None,
    ) -> Voice:
        pool, is_music = self._pool, isinstance(settings, MusicSettings)
        if is_music and at is not None:
            raise UsageError(f"The music {cue.name!r} has no place", 'Make it a <cue> with loop="true".')
        if on_finished is not None:
            check_callback(on_finished)
        if is_music and (music := self.music) and music.name == cue.name:
            return music
        voice = Voice(
            pool, next(self._ids), cue.name, settings, None if at is None else TrackedPosition(at), owner
        )
        try:
            if self._running and voice.alive and self._load(voice, cue) and pool.make_room(voice):
                if is_music:
                    self.stop_music(settings.fade)
                pool.listener_position = self._listener_position()
                if spread := settings.pitch_variation:
                    voice._pitch *= 1 + self._random.uniform(-spread, spread)
                voice._on_finished = on_finished
                pool.add(voice)
        except BaseException:
            voice.cancel()
            raise
        if voice.id not in pool.voices:
            voice.cancel()
        return voice

    def _load(self, voice: Voice, cue: Cue) -> bool:
        """Like a missing image, a missing sound is logged once, and fails only a strict run."""
        file = cue.files[0] if len(cue.files) == 1 else self._random.choice(cue.files)
        if (cue.name, file) in self._unplayable and not self._faults.strict:
            return False
        try:
            if cue.problem is not None:
                raise copy(cue.problem)
            if voice._is_music:
                voice._source = read_header(self._clips.assets.file(file))
            else:
                voice._source = self._clips.acquire(file)
                Finalizer(partial(self._clips.release, file), voice)
        except (AssetError, ConfigError) as error:
            self._unplayable.add((cue.name, file))
            self._faults.report(self._explained(error, cue, file), "playing a sound")
            return False
        return True

    def _explained(self, error: CoirError, cue: Cue, file: str) -> CoirError:
        """A cue whose file cannot be found is reported at the cue's line."""
        if cue.source is not None and cue.problem is None:
            try:
                self._clips.assets.file(file)
            except CoirError:
                return cue.error(f"{file}: {error.cause}", error.remedy)
        elif cue.source is None and self.cues and not Path(file).suffix:
            error.cause, error.remedy = f"There is no cue or file named {file!r}", suggest(file, self.cues)
        return error

    def _finish(self, finished: SoundFinished) -> object:
        if (voice := self._pool.voices.get(finished.id)) is None:
            return STOP  # It was stopped while this event was in the inbox.
        callback = voice._on_finished
        voice.cancel()
        if callback is not None:
            callback()
        return None

    def _listener_position(self) -> Point:
        """The listener stays where it was while its position holds a bad number."""
        if self._listener is not None:
            return self._listener.locate() or self._pool.listener_position
        camera = next((camera for camera in self._stage.cameras if camera.shown), None)
        x, y = self._stage.viewport.visible.center if camera is None else camera.focus
        return (x, y, 0.0) if usable(x, y) else self._pool.listener_position

    def _follow_background(self, _: object) -> None:
        hidden = self._platform.in_background
        self._pool.set_paused("master", "background", hidden and self._variables["sound.pause_in_background"])
        if not hidden:
            self._output.retry()

    def _device_named(self, name: str) -> str:
        name = name.strip().casefold()
        return self._default_device if name == "auto" else self.devices.known(name)


def _text(name: object) -> str:
    if not isinstance(name, str | PathLike):
        raise BadValueError(f"{name!r} is not the name of a sound", "Give a cue's name, or a file's.")
    return str(fspath(name))
