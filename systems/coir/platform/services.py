"""What a game asks of the machine that it runs on."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from coir.core.declaration import Declaration
from coir.core.inbox import Inbox
from coir.core.kinds import STRING
from coir.platform.window import Window


class Platform:
    """`engine.platform`. Its folders are created by whatever first writes to them."""

    def __init__(
        self,
        window: Window,
        user_dir: Path | None,
        inbox: Inbox,
        read_locale: Callable[[], str] = lambda: "en",
    ) -> None:
        self.user_dir = user_dir
        """The folder for saves and logs. It is None if the engine has neither a project nor a folder."""
        self.focused = True
        self.in_background = False
        self._window, self._ask, self._read_locale = window, inbox.ask, read_locale

    @property
    def cache_dir(self) -> Path | None:
        """The folder for files that the game can make again."""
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
        return self._ask("locale", str, self._read_locale)

    @property
    def now(self) -> datetime:
        """The local date and time. Unlike `datetime.now()`, it is the same again in a replay."""
        return datetime.fromisoformat(self._ask("now", str, lambda: datetime.now().astimezone().isoformat()))
