"""Finds a paper in the proceedings when its authors have changed its title."""

import re
from collections.abc import Callable, Sequence

from rapidfuzz import fuzz

from paperreader.domain.paper import Paper
from paperreader.formats.services.proceedings_index import IndexEntry
from paperreader.text.folding import squeezed, words
from paperreader.text.markup import plain_line
from paperreader.text.names import last_name

# Two titles must be this alike, out of 100. Less is enough if the authors are the same.
_NEAR, _NEAR_WITH_AUTHORS = 88, 60
_MOST_CANDIDATES = 5
# A revised abstract keeps at least this share of its words.
_WORDS_KEPT, _WORDS_KEPT_UNDER_NEAR_TITLE = 0.6, 0.4


def find_retitled(
    paper: Paper, listed: Sequence[IndexEntry], page_text: Callable[[IndexEntry], str]
) -> IndexEntry | None:
    """Return the one entry that is this paper under another title, or None in doubt.

    `page_text` fetches an entry's own page, or gives "". Unless both the authors and the title
    agree, the abstract there decides. Without one, the titles must be close.
    """
    candidates = [
        entry
        for entry in listed
        if _has_same_authors(paper, entry)
        or (not (paper.authors and entry.authors) and _has_near_title(paper, entry, _NEAR))
    ]
    candidates.sort(key=lambda entry: -fuzz.ratio(paper.title, entry.title))
    found = [
        entry for entry in candidates[:_MOST_CANDIDATES] if _is_same_paper(paper, entry, page_text)
    ]
    return found[0] if len(found) == 1 else None


def _is_same_paper(paper: Paper, entry: IndexEntry, page_text: Callable[[IndexEntry], str]) -> bool:
    has_same_authors = _has_same_authors(paper, entry)
    is_near = _has_near_title(paper, entry, _NEAR)
    if has_same_authors and is_near:
        return True
    abstract = {word for word in words(paper.abstract) if len(word) > 3}
    if abstract and (page := page_text(entry)):
        least = _WORDS_KEPT_UNDER_NEAR_TITLE if is_near else _WORDS_KEPT
        return len(abstract.intersection(words(page))) >= least * len(abstract)
    return is_near or (has_same_authors and _has_near_title(paper, entry, _NEAR_WITH_AUTHORS))


def _has_same_authors(paper: Paper, entry: IndexEntry) -> bool:
    """Whether most of the family names on each side are on the other too."""
    ours = {squeezed(last_name(name)) for name in paper.authors}
    if not ours.intersection(words(entry.authors)):
        return False
    theirs = {squeezed(last_name(name)) for name in entry.authors.split(",") if name.strip()}
    return 2 * len(ours & theirs) > max(len(ours), len(theirs))


def _has_near_title(paper: Paper, entry: IndexEntry, least: int) -> bool:
    """Whether the titles have the same numbers, and differ little or on a colon's shorter side."""
    titles = paper.title, plain_line(entry.title)
    ours, theirs = (re.findall(r"\d+|\b[IV]+\b", title) for title in titles)
    if ours != theirs:
        return False
    shorter, longer = sorted(titles, key=len)
    main_title = longer.partition(":")[0]
    has_new_subtitle = len(words(shorter)) > 2 and squeezed(main_title) == squeezed(shorter)
    our_part, their_part = (squeezed(max(title.split(":"), key=len)) for title in titles)
    return has_new_subtitle or our_part == their_part or fuzz.ratio(*map(squeezed, titles)) >= least
