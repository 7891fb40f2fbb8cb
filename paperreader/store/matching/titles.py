"""Finding a title again after a small revision, as between a preprint and its final version."""

import re
from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher

from paperreader.text.folding import words
from paperreader.text.terms import term

_SMALL = {
    "a", "an", "and", "are", "as", "at", "by", "for", "from", "in", "into", "is", "its", "of", "on",
    "the", "through", "to", "toward", "towards", "using", "via", "with",
}  # fmt: skip
_TELLING = re.compile(r".*\d.*|i{1,3}|iv|not?|non|without|beyond|revisit.*|rethink.*|comment|reply")
_RAREST = 3
_MOST_ROWS = 40
# Of so many telling words, one may come or go.
_LONG = 6


class TitleIndex:
    """Finds rows by the words of their titles, which are given in folded form."""

    def __init__(self, titles: Iterable[tuple[int, str]]) -> None:
        self._rows: dict[str, list[int]] = defaultdict(list)
        self._titles = dict(titles)
        for row, title in self._titles.items():
            for word in set(title.split()) - _SMALL:
                self._rows[word].append(row)

    def near(self, title: str) -> list[int]:
        """Return the rows whose titles have one of this title's rarest words, and a few more."""
        wanted = dict.fromkeys(_telling(title))
        known = sorted(filter(None, map(self._rows.get, wanted)), key=len)
        rows = dict.fromkeys(row for rows in known[:_RAREST] for row in rows[:_MOST_ROWS])
        least = max(2, min(4, len(wanted) // 2))
        return [row for row in rows if len(wanted.keys() & self._titles[row].split()) >= least]


def is_revision(first: str, other: str) -> bool:
    """Whether two titles are those of one paper, before and after a small revision."""
    (our_name, ours), (their_name, theirs) = _parts(first), _parts(other)
    if our_name and our_name == their_name and len(our_name) < 3:
        return _share(ours, theirs) >= 0.6 and not _differ_tellingly(ours, theirs)
    if _is_retouched(our_name + ours, their_name + theirs):
        return True
    # One of them lacks the method's name, or the subtitle.
    bare, whole = sorted((first, other), key=len)
    parts = map(_telling, whole.split(": ", 1))
    return len(_telling(bare)) >= 4 and _telling(bare) in parts


def _telling(text: str) -> list[str]:
    return [word for word in words(text) if word not in _SMALL]


def _parts(title: str) -> tuple[list[str], list[str]]:
    """Return the stems before and after a title's colon."""
    head, _, rest = title.partition(": ") if ": " in title else ("", "", title)
    name, tail = (list(map(term, _telling(part))) for part in (head, rest))
    return name, tail


def _share(ours: list[str], theirs: list[str]) -> float:
    return 2 * len({*ours} & {*theirs}) / (len({*ours}) + len({*theirs}) or 1)


def _differ_tellingly(ours: list[str], theirs: list[str]) -> bool:
    return any(map(_TELLING.fullmatch, {*ours} ^ {*theirs}))


def _is_retouched(ours: list[str], theirs: list[str]) -> bool:
    """Whether titles differ only in spelling, or by one added word.

    A replaced word, such as "Image" for "Video", makes another paper.
    """
    if "".join(ours) == "".join(theirs):
        return len(ours) > 2
    if min(len(ours), len(theirs)) < 4 or _differ_tellingly(ours, theirs):
        return False
    changes = [
        ("".join(ours[a:b]), "".join(theirs[c:d]), b - a + d - c)
        for kind, a, b, c, d in SequenceMatcher(None, ours, theirs).get_opcodes()
        if kind != "equal" and not _is_respelled("".join(ours[a:b]), "".join(theirs[c:d]))
    ]
    if len(changes) != 1:
        return not changes
    ((old, new, count),) = changes
    return not (old and new) and count == 1 and max(len(ours), len(theirs)) >= _LONG


def _is_respelled(first: str, other: str) -> bool:
    is_near = first[:2] == other[:2] and SequenceMatcher(None, first, other).ratio() >= 0.83
    return first == other or is_near
