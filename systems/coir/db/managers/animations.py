"""Loads cocos2d's animation files, and turns any file's animation into an action."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.reading.files import head
from coir.db.kinds import AssetKind, PreviewHost
from coir.db.managers.base import ResourceManager
from coir.db.managers.images import split_frame
from coir.db.managers.sheets import read_atlas
from coir.db.sources.assets import Assets, unmarked
from coir.db.sources.linked_images import referred_to
from coir.formats.atlases.atlas_plist import read_plist_animations
from coir.formats.atlases.frames import Animation
from coir.formats.entries import Entries, problem_facts
from coir.formats.exported_plist import has_entries
from coir.scene.actions.action import Action, Call, Delay, Parallel, Repeat
from coir.scene.actions.switches import Animate

if TYPE_CHECKING:
    from coir.events import EventSystem
    from coir.scene.nodes.node import Node

Animations = Entries[str, Animation]


@dataclass(frozen=True, slots=True)
class FrameNotice:
    """An animation has reached a frame that has a notification in its file."""

    animation: str
    frame: int
    info: Mapping[str, Any]


class AnimationManager(ResourceManager[Animations]):
    """Frames are looked up in the atlases that the file names, or else in those beside it.

    A frame that is in none of them keeps its bare name.
    """

    unused_bytes = 1 << 20

    def read(self, name: str) -> Animations:
        assets = self.assets
        file = read_plist_animations(assets.file(name))
        full: dict[str, str] = {}

        def add_frames(atlas: str) -> None:
            found = read_atlas(assets.variant_file(atlas)[0])
            for frame in found.frame_names:
                full.setdefault(frame, f"{atlas}#{frame}")

        atlases = Entries[str, None]()
        for written in file.atlases:
            with atlases.reading(written):
                add_frames(referred_to(assets, name, written))
        if not file.atlases:
            for neighbour in assets.names(assets.beside(name, "*.plist")):
                with suppress(AssetError):  # Not every plist is an atlas.
                    add_frames(unmarked(neighbour))
        animations = file.animations
        for key, animation in list(animations.items()):
            animations[key] = animation._replace(
                frames=tuple(full.get(each, each) for each in animation.frames)
            )
            if atlases.bad and any(frame not in full for frame in animation.frames):
                written, error = next(iter(atlases.bad.items()))
                cause = f"The animation {key!r} needs the atlas {written!r}: {error.cause}"
                animations.mark_bad(key, AssetError(cause, error.remedy, path=assets.file(name)))
        return animations

    def needs(self, data: Animations) -> list[str]:
        parts = (split_frame(frame) for animation in data.values() for frame in animation.frames)
        return list(dict.fromkeys(atlas for atlas, frame in parts if frame))

    def weigh(self, item: Animations) -> int:
        return sum(len(frame) for animation in item.values() for frame in animation.frames)


def as_action(name: str, animation: Animation, frame_time: float | None, events: EventSystem) -> Action:
    times = animation.times if frame_time is None else (frame_time,) * len(animation.frames)
    action: Action = Animate(animation.frames, times, restore=animation.restore)
    if notices := [
        Delay(sum(times[:frame])) + Call(events.emit, FrameNotice(name, frame, info))
        for frame, info in animation.notices
    ]:
        action = Parallel(action, *notices)
    return action if animation.loops == 1 else Repeat(action, animation.loops)


def describe(animations: Animations) -> dict[str, Any]:
    return {name: {"frame_count": len(a.frames), "delay": a.delay} for name, a in animations.items() if name}


def is_animation_file(path: AssetFile) -> bool:
    if path.suffix.lower() != ".plist":
        return False
    text = head(path, 1 << 18).replace(b"\0", b"")
    key = rb"animations" if text.startswith(b"bplist") else rb">animations</key>\s*<dict"
    return (
        b"delay" in text and re.search(key, text) is not None and has_entries(path, "animations", {"frames"})
    )


def _facts(assets: Assets, name: str) -> dict[str, Any]:
    file = read_plist_animations(assets.file(name))
    return {"format": file.format, "animations": describe(file.animations)} | problem_facts(
        file.animations.bad.values()
    )


def _preview(host: PreviewHost, name: str) -> Node:
    from coir.db.managers.contact_sheet import contact_sheet

    playable, animations = {}, host.db.get(AnimationManager).acquire(name)
    for problem in animations.bad.values():
        host.db.log.warning(str(problem))
    for key, animation in animations.items():
        if animation.frames and all(split_frame(frame)[1] for frame in animation.frames):
            playable[key] = animation
        else:
            host.db.log.warning("animation left out, since no atlas has all its frames", animation=key)
    root, sprites = contact_sheet(host, {key: animation.frames[0] for key, animation in playable.items()})
    for sprite, animation in zip(sprites, playable.values(), strict=True):
        sprite.run(Animate(animation.frames, animation.times).forever())
    return root


KIND = AssetKind("animation", (".plist",), is_animation_file, AnimationManager, _facts, _preview)
