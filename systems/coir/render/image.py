"""An image that is ready to draw."""

from coir.render.atlas import Region


class Image:
    """An atlas region with its size and mesh. Only a hot reload changes it."""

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
        """One quad that fills a node's box, except for what was trimmed away."""
        self.density = density
        self.corner = corner
        """Where the bottom left of the region lies in the untrimmed image, in pixels."""
        self.pivot = pivot
        """The anchor that the atlas gives it, or None for the centre."""

    @property
    def anchor(self) -> tuple[float, float]:
        return self.pivot or (0.5, 0.5)

    def trade_pixels(self, other: "Image") -> None:
        """Swaps the contents of two images. Each keeps its name and its mesh, since animations hold those."""
        for name in (name for name in self.__slots__ if name not in ("name", "mesh")):
            mine, theirs = getattr(self, name), getattr(other, name)
            setattr(self, name, theirs)
            setattr(other, name, mine)
