"""OpenReview: any venue, papers by their ids, reviews and PDFs."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from urllib.parse import urlencode

from paperreader.domain.records import Batch, Entry, Record, Skip, Trust
from paperreader.domain.reference import UNPUBLISHED
from paperreader.domain.venues import edition_named, read_placement
from paperreader.formats.services.openreview_notes import Note, content_of, is_note, read_note
from paperreader.sources.failures import NotFoundError
from paperreader.sources.openreview_session import APIS, OpenReviewSession, object_in
from paperreader.sources.source import Context, Source
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted
from paperreader.text.identifiers import Kind, forum_url

PAGE = 1000
_MOST_NOTES = 200_000
# The limit is about 100 requests in half an hour, so only a few papers get one each.
_ASKED_SINGLY, _BATCH = 5, 100
_WITH_DECISION = "directReplies"


class OpenReview(Source):
    """Downloads from both versions of OpenReview's API."""

    title, trust, id_kind = "OpenReview", Trust.CONFERENCE, Kind.OPENREVIEW

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._session = OpenReviewSession(context.login, context.progress)

    @staticmethod
    def offers(name: str) -> bool:
        return "/" in name and "arxiv.org/" not in name

    def download(self, name: str) -> Batch:
        """Download the accepted papers, unless the id names others, like …/Rejected_Submission."""
        venue_id = _venue_id(name)
        asking = f"Downloading {venue_id}", f"https://openreview.net/group?id={venue_id}"
        notes = self._from_either_api(*asking, **{"content.venueid": venue_id}) or self._pages(
            1, *asking, invitation=f"{venue_id}/-/Blind_Submission", details=_WITH_DECISION
        )  # ICLR 2018 to 2020 have no venueid.
        entries = [read_note(note, f"note {note['id']}") for note in notes]
        asked = read_placement(venue_id)
        if not asked.decision:
            entries = [entry for entry in entries if _is_accepted(entry, asked.track)]
        if not entries:
            raise PaperReaderError(
                f"OpenReview has no accepted papers under {venue_id!r}. They may not be public "
                "yet; the id is what follows group?id= in the venue's address."
            )
        if left_out := len(notes) - len(entries):
            self.progress.note(f"Left out {counted(left_out, 'submission')} not accepted.")
        return Batch(f"openreview:{venue_id}", self.trust, entries)

    def look_up(self, ids: Sequence[str]) -> Iterator[tuple[str, Entry]]:
        label = f"Asking OpenReview for {counted(len(ids), 'paper')}"
        size = 1 if len(ids) <= _ASKED_SINGLY else _BATCH
        for start in range(0, len(ids), size):
            wanted = list(ids[start : start + size])
            for api in APIS:
                for note in self._by_ids(api, wanted, label):
                    wanted.remove(note["id"])
                    yield note["id"], read_note(note, note["id"])
            yield from ((id, Skip(id, "OpenReview shows no such paper")) for id in wanted)

    def forum(self, paper_id: str) -> list[Note]:
        """Return a paper's note with all its reviews and replies."""
        return self._from_either_api("Fetching the reviews", forum_url(paper_id), forum=paper_id)

    def pdf(self, paper_id: str, label: str) -> bytes:
        link = f"https://openreview.net/pdf?id={paper_id}"

        def from_api(api: int) -> bytes:
            with self._session.reply(api, f"/pdf?id={paper_id}", label, link) as reply:
                return reply.start(reply.file.size)

        with suppress(NotFoundError):
            return from_api(2)
        return from_api(1)

    def _by_ids(self, api: int, ids: Sequence[str], label: str) -> list[Note]:
        if not ids:
            return []
        query = {"id": ids[0], "details": _WITH_DECISION if api == 1 else None}
        path, body = ("/notes/search", {"ids": ids}) if ids[1:] else (_path(query), None)
        listed = self._notes(api, path, label, forum_url(ids[0]), body)
        notes = {note["id"]: note for note in listed}
        found = [notes[id] for id in ids if id in notes]
        if api == 2 or not ids[1:]:
            return found
        # A batch comes without the replies, and some years' decisions are only there.
        return [self._with_decision(note, label) for note in found]

    def _with_decision(self, note: Note, label: str) -> Note:
        again = [] if content_of(note).get("venue") else self._by_ids(1, [note["id"]], label)
        return again[0] if again else note

    def _from_either_api(self, label: str, page: str, **query: object) -> list[Note]:
        return self._pages(2, label, page, **query) or self._pages(1, label, page, **query)

    def _pages(self, api: int, label: str, page: str, **query: object) -> list[Note]:
        notes: dict[str, Note] = {}
        after = None
        while len(notes) < _MOST_NOTES:
            path = _path({**query, "sort": "id", "limit": PAGE, "after": after})
            found = self._notes(api, path, f"{label}: {len(notes):,}" if notes else label, page)
            known = len(notes)
            notes |= {note["id"]: note for note in found}
            if len(found) < PAGE:
                return list(notes.values())
            if len(notes) == known:
                break
            after = found[-1]["id"]
        raise PaperReaderError("OpenReview's list of notes does not end. Try again later.")

    def _notes(self, api: int, path: str, label: str, page: str, body: object = None) -> list[Note]:
        try:
            with self._session.reply(api, path, label, page, body) as reply:
                notes = object_in(reply).get("notes")
        except NotFoundError:
            return []
        if not isinstance(notes, list):
            raise PaperReaderError(f"No usable answer from OpenReview. Try later, or open {page}")
        notes = [note for note in notes if isinstance(note, dict) and is_note(note)]
        return [note for note in notes if isinstance(note["id"], str)]


def _path(query: Mapping[str, object]) -> str:
    return f"/notes?{urlencode({name: value for name, value in query.items() if value})}"


def _venue_id(name: str) -> str:
    if "group?id=" in name:
        return name.partition("group?id=")[2].partition("#")[0].partition("&")[0]
    if "/" in name or name.upper() == "TMLR":
        return name.strip()
    venue, year = edition_named(name)
    if not venue.openreview:
        raise PaperReaderError(
            f"{venue.short}'s id at OpenReview is not known. If it has one, give what follows "
            "group?id= in its address."
        )
    is_lower = venue.short == "ICLR" and year <= 2017
    return f"{venue.openreview}/{year}/{'conference' if is_lower else 'Conference'}"


def _is_accepted(entry: Entry, track: str | None) -> bool:
    """Whether a paper was accepted. API 1 also lists those rejected or sent to a workshop."""
    if not isinstance(entry, Record):
        return True
    paper = entry.paper
    is_sent_on = paper.track == "workshop" != track and not paper.decision
    return paper.decision not in UNPUBLISHED and not is_sent_on
