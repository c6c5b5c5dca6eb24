"""The methods of a playing sound in Lua. `Voice` is a protocol, so that the sound system is not imported."""

from typing import Protocol, runtime_checkable

from coir.script.scope import ScriptScope


@runtime_checkable
class Voice(Protocol):
    def stop(self, fade: float = 0) -> None: ...
    def pause(self) -> None: ...
    def resume(self) -> None: ...
    def fade_to(self, volume: float, seconds: float) -> None: ...


def stop(scope: ScriptScope, voice: Voice, fade: float = 0) -> None:
    """Ends it, after fading out for `fade` seconds. Doing so twice is harmless."""
    voice.stop(fade)


def pause(scope: ScriptScope, voice: Voice) -> None:
    """Pauses it."""
    voice.pause()


def resume(scope: ScriptScope, voice: Voice) -> None:
    """Plays on from where it was paused."""
    voice.resume()


def fade_to(scope: ScriptScope, voice: Voice, volume: float, seconds: float) -> None:
    """Fades to that volume, and keeps playing."""
    voice.fade_to(volume, seconds)
