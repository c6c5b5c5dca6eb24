"""Files that the tests of several systems need."""

import wave
from pathlib import Path

CORPUS = Path(__file__).parents[2] / "shared" / "corpus"


def write_silence(path, seconds):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(2 * round(8000 * seconds)))
