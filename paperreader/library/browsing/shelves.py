"""The lists that a user comes back to: saved searches, and each tag as a project."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from paperreader.domain.choices import clause
from paperreader.domain.marks import UNMARKED, Marks, rows_by_tag
from paperreader.library.views import View, Views


class Shelf(NamedTuple):
    label: str
    view: View
    papers: int
    unread: int


class Shelves(NamedTuple):
    searches: list[Shelf]
    projects: list[Shelf]


def shelves(views: Views, marks: Mapping[int, Marks], saved: Sequence[str]) -> Shelves:
    def shelf(label: str, query: str, rows: Sequence[int]) -> Shelf:
        own = [marks.get(row, UNMARKED) for row in rows]
        return Shelf(label, View(query=query), len(own), sum(not one.read for one in own))

    shown = {row: one for row, one in marks.items() if not one.dismissed}
    return Shelves(
        [shelf(query, query, views.results(View(query=query), True).rows) for query in saved],
        [shelf(f"#{tag}", project_query(tag), rows) for tag, rows in rows_by_tag(shown).items()],
    )


def project_query(tag: str) -> str:
    return clause("tag", tag)
