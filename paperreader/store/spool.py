"""Records waiting on disk to be stored, so that memory does not grow with the size of an import."""

import pickle
from collections.abc import Iterator
from typing import IO, NamedTuple

from paperreader.domain.marks import UNMARKED
from paperreader.domain.records import Batch, Record, Trust
from paperreader.store.matching.fingerprints import digest
from paperreader.store.matching.identity import Identity


class Arrival(NamedTuple):
    record: Record
    identity: Identity
    origin: str
    trust: Trust
    # Tells whether its origin has given the very same before.
    digest: int

    @classmethod
    def of(cls, record: Record, batch: Batch) -> "Arrival":
        paper = record.paper
        content = repr((paper, record.events))
        if paper.source_reference or paper.marks != UNMARKED:
            content += repr((paper.source_reference, paper.marks))
        if paper.translated_title or paper.translated_abstract or paper.translated_tldr:
            content += repr((paper.translated_title, paper.translated_abstract))
            content += repr(paper.translated_tldr)
        if paper.talks or paper.posters:
            content += repr((paper.talks, paper.posters))
        trust = Trust.HEARSAY if record.is_hearsay else batch.trust
        return cls(record, Identity.of(record), batch.origin, trust, digest(content))

    @property
    def is_bare_abstract(self) -> bool:
        return bool(self.record.events) and not (self.identity.title or self.record.is_hearsay)


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._count = 0
        self.has_events = False

    def __len__(self) -> int:
        return self._count

    def append(self, arrival: Arrival) -> None:
        pickle.dump(arrival, self._file)
        self._count += 1
        self.has_events |= bool(arrival.record.events and arrival.identity.title)

    def __iter__(self) -> Iterator[Arrival]:
        """Bare abstracts come last, when their papers are in."""
        self._file.seek(0)
        last = []
        for _ in range(self._count):
            arrival: Arrival = pickle.load(self._file)
            if arrival.is_bare_abstract:
                last.append(arrival)
            else:
                yield arrival
        yield from last
