"""Finds the picture that an exported file names."""

from contextlib import suppress
from pathlib import PureWindowsPath

from coir.core.errors import AssetError
from coir.db.sources.assets import Assets, marked_like


def referred_to(assets: Assets, name: str, written: str) -> str:
    """Some editors write a path on the artist's computer, while the picture is shipped beside the file."""
    with suppress(AssetError):
        if assets.exists(assets.variant(exact := assets.beside(name, written))[0]):
            return exact
    return assets.beside(name, PureWindowsPath(written).name)


def texture_for(assets: Assets, name: str, written: str) -> str:
    """For a file that measures its picture in pixels. As in cocos2d, `a-hd.fnt` may call its page `a.png`."""
    named = referred_to(assets, name, written)
    return dense if assets.exists(dense := marked_like(named, name)) else named
