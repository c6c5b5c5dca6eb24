"""An image that is ready to draw."""

from coir.render.atlas import Region


class Image:
    """Only a reload changes it."""

    __slots__ = ("corner", "density", "height", "mesh", "name", "pivot", "region", "width")

    def __init__(
        self,
        name: str,
        size: tuple[float, float],
        region: Region,
        mesh: int,
        density: float,
        corner: tuple[int, int],
        pivot: tuple[float, float] | None,
    ) -> None:
        self.name = name
        self.width, self.height = size
        """In design units, which are the file's pixels divided by its density."""
        self.region = region
        self.mesh = mesh
        """One quad that fills a node's box, but for what was trimmed away."""
        self.density = density
        self.corner = corner
        """Where the bottom left of the region lies in the untrimmed image, in pixels."""
        self.pivot = pivot
        """The anchor that it asks for, if not the centre."""

    @property
    def anchor(self) -> tuple[float, float]:
        return self.pivot or (0.5, 0.5)

    def trade_pixels(self, other: "Image") -> None:
        """Each keeps its name and its mesh, which is what animations hold."""
        for name in (name for name in self.__slots__ if name not in ("name", "mesh")):
            mine, theirs = getattr(self, name), getattr(other, name)
            setattr(self, name, theirs)
            setattr(other, name, mine)
