"""Small values that are stored beside the log: the user's choices, and the program's own memos."""

import json
from copy import deepcopy
from typing import Any, ClassVar, Generic, TypeVar

from paperreader.store.database import Database

T = TypeVar("T")
MOST_SEARCHES = 100


class Preference(Generic[T]):
    """The name, type and default of something that the user has chosen. Backups include it."""

    table: ClassVar[str] = "preferences"

    def __init__(self, name: str, default: T) -> None:
        self.name = name
        self.default = default


class Memo(Preference[T]):
    """The same for something that the program has worked out, which no other library needs."""

    table = "meta"


STYLE = Preference("style", "bibtex")
THEME = Preference("theme", "")
ONE_LINE = Preference("one_line", False)
TRANSLATIONS = Preference("translations", True)
PAST_SEARCHES = Preference[list[str]]("history", [])
SAVED_SEARCHES = Preference[list[str]]("saved_searches", [])
# The categories of the inbox.
FOLLOWED = Preference[list[str]]("followed", [])
# For each linked path, the query that it follows.
BIB_FILES = Preference[dict[str, str]]("bib_files", {})
VAULTS = Preference[dict[str, str]]("vaults", {})
# For a linked .bib file, the main files of the manuscripts that it follows too.
DRAFTS = Preference[dict[str, list[str]]]("drafts", {})
# The random names with which the user's own libraries sign what they write in linked files.
SIGNATURES = Preference[list[str]]("signatures", [])
# Backups and paired devices carry these two groups over: single choices, and lists to be joined.
CHOICES: tuple[Preference[Any], ...] = (STYLE, THEME, ONE_LINE, TRANSLATIONS)
LISTS = (SAVED_SEARCHES, FOLLOWED, SIGNATURES)

# Whether papers have come that the reader has yet to rank for the user.
NEWS = Memo("news", False)
# The paths that were linked under format 3, which kept no record of what it wrote.
UNCLAIMED_LINKS = Memo[list[str]]("unclaimed-links", [])
# For a .bib file that follows manuscripts, the stamp of each of their files when it was last read.
DRAFT_STAMPS = Memo[dict[str, dict[str, str | None]]]("draft-stamps", {})
# The shared folder, this device's name in it, and where the library was at the last exchange.
PAIRING = Memo[dict[str, str]]("pairing", {})
# The rows of papers whose changes from other devices kept regrouping when the limit was reached.
UNSETTLED = Memo[list[int]]("unsettled", [])


class Preferences:
    """Reads and writes preferences and memos."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: Preference[T]) -> T:
        """Return the stored value, or else the default."""
        value = self.stored(key)
        return deepcopy(key.default) if value is None else value

    def stored(self, key: Preference[T]) -> T | None:
        """Return the stored value, or None if it has never been set."""
        text = self._database.value(f"SELECT value FROM {key.table} WHERE name = ?", (key.name,))
        value: T | None = None if text is None else json.loads(text)
        return value

    def set(self, key: Preference[T], value: T) -> None:
        sql = f"INSERT OR REPLACE INTO {key.table} VALUES (?, ?)"
        self._database.all(sql, (key.name, json.dumps(value)))
