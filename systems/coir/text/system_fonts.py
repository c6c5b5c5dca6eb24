"""The fonts that are installed on the computer. They are listed when one is first needed."""

from contextlib import suppress
from functools import cache, lru_cache

import uharfbuzz as hb

from coir.core.languages import likely_tag
from coir.text.font import Face

_FAMILIES = (
    "Noto Sans CJK",
    "Noto Sans",
    "Segoe UI",
    "Microsoft YaHei",
    "PingFang",
    "Hiragino Sans",
    "Apple SD Gothic",
    "Malgun Gothic",
    "Nirmala UI",
    "Arial",
    "DejaVu Sans",
    "",
)
"""Preferred families. Those that look most like Noto Sans come first."""

_SIMPLIFIED = ("CJK SC", "YaHei", "PingFang SC", "Hiragino Sans GB", "Heiti SC")
_TRADITIONAL = ("CJK TC", "JhengHei", "PingFang TC", "Heiti TC")
_HONG_KONG = ("CJK HK", "PingFang HK")
_REGIONAL = {
    "Jpan": ("CJK JP", "Yu Gothic", "Hiragino Sans"),
    "Kore": ("CJK KR", "Malgun Gothic", "Apple SD Gothic"),
    "Hant": _TRADITIONAL,
}
"""The same ideograph is drawn differently from one country to the next. The keys are script codes."""


@cache
def installed_faces() -> tuple[Face, ...]:
    from find_system_fonts_filename import get_system_fonts_filename

    faces: list[Face] = []
    for path in sorted(get_system_fonts_filename()):
        with suppress(hb.HarfBuzzError):  # A file that this user may not read.
            blob = hb.Blob.from_file_path(path)
            faces += (Face(blob, index) for index in range(hb.Face(blob).count))
    # Apple's LastResort has a box for every character.
    return tuple(face for face in faces if "LastResort" not in face.family)


@lru_cache(maxsize=32)
def best_first(weight: int, language: str, emoji: bool) -> tuple[Face, ...]:
    tag = likely_tag(language)
    regional = _REGIONAL.get({"ja": "Jpan", "ko": "Kore"}.get(tag.language, tag.script), _SIMPLIFIED)
    local = _HONG_KONG if regional is _TRADITIONAL and tag.region in ("HK", "MO") else ()

    def rank(face: Face) -> tuple[float, ...]:
        family = face.family
        return (
            face.colored != emoji,
            not any(name in family for name in local),
            not any(name in family for name in regional),
            next(place for place, name in enumerate(_FAMILIES) if family.startswith(name)),
            "Mono" in family,
            face.italic,
            abs(face.width - 100),
            0 if face.variable_weight else abs(face.weight - weight),
        )

    return tuple(sorted(installed_faces(), key=rank))
