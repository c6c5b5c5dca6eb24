"""An image that is ready to draw."""

from dataclasses import dataclass

from coir.render.atlas import Region


@dataclass(frozen=True, slots=True, eq=False)
class Image:
    name: str
    width: float
    height: float
    """In design units, which are the file's pixels divided by its density."""
    region: Region
    mesh: int
    """One quad that fills a node's box, but for what was trimmed away."""
    density: float = 1
    corner: tuple[int, int] = (0, 0)
    """Where the bottom left of the region lies in the untrimmed image, in pixels."""
    pivot: tuple[float, float] | None = None
    """The anchor that it asks for, if not the centre."""

    @property
    def anchor(self) -> tuple[float, float]:
        return self.pivot or (0.5, 0.5)
