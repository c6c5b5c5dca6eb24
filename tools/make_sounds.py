"""Synthesises the demo's audio into assets/sound/: a night forest, a lantern, slimes and bats.

Everything is in A minor, so that effects sit inside the music. The same samples come out of every run.
"""

from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

Wave = NDArray[np.float64]

FOLDER = Path(__file__).parents[1] / "assets" / "sound"
RATE = 44_100
BEAT = 2 / 3
LOOP = 24 * BEAT
"""Eight bars of a slow waltz: 16 seconds."""
CEILING = 10 ** (-4 / 20)

_SEMITONES = dict(zip("CDEFGAB", (-9, -7, -5, -4, -2, 0, 2), strict=True))


# Materials


def hertz(note: str) -> float:
    return float(440 * 2 ** (_SEMITONES[note[0]] / 12 + int(note[1:]) - 4))


def times(seconds: float) -> Wave:
    return np.arange(round(seconds * RATE)) / RATE


def eased(wave: Wave, attack: float, release: float) -> Wave:
    """Begins and ends at zero, with no corner to click."""
    t = np.arange(len(wave)) / RATE
    rise, fall = np.minimum(t / attack, 1), np.minimum(t[::-1] / release, 1)
    return wave * (np.sin(rise * np.pi / 2) * np.sin(fall * np.pi / 2)) ** 2


def glide(start: float, end: float, lag: float, t: Wave) -> Wave:
    """The phase of a pitch that slides from one frequency towards another."""
    return 2 * np.pi * (end * t + (start - end) * lag * (1 - np.exp(-t / lag)))


def noise(seconds: float, middle: float, octaves: float, seed: int) -> Wave:
    """A band of noise at unit level. Its end leads into its start."""
    samples = len(times(seconds))
    spectrum = np.fft.rfft(np.random.default_rng(seed).standard_normal(samples))
    frequencies = np.maximum(np.fft.rfftfreq(samples, 1 / RATE), 1)
    band = np.fft.irfft(spectrum * np.exp(-((np.log2(frequencies / middle) / octaves) ** 2)), samples)
    return band / band.std()


def tine(note: str, seconds: float) -> Wave:
    """A music box's tooth: the higher a partial, the sooner it dies."""
    t, pitch = times(seconds), hertz(note)
    partials = ((1, 1.0), (2, 0.25), (3, 0.08), (5.4, 0.03))
    wave = sum(
        level * np.sin(2 * np.pi * pitch * ratio * t) * np.exp(-t * ratio * 4 / seconds)
        for ratio, level in partials
    )
    return eased(np.asarray(wave), 0.004, seconds / 4)


def pad(note: str, seconds: float, detune: float) -> Wave:
    t, pitch = times(seconds), hertz(note) * (1 + detune)
    wave = sum(np.sin(2 * np.pi * pitch * n * t + n) / n**2.2 for n in range(1, 6))
    return eased(np.asarray(wave), seconds * 0.35, seconds * 0.4)


def mixed(seconds: float, parts: list[tuple[float, Wave]]) -> Wave:
    """Each part from its start time. What runs past the end comes round to the beginning."""
    track = np.zeros(len(times(seconds)))
    for start, part in parts:
        track[(round(start * RATE) + np.arange(len(part))) % len(track)] += part
    return track


def among_trees(wave: Wave, seconds: float, wet: float, seed: int) -> Wave:
    """Reverberation, which also comes round to the beginning."""
    echoes = eased(noise(seconds, 900, 2.5, seed) * np.exp(-times(seconds) * 6 / seconds), 0.02, seconds / 4)
    response = np.fft.rfft(echoes / np.linalg.norm(echoes), len(wave))
    return wave + wet * np.fft.irfft(np.fft.rfft(wave) * response, len(wave))


# Effects


def shoot() -> Wave:
    """A spark leaves the lantern."""
    t = times(0.22)
    phase = glide(1500, hertz("E5"), 0.035, t)
    spark = np.sin(phase + 0.7 * np.exp(-t / 0.04) * np.sin(2 * phase)) * np.exp(-t / 0.05)
    return eased(spark + 0.12 * noise(0.22, 2600, 0.8, 1) * np.exp(-t / 0.035), 0.004, 0.06)


