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
        self._plain_chooser = lru_cache(maxsize=32)(
            lambda *key: lru_cache(maxsize=_MOST_CHARACTERS)(partial(self._choose_plain, *key))
        )

    def choose_plain(self, text: str, script: str, style: TextStyle) -> list[AnyFont | None]:
        """The font for each code point. It is None unless the character is plain and can be in `script`."""
        return list(map(self._plain_chooser(script, style.font, style.weight, style.italic), text))

    def find_all(self, names: str) -> list[str]:
        """Checks that the files in a comma-separated list exist. Each is opened when it is first needed."""
        return [name for name in comma_list(names) if self._find_asset(name)]

    def bitmap_font(self, name: str) -> BitmapFont | None:
        """Returns None for other kinds of font. A bitmap font is held until `release_bitmap_fonts`."""
        if name not in self._bitmap_fonts and name.lower().endswith(BITMAP_SUFFIXES):
            self._bitmap_fonts[name] = self._resources("font").acquire(name)
        return self._bitmap_fonts.get(name)

    def release_bitmap_fonts(self, is_unused: Callable[[BitmapFont], bool]) -> bool:
        """Returns whether any was released. Fallback fonts stay, and existing blocks can still be drawn."""
        held = self._bitmap_fonts
        done = [name for name, font in held.items() if name not in self._listed and is_unused(font)]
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
        self._plain_chooser.cache_clear()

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
        """`character` is a grapheme cluster. If no font has all of it, a font for its base is chosen."""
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
        return own if own.has_missing_glyph else self.named("", weight, italic)

    def _fallback(
        self, own: AnyFont, wanted: str, script: str, weight: int, italic: bool, form: str | None
    ) -> AnyFont | None:
        fonts = own, *(self.named(name, weight, italic) for name in (*self._listed, ""))
        candidates, emoji = [font for font in fonts if font.face.has(wanted)], form in ("color", "usual")
        for font in candidates:
            # If a bitmap font has a glyph for an emoji, the game means that glyph to be used.
            if not isinstance(font, Font) or font.face.colored == emoji:
                return font
        if not self._use_system or (candidates and form not in ("color", "text")):
            return candidates[0] if candidates else None
        from coir.text import system_fonts

        ranked = system_fonts.best_first(weight, self.language, emoji)
        face = _best_for_script("" if form else script.lower(), (face for face in ranked if face.has(wanted)))
        if candidates and (face is None or face.colored != emoji):
            return candidates[0]
        return font_of(face, weight, italic) if face else None

    def _warn_of(self, character: str) -> None:
        if character not in self._missing and len(self._missing) < MAX_WARNINGS:
            self._missing.add(character)
            self._log.warning(
                "No font has this character. Put one that does under assets/, and name it in text.fonts.",
                character=" ".join(f"U+{ord(part):04X}" for part in character[:8]),
                name=unicodedata.name(character[0], ""),
            )


def _best_for_script(script: str, faces: Iterable[Face]) -> Face | None:
    """Prefers a face with shaping rules for `script`: a symbol font may have letters but not join them."""
    first = None
    for face in faces:
        if not script or script in face.scripts:
            return face
        first = first or face
    return first
