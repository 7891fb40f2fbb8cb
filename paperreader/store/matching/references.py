"""Which paper of the library an entry of a bibliography is. In doubt it is none."""

from collections.abc import Iterator
from itertools import pairwise

from paperreader.domain.paper import Paper
from paperreader.store import fingerprints
from paperreader.store.matching.titles import is_revision
from paperreader.store.papers import Papers
from paperreader.text.bibliography import YEAR, Fragment, family_name, ids_in, parts_of, title_in
from paperreader.text.folding import squeezed, words
from paperreader.text.identifiers import Kind
from paperreader.text.names import last_name

# How many of an entry's parts one title may span.
_MOST_PARTS = 7
_MOST_CANDIDATES = 40
# A shorter title needs its authors too.
_FULL_TITLE = 4


class ReferenceMatcher:
    """Finds the paper that a printed reference means, by an id or by its title."""

    def __init__(self, papers: Papers) -> None:
        self._papers = papers

    def row_of(self, entry: str) -> int | None:
        """Return the row of the paper that this reference is of, or None."""
        return self._by_id(entry) or self._by_title(entry) or self._by_revised_title(entry)

    def signs_of(self, row: int) -> list[tuple[str, ...]]:
        """Return some runs of words. Any reference to this paper has at least one of them."""
        title = words(self._papers.one(row).title)
        pairs = sorted(pairwise(title), key=lambda pair: -len("".join(pair)))[:4]
        ids = [tuple(words(id)) for kind, id in self._papers.aliases(row) if kind <= Kind.ARXIV]
        return [sign for sign in (*pairs, tuple(title[:2]), *ids) if sign]

    def _by_id(self, entry: str) -> int | None:
        """An id is often copied from the wrong entry, so the title or first author must agree."""
        for _, id in ids_in(entry):
            if row := self._papers.with_alias(id):
                paper = self._papers.one(row)
                title = set(words(paper.title))
                is_named = len(title.intersection(words(entry))) >= 0.6 * len(title)
                if is_named or paper.provisional_title or _has_lead(entry, paper):
                    return row
        return None

    def _by_title(self, entry: str) -> int | None:
        runs = dict(_runs(parts_of(entry)))
        rated = [
            (rating, row)
            for fingerprint in self._papers.filed(list(runs))
            for row, paper in self._sharing(fingerprint).items()
            if (rating := _rating(entry, paper, runs[fingerprint]))
        ]
        return max(rated, key=lambda pair: pair[0])[1] if rated else None

    def _sharing(self, fingerprint: int) -> dict[int, Paper]:
        return self._papers.by_row(self._papers.sharing(fingerprint, _MOST_CANDIDATES))

    def _by_revised_title(self, entry: str) -> int | None:
        """Find a paper by the same first author whose title differs only a little."""
        title = title_in(entry)
        if len(title_words := words(title)) < _FULL_TITLE:
            return None
        starts = dict.fromkeys(" ".join(title_words[:count]) for count in (4, 2))
        rows = [
            row
            for start in starts
            for row in self._papers.with_title_starting(start, _MOST_CANDIDATES)
        ]
        found = [
            row
            for row, paper in self._papers.by_row(rows).items()
            if _has_lead(entry, paper)
            and _years_apart(entry, paper) <= 2
            and is_revision(title, paper.title)
        ]
        return found[0] if len(found) == 1 else None


def _runs(parts: list[Fragment]) -> Iterator[tuple[int, bool]]:
    """Yield the fingerprint of each run of parts, and whether stops or quotes set it off."""
    letters = [squeezed(part.text) for part in parts]
    for start in range(len(parts)):
        for end in range(start + 1, min(len(parts), start + _MOST_PARTS) + 1):
            if len(text := "".join(letters[start:end])) > 3:
                is_open = any(
                    part.follows_closely for part in (parts[start], *parts[end : end + 1])
                )
                yield fingerprints.of_squeezed_title(text), not is_open


def _rating(entry: str, paper: Paper, is_set_off: bool) -> tuple[int, int] | None:
    """Rate a paper whose title is in the entry, or return None if the entry does not mean it.

    The longer title wins, and then the nearer year.
    """
    length, years = len(words(paper.title)), _years_apart(entry, paper)
    is_whole = is_set_off or squeezed(title_in(entry)) == squeezed(paper.title)
    if paper.authors:
        is_sure = length >= _FULL_TITLE and is_whole
        is_meant = _has_lead(entry, paper) and (is_sure or years <= 2) and (is_whole or length > 2)
        is_meant = is_meant or (is_sure and _shares_author(entry, paper))
    else:
        is_meant = length >= _FULL_TITLE and is_whole and years <= 3
    return (length, -years) if is_meant else None


def _has_lead(entry: str, paper: Paper) -> bool:
    return bool(paper.authors) and family_name(entry) in (
        *words(paper.authors[0]),
        squeezed(last_name(paper.authors[0])),
    )


def _shares_author(entry: str, paper: Paper) -> bool:
    named = set(words(entry))
    return any(named.issuperset(words(last_name(name))) for name in paper.authors)


def _years_apart(entry: str, paper: Paper) -> int:
    """Return how far the entry's year is from the paper's, or 0 if either has none."""
    years = [int(year) for year, _ in YEAR.findall(entry)]
    return min(abs(year - paper.year) for year in years) if years and paper.year else 0
