"""What is stored beside the log: the user's settings and searches, reviews, and download tags."""

import json
from collections.abc import Sequence
from typing import Any

from paperreader.domain.records import Post
from paperreader.store.database import Database, as_json

# Whether papers have come that the reader has yet to rank for the user.
NEWS = "news"
# The categories of the inbox.
FOLLOWED = "followed"
# The linked .bib files and vaults: for each path, the query that it follows.
BIB_FILES, VAULTS = "bib_files", "vaults"
# The random names with which the user's own libraries sign what they write in those.
SIGNATURES = "signatures"
# In meta: the paths that were linked under format 3, which kept no record of what it wrote.
UNCLAIMED_LINKS = "unclaimed-links"
# In meta: the shared folder, and this device's name in it.
PAIRING = "pairing"
MOST_SEARCHES = 100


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


def saved_reviews(database: Database, row: int) -> list[Post] | None:
    sql = "SELECT thread FROM aliases JOIN reviews ON forum = alias WHERE row = ?"
    text = database.value(sql, (row,))
    return None if text is None else [Post(**post) for post in json.loads(text)]


def save_reviews(database: Database, forum: str, thread: Sequence[Post]) -> None:
    posts = as_json([post._asdict() for post in thread])
    database.all("INSERT OR REPLACE INTO reviews VALUES (?, ?)", (forum, posts))


def saved_etags(database: Database) -> dict[str, str]:
    return dict(database.all("SELECT url, etag FROM etags"))
