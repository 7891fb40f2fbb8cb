"""Writing an agenda as a calendar or a page, over an earlier one of ours. Each says what it did."""

from collections.abc import Sequence
from pathlib import Path

from paperreader.cite import calendar
from paperreader.cite.handout.contents import by_agenda
from paperreader.cite.handout.writers import opening, page
from paperreader.domain.agenda import Stop
from paperreader.library.views import Views
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.files import write_atomically
from paperreader.system.progress import counted
from paperreader.text.identifiers import Kind


def write_calendar(views: Views, stops: Sequence[Stop], path: Path, overwrite: bool) -> str:
    papers = views.by_row(stop.row for stop in stops if not stop.is_suggestion)
    stops = [stop for stop in stops if stop.row in papers]
    ids = {row: _lasting_id(views, row) or paper.id for row, paper in papers.items()}
    if not (events := list(calendar.events(stops, papers, ids))):
        raise PaperReaderError("None of those papers has a time, so no calendar was written.")
    is_ours = _has(path, calendar.PRODUCT.encode())
    write_atomically(path, [calendar.calendar(events)], overwrite or is_ours)
    untimed = papers.keys() - {stop.row for stop in stops if calendar.is_timed(stop)}
    rest = f" Left out, with no time: {counted(len(untimed), 'paper')}." if untimed else ""
    return f"Wrote {counted(len(events), 'event')} to {path}.{rest}"


def write_page(views: Views, stops: Sequence[Stop], path: Path, overwrite: bool) -> str:
    papers = views.by_row(stop.row for stop in stops if not stop.is_suggestion)
    handout = by_agenda([stop for stop in stops if stop.row in papers], papers)
    is_ours = _has(path, opening(handout.title).encode())
    write_atomically(path, map(str.encode, page(handout)), overwrite or is_ours)
    return f"Wrote {counted(len(papers), 'paper')} to {path}."


def _lasting_id(views: Views, row: int) -> str:
    """That of a paper which had no public one at first, and may have had one since."""
    kind, alias = views.aliases(row)[-1]
    return alias if kind > Kind.ARXIV else ""


def _has(path: Path, sign: bytes) -> bool:
    with explaining(f"read {path}"):
        if not path.is_file():
            return False
        with path.open("rb") as source:
            return sign in source.read(1000)
