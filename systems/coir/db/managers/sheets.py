"""Atlases and grids in main memory: cut into frames, and not yet uploaded to the GPU."""

import re
from collections import Counter
from dataclasses import dataclass, field
from posixpath import splitext

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError, suggest
from coir.db.edit import Edit
from coir.db.managers.base import PixelManager
from coir.db.sources.assets import Assets
from coir.db.sources.linked_images import texture_for
from coir.formats.atlases.frames import AtlasFile, cut_frames, grid_atlas
from coir.formats.images.image import read_image
from coir.formats.images.pixels import DecodedImage, Pixels

_GRID = re.compile(r"(.+)#([1-9]\d*)x([1-9]\d*)(?:\+(\d+)\+(\d+))?", re.S)


@dataclass(eq=False)
class SpriteSheet:
    name: str
    path: AssetFile
    file: AtlasFile
    decoded: dict[str, DecodedImage]
    sources: list[str]
    spellings: dict[str, str] = field(init=False)
    """Maps a frame's name, its aliases and its stem (if that is unique) to the frame's name."""

    def __post_init__(self) -> None:
        stems = {frame: splitext(frame)[0] for frame in self.file.frames.names}
        counts = Counter(stems.values())
        short = {stem: frame for frame, stem in stems.items() if counts[stem] == 1}
        self.spellings = short | self.file.frame_names

    def frame_named(self, name: str) -> str:
        """The frame that `name` spells. Raises an AssetError if there is none, or its entry is bad."""
        if name not in self.spellings:
            remedy = suggest(name, self.file.frames.names)
            raise AssetError(f"There is no frame named {name!r}", remedy, path=self.path)
        self.file.frames.check(self.spellings[name])
        return self.spellings[name]

    @property
    def problems(self) -> list[AssetError]:
        """The bad frames and animations, and the animations that list a frame which is not there."""
        problems = [*self.file.frames.bad.values(), *self.file.animations.bad.values()]
        for name, animation in self.file.animations.items():
            for frame in dict.fromkeys(animation.frames):
                if frame not in self.spellings:
                    cause = f"The animation {name!r} lists {frame!r}, but no frame has that name"
                    problems.append(AssetError(cause, "Export the file again.", path=self.path))
        return problems

    def full_name(self, frame: str) -> str:
        return f"{self.name}{'/' if self.file.format == 'grid' else '#'}{frame}"


class SheetManager(PixelManager[SpriteSheet]):
    def load(self, name: str) -> SpriteSheet:
        return read_sheet(self.assets, name)

    def sources(self, name: str, item: SpriteSheet) -> list[str]:
        return item.sources

    def renew(self, name: str, item: SpriteSheet, edit: Edit) -> None:
        self._cache.replace(name, self.load(name))

    def weigh(self, item: SpriteSheet) -> int:
        return sum(image.pixels.nbytes for image in item.decoded.values())


def read_atlas(path: AssetFile) -> AtlasFile:
    from coir.formats.atlases.atlas_json import read_json_atlas
    from coir.formats.atlases.atlas_plist import read_plist_atlas

    return read_plist_atlas(path) if path.suffix.lower() == ".plist" else read_json_atlas(path)


def read_sheet(assets: Assets, name: str) -> SpriteSheet:
    grid = _GRID.fullmatch(name)
    variant, density = assets.variant(grid[1] if grid else name)
    path = assets.file(variant)
    if grid:
        texture = read_image(path)
        width, height, margin, spacing = (int(part or 0) * density for part in grid.groups()[1:])
        file = grid_atlas((texture.shape[1], texture.shape[0]), (width, height), margin, spacing, path)
        return SpriteSheet(name, path, file, cut_frames(file, lambda _: texture, density, path), [variant])
    file = read_atlas(path)
    names = [_texture(assets, variant, written) for written in file.textures]

    def texture_of(page: int) -> Pixels:
        return read_image(assets.file(names[page]), multiplied=file.premultiplied)

    return SpriteSheet(name, path, file, cut_frames(file, texture_of, density, path), [variant, *names])


def _texture(assets: Assets, name: str, written: str) -> str:
    """The texture that the atlas names. Failing that, the PNG of the atlas's own name."""
    usual = f"{splitext(name)[0]}.png"
    named = texture_for(assets, name, written) if written else usual
    return usual if not assets.exists(named) and assets.exists(usual) else named
