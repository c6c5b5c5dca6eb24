"""Finds a font for each character: the style's, then the game's listed ones, then the system's."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from coir.core.asset_file import AssetFile
from coir.core.kinds import comma_list
from coir.core.languages import parse_tag
from coir.core.protocols import Log, Resources
from coir.text.direction import has_right_to_left
from coir.text.font import (
    DEFAULT_FACE,
    DEFAULT_ITALIC_FACE,
    AnyFont,
    Face,
    Font,
    font_of,
    load_face,
    script_of,
)
from coir.text.patterns import unicode_pattern

if TYPE_CHECKING:
    from coir.text.bitmap_font import BitmapFont
    from coir.text.style import TextStyle

MAX_WARNINGS = 100
BITMAP_SUFFIXES = (".fnt", ".xml")

_MOST_CHARACTERS = 16384
_PLAIN_CATEGORIES = ("L", "N", "P", "Sm", "Sc", "Zs")
_PRESENTATION = r"""
    (?P<text> \p{Emoji} \ufe0e )
  | (?P<color> \p{Emoji} (?: [\ufe0f\u20e3\p{Emoji_Modifier}] | \u200d \p{Extended_Pictographic} ) )
  | (?P<usual> \p{Emoji_Presentation} )
"""
"""A character that asks for its text form, one that asks for colour, and an emoji that asks for nothing."""
_NEEDS_NO_GLYPH = r"[\p{Default_Ignorable_Code_Point}\p{Zs}]"


class FontBook:
    """A change of its settings applies to text that is laid out afterwards."""

    def __init__(
        self,
        find_asset: Callable[[str], AssetFile],
        resources: Callable[[str], Resources[BitmapFont]],
        log: Log,
    ) -> None:
        self.language = "en"
        self._find_asset = find_asset
        self._log = log
        self._resources = resources
        self._bitmap_fonts: dict[str, BitmapFont] = {}
        self._listed: Sequence[str] = ()
        self._use_system = True
        self._missing: set[str] = set()
        self.named = lru_cache(maxsize=128)(self._named)
        self.choose = lru_cache(maxsize=_MOST_CHARACTERS)(self._choose)
        self._alphabet = lru_cache(maxsize=32)(
            lambda *look: lru_cache(maxsize=_MOST_CHARACTERS)(partial(self._choose_plain, *look))
        )

    def choose_plain(self, text: str, script: str, style: TextStyle) -> list[AnyFont | None]:
        """`choose` for each code point, or None where that is not a plain one of that script or of none."""
        return list(map(self._alphabet(script, style.font, style.weight, style.italic), text))

    def find_all(self, names: str) -> list[str]:
        """The files in a list with commas. They are opened when a character first needs one."""
        return [name for name in comma_list(names) if self._find_asset(name)]

    def bitmap_font(self, name: str) -> BitmapFont | None:
        """None for any other kind. It is held until `release_bitmap_fonts`."""
        if name not in self._bitmap_fonts and name.lower().endswith(BITMAP_SUFFIXES):
            self._bitmap_fonts[name] = self._resources("font").acquire(name)
        return self._bitmap_fonts.get(name)

    def release_bitmap_fonts(self, is_done_with: Callable[[BitmapFont], bool]) -> bool:
        """Returns whether any went. Fallbacks stay, and text that is laid out already can still be drawn."""
        held = self._bitmap_fonts
        done = [name for name, font in held.items() if name not in self._listed and is_done_with(font)]
        for name in done:
            del held[name]
            self._resources("font").release(name)
            self.named.cache_clear()
            self._forget_choices()
        return bool(done)

    def set_fallbacks(self, names: Sequence[str]) -> None:
        self._listed = names
        self._forget_choices()

    def set_use_system(self, use_system: bool) -> None:
        self._use_system = use_system
        self._forget_choices()

    def set_language(self, language: str) -> None:
        self.language = "-".join(filter(None, parse_tag(language))) or "en"
        self._forget_choices()

    def _forget_choices(self) -> None:
        self.choose.cache_clear()
        self._alphabet.cache_clear()

    def _named(self, name: str, weight: int, italic: bool) -> AnyFont:
        if bitmap_font := self.bitmap_font(name):
            return bitmap_font
        path = self._find_asset(name) if name else DEFAULT_ITALIC_FACE if italic else DEFAULT_FACE
        if not (face := load_face(path)).is_drawable and name not in self._missing:
            self._missing.add(name)
            self._log.warning(
                "This font has no TrueType or CFF outlines, so other fonts stand in.", font=name
            )
        return font_of(face, weight, italic)

    def _choose_plain(
        self, script: str, name: str, weight: int, italic: bool, character: str
    ) -> AnyFont | None:
        """A plain character is no mark, control or picture, and runs from left to right."""
        plain = " " <= character <= "~" or unicodedata.category(character).startswith(_PLAIN_CATEGORIES)
        if plain and script_of(character) in (script, "") and not has_right_to_left(character):
            return self.choose(character, script, name, weight, italic)
        return None

    def _choose(self, character: str, script: str, name: str, weight: int, italic: bool) -> AnyFont:
        """`character` is a whole one. Its marks are given up before its base is."""
        own = self.named(name, weight, italic)
        if character in own.face.latin:
            return own
        needed = unicodedata.normalize("NFC", unicode_pattern(_NEEDS_NO_GLYPH).sub("", character))
        form = match.lastgroup if (match := unicode_pattern(_PRESENTATION).match(character)) else None
        for wanted in needed, needed[:1]:
            if own.face.has(wanted) and not form:
                return own
            if font := self._fallback(own, wanted, script, weight, italic, form):
                return font
            self._warn_of(needed)
        return own if own.has_stand_in else self.named("", weight, italic)

    def _fallback(
        self, own: AnyFont, wanted: str, script: str, weight: int, italic: bool, form: str | None
    ) -> AnyFont | None:
        fonts = own, *(self.named(name, weight, italic) for name in (*self._listed, ""))
        able, emoji = [font for font in fonts if font.face.has(wanted)], form in ("color", "usual")
        for font in able:
            # A bitmap font's picture of an emoji was put there to be used.
            if not isinstance(font, Font) or font.face.colored == emoji:
                return font
        if not self._use_system or (able and form not in ("color", "text")):
            return able[0] if able else None
        from coir.text import system_fonts

        ranked = system_fonts.best_first(weight, self.language, emoji)
        face = _made_for("" if form else script.lower(), (face for face in ranked if face.has(wanted)))
        if able and (face is None or face.colored != emoji):
            return able[0]
        return font_of(face, weight, italic) if face else None

    def _warn_of(self, character: str) -> None:
        if character not in self._missing and len(self._missing) < MAX_WARNINGS:
            self._missing.add(character)
            self._log.warning(
                "No font has this character. Put one that does under assets/, and name it in text.fonts.",
                character=" ".join(f"U+{ord(part):04X}" for part in character[:8]),
                name=unicodedata.name(character[0], ""),
            )


def _made_for(script: str, faces: Iterable[Face]) -> Face | None:
    """The first with rules for `script`, since a font of symbols may have the letters but not join them."""
    first = None
    for face in faces:
        if not script or script in face.scripts:
            return face
        first = first or face
    return first
