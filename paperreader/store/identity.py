"""What a record is looked up by: its public ids and its fingerprints."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from paperreader.domain.records import Record
from paperreader.store import fingerprints
from paperreader.text.identifiers import Kind, public_id

Alias = tuple[Kind, str]


class Identity(NamedTuple):
    """A record's ids and fingerprints."""

    ids: tuple[Alias, ...]
    title: int | None
    abstract: int | None
    sentences: tuple[int, ...]
    events: tuple[int, ...]

    @classmethod
    def of(cls, record: Record) -> "Identity":
        paper = record.paper
        ids = {public_id(text) for text in (paper.url, paper.pdf_url, paper.doi) if text}
        if paper.id:
            ids.add(public_id(paper.id) or (Kind.OPENREVIEW, paper.id))
        prints = record.abstract_prints or fingerprints.of_abstract(paper.source_abstract)
        if not (prints or paper.source_title):  # it is known by its authors, journal and page
            prints = (fingerprints.digest(f"reference:{paper.title}"),)
        return cls(
            ids=tuple(sorted(filter(None, ids))),
            title=fingerprints.of_title(paper.source_title) if paper.source_title else None,
            abstract=prints[0] if prints else None,
            sentences=prints[1:],
            events=tuple(map(fingerprints.of_event, record.events)),
        )

    def traces(self) -> list[str | int | None]:
        """Return what could make this record meet another paper. See `traces.py`."""
        return [self.title, self.abstract, *self.events, *(alias for _, alias in self.ids)]

    # Sentences matter only where one side has no title. An untitled paper files them negated too,
    # so a titled record looks up those alone and never wades through the field's stock phrases.
    def to_file(self) -> list[int]:
        """Return the fingerprints to store with this record's paper."""
        return self._prints(self.sentences, () if self.title else self.sentences)

    def to_look_up(self) -> list[int]:
        """Return the fingerprints by which to look for this record's paper."""
        return self._prints((), self.sentences) if self.title else self._prints(self.sentences, ())

    def _prints(self, plain: Iterable[int], negated: Iterable[int]) -> list[int]:
        wholes = filter(None, (self.title, self.abstract))
        return [*wholes, *self.events, *plain, *(-sentence for sentence in negated)]


def clashing_kinds(ours: Iterable[Alias], theirs: Collection[Alias]) -> set[Kind]:
    """Return the kinds of public id that both sides have, with different values."""
    shared_kinds = {alias[0] for alias in ours if alias in theirs}
    their_kinds = {kind for kind, _ in theirs} - shared_kinds
    return {kind for kind, _ in ours if kind in their_kinds and kind <= Kind.ARXIV}
