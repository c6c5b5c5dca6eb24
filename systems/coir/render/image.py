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
    """One quad that fills a node's box."""
