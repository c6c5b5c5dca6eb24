"""Asks Linux, Windows or macOS for the player's language and data folder."""

import locale
import os
import re
import sys
from contextlib import suppress
from pathlib import Path

_LOCALE_NAME_MAX_LENGTH = 85


def default_user_dir(app_id: str) -> Path:
    import platformdirs

    return platformdirs.user_data_path(app_id, appauthor=False)


def system_locale() -> str:
    named = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, named), None) or _desktop_language() or "C"
    language = re.sub(r"\.[^@]*", "", name)  # Drops the encoding, and keeps a script such as @latin.
    return "en" if language in ("C", "POSIX") else language


def _desktop_language() -> str | None:
    """A program that Windows or the Finder starts has no language in its environment variables."""
    if sys.platform == "win32":
        import ctypes

        kernel32, name = ctypes.windll.kernel32, ctypes.create_unicode_buffer(_LOCALE_NAME_MAX_LENGTH)
        kernel32.LCIDToLocaleName(kernel32.GetUserDefaultUILanguage(), name, len(name), 0)
        return name.value.replace("-", "_")
    if sys.platform == "darwin":
        import plistlib

        with suppress(OSError, ValueError, LookupError):
            settings = (Path.home() / "Library/Preferences/.GlobalPreferences.plist").read_bytes()
            return str(plistlib.loads(settings)["AppleLanguages"][0]).replace("-", "_")
    return locale.getlocale()[0]
