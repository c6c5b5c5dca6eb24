"""A script's `sound` functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from coir.core.kinds import Vector
from coir.core.lifetime import tie
from coir.script.scope import ScriptScope
from coir.script.voices import Voice


def sound_play(
    scope: ScriptScope,
    name: str,
    *,
    bus: str | None = None,
    volume: float | None = None,
    pan: float | None = None,
    loop: bool | None = None,
    fade: float | None = None,
    pitch: float | None = None,
    pitch_variation: float | None = None,
    priority: int | None = None,
    limit: int | None = None,
    at: Vector | None = None,
) -> Voice:
    """Plays a cue or a file. A loop ends with the window; any other sound plays to its end."""
    options = _given(bus=bus, volume=volume, pan=pan, loop=loop, fade=fade, priority=priority, limit=limit)
    options |= _given(pitch=pitch, pitch_variation=pitch_variation)
    voice = scope.engine.sound.play(name, at=at, **options)
    if voice.loop and voice is not scope.engine.sound.music:
        tie(scope.keep(voice), scope.window)
    return voice


def sound_play_music(
    scope: ScriptScope,
    name: str,
    *,
    volume: float | None = None,
    loop: bool | None = None,
    fade: float | None = None,
) -> Voice:
    """Streams a cue or a file in place of the music before it. It outlasts the window."""
    return scope.engine.sound.play_music(name, **_given(volume=volume, loop=loop, fade=fade))


def sound_stop_music(scope: ScriptScope, fade: float = 0) -> None:
    """Ends the music, after it has faded out for `fade` seconds."""
    scope.engine.sound.stop_music(fade)


def sound_stop_all(scope: ScriptScope, name: str | None = None, fade: float = 0) -> None:
    """Stops every sound, or those that were played by that name."""
    scope.engine.sound.stop_all(name, fade)


def _given(**options: object) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


FUNCTIONS: dict[str, Callable[..., Any]] = {
    "sound.play": sound_play,
    "sound.play_music": sound_play_music,
    "sound.stop_music": sound_stop_music,
    "sound.stop_all": sound_stop_all,
}
