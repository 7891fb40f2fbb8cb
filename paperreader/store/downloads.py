"""What is kept of downloads apart from papers: reviews, and the tags that spare a second one."""

import json
from collections.abc import Sequence

from paperreader.domain.reviews import Post
from paperreader.store.database import Database, as_json


def saved_reviews(database: Database, row: int) -> list[Post] | None:
    sql = "SELECT thread FROM aliases JOIN reviews ON forum = alias WHERE row = ?"
    text = database.value(sql, (row,))
    return None if text is None else [Post(**post) for post in json.loads(text)]


def save_reviews(database: Database, forum: str, thread: Sequence[Post]) -> None:
    posts = as_json([post._asdict() for post in thread])
    database.all("INSERT OR REPLACE INTO reviews VALUES (?, ?)", (forum, posts))


def saved_etags(database: Database) -> dict[str, str]:
    return dict(database.all("SELECT url, etag FROM etags"))
