"""`engine.sound`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from copy import copy
from functools import partial
from itertools import count
from os import PathLike, fspath
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any

from coir.core.awaiting import check_callback
from coir.core.bad_numbers import usable
from coir.core.errors import AssetError, BadValueError, CoirError, ConfigError, UsageError, suggest
from coir.core.lifetime import Finalizer, Handle, Owner, tie
from coir.core.phases import EventPhase
from coir.core.protocols import FilesSaved
from coir.core.system import System
from coir.events import STOP
from coir.formats.sounds.sound import read_header
from coir.platform.messages import EnteredBackground, EnteredForeground, FocusChanged
from coir.sound.bus import MUTED, Bus
from coir.sound.cue_book import STOP_FADE, CueBook
from coir.sound.cues import Cue
from coir.sound.device import SOUND_DEVICES, Point
from coir.sound.output import Output
from coir.sound.places import Place, Spot
from coir.sound.settings import BUSES, MusicSettings, Settings
from coir.sound.voice import SoundFinished, Voice
from coir.sound.voice_pool import VoicePool

if TYPE_CHECKING:
    from coir.db.managers.sounds import SoundManager
    from coir.scene.stage import Stage

CUE_FILE = "sound/cues.xml"
"""Loaded at the start, if the game has it."""


class SoundSystem(System):
    requires = ("variables", "db", "scene")
    runs_while_paused = True

    def __init__(self, clips: SoundManager, stage: Stage, default_device: str) -> None:
        self._clips, self._stage, self._default_device = clips, stage, default_device
        self.devices = SOUND_DEVICES.copy()
        """What `sound.device` can name in this engine."""
        self._ids = count(1)
        self._running = False

    def start(self) -> None:
        engine, variables = self.engine, self.engine.variables
        on = partial(engine.events.on, owner=self)
        self._random = Random(f"sound {engine.seed}")  # Apart from engine.random, whose luck is the game's.
        self._listener: Spot | None = None
        self._unplayable: set[tuple[str, str]] = set()
        self._output = output = Output(
            self.devices,
            now := lambda: engine.clock.real_time,
            engine.logger.get("sound"),
            detach=lambda: desk.each(Voice._detach),
            attach=lambda: desk.each(Voice._attach),
        )
        self._desk = desk = VoicePool(output, now, engine.faults, engine.inbox)
        self._book = CueBook(
            engine.events, engine.faults, self._clips.assets.find, self._play_cue, self.stop_all
        )
        self.buses: dict[str, Bus] = {}
        self.buses.update({name: Bus(name, self.buses, desk, variables) for name in BUSES})

        for key in MUTED, *(bus.key for bus in self.buses.values()):
            variables.watch(key, self.buses["master"]._apply, owner=self)
        self.buses["master"]._apply()
        variables.follow("sound.device", self._device_named, output.choose, owner=self)
        variables.follow("sound.max_voices", int, partial(setattr, desk, "max_voices"), owner=self)
        variables.follow("sound.unused_mb", float, self._clips.keep_unused, owner=self)
        variables.follow("sound.pause_in_background", bool, self._follow_background, owner=self)

        on(SoundFinished, self._finish, phase=EventPhase.FIRST)
        on(EnteredBackground, self._follow_background, phase=EventPhase.SYSTEMS)
        on(EnteredForeground, self._follow_background, phase=EventPhase.SYSTEMS)
        on(FocusChanged, lambda now: output.retry() if now.focused else None, phase=EventPhase.SYSTEMS)
        on(FilesSaved, lambda _: self._unplayable.clear(), phase=EventPhase.SYSTEMS)
        on("sound.play", lambda name: self.play(name))
        on("sound.stop", lambda name: self.stop_all(name, STOP_FADE))
        if engine.project and self._clips.assets.exists(CUE_FILE):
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
        """Plays a cue or a file. `options` are those of `Settings`, and go on top of a cue's own.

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

        If it is the music already, it plays on undisturbed and its voice is returned.
        """
        cue = self._cue(name, MusicSettings)
        if not isinstance(cue.settings, MusicSettings):
            raise cue.error(f"The cue {cue.name!r} is not music", "Make it a <music>, or use play().")
        return self._start(cue, cue.settings.changed(options), None, owner, on_finished)

    @property
    def music(self) -> Voice | None:
        """The track that plays, or is about to."""
        return next((voice for voice in self._desk.music if not (voice._stopping or voice._finishing)), None)

    def stop_music(self, fade: float = 0) -> None:
        for voice in self._desk.music[::-1]:
            voice.stop(fade)

    def stop_all(self, name: str | Path | None = None, fade: float = 0) -> None:
        """Stops every voice, or those that were played by that name."""
        wanted = None if name is None else _text(name)
        self._desk.each(lambda voice: voice.stop(fade) if wanted in (None, voice.name) else None)

    @property
    def device(self) -> Any:
        """The device that plays now, opened if need be. Another takes its place when it is lost."""
        return self._output.device

    @property
    def voices(self) -> list[Voice]:
        """Oldest first."""
        return list(self._desk.voices.values())

    @property
    def listener(self) -> Place | None:
        """Where sounds are heard from. None is the middle of the screen, through the oldest shown camera."""
        return None if self._listener is None else self._listener.place

    @listener.setter
    def listener(self, place: Place | None) -> None:
        self._listener = None if place is None else Spot(place)

    @property
    def cues(self) -> Mapping[str, Cue]:
        return self._book.cues

    def load_cues(self, name: str, *, owner: Owner | None = None) -> Handle:
        """Adds a file's cues until the handle is cancelled."""
        loaded = self._book.load(name, self)
        if owner is not None:
            tie(loaded, owner)
        return loaded

    def update(self, dt: float) -> None:
        if self._desk.voices:
            self._desk.ear = self._ear()
            self._desk.update()
        self._output.update()

    def pause(self) -> None:
        """Holds the effects that are playing. What is played during the pause is meant to be heard."""
        self._desk.each_on("effects", lambda voice: voice._hold("game", True))

    def resume(self) -> None:
        self._desk.each(lambda voice: voice._hold("game", False))

    def stop(self) -> None:
        self._running = False
        try:
            self._desk.each(Voice.cancel)
        finally:
            self._output.close()

    def stats(self) -> dict[str, object]:
        desk, clips = self._desk, self._clips.stats()
        return {
            "device": self._output.name,
            "voices": len(desk.voices),
            "streams": len(desk.music),
            "loaded": clips["items"] - clips["unused"],
            "cached": clips["unused"],
            "bytes": clips["bytes"],
            "stolen": desk.stolen,
            "refused": desk.refused,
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
        desk, is_music = self._desk, isinstance(settings, MusicSettings)
        if is_music and at is not None:
            raise UsageError(f"The music {cue.name!r} has no place", 'Make it a <cue> with loop="true".')
        if on_finished is not None:
            check_callback(on_finished)
        if is_music and (music := self.music) and music.name == cue.name:
            return music
        voice = Voice(desk, next(self._ids), cue.name, settings, None if at is None else Spot(at), owner)
        try:
            if self._running and voice.alive and self._load(voice, cue) and desk.make_room(voice):
                if is_music:
                    self.stop_music(settings.fade)
                desk.ear = self._ear()
                if spread := settings.pitch_variation:
                    voice._pitch *= 1 + self._random.uniform(-spread, spread)
                voice._on_finished = on_finished
                desk.add(voice)
        except BaseException:
            voice.cancel()
            raise
        if voice.id not in desk.voices:
            voice.cancel()
        return voice

    def _load(self, voice: Voice, cue: Cue) -> bool:
        """Like a missing image, a missing sound is logged once, and fails only a strict run."""
        file = cue.files[0] if len(cue.files) == 1 else self._random.choice(cue.files)
        if (cue.name, file) in self._unplayable and not self.engine.faults.strict:
            return False
        try:
            if cue.problem is not None:
                raise copy(cue.problem)
            if voice._is_music:
                voice._source = read_header(self._clips.assets.find(file))
            else:
                voice._source = self._clips.acquire(file)
                Finalizer(partial(self._clips.release, file), voice)
        except (AssetError, ConfigError) as error:
            self._unplayable.add((cue.name, file))
            self.engine.faults.report(self._explained(error, cue, file), "playing a sound")
            return False
        return True

    def _explained(self, error: CoirError, cue: Cue, file: str) -> CoirError:
        if cue.path is not None:
            # An error that points to no file on the disk is given the cue's line.
            has_file = error.path is not None and Path(error.path).is_file()
            return error if has_file else cue.error(f"{file}: {error.cause}", error.remedy)
        if self.cues and not Path(file).suffix:
            error.cause, error.remedy = f"There is no cue or file named {file!r}", suggest(file, self.cues)
        return error

    def _finish(self, finished: SoundFinished) -> object:
        if (voice := self._desk.voices.get(finished.id)) is None:
            return STOP  # It was stopped while this was on its way.
        callback = voice._on_finished
        voice.cancel()
        if callback is not None:
            callback()
        return None

    def _ear(self) -> Point:
        """It stays where it was while its position holds a bad number."""
        if self._listener is not None:
            return self._listener.locate() or self._desk.ear
        camera = next((camera for camera in self._stage.cameras if camera.shown), None)
        x, y = self._stage.viewport.visible.center if camera is None else camera.focus
        return (x, y, 0.0) if usable(x, y) else self._desk.ear

    def _follow_background(self, _: object) -> None:
        hidden = self.engine.platform.in_background
        self._desk.hold("master", "background", hidden and self.engine.variables["sound.pause_in_background"])
        if not hidden:
            self._output.retry()

    def _device_named(self, name: str) -> str:
        name = name.strip().casefold()
        return self._default_device if name == "auto" else self.devices.known(name)


def _text(name: object) -> str:
    if not isinstance(name, str | PathLike):
        raise BadValueError(f"{name!r} is not the name of a sound", "Give a cue's name, or a file's.")
    return str(fspath(name))
