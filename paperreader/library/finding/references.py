"""A paper's references as papers of the library, and what a project's papers cite most."""

from collections.abc import Collection, Iterable, Sequence

from paperreader.domain.citations import CitedWork
from paperreader.domain.document import Document
from paperreader.library.finding.indexer import Indexer
from paperreader.library.pdfs.documents import Documents
from paperreader.store import Store
from paperreader.store.matching.references import ReferenceMatcher
from paperreader.system.progress import Progress
from paperreader.text.bibliography import family_name, ids_in, title_in
from paperreader.text.folding import squeezed

_MOST_WORKS = 20
_MOST_CITING = 200


class References:
    def __init__(self, store: Store, documents: Documents, indexer: Indexer) -> None:
        self._matcher = ReferenceMatcher(store.papers)
        self._documents, self._indexer = documents, indexer

    def of_paper(self, row: int, progress: Progress) -> list[CitedWork]:
        """With its PDF downloaded first, if it is not here."""
        return list(self.of_document(self._documents.read(row, progress)).values())

    def of_document(self, document: Document) -> dict[int, CitedWork]:
        """By the number of each entry's block."""
        return {
            number: CitedWork(block.text, self._matcher.row_of(block.text))
            for number, block in enumerate(document.blocks)
            if block.kind == "reference"
        }

    def if_indexed(self, row: int) -> list[CitedWork]:
        entries = self._indexer.current.texts.now().references(row)
        return [CitedWork(entry, self._matcher.row_of(entry)) for entry in entries]

    def most_cited(self, rows: Sequence[int], kept: Collection[int]) -> tuple[list[CitedWork], int]:
        """By these papers, without them or the `kept`. Also how many of them have references."""
        texts = self._indexer.current.texts.now()
        lists = list(filter(None, map(texts.references, rows)))[:_MOST_CITING]
        least = min(2, len(lists))
        groups: dict[tuple[str, str], dict[int, str]] = {}
        for number, entries in enumerate(lists):
            for entry in entries:
                groups.setdefault(_name_of(entry), {})[number] = entry
        works: dict[object, dict[int, str]] = {}
        # Matching every entry would take seconds. A lone one matters only as another's variant.
        leads = {lead for (lead, _), own in groups.items() if len(own) >= least}
        for name, own in groups.items():
            tried = list(own.values())[:3] if name[0] in leads else []
            row = next(filter(None, map(self._matcher.row_of, tried)), None)
            works.setdefault(row or name, {}).update(own)
        found = [
            CitedWork(_fullest(own.values()), name if isinstance(name, int) else None, len(own))
            for name, own in works.items()
            if len(own) >= least
        ]
        found = [one for one in found if one.row not in kept and one.row not in rows]
        return sorted(found, key=lambda one: (-one.citing, not one.row))[:_MOST_WORKS], len(lists)


def _name_of(entry: str) -> tuple[str, str]:
    """What the entries of one work share, in whatever style."""
    return family_name(entry), squeezed(title_in(entry) or entry)


def _fullest(entries: Iterable[str]) -> str:
    return max(entries, key=lambda entry: any(ids_in(entry)))
