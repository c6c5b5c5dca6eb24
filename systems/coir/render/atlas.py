"""The runtime atlas: images and glyphs share pages of one size, all bound at once."""

from collections.abc import Generator

from coir.core.errors import AssetError
from coir.formats.images.pixels import Pixels
from coir.render.shelves import Shelves

FIRST_SIDE = 256
FULL_SIDE = 2048
"""Pages grow to this before another is added. Only a larger image makes them larger."""
MAX_BYTES = 2 << 30
BAND_BYTES = 1 << 20


class Region:
    """A place on a page, from its top left. It never moves."""

    __slots__ = ("height", "page", "pixels", "width", "x", "y")

    def __init__(self, page: int, x: int, y: int, pixels: Pixels) -> None:
        self.page, self.x, self.y, self.pixels = page, x, y, pixels
        self.height: int = pixels.shape[0]
        self.width: int = pixels.shape[1]


class Atlas:
    def __init__(self) -> None:
        self.page_size = (FIRST_SIDE, FIRST_SIDE)
        self.regions: dict[Region, None] = {}
        self.fresh: dict[Region, None] = {}
        """Regions that the renderer has yet to upload."""
        self._pages = [Shelves()]
        self._bands: dict[Region, list[Region]] = {}
        """For each region from `add_gradually`, the bands of rows that the renderer has been offered."""

    @property
    def shape(self) -> tuple[int, int, int]:
        """Width, height and number of pages."""
        return *self.page_size, len(self._pages)

    @property
    def bytes(self) -> int:
        width, height, pages = self.shape
        return width * height * pages * 4

    def add(self, pixels: Pixels) -> Region:
        height, width = pixels.shape[:2]
        before = self.page_size
        while self.bytes <= MAX_BYTES:
            for number, page in enumerate(self._pages):
                if place := page.place(width, height, self.page_size):
                    region = Region(number, *place, pixels)
                    self.regions[region] = self.fresh[region] = None
                    return region
            self._grow(width, height)
        self.page_size = before
        self._drop_empty_pages()
        raise AssetError(
            f"The images in use need more than {MAX_BYTES >> 30} GB of texture memory",
            "Use smaller images, or destroy the sprites that are no longer shown.",
        )

    def add_gradually(self, pixels: Pixels) -> Generator[int, None, Region]:
        """Like `add`, but offers the renderer a band of rows at a time, and yields the bytes of each."""
        region = self.add(pixels)
        rows = max(BAND_BYTES // pixels[0].nbytes, 1)
        try:
            if rows >= region.height:
                yield pixels.nbytes
                return region
            del self.fresh[region]
            bands = self._bands[region] = []
            for top in range(0, region.height, rows):
                part = pixels[top : top + rows]
                bands.append(Region(region.page, region.x, region.y + top, part))
                self.fresh[bands[-1]] = None
                yield part.nbytes
        except GeneratorExit:
            self.remove(region)
            raise
        return region

    def remove(self, region: Region) -> None:
        del self.regions[region]
        for band in self._bands.pop(region, ()):
            self.fresh.pop(band, None)
        self.fresh.pop(region, None)
        self._pages[region.page].remove(region.x, region.y, region.width)
        self._drop_empty_pages()
        if max(region.x + region.width, region.y + region.height) > FULL_SIDE or not self.regions:
            self._shrink()

    def _grow(self, width: int, height: int) -> None:
        across, down = self.page_size
        if width > across or (height <= down and across <= down and across < FULL_SIDE):
            across *= 2
        elif height > down or down < FULL_SIDE:
            down *= 2
        elif across < FULL_SIDE:
            across *= 2
        else:
            self._pages.append(Shelves())
        self.page_size = across, down

    def _drop_empty_pages(self) -> None:
        while len(self._pages) > 1 and self._pages[-1].empty:
            self._pages.pop()

    def _shrink(self) -> None:
        across = max((region.x + region.width for region in self.regions), default=1)
        down = max((region.y + region.height for region in self.regions), default=1)
        self.page_size = _side_for(across), _side_for(down)


def _side_for(extent: int) -> int:
    return max(1 << (extent - 1).bit_length(), FIRST_SIDE)
