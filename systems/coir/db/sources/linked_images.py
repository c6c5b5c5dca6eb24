"""Finds the image that an exported atlas, font or particle file refers to."""

from contextlib import suppress
from pathlib import PureWindowsPath

from coir.core.errors import AssetError
from coir.db.sources.assets import Assets, marked_like


def referred_to(assets: Assets, name: str, written: str) -> str:
    """The asset that the file `name` means by `written`.

    Some editors write a path on the artist's computer, so the fallback is that file name beside `name`.
    """
    with suppress(AssetError):
        if assets.exists(assets.variant(exact := assets.beside(name, written))[0]):
            return exact
    return assets.beside(name, PureWindowsPath(written).name)


def texture_for(assets: Assets, name: str, written: str) -> str:
    """The same, with the density of `name`. As in cocos2d, `a-hd.fnt` may call `a-hd.png` `a.png`."""
    named = referred_to(assets, name, written)
    return dense if assets.exists(dense := marked_like(named, name)) else named
