"""What scripts know of a playing sound. The sound system's voices fit it, and are not imported."""

from typing import Protocol, runtime_checkable

from coir.script.scope import ScriptScope


@runtime_checkable
class Voice(Protocol):
    def stop(self, fade: float = 0) -> None: ...
    def pause(self) -> None: ...
    def resume(self) -> None: ...
    def fade_to(self, volume: float, seconds: float) -> None: ...


def stop(scope: ScriptScope, voice: Voice, fade: float = 0) -> None:
    """Ends it, after dying away for `fade` seconds. Doing so twice is harmless."""
    voice.stop(fade)


def pause(scope: ScriptScope, voice: Voice) -> None:
    """Holds it where it is."""
    voice.pause()


def resume(scope: ScriptScope, voice: Voice) -> None:
    """Goes on from there."""
    voice.resume()


def fade_to(scope: ScriptScope, voice: Voice, volume: float, seconds: float) -> None:
    """Moves its volume there, and plays on."""
    voice.fade_to(volume, seconds)
