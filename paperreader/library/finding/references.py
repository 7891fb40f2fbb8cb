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
    """Matches the references in PDFs with the library's papers."""

    def __init__(self, store: Store, documents: Documents, indexer: Indexer) -> None:
        self._matcher = ReferenceMatcher(store.papers)
        self._documents = documents
        self._indexer = indexer

    def of_paper(self, row: int, progress: Progress) -> list[CitedWork]:
        """Return a paper's references. Its PDF is downloaded first, if it is not here."""
        return list(self.of_document(self._documents.read(row, progress)).values())

    def of_document(self, document: Document) -> dict[int, CitedWork]:
        """Return a document's references, by the number of each entry's block."""
        return {
            number: self.of_entry(block.text)
            for number, block in enumerate(document.blocks)
            if block.kind == "reference"
        }

    def of_entry(self, entry: str) -> CitedWork:
        return CitedWork(entry, self._matcher.row_of(entry))

    def if_indexed(self, row: int) -> list[CitedWork]:
        """Return a paper's references if its PDF is indexed, and otherwise none."""
        return list(map(self.of_entry, self._indexer.current.texts.now().references(row)))

    def most_cited(self, rows: Sequence[int], kept: Collection[int]) -> tuple[list[CitedWork], int]:
        """Return the works that these papers cite most, except themselves and the `kept` rows.

        The second value is how many of the papers have a list of references.
        """
        texts = self._indexer.current.texts.now()
        lists = list(filter(None, map(texts.references, rows)))[:_MOST_CITING]
        least = min(2, len(lists))
        groups: dict[tuple[str, str], dict[int, str]] = {}
        for number, entries in enumerate(lists):
            for entry in entries:
                groups.setdefault(_name_of(entry), {})[number] = entry
        works: dict[object, dict[int, str]] = {}
        # Matching every entry would take seconds. A lone one matters only as another's variant.
        leads = {lead for (lead, _), citing in groups.items() if len(citing) >= least}
        for name, by_list in groups.items():
            tried = list(by_list.values())[:3] if name[0] in leads else []
            row = next(filter(None, map(self._matcher.row_of, tried)), None)
            works.setdefault(row or name, {}).update(by_list)
        found = [
            CitedWork(
                _fullest(by_list.values()), name if isinstance(name, int) else None, len(by_list)
            )
            for name, by_list in works.items()
            if len(by_list) >= least
        ]
        found = [work for work in found if work.row not in kept and work.row not in rows]
        return sorted(found, key=lambda work: (-work.citing, not work.row))[:_MOST_WORKS], len(
            lists
        )


def _name_of(entry: str) -> tuple[str, str]:
    """Return what the entries of one work share in any style: first author and title."""
    return family_name(entry), squeezed(title_in(entry) or entry)


def _fullest(entries: Iterable[str]) -> str:
    return max(entries, key=lambda entry: any(ids_in(entry)))
