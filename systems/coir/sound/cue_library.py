"""The cues that are loaded, and the events that play and stop them."""

from collections.abc import Callable, Iterable
from functools import partial

from coir.core.asset_file import AssetFile
from coir.core.faults import LOADING_CUES, Faults
from coir.core.lifetime import Finalizer, Handle, Owner
from coir.core.phases import EventPhase
from coir.events import EventSystem
from coir.sound.cues import Cue, read_cues

STOP_FADE = 0.03
"""Seconds. A fade of this length is just enough to avoid a click."""


class CueLibrary:
    def __init__(
        self,
        events: EventSystem,
        faults: Faults,
        find: Callable[[str], AssetFile],
        play: Callable[[Cue, object], object],
        stop: Callable[[str, float], object],
    ) -> None:
        self.cues: dict[str, Cue] = {}
        self._faults = faults
        self._events, self._find, self._play, self._stop = events, find, play, stop

    def load(self, name: str, owner: Owner) -> Handle:
        """A cue with a mistake is added too, and is an error when it is played."""
        cues = read_cues(self._find(name), partial(self._faults.record, doing=LOADING_CUES))
        for cue in cues:
            if (first := self.cues.get(cue.name)) and first.source:
                cause = (
                    f"There is already a cue named {cue.name!r}, at {first.source.path}:{first.source.line}"
                )
                raise cue.error(cause, "Choose another name.")
        added = {cue.name: cue for cue in cues}
        self.cues.update(added)
        loaded = Finalizer(partial(self._unload, added), owner)
        for cue in added.values():
            # Stops go first, so that an event which is listed for both starts the cue again.
            for event in cue.stop_on:
                self._events.on(
                    event, partial(self._stop_cue, cue), phase=EventPhase.SYSTEMS, priority=1, owner=loaded
                )
            for event in cue.play_on:
                self._events.on(event, partial(self._play, cue), phase=EventPhase.SYSTEMS, owner=loaded)
        return loaded

    def _unload(self, names: Iterable[str]) -> None:
        for name in names:
            del self.cues[name]

    def _stop_cue(self, cue: Cue, _: object) -> None:
        self._stop(cue.name, cue.settings.fade or STOP_FADE)
