"""How a sound is played. `play`, cue files and Lua all read these declarations."""

from collections.abc import Mapping
from typing import Self

from coir.core.errors import UnknownNameError, suggest
from coir.core.kinds import BOOL, FLOAT, INT, STRING
from coir.core.properties import Property, declarations
from coir.sound.device import BUSES


class Settings:
    noun = "A sound"

    bus = Property(STRING, "effects", "The bus that it plays on.", choices=BUSES)
    volume = Property(FLOAT, 1.0, "A factor on the file's own level.", minimum=0, maximum=1)
    pan = Property(FLOAT, 0.0, "From -1 on the left to 1 on the right.", minimum=-1, maximum=1)
    loop = Property(BOOL, False, "Whether it repeats until it is stopped.")
    fade = Property(FLOAT, 0.0, "Seconds that it takes to fade in.", minimum=0)
    pitch = Property(FLOAT, 1.0, "2 is an octave up, and twice as fast.", minimum=0.25, maximum=4)
    pitch_variation = Property(
        FLOAT, 0.0, "0.1 moves each play's pitch by up to a tenth, up or down.", minimum=0, maximum=0.5
    )
    priority = Property(INT, 0, "When voices run out, the lowest is stopped first.")
    limit = Property(INT, 0, "The most voices of this name at once. 0 means no limit.", minimum=0)
    near = Property(FLOAT, 400.0, "Up to this distance it is at full volume.", minimum=0.001)
    far = Property(FLOAT, 1600.0, "From this distance on it is silent.", minimum=0.001)

    def changed(self, options: Mapping[str, object]) -> Self:
        """Returns a copy, with `options` checked and applied."""
        copy = type(self)()
        vars(copy).update(vars(self))
        allowed = declarations(type(self))
        for name, value in options.items():
            if name not in allowed:
                raise UnknownNameError(f"{self.noun} has no option {name!r}", suggest(name, allowed))
            setattr(copy, name, value)
        return copy


class MusicSettings(Settings):
    """A stream has no pan, pitch or position, and does not count towards the voice limits."""

    noun = "Music"
    bus = Property(STRING, "music", "The bus that it plays on.", choices=BUSES)
    loop = Property(BOOL, True, "Whether it repeats until it is stopped.")
    # Plain values hide these declarations, so they are not options.
    pan = pitch_variation = priority = limit = 0
    pitch = near = far = 1
