"""Particle Designer's plists, as the properties of a `Particles` node."""

import base64
import math
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.kinds import FLOAT
from coir.formats.images.pixels import Pixels

MAX_PARTICLES = 1_000_000
MAX_RATE = 10_000_000
MAX_LIFE = 86_400
MAX_TEXTURE_BYTES = 64 << 20

_FRAME = 1 / 60
"""The shortest duration, since other engines emit for at least one whole frame."""
_AGAIN = "Export the effect again."
_ONE, _SRC_COLOR, _ONE_MINUS_SRC_COLOR, _DST_ALPHA = 1, 768, 769, 772
_SRC_ALPHA, _ONE_MINUS_SRC_ALPHA, _DST_COLOR, _ONE_MINUS_DST_COLOR = 770, 771, 774, 775
_PARTS = "Red", "Green", "Blue", "Alpha"
_VARIED = {
    "life": ("particleLifespan", "particleLifespanVariance"),
    "angle": ("angle", "angleVariance"),
    "speed": ("speed", "speedVariance"),
    "radial_acceleration": ("radialAcceleration", "radialAccelVariance"),
    "tangential_acceleration": ("tangentialAcceleration", "tangentialAccelVariance"),
    "start_radius": ("maxRadius", "maxRadiusVariance"),
    "end_radius": ("minRadius", "minRadiusVariance"),
    "orbit_speed": ("rotatePerSecond", "rotatePerSecondVariance"),
    "start_size": ("startParticleSize", "startParticleSizeVariance"),
    "end_size": ("finishParticleSize", "finishParticleSizeVariance"),
    "start_spin": ("rotationStart", "rotationStartVariance"),
    "end_spin": ("rotationEnd", "rotationEndVariance"),
}


class Texture(NamedTuple):
    format: str
    pixels: Pixels


@dataclass(frozen=True, slots=True)
class ParticleFile:
    max_particles: int
    settings: Mapping[str, Any]
    texture: Texture | None
    texture_name: str
    """The image file beside this one, for an effect that has no embedded texture."""


class _Keys:
    """A plist's values. Exporters differ in the letter case of keys, and some write numbers as text."""

    def __init__(self, plist: Mapping[str, Any], file: AssetFile) -> None:
        self._values = {str(key).lower(): value for key, value in plist.items()}
        self.file = file

    def get(self, key: str) -> Any:
        return self._values.get(key.lower(), "")

    def number(self, key: str, default: float = 0, least: float = -1e9, most: float = 1e9) -> float:
        if (value := self.get(key)) == "":
            return default
        try:
            if least <= (number := FLOAT.parse(value) if isinstance(value, str) else float(value)) <= most:
                return number
        except (TypeError, ValueError, OverflowError):
            pass
        remedy = f"Give a number from {least:,.0f} to {most:,.0f}."
        raise AssetError(f"{key} cannot be {str(value)[:40]!r}", remedy, path=self.file)

    def color(self, key: str) -> tuple[int, ...]:
        parts = (self.number(f"{key}{part}") for part in _PARTS)
        return tuple(round(min(abs(part) if "Variance" in key else max(part, 0), 1) * 255) for part in parts)


def read_particles(file: AssetFile) -> ParticleFile:
    from coir.formats.exported_plist import read_exported_plist

    keys = _Keys(read_exported_plist(file), file)
    if keys.get("maxParticles") == "":
        raise AssetError("The file has no maxParticles", "Use a Particle Designer plist.", path=file)
    most = int(keys.number("maxParticles", least=0, most=MAX_PARTICLES))
    settings = _motion(keys)
    settings |= _timing(keys, most, settings["life"], settings["life_variance"]) | _colors(keys)
    name = str(keys.get("textureFileName")).strip()
    return ParticleFile(most, settings, _texture(keys.get("textureImageData"), file), name)


