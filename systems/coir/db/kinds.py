"""The kinds of asset, each described once for groups, `coir inspect` and `coir preview`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, cast

from coir.core.asset_file import AssetFile
from coir.core.errors import UnknownNameError, suggest

if TYPE_CHECKING:
    import PIL.Image

    from coir.core.geometry import Rect
    from coir.db.managers.base import ResourceManager
    from coir.db.sources.assets import Assets
    from coir.db.system import DBSystem
    from coir.scene.nodes.node import Node

BUILT_IN = {
    "image": ("managers.images:KIND", "managers.images:ImageManager"),
    "i18n": ("managers.translations:KIND", None),
    "font": ("managers.fonts:KIND", "managers.fonts:BitmapFontManager"),
    "particle": ("managers.particles:KIND", "managers.particles:ParticleManager"),
    "animation": ("managers.animations:KIND", "managers.animations:AnimationManager"),
    "atlas": ("managers.atlases:KIND", "managers.atlases:AtlasManager"),
    "sound": ("managers.sounds:KIND", "managers.sounds:SoundManager"),
    "map": ("managers.maps:KIND", "managers.maps:MapManager"),
    "tileset": ("managers.tilesets:TILESET", None),
    "template": ("managers.tilesets:TEMPLATE", None),
    "table": ("tables.files:KIND", "tables.manager:TableManager"),
}
"""Each kind, and the manager that `db.get` knows by name. Their modules are imported at first use.

Files are matched in this order, so tables are last: they accept any JSON, XML or plist.
"""


class PreviewHost(Protocol):
    """What a preview needs in order to show an asset. An engine has all of it."""

    @property
    def db(self) -> DBSystem: ...

    @property
    def scene(self) -> Node: ...

    def screenshot(self, area: Rect, /) -> PIL.Image.Image: ...


class AssetKind(NamedTuple):
    name: str
    suffixes: tuple[str, ...]
    """In lower case, with the dot."""
    claims: Callable[[AssetFile], bool] = lambda file: True
    """Whether a file with one of those suffixes is of this kind. It may run on any thread."""
    manager: type[ResourceManager[Any]] | None = None
    """If it is None, an asset group skips files of this kind."""
    facts: Callable[[Assets, str], dict[str, Any]] = lambda assets, name: {}
    """What `coir inspect` prints, as plain JSON data."""
    preview: Callable[[PreviewHost, str], Node | PIL.Image.Image | None] | None = None
    """Shows the asset.

    A node under `host.scene` is fitted to the window, and `--out` writes a Pillow image as it is.
    """
    live_preview: Callable[[PreviewHost, str], Node] | None = None
    """Used instead of `preview` when the preview is shown in a window."""


class AssetKinds:
    """A game's own kinds are asked before the built-in ones."""

    def __init__(self) -> None:
        self._kinds: dict[str, AssetKind | str] = {
            name: f"coir.db.{kind}" for name, (kind, _) in BUILT_IN.items()
        }

    def add(self, kind: AssetKind) -> None:
        self._kinds = {kind.name: kind} | {name: k for name, k in self._kinds.items() if name != kind.name}

    def __getitem__(self, name: str) -> AssetKind:
        if name not in self._kinds:
            raise UnknownNameError(f"There is no kind of asset named {name!r}", suggest(name, self._kinds))
        if isinstance(kind := self._kinds[name], str):
            kind = self._kinds[name] = cast(AssetKind, resolve_name(kind))
        return kind

    def __iter__(self) -> Iterator[AssetKind]:
        return map(self.__getitem__, self._kinds)

    def of(self, file: AssetFile) -> AssetKind | None:
        name = file.name.lower()
        return next((kind for kind in self if name.endswith(kind.suffixes) and kind.claims(file)), None)
