"""Taking away the slots of papers that have left a conference's programme."""

from collections.abc import Container

from paperreader.domain.events import UNSCHEDULED
from paperreader.domain.paper import Paper
from paperreader.domain.records import Record, Trust
from paperreader.store.database import Database
from paperreader.store.facts import SourcedPaper
from paperreader.store.filing import Filing
from paperreader.store.matching.identity import Identity
from paperreader.store.papers import Papers
from paperreader.store.records import Records, StoredRecord, body_of


def left_out(database: Database, origin: str, listed: Container[int]) -> list[int]:
    """The rows that this origin gave before and not now, and that still have a slot."""
    sql = "SELECT DISTINCT row FROM records WHERE origin = ?"
    rows = [row for (row,) in database.all(sql, (origin,)) if row not in listed]
    return [row for row, paper in Papers(database).each(rows) if paper.slots]


def drop_slots(database: Database, filing: Filing, row: int, origin: str, number: int) -> None:
    """As a record of import `number`, so that it can be taken back."""
    paper, trust = Paper(talks=(UNSCHEDULED,), posters=(UNSCHEDULED,)), Trust.CONFERENCE
    filing.store(SourcedPaper.of(paper, trust), Identity((), None, None, (), ()), [row])
    Records(database).add(row, StoredRecord(trust, origin, body_of(Record(paper))), number)
