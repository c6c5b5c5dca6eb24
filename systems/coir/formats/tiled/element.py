"""One element of a Tiled file, named as in the JSON format, with checked access to its values."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.kinds import BOOL, COLOR, FLOAT, INT, Color, Kind
from coir.formats.entries import LimitError

T = TypeVar("T")

MAX_NUMBER = 1 << 24
"""The limit on any coordinate or size. The renderer's 32-bit floats are exact up to here."""
MAX_NESTING = 64
SAVE_AGAIN = "Open the file in Tiled and save it again."


@dataclass(frozen=True, slots=True)
class TiledElement:
    """Its accessors return their default for a missing value, and raise an error if they have none."""

    values: dict[str, Any]
    kind: str
    asset: str
    file: AssetFile
    depth: int = 0

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def error(self, cause: str, remedy: str = SAVE_AGAIN) -> AssetError:
        name = self.values.get("name")
        subject = f"The {self.kind} {str(name)[:60]!r}" if name else f"The {self.kind}"
        return AssetError(f"{subject} {cause}", remedy, path=self.file, line=self.values.get("#line"))

    def past_limit(self, cause: str, remedy: str) -> LimitError:
        error = self.error(cause)
        return LimitError(error.cause, remedy, path=error.path, line=error.line)

    def value(self, key: str, kind: Kind[T], default: T | None = None) -> T:
        if (raw := self.values.get(key)) is None:
            if default is None:
                raise self.error(f"has no {key}")
            return default
        try:
            return kind.parse(raw) if isinstance(raw, str) else kind.coerce(raw)
        except (TypeError, ValueError, OverflowError):
            raise self.error(
                f"cannot have {str(raw)[:60]!r} as its {key}", f"Expected {kind.expected}."
            ) from None

    def text(self, key: str, default: str = "") -> str:
        return str(self.values[key]) if key in self else default

    def flag(self, key: str, default: bool = False) -> bool:
        return self.value(key, BOOL, default)

    def whole(self, key: str, default: int | None = None, least: int = 0, most: int = MAX_NUMBER) -> int:
        return int(self._within(key, self.value(key, INT, default), least, most))

    def number(self, key: str, default: float = 0.0) -> float:
        return self._within(key, self.value(key, FLOAT, default), -MAX_NUMBER, MAX_NUMBER)

    def fraction(self, key: str) -> float:
        return min(max(self.number(key, 1.0), 0.0), 1.0)

    def choice(self, key: str, *choices: str) -> str:
        """The first choice is the default."""
        if (chosen := self.text(key).strip().lower() or choices[0]) not in choices:
            known = ", ".join(filter(None, choices))
            raise self.error(
                f"has the {key} {chosen[:60]!r}, which is not supported", f"Use one of: {known}."
            )
        return chosen

    def color(self, key: str) -> Color | None:
        """Tiled puts alpha first, and may leave out the #."""
        if not (digits := self.text(key).strip().removeprefix("#")):
            return None
        try:
            return COLOR.parse(f"#{digits[2:]}{digits[:2]}" if len(digits) == 8 else f"#{digits}")
        except ValueError:
            raise self.error(
                f"cannot have {digits[:60]!r} as its {key}", "Write #RRGGBB or #AARRGGBB."
            ) from None

    def child(self, key: str) -> "TiledElement":
        return self.nested(self.values[key] if key in self else {}, key)

    def children(self, key: str, kind: str) -> Iterator["TiledElement"]:
        return (self.nested(item, kind) for item in self.listed(key))

    def listed(self, key: str) -> list[Any]:
        if not isinstance(items := self.values.get(key) or [], list):
            raise self.error(f"has {key} that are not a list")
        return items

    def nested(self, values: Any, kind: str) -> "TiledElement":
        if not isinstance(values, dict):
            raise self.error(f"has {str(values)[:60]!r} in place of a {kind}")
        if self.depth >= MAX_NESTING:
            raise self.past_limit(f"is nested more than {MAX_NESTING} deep", "Flatten it.")
        return TiledElement(values, kind, self.asset, self.file, self.depth + 1)

    def over(self, defaults: dict[str, Any]) -> "TiledElement":
        return replace(self, values=defaults | self.values)

    def _within(self, key: str, value: float, least: int, most: int) -> float:
        if not least <= value <= most:
            raise self.error(f"has the {key} {value:,}", f"Keep it from {least:,} to {most:,}.")
        return value
