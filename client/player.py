"""What is saved. A new field needs only a default; any other change needs `engine.saves.migration`."""

from dataclasses import dataclass, field

from coir import Proxy

from .tables import Item


@dataclass
class Player(Proxy):
    gold: int = 0
    nights: int = 0
    dawns: int = 0
    kills: int = 0
    scores: list[int] = field(default_factory=list)
    """The best first."""
    bag: list[str] = field(default_factory=list)
    worn: dict[str, str] = field(default_factory=dict)
    """An item's id for each slot."""

    @property
    def next_night(self) -> int:
        return self.dawns + 1

    def gear(self) -> list[Item]:
        return [item for item in self.engine.tables["items"].rows if self.worn.get(item.slot) == item.id]
