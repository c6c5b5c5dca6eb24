"""The atlas manager: frames by their bare names, grids, and animations as actions."""

from __future__ import annotations

import re
from contextlib import ExitStack
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError, BadValueError, suggest
from coir.core.reading.files import head
from coir.db.kinds import AssetKind, PreviewHost
from coir.db.managers.animations import AnimationManager, as_action, describe, is_animation_file
from coir.db.managers.base import Gradual, ResourceManager, run_to_end
from coir.db.managers.images import ImageManager, split_frame
from coir.db.managers.sheets import SheetManager, SpriteSheet, read_sheet
from coir.db.sources.assets import Assets
from coir.formats.atlases.atlas_json import USUAL_FRAME_TIME
from coir.formats.atlases.frames import Animation
from coir.formats.entries import problem_facts
from coir.formats.exported_plist import has_entries
from coir.scene.actions.action import Action
from coir.scene.checks import checked_count

if TYPE_CHECKING:
    from coir.db.edit import Edit
    from coir.scene.nodes.node import Node

_EXPORTED_KEY = re.compile(rb">(?:textureRect|sourceSize|originalWidth)</key>")
"""Only an atlas has these keys, so finding one saves parsing the file to identify it."""


@dataclass(frozen=True, slots=True)
class HeldAtlas:
    frames: dict[str, str]
    """Each frame's full name by its bare one, in the file's order."""
    animations: list[str]
    _holds: ExitStack


class AtlasManager(ResourceManager[HeldAtlas]):
    """While an atlas is held, all its frames are uploaded and can be used by their bare names."""

    def start(self) -> None:
        self._images, self._sheets = self.db.get(ImageManager), self.db.get(SheetManager)

    def grid(self, image: str, size: tuple[int, int], *, margin: int = 0, spacing: int = 0) -> list[str]:
        """The names of an image's equal cells, in reading order."""
        if not isinstance(size, tuple | list) or len(size) != 2:
            raise BadValueError(f"A frame's size cannot be {size!r}", "Give its width and height.")
        width, height = (checked_count("A frame's side", side, least=1) for side in size)
        gaps = f"+{checked_count('margin', margin):.0f}+{checked_count('spacing', spacing):.0f}"
        with self._sheets.holding(f"{image}#{width:.0f}x{height:.0f}{gaps.removesuffix('+0+0')}") as sheet:
            return [sheet.full_name(frame) for frame in sheet.decoded]

    def animation(self, name: str, frame_time: float | None = None) -> Action:
        """`name` is "file#animation". `frame_time` takes the place of the file's own times."""
        file, wanted = split_frame(name)
        if self._holds_animations(file):
            with self.db.get(AnimationManager).holding(file) as animations:
                animations.check(wanted)
                found, known = animations.get(wanted), animations.names
        else:
            with self._sheets.holding(file) as sheet:
                sheet.file.animations.check(wanted)
                found, known = sheet.file.animations.get(wanted) or _numbered(sheet, wanted), _names(sheet)
                found = found and found._replace(frames=tuple(map(sheet.full_name, found.frames)))
        if found is None:
            raise AssetError(f"There is no animation named {wanted!r}", suggest(wanted, known), path=file)
        if not found.frames:
            raise AssetError(f"The animation {wanted!r} has no frames", "Give it some.", path=file)
        return as_action(name, found, frame_time, self.db.events)

    def read(self, name: str) -> SpriteSheet:
        return read_sheet(self.assets, name)

    def load(self, name: str) -> HeldAtlas:
        with self._sheets.holding(name) as sheet:
            return run_to_end(self.make_gradually(name, sheet))

    def make_gradually(self, name: str, data: SpriteSheet) -> Gradual[HeldAtlas]:
        images = self._images
        with ExitStack() as holds:
            sheet = self._sheets.adopt(name, data)
            holds.callback(self._sheets.release, name)
            frames = {frame: sheet.full_name(frame) for frame in sheet.decoded}
            for frame, full in frames.items():
                yield from images.acquire_gradually(full, sheet.decoded[frame])
                holds.callback(images.release, full)
            for bare, frame in sheet.file.frame_names.items():
                images.add_bare_name(bare, full := sheet.full_name(frame))
                holds.callback(images.remove_bare_name, bare, full)
            return HeldAtlas(frames, _names(sheet), holds.pop_all())

    def reload(self, edit: Edit) -> None:
        edit.apply_to(self._sheets)
        super().reload(edit)

    def renew(self, name: str, item: HeldAtlas, edit: Edit) -> None:
        self._cache.replace(name, self.load(name))

    def unload(self, item: HeldAtlas) -> None:
        item._holds.close()

    def _holds_animations(self, file: str) -> bool:
        """Whether it is a cocos2d animation file. The file is opened only if it is not in memory."""
        if file in self._sheets:
            return False
        return file in self.db.get(AnimationManager) or is_animation_file(self.assets.variant_file(file)[0])


def _names(sheet: SpriteSheet) -> list[str]:
    return [name for name in sheet.file.animations if name]


def _numbered(sheet: SpriteSheet, stem: str) -> Animation | None:
    """The frames named like walk_1.png, walk_2.png and walk_10.png, in that order."""
    numbered = re.compile(rf"{re.escape(stem)}[-_ /.]?(\d{{1,9}})(\.\w+)?").fullmatch
    frames = sorted((int(match[1]), frame) for frame in sheet.file.frames.names if (match := numbered(frame)))
    times = (USUAL_FRAME_TIME,) * len(frames)
    return Animation(tuple(frame for _, frame in frames), times, USUAL_FRAME_TIME) if frames else None


def _claims(path: AssetFile) -> bool:
    text = head(path, 1 << 18).replace(b"\0", b"")
    if path.suffix.lower() == ".json":
        return bool(re.search(rb'"frames"\s*:\s*[\[{]', text) and re.search(rb'"frame"\s*:\s*{', text))
    if b"frames" not in text or is_animation_file(path):
        return False
    return bool(_EXPORTED_KEY.search(text)) or has_entries(path, "frames", {"frame", "x"})


def _facts(assets: Assets, name: str) -> dict[str, Any]:
    file = (sheet := read_sheet(assets, name)).file
    frames = [
        {
            "name": key,
            "source_size": list(f.source_size),
            "rotated": f.rotated,
            "trimmed": f.size != f.source_size,
        }
        for key, f in file.frames.items()
    ]
    counts = {"frame_count": len(frames), "alias_count": len(file.aliases)}
    facts = {"format": file.format, **counts, "frames": frames, "animations": describe(file.animations)}
    return facts | problem_facts(sheet.problems)


def _preview(host: PreviewHost, name: str) -> Node:
    from coir.db.managers.contact_sheet import contact_sheet

    with host.db.get(SheetManager).holding(name) as sheet:
        for problem in dict.fromkeys(map(str, sheet.problems)):
            host.db.log.warning(problem)
        return contact_sheet(host, host.db.get(AtlasManager).acquire(name).frames)[0]


KIND = AssetKind("atlas", (".plist", ".json"), _claims, AtlasManager, _facts, _preview)
