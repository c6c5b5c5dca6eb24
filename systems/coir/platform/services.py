"""What a game asks of the machine that it runs on."""

import locale
import os
import re
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from coir.core.declaration import Declaration
from coir.core.inbox import Inbox
from coir.core.kinds import STRING
from coir.platform.window import Window

_LOCALE_NAME_MAX_LENGTH = 85


def default_user_dir(app_id: str) -> Path:
    import platformdirs

    return platformdirs.user_data_path(app_id, appauthor=False)


class Platform:
    """`engine.platform`. Folders are named here and made by whoever first writes to them."""

    def __init__(self, window: Window, user_dir: Path | None, inbox: Inbox) -> None:
        self.user_dir = user_dir
        """For saves and logs. None for an engine that was given neither a project nor a folder."""
        self.focused = True
        self.in_background = False
        self._window, self._ask = window, inbox.ask

    @property
    def cache_dir(self) -> Path | None:
        """For files that the game can make again."""
        return self.user_dir and self.user_dir / "cache"

    @property
    def clipboard(self) -> str:
        """The system's clipboard. A headless engine has one of its own."""
        return self._ask("clipboard", str, self._window.read_clipboard)

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        self._window.write_clipboard(Declaration(STRING, "").check("clipboard", text))

    @property
    def locale(self) -> str:
        """The player's language, such as "de_DE"; "en" if none is set."""
        return self._ask("locale", str, _system_locale)

    @property
    def now(self) -> datetime:
        """The local date and time. Unlike `datetime.now()`, it is the same again in a replay."""
        return datetime.fromisoformat(self._ask("now", str, lambda: datetime.now().astimezone().isoformat()))


def _system_locale() -> str:
    named = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    name = next(filter(None, named), None) or _desktop_language() or "C"
    language = re.sub(r"\.[^@]*", "", name)  # The encoding goes, and a script such as @latin stays.
    return "en" if language in ("C", "POSIX") else language


def _desktop_language() -> str | None:
    """A program that Windows or the Finder starts is told none by its environment."""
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
