"""Finding the papers in the library that a record is of."""

from collections.abc import Callable, Collection

from paperreader.domain.paper import Paper, is_preprint
from paperreader.store import Store
from paperreader.store.identity import Identity, clashing_kinds
from paperreader.store.matching.evidence import CERTAIN, contradicts_id, details_clash, likeness
from paperreader.text.identifiers import Kind

# Bounds the work for a title or sentence that thousands of papers share.
MOST_CANDIDATES = 40
_BY_ID = 2 * CERTAIN


class Matcher:
    def __init__(self, store: Store) -> None:
        self._papers, self._records = store.papers, store.records

    def rows(
        self, new: Paper, identity: Identity, may_match: Callable[[int], bool] = lambda _: True
    ) -> list[int]:
        """The surest first. There are several if the record shows that they are one paper."""
        shared = self._sharing(identity)
        by_id = self._by_id(new, identity)
        aliases = {row: self._papers.aliases(row) for row in {*shared, *by_id}}
        clashes = {row: clashing_kinds(identity.ids, ids) for row, ids in aliases.items()}
        rows = [row for row in aliases if row in by_id[:1] or clashes[row] <= {Kind.DOI}]
        candidates = self._papers.by_row(self._papers.oldest_first(rows)) if rows else {}
        scores: dict[int, float] = {}
        for row, paper in candidates.items():
            # A preprint may have a DOI of its own.
            if row in by_id[:1] or not clashes[row] or is_preprint(new) != is_preprint(paper):
                if row in by_id:
                    scores[row] = _BY_ID
                elif may_match(row):
                    versions = self._versions(row, paper)
                    scores[row] = max(likeness(new, identity, one, shared[row]) for one in versions)
        matches: list[int] = []
        for row in sorted(filter(scores.__getitem__, scores), key=lambda row: -scores[row]):
            paper = candidates[row]
            is_sure = scores[row] >= CERTAIN
            if all(
                not clashing_kinds(aliases[row], aliases[other])
                and _may_join(paper, candidates[other], is_sure, new)
                for other in matches
            ):
                matches.append(row)
        return matches

    def _sharing(self, identity: Identity) -> dict[int, set[int]]:
        shared: dict[int, set[int]] = {}
        for fingerprint in self._papers.filed(identity.to_look_up()):
            for row in self._papers.sharing(fingerprint, MOST_CANDIDATES):
                shared.setdefault(row, set()).add(fingerprint)
        return shared

    def _by_id(self, new: Paper, identity: Identity) -> list[int]:
        rows = []
        for kind, alias in identity.ids:
            if row := self._papers.with_alias(alias):
                versions = self._versions(row, self._papers.one(row))
                if not all(contradicts_id(new, one, kind) for one in versions):
                    rows.append(row)
        return rows

    def _versions(self, row: int, paper: Paper) -> Collection[Paper]:
        """Its sources still know a corrected paper by what they said of it."""
        is_corrected = self._records.is_corrected(row)
        return (paper, self._records.uncorrected(row)) if is_corrected else (paper,)


def _may_join(paper: Paper, match: Paper, is_sure: bool, link: Paper) -> bool:
    """Whether a second paper that the `link` is like is the same as the first."""
    if details_clash(paper, match):
        return False
    if is_sure or not (match.source_title and paper.source_title):
        return True
    # A bare title is like every work of that name, and shows nothing of how they are related.
    return not paper.source_abstract and bool(link.authors or link.source_abstract)