def pop() -> Wave:
    """A slime bursts, and two droplets fall."""

    def bubble(low: float, seconds: float) -> Wave:
        t = times(seconds)
        return eased(
            np.sin(glide(low, 3 * low, seconds / 3, t)) * np.exp(-t * 4 / seconds), 0.003, seconds / 3
        )

    return mixed(
        0.24, [(0, bubble(220, 0.16)), (0.07, 0.3 * bubble(440, 0.09)), (0.14, 0.14 * bubble(587, 0.08))]
    )


def hurt() -> Wave:
    """A thud, and a falling groan that small speakers can also carry."""
    t = times(0.36)
    phase = glide(hertz("G4"), hertz("A2"), 0.11, t) + 0.9 * np.sin(2 * np.pi * 26 * t)
    groan = (np.sin(phase) + 0.5 * np.sin(2 * phase) + 0.28 * np.sin(3 * phase)) * np.exp(-t / 0.11)
    thud = np.sin(glide(160, 60, 0.03, t)) * np.exp(-t / 0.05)
    return eased(groan + 0.7 * thud + 0.25 * noise(0.36, 700, 1.2, 2) * np.exp(-t / 0.03), 0.004, 0.1)


def pickup() -> Wave:
    notes = [(0.06 * n, tine(note, 0.4)) for n, note in enumerate(("A5", "C6", "E6"))]
    return mixed(0.53, notes)


def defeat() -> Wave:
    """The lantern goes out: four notes step down onto a minor chord."""
    notes = [(0.24 * n, tine(note, 1.1)) for n, note in enumerate(("E5", "D5", "C5", "B4"))]
    chord = [(1.0, 0.55 * tine(note, 1.5)) for note in ("A4", "E4", "C4", "A3")]
    dry = mixed(3.4, notes + chord)
    return eased(among_trees(dry, 0.8, 0.3, 3)[: round(2.6 * RATE)], 0.002, 0.4)


def ember() -> Wave:
    return tine("E6", 0.14)


def coin() -> Wave:
    return mixed(0.33, [(0, tine("B5", 0.12)), (0.06, tine("E6", 0.26))])


def flare() -> Wave:
    """A rush of air over a deep thump."""
    t = times(0.8)
    rush = 0.3 * noise(0.8, 1400, 1.4, 4) * np.exp(-t / 0.16)
    thump = np.sin(glide(240, hertz("A1"), 0.07, t)) * np.exp(-t / 0.2)
    return eased(rush + thump + 0.3 * tine("A5", 0.8), 0.012, 0.3)


def horn() -> Wave:
    """Far off, a new wave comes."""
    return mixed(1.5, [(0, pad("A3", 0.6, 0)), (0.4, pad("E4", 1.05, 0)), (0.4, pad("A3", 1.05, 0.002))])


def level() -> Wave:
    return mixed(1.05, [(0.08 * n, tine(note, 0.7)) for n, note in enumerate(("C5", "E5", "G5", "C6", "E6"))])


def dawn() -> Wave:
    """The minor key gives way to its major."""
    notes = [(0.16 * n, tine(note, 1.2)) for n, note in enumerate(("G4", "C5", "E5", "G5", "C6", "E6"))]
    return mixed(2.9, notes + [(0.6, 0.3 * pad(note, 2.2, 0)) for note in ("C3", "G3", "E4", "C5")])


def click() -> Wave:
    """A knock on dry wood."""
    t = times(0.07)
    modes = ((880, 1.0, 0.012), (1390, 0.45, 0.007), (2350, 0.2, 0.004))
    wave = sum(level * np.sin(2 * np.pi * pitch * t) * np.exp(-t / ring) for pitch, level, ring in modes)
    return eased(np.asarray(wave), 0.0015, 0.02)


# Music

CHORDS = ("A2 E3 A3 C4", "F2 F3 A3 C4", "C3 G3 C4 E4", "G2 G3 B3 D4") * 2
MELODY = "E5 - A4  C5 - A4  G4 C5 E5  D5 - -  E5 - A5  G5 F5 C5  E5 - C5  D5 - B4"


