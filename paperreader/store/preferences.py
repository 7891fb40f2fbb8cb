"""What the user chose last time: the theme, the style, past searches and linked files."""

import json
from typing import Any

from paperreader.store.database import Database

# Whether papers have come that the reader has yet to rank for the user.
NEWS = "news"


class Preferences:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, name: str, default: Any = None) -> Any:
        text = self._database.value("SELECT value FROM preferences WHERE name = ?", (name,))
        return default if text is None else json.loads(text)

    def recalled(self, name: str, default: Any) -> Any:
        """Something that was worked out before, and is of no use in another library."""
        text = self._database.value("SELECT value FROM meta WHERE name = ?", (name,))
        return default if text is None else json.loads(text)

    def remember(self, name: str, value: object) -> None:
        self._database.all("INSERT OR REPLACE INTO meta VALUES (?, ?)", (name, json.dumps(value)))

    def set(self, name: str, value: object) -> None:
        sql = "INSERT OR REPLACE INTO preferences VALUES (?, ?)"
        self._database.all(sql, (name, json.dumps(value)))
