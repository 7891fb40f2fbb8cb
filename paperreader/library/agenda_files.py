"""Writing an agenda as a calendar or a page."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from paperreader.cite import calendar
from paperreader.cite.handout.contents import AGENDA_TITLE, by_agenda
from paperreader.cite.handout.writers import opening, page
from paperreader.cite.sharing import Policy, Sharing
from paperreader.domain.agenda import Stop
from paperreader.domain.paper import Paper
from paperreader.domain.privacy import Private
from paperreader.library.finding.views import Views
from paperreader.library.outputs import start_of
from paperreader.library.workspace import Workspace
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted
from paperreader.text.identifiers import Kind


class _Written(NamedTuple):
    pieces: Iterable[bytes]
    # For the message: what it has, such as "3 events", and a sentence on what it lacks.
    contents: str
    remark: str = ""


class AgendaFormat(NamedTuple):
    """One kind of file that an agenda can be written as."""

    label: str
    write: Callable[[Views, Sequence[Stop], Mapping[int, Paper]], _Written]
    policy: Policy
    # A file that has this near its start is an earlier agenda, and is replaced without --force.
    sign: str


def write_agenda(
    workspace: Workspace,
    stops: Sequence[Stop],
    kind: AgendaFormat,
    path: Path,
    overwrite: bool,
    sharing: Sharing,
) -> str:
    """Write the user's own stops, without the suggestions. Returns what to tell the user."""
    whole = workspace.views.by_row(stop.row for stop in stops if not stop.is_suggestion)
    papers = {row: sharing.filtered(paper, kind.policy) for row, paper in whole.items()}
    written = kind.write(workspace.views, [stop for stop in stops if stop.row in papers], papers)
    is_earlier_agenda = kind.sign.encode() in start_of(path)[:1000]
    workspace.writing.outputs.write(path, written.pieces, overwrite or is_earlier_agenda)
    workspace.writing.citations.keep_handed_out(list(papers))
    return f"Wrote {written.contents} to {path}. {written.remark}".strip()


def _calendar(views: Views, stops: Sequence[Stop], papers: Mapping[int, Paper]) -> _Written:
    ids = {row: _lasting_id(views, row) or paper.id for row, paper in papers.items()}
    if not (events := list(calendar.events(stops, papers, ids))):
        raise PaperReaderError("None of those papers has a time, so no calendar was written.")
    untimed = papers.keys() - {stop.row for stop in stops if calendar.is_timed(stop)}
    remark = f"Left out, with no time: {counted(len(untimed), 'paper')}." if untimed else ""
    return _Written([calendar.calendar(events)], counted(len(events), "event"), remark)


def _page(_views: Views, stops: Sequence[Stop], papers: Mapping[int, Paper]) -> _Written:
    return _Written(map(str.encode, page(by_agenda(stops, papers))), counted(len(papers), "paper"))


def _lasting_id(views: Views, row: int) -> str:
    """That of a paper which had no public one at first, and may have had one since."""
    kind, alias = views.aliases(row)[-1]
    return alias if kind > Kind.ARXIV else ""


AGENDA_FORMATS = {
    ".ics": AgendaFormat(
        "The agenda, as a calendar", _calendar, Policy(Private.NOTES), calendar.PRODUCT
    ),
    ".html": AgendaFormat(
        "The agenda, as a page for a phone",
        _page,
        Policy(Private.NOTES | Private.HIGHLIGHTS),
        opening(AGENDA_TITLE),
    ),
}