def music() -> Wave:
    """A music box over slow chords, with wind and crickets. It is mixed round a circle, with no seam."""
    bar = 3 * BEAT
    tune = [(n * BEAT, tine(note, 2.4)) for n, note in enumerate(MELODY.split()) if note != "-"]
    bass = [(n * bar, 0.5 * tine(chord.split()[0], 3)) for n, chord in enumerate(CHORDS)]
    t = times(0.2)
    chirp = eased(np.sin(2 * np.pi * 4186 * t) * np.sin(2 * np.pi * 15 * t) ** 4, 0.03, 0.05)
    sides = []
    for side in 0, 1:
        chords = [
            (n * bar - 0.5, 0.13 * pad(note, bar + 1.2, (-1) ** (side + place) * 0.0012))
            for n, chord in enumerate(CHORDS)
            for place, note in enumerate(chord.split()[1:])
        ]
        harp = [
            (n * bar + (place + 0.5) * BEAT, (0.14, 0.26)[(place + side) % 2] * tine(note, 1.4))
            for n, chord in enumerate(CHORDS)
            for place, note in enumerate(chord.split()[1:])
        ]
        crickets = [
            (0.9 + 3.1 * side + 8 * burst + 0.45 * n, 0.012 * chirp) for burst in (0, 1) for n in range(4)
        ]
        wind = noise(LOOP, 420, 1, 10 + side) * (
            0.008 + 0.005 * np.sin(4 * np.pi * times(LOOP) / LOOP + side)
        )
        dry = mixed(LOOP, [(start, 0.6 * wave) for start, wave in tune] + bass + chords + harp + crickets)
        sides.append(among_trees(dry, 2.2, 0.22, 20 + side) + wind)
    return np.stack(sides, axis=1)


def battle() -> Wave:
    """The same tune at twice the pace, over a running harp and a drum."""
    beat, t = BEAT / 2, times(0.25)
    drum = eased(np.sin(glide(150, 50, 0.03, t)) * np.exp(-t / 0.07), 0.003, 0.08)
    shaker = eased(noise(0.07, 6000, 0.7, 5) * np.exp(-times(0.07) / 0.02), 0.003, 0.03)
    parts = [(n * beat, 0.5 * tine(note, 1.3)) for n, note in enumerate(MELODY.split() * 2) if note != "-"]
    for bar, chord in enumerate(CHORDS * 2):
        start, notes = 3 * bar * beat, chord.split()
        parts += [(start, 0.9 * drum), (start + 2 * beat, 0.4 * drum), (start, 0.6 * tine(notes[0], 1.4))]
        for n, place in enumerate((1, 2, 3, 2, 3, 2)):
            parts += [
                (start + n * beat / 2, 0.3 * tine(notes[place], 0.5)),
                (start + n * beat / 2, 0.03 * shaker),
            ]
    sides = (among_trees(mixed(LOOP, parts), 1.2, 0.2, seed) for seed in (30, 31))
    return np.stack([eased(side, 0.004, 0.02) for side in sides], axis=1)  # The first drum hides the seam.


# Levels


def loudest(wave: Wave) -> float:
    """The level of the loudest tenth of a second, in dB below full scale."""
    power = np.cumsum(np.pad((wave.reshape(len(wave), -1) ** 2).mean(axis=1), RATE // 10))
    return float(10 * np.log10((power[RATE // 10 :] - power[: -RATE // 10]).max() / (RATE // 10)))


def levelled(wave: Wave, decibels: float) -> Wave:
    return wave * min(10 ** ((decibels - loudest(wave)) / 20), CEILING / np.abs(wave).max())


SOUNDS = {
    # What is heard most often is quietest, and there is room for several at once.
    "click.wav": (click, -26),
    "shoot.wav": (shoot, -23),
    "pop.wav": (pop, -20),
    "pickup.wav": (pickup, -20),
    "hurt.wav": (hurt, -16),
    "defeat.ogg": (defeat, -16),
    "ember.wav": (ember, -25),
    "coin.wav": (coin, -22),
    "flare.ogg": (flare, -15),
    "wave.ogg": (horn, -20),
    "level.ogg": (level, -17),
    "dawn.ogg": (dawn, -16),
    "music/forest.ogg": (music, -19),
    "music/battle.ogg": (battle, -18),
}


def main() -> None:
    (FOLDER / "music").mkdir(parents=True, exist_ok=True)
    for name, (make, decibels) in SOUNDS.items():
        path = FOLDER / name
        quality = {"compression_level": 0.7 if make is battle else 0.3} if path.suffix == ".ogg" else {}
        soundfile.write(path, levelled(make(), decibels), RATE, **quality)
        wave, _ = soundfile.read(path)
        peak = 20 * np.log10(np.abs(wave).max())
        figures = f"{len(wave) / RATE:5.2f} s, peak {peak:5.1f} dB, loudest {loudest(wave):5.1f} dB"
        print(f"{name:16} {figures}, {path.stat().st_size / 1000:3.0f} KB")


if __name__ == "__main__":
    main()
