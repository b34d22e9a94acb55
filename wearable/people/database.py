"""Transactions on the store's file, whatever state the file and its disk are in."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wearable.errors import WearableError
from wearable.people import schema

PATIENCE = 30.0  # seconds to wait for another process's transaction

_DAMAGE = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_CAUSES = {
    sqlite3.SQLITE_BUSY: "another program is holding it; try again",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_READONLY: "it is read-only",
    sqlite3.SQLITE_CANTOPEN: "permission is denied, or the disk is full or read-only",
    sqlite3.SQLITE_IOERR: "the disk is full or failing",
}


class StoreDamaged(WearableError):
    """The file is not a whole store."""


class Unwritable(WearableError):
    """The store could not be changed, and is as it was."""


class Database:
    """One connection, shared between threads, that follows the file if it is replaced.

    The journal is SQLite's default rollback journal. Unlike a write-ahead log, it lets a full or
    read-only disk be read, and it is gone after each commit, along with any erased person.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._db: sqlite3.Connection | None = None
        self._inode: int | None = None  # None while an empty store in memory stands in for the file

    def close(self) -> None:
        with self._lock:
            if self._db:
                self._db.close()
            self._db = None

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing. A transaction opened within another is part of it."""
        with self._lock:
            if self._db and self._db.in_transaction:
                yield self._db
                return
            try:
                with self._connection(write) as db:
                    db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                    yield db
            except (sqlite3.OperationalError, sqlite3.DatabaseError, OSError) as error:
                raise self._explained(error, write) from error

    def _connection(self, write: bool) -> sqlite3.Connection:
        inode = self.path.stat().st_ino if self.path.exists() else None
        if self._db and inode == self._inode and (inode is not None or not write):
            return self._db
        self.close()
        if write and inode is None:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            # SQLite gives its journal the mode of this file. Closing a descriptor drops the
            # process's locks on the file, so this must never open one that exists.
            try:
                os.close(os.open(self.path, os.O_CREAT | os.O_EXCL, 0o600))
            except FileExistsError:
                pass
            inode = self.path.stat().st_ino
        if inode is not None:
            self._db, self._inode = connect(self.path), inode
            try:
                if self._is_ready(self._db, write):
                    return self._db
            except BaseException:
                self.close()
                raise
            self.close()
        self._db, self._inode = connect(":memory:"), None
        schema.create(self._db)
        return self._db

    def _is_ready(self, db: sqlite3.Connection, write: bool) -> bool:
        """Whether the file holds a store. Only a write turns a blank file into one."""
        blank = schema.is_blank(db)
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > schema.FORMAT:
            raise WearableError(
                f"{self.path}: this store is from a newer release (format {version}); "
                "upgrade wearable to open it"
            )
        db.execute("PRAGMA synchronous = EXTRA")  # a commit is the journal's removal: sync that too
        if blank:
            if write:
                schema.create(db)
            return write
        if db.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION:
            raise StoreDamaged(f"{self.path}: the store is damaged")
        return True

    def _explained(self, error: Exception, write: bool) -> WearableError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in _DAMAGE or str(error).startswith(("Could not decode", "no such", "unsupported")):
            return StoreDamaged(f"{self.path}: the store is damaged")
        cause = _CAUSES.get(code) or getattr(error, "strerror", None) or error
        if write:
            return Unwritable(f"{self.path}: cannot save: {cause}")
        return WearableError(f"{self.path}: cannot read: {cause}")


def connect(path: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(path, PATIENCE, isolation_level=None, check_same_thread=False)
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("PRAGMA secure_delete = ON")
    db.execute(
        "PRAGMA temp_store = MEMORY"
    )  # nothing private goes to the system's temporary folder
    return db
