"""An image that is ready to draw."""

from dataclasses import dataclass, fields

from coir.render.atlas import Region


@dataclass(slots=True, eq=False)
class Image:
    """Only a reload changes it."""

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

    def trade_pixels(self, other: "Image") -> None:
        """Each keeps its name and its mesh, which is what animations hold."""
        for name in (field.name for field in fields(self) if field.name not in ("name", "mesh")):
            mine, theirs = getattr(self, name), getattr(other, name)
            setattr(self, name, theirs)
            setattr(other, name, mine)
