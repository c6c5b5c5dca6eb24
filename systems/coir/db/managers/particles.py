"""The manager of particle files."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from coir.core.asset_file import AssetFile
from coir.core.errors import AssetError
from coir.core.reading.files import head
from coir.db.kinds import AssetKind, PreviewHost
from coir.db.managers.base import ResourceManager
from coir.db.sources.assets import Assets
from coir.db.sources.linked_images import referred_to
from coir.formats.particles import ParticleFile, read_particles
from coir.scene.nodes.node import Node
from coir.scene.particles.emitter import Effect, Particles

_CLAIMED_BYTES = 16 << 20
"""How much of a file is searched for its keys, which may come after the embedded texture."""


class ParticleManager(ResourceManager[Effect]):
    unused_bytes = 4 << 20
    """Unused effects are kept, so that a frequent explosion is read once."""

    def read(self, name: str) -> ParticleFile:
        file = read_particles(self.assets.file(name))
        if file.texture or not file.texture_name:
            return file
        image = referred_to(self.assets, name, file.texture_name)
        return replace(file, settings={**file.settings, "image": image})

    def needs(self, data: ParticleFile) -> list[str]:
        return [data.settings["image"]] if "image" in data.settings else []

    def make(self, name: str, data: ParticleFile) -> Effect:
        return Effect(data.settings, data.texture and self.db.atlas.add(data.texture.pixels))

    def unload(self, item: Effect) -> None:
        if item.texture:
            self.db.atlas.remove(item.texture)

    def weigh(self, item: Effect) -> int:
        return 4096 + (item.texture.pixels.nbytes if item.texture else 0)


def _claims(path: AssetFile) -> bool:
    from coir.formats.exported_plist import read_exported_plist

    if b"maxparticles" not in head(path, _CLAIMED_BYTES).replace(b"\0", b"").lower():
        return False
    try:
        return any(str(key).lower() == "maxparticles" for key in read_exported_plist(path))
    except AssetError:
        return True


def _facts(assets: Assets, name: str) -> dict[str, Any]:
    file = read_particles(assets.file(name))
    texture = file.texture and {"format": file.texture.format, "size": list(file.texture.pixels.shape[1::-1])}
    shown = {key: file.settings[key] for key in ("mode", "blend", "rate", "life", "duration")}
    return {"max_particles": file.max_particles, **shown, "embedded_texture": texture}


def _preview(host: PreviewHost, name: str) -> Node:
    """The effect part of the way through its run. An effect that ends is restarted."""
    width, height = host.scene.size
    effect = Particles(name, parent=host.scene, position=(width / 2, height / 2), space="emitter")
    effect.on("finished", Particles.restart)
    longest = effect.life + effect.life_variance
    effect.skip(min(effect.duration, longest) / 2 + longest / 4 if effect.duration else longest)
    return effect


KIND = AssetKind("particle", (".plist",), _claims, ParticleManager, _facts, _preview)
