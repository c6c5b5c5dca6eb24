"""Accounts and best scores, in SQLite. Neither a password nor a token is stored as it is."""

import hashlib
import secrets
import sqlite3
from pathlib import Path

from coir import CoirError

from ..client.messages import Rank

VERSION = 1
TOKENS_KEPT = 10
"""For each account: so many devices can be logged in at once."""

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS accounts (
    key TEXT PRIMARY KEY, name TEXT NOT NULL, salt BLOB NOT NULL, hash BLOB NOT NULL, best INTEGER DEFAULT 0
);
CREATE TABLE IF NOT EXISTS tokens (digest BLOB PRIMARY KEY, key TEXT NOT NULL);
PRAGMA user_version = {VERSION};
"""


def hash_password(password: str, salt: bytes) -> bytes:
    """Slow on purpose, so it belongs on a worker."""
    return hashlib.scrypt(password.encode(), salt=salt, n=2**15, r=8, p=3, maxmem=64 << 20)


class Accounts:
    """Names that differ only in letter case are one account."""

    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path, isolation_level=None)
        if self._db.execute("PRAGMA user_version").fetchone()[0] > VERSION:
            self.close()
            raise CoirError("The accounts were stored by a newer server", "Run that one.", path=path)
        self._db.executescript(_SCHEMA)

    def close(self) -> None:
        self._db.close()

    def salt_of(self, name: str) -> bytes:
        """A fresh one for an unknown name, whose login then takes as long as any other."""
        found = self._db.execute("SELECT salt FROM accounts WHERE key = ?", [name.casefold()]).fetchone()
        return bytes(found[0]) if found else secrets.token_bytes(16)

    def create(self, name: str, salt: bytes, hashed: bytes) -> bool:
        """False if the name is taken."""
        insert = "INSERT OR IGNORE INTO accounts (key, name, salt, hash) VALUES (?, ?, ?, ?)"
        return self._db.execute(insert, [name.casefold(), name, salt, hashed]).rowcount == 1

    def log_in(self, name: str, hashed: bytes) -> str | None:
        """A new token, if the hash is right."""
        key = name.casefold()
        found = self._db.execute("SELECT hash FROM accounts WHERE key = ?", [key]).fetchone()
        if not (found and secrets.compare_digest(found[0], hashed)):
            return None
        token = secrets.token_urlsafe()
        self._db.execute("INSERT INTO tokens VALUES (?, ?)", [_digest(token), key])
        oldest = "SELECT rowid FROM tokens WHERE key = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?"
        self._db.execute(f"DELETE FROM tokens WHERE rowid IN ({oldest})", [key, TOKENS_KEPT])
        return token

    def name_of(self, token: str) -> str | None:
        query = "SELECT name FROM accounts JOIN tokens USING (key) WHERE digest = ?"
        found = self._db.execute(query, [_digest(token)]).fetchone()
        return str(found[0]) if found else None

    def record(self, name: str, points: int) -> None:
        self._db.execute("UPDATE accounts SET best = max(best, ?) WHERE key = ?", [points, name.casefold()])

    def leaders(self) -> list[Rank]:
        query = "SELECT name, best FROM accounts WHERE best > 0 ORDER BY best DESC, key LIMIT 100"
        return [Rank(*row) for row in self._db.execute(query)]


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode()).digest()
