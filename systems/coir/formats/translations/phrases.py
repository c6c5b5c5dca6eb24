"""One language's translations, as a .po file or a table's column gives them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from coir.core.errors import AssetError

Key = tuple[str | None, str]
"""A context and a source text."""


@dataclass(frozen=True, slots=True)
class Phrases:
    forms: Mapping[Key, tuple[str, ...]]
    """One translation, or one for each plural form. Fuzzy ones are left out."""
    form_for: Callable[[int], int]
    """Which plural form a count takes."""
    entry_count: int
    plural_count: int
    bad_entries: Mapping[Key, AssetError]
    """The errors of bad entries. Each is reported when its text is asked for."""
    damage: Sequence[AssetError]
    """The mistakes that belong to no known text, such as the file being cut short."""

    @property
    def problems(self) -> list[AssetError]:
        return [*self.damage, *dict.fromkeys(self.bad_entries.values())]
