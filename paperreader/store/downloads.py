"""What is kept of downloads besides their papers: reviews, and the tags of HTTP caches."""

import json
from collections.abc import Mapping, Sequence

from paperreader.domain.records import Post
from paperreader.store.database import Database, as_json


class Downloads:
    """The tables of reviews and of ETags. Both can be fetched again, so they are not logged."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def reviews(self, row: int) -> list[Post] | None:
        """Return a paper's reviews, or None if they have never been fetched."""
        sql = "SELECT thread FROM aliases JOIN reviews ON forum = alias WHERE row = ?"
        text = self._database.value(sql, (row,))
        return None if text is None else [Post(**post) for post in json.loads(text)]

    def save_reviews(self, forum: str, thread: Sequence[Post]) -> None:
        posts = as_json([post._asdict() for post in thread])
        self._database.all("INSERT OR REPLACE INTO reviews VALUES (?, ?)", (forum, posts))

    def etags(self) -> dict[str, str]:
        """Return the ETag of the last download from each URL."""
        return dict(self._database.all("SELECT url, etag FROM etags"))

    def save_etags(self, etags: Mapping[str, str]) -> None:
        self._database.each("INSERT OR REPLACE INTO etags VALUES (?, ?)", etags.items())

    def forget_etags(self) -> None:
        """Call this when papers go. Otherwise the next download is told that nothing is new."""
        self._database.all("DELETE FROM etags")