def _motion(keys: _Keys) -> dict[str, Any]:
    """The motion settings. `sourcePosition` is only the effect's place in the editor, and is ignored."""
    settings: dict[str, Any] = {}
    for name, (mean, variance) in _VARIED.items():
        bounds = (0, -MAX_LIFE, MAX_LIFE) if name == "life" else ()
        settings[name] = keys.number(mean, *bounds)
        settings[f"{name}_variance"] = abs(keys.number(variance, *bounds))
    orbits = bool(keys.number("emitterType", least=0, most=1))
    if orbits:
        settings["angle"] += 180  # The format measures an orbit's angle from the left.
    up = -1 if keys.number("yCoordFlipped") == -1 else 1
    for name in "angle", "tangential_acceleration", "orbit_speed":
        settings[name] *= up
    return settings | {
        "life": max(settings["life"], 0),
        "mode": "radius" if orbits else "gravity",
        "gravity": (keys.number("gravityx"), keys.number("gravityy") * up),
        "position_variance": tuple(abs(keys.number(f"sourcePositionVariance{axis}")) for axis in "xy"),
        "face_direction": str(keys.get("rotationIsDir")).lower() in ("true", "1", "1.0"),
        "space": ("world", "parent", "emitter")[int(keys.number("positionType", least=0, most=2))],
    }


def _timing(keys: _Keys, most: int, life: float, variance: float) -> dict[str, Any]:
    """The rate and duration. The format emits `most / life` a second, and pauses while `most` are alive."""
    duration = keys.number("duration", -1)
    duration = math.inf if duration < 0 else max(duration, _FRAME)
    # A particle whose random lifetime is negative lives for no time.
    mean_life = life if variance <= life else (life + variance) ** 2 / (4 * variance)
    rate = most / mean_life if mean_life else 0
    if asked := keys.number("emissionRate", least=-1, most=math.inf) or (life and most / life):
        rate = min(asked, rate + most / duration) if asked > 0 else rate
    return {
        "rate": min(rate, MAX_RATE),
        "duration": 0 if duration == math.inf else duration,
        "first_burst": 0 if asked else most,
    }


def _colors(keys: _Keys) -> dict[str, Any]:
    source = keys.number("blendFuncSource", _SRC_ALPHA)
    destination = keys.number("blendFuncDestination", _ONE_MINUS_SRC_ALPHA)
    if source == _DST_COLOR or destination == _SRC_COLOR:
        blend = "multiply"
    elif source == _ONE_MINUS_DST_COLOR or destination == _ONE_MINUS_SRC_COLOR:
        blend = "screen"
    else:
        blend = "add" if destination in (_ONE, _DST_ALPHA) else "normal"
    settings: dict[str, Any] = {"blend": blend}
    for name, key in ("start_color", "startColor"), ("end_color", "finishColor"):
        color, variance = keys.color(key), keys.color(f"{key}Variance")
        if source == _ONE and blend != "normal":  # Neither factor reads the alpha.
            color, variance = (*color[:3], 255), (*variance[:3], 0)
        settings[name], settings[f"{name}_variance"] = color, variance
    return settings


def _texture(embedded: object, file: AssetFile) -> Texture | None:
    """Decodes `textureImageData`: an image in base64, usually compressed with gzip or zlib."""
    from coir.formats.images.image import FORMATS, decode_rgba, premultiplied

    try:
        data = embedded if isinstance(embedded, bytes) else base64.b64decode(f"{embedded}==")
        if data.startswith((b"\x1f\x8b", b"\x78")):
            data = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(data, MAX_TEXTURE_BYTES + 1)
    except (ValueError, zlib.error):
        raise AssetError("textureImageData is damaged", _AGAIN, path=file) from None
    if len(data) > MAX_TEXTURE_BYTES:
        cause = f"textureImageData unpacks to more than {MAX_TEXTURE_BYTES >> 20} MB"
        raise AssetError(cause, "Use a smaller texture.", path=file)
    if not data:
        return None
    try:
        picture = decode_rgba(data, file, (*FORMATS, "TIFF"))
        return Texture(picture.format or "", premultiplied(picture))
    except AssetError as error:
        raise AssetError(f"In textureImageData: {error.cause}", error.remedy, path=file) from None
