"""Finding a paper in the proceedings when its authors have changed its title."""

import re
from collections.abc import Callable, Sequence

from rapidfuzz import fuzz

from paperreader.domain.paper import Paper
from paperreader.formats.services.proceedings_index import Listed
from paperreader.text.folding import squeezed, words
from paperreader.text.markup import plain_line
from paperreader.text.names import last_name

# How alike two titles must be, out of 100: alone, and when the authors are the same.
_NEAR, _NEAR_WITH_AUTHORS = 88, 60
# A title's part before or after its colon says little if it has fewer words than this.
_FEWEST_WORDS = 3
_MOST_CANDIDATES = 5
# The share of an abstract's words that a revision of it keeps.
_WORDS_KEPT = 0.6


def find_retitled(
    paper: Paper, listed: Sequence[Listed], page_text: Callable[[Listed], str]
) -> Listed | None:
    """Return the one entry that is this paper under another title, or None in doubt.

    `page_text` fetches an entry's own page, or gives "". The abstract there decides; without
    one, the titles must be close.
    """
    candidates = [
        entry
        for entry in listed
        if _has_same_authors(paper, entry)
        or (not (paper.authors and entry.authors) and _has_near_title(paper, entry, _NEAR))
    ]
    candidates.sort(key=lambda entry: -fuzz.ratio(paper.title, entry.title))
    found = [entry for entry in candidates[:_MOST_CANDIDATES] if _is_it(paper, entry, page_text)]
    return found[0] if len(found) == 1 else None


def _is_it(paper: Paper, entry: Listed, page_text: Callable[[Listed], str]) -> bool:
    abstract = {word for word in words(paper.abstract) if len(word) > 3}
    if abstract and (page := page_text(entry)):
        return len(abstract.intersection(words(page))) >= _WORDS_KEPT * len(abstract)
    least = _NEAR_WITH_AUTHORS if _has_same_authors(paper, entry) else _NEAR
    return _has_near_title(paper, entry, least)


def _has_same_authors(paper: Paper, entry: Listed) -> bool:
    """Whether most of the family names on each side are on the other too."""
    ours = {squeezed(last_name(name)) for name in paper.authors}
    if not ours.intersection(words(entry.authors)):
        return False
    theirs = {squeezed(last_name(name)) for name in entry.authors.split(",") if name.strip()}
    return 2 * len(ours & theirs) > max(len(ours), len(theirs))


def _has_near_title(paper: Paper, entry: Listed, least: int) -> bool:
    """Whether the titles differ a little, or only on one side of a colon. Numbers must agree."""
    titles = paper.title, plain_line(entry.title)
    ours, theirs = (re.findall(r"\d+|\b[IV]+\b", title) for title in titles)
    if ours != theirs:
        return False
    our_parts, their_parts = (
        {squeezed(part) for part in title.split(":") if len(words(part)) >= _FEWEST_WORDS}
        for title in titles
    )
    return bool(our_parts & their_parts) or fuzz.ratio(*map(squeezed, titles)) >= least
