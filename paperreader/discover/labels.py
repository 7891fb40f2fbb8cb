"""Names groups of papers, with the phrases that set each group apart."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from paperreader.discover.idle_words import NO_SUBJECT, VAGUE
from paperreader.index.acronyms import Terms
from paperreader.store.papers import Papers
from paperreader.text.folding import words
from paperreader.text.markup import plain_line
from paperreader.text.terms import term

_LONGEST = 4
_FEW_TITLES = 300
_OPENING = 500
_WHOLE_AT_ONE_IN = 2
_PHRASES, _LABEL_LENGTH = 3, 62
_CLAUSE_END = re.compile(r"[:;,.?!()–—]\s*|\s-\s")


class Phrases:
    """The phrases that some papers use, from which names for groups of them are chosen."""

    def __init__(self, papers: Papers, rows: Sequence[int]) -> None:
        self._spellings: dict[Terms, Counter[str]] = defaultdict(Counter)
        # For each row, this has the phrases of its title and keywords, and those only in its
        # abstract.
        self._by_row: dict[int, tuple[list[Terms], list[Terms]]] = {}
        # This counts uses by phrase, and by whether another word of the same name followed.
        self._uses = Counter[tuple[Terms, bool]]()
        for row, paper in papers.each(rows):
            named = self._noted(_phrases(paper.title, *map(plain_line, paper.keywords)))
            is_needed = len(rows) <= _FEW_TITLES or paper.provisional_title
            told = self._noted(_phrases(paper.abstract[:_OPENING])) if is_needed else {}
            self._by_row[row] = list(named), [run for run in told if run not in named]
            for run, spelling in (told | named).items():
                self._spellings[run][spelling] += 1
        self._counts = self._counted(self._by_row)

    def _noted(self, phrases: Iterable[tuple[Terms, str, bool]]) -> dict[Terms, str]:
        spellings = {}
        for run, spelling, goes_on in phrases:
            self._uses[run, goes_on] += 1
            spellings[run] = spelling
        return spellings

    def _wholeness(self, run: Terms) -> float:
        """Score how often a phrase ends a name. A word like "visual" nearly always needs a noun."""
        ends, goes_on = self._uses[run, False], self._uses[run, True]
        return min(1, _WHOLE_AT_ONE_IN * (ends + 0.1) / (ends + goes_on)) ** 2

    def _counted(self, rows: Iterable[int]) -> Counter[Terms]:
        """Count the phrases of these papers. One in a title or keyword counts twice."""
        parts = (self._by_row[row] for row in rows)
        return Counter(run for named, told in parts for run in (*named, *named, *told))

    def commonest(self, most: int) -> list[Terms]:
        return [run for run, count in self._counts.most_common(most) if count > 2]

    def labels(self, groups: Sequence[Sequence[int]]) -> list[str]:
        taken: set[Terms] = set()
        return [
            self._label([row for row in group if row in self._by_row], taken) for group in groups
        ]

    def _label(self, rows: Sequence[int], taken: set[Terms]) -> str:
        counts = self._counted(rows)
        is_alone = len(rows) == len(self._by_row)

        def worth(run: Terms) -> float:
            lift = counts[run] / len(rows) / (self._counts[run] / len(self._by_row))
            shared = max(0.1, counts[run] - 1.8)  # A phrase of only one paper is the last resort.
            length = (1, 2.2, 2.6, 2.6)[len(run) - 1]
            return shared * (1 if is_alone else math.log(lift)) * length * self._wholeness(run)

        chosen: list[Terms] = []
        for run in sorted(counts.keys() - taken, key=lambda run: (-worth(run), run)):
            if chosen and (len(chosen) == _PHRASES or worth(run) < worth(chosen[0]) / 6):
                break
            run = self._whole(run, counts)
            is_new = all(_roots(run).isdisjoint(_roots(other)) for other in chosen)
            fits = not chosen or len(self._text([*chosen, run])) <= _LABEL_LENGTH
            if is_new and fits and run not in taken:
                chosen.append(run)
        taken.update(chosen[:1])
        return self._text(chosen) or "other papers"

    @staticmethod
    def _whole(run: Terms, counts: Counter[Terms]) -> Terms:
        """Return the longer phrase that this one is nearly always part of, or else this one."""
        longer = [
            other
            for other, count in counts.items()
            if count >= max(3, 0.7 * counts[run])
            and len(other) > len(run)
            and _contains(other, run)
        ]
        return max(longer, key=lambda other: (len(other), counts[other], other), default=run)

    def _text(self, runs: Sequence[Terms]) -> str:
        return " · ".join(self._spellings[run].most_common(1)[0][0] for run in runs)


def _roots(run: Terms) -> set[str]:
    """Return prefixes that match "privacy" with "private", and "multi-modal" with "multimodal"."""
    return {stem[:5] for stem in run if stem not in VAGUE} | {"".join(run)[:9]}


def _contains(whole: Terms, part: Terms) -> bool:
    return any(whole[start : start + len(part)] == part for start in range(len(whole)))


def _phrases(*texts: str) -> Iterator[tuple[Terms, str, bool]]:
    """Yield each phrase, its spelling, and whether a word follows it. Hyphens never split one."""
    for text in texts:
        for clause in _CLAUSE_END.split(text):
            pieces = [_piece(word) for word in clause.split()]
            for start in range(len(pieces)):
                run: Terms = ()
                spelling = ""
                for end, (stems, spelt) in enumerate(pieces[start : start + _LONGEST], start + 1):
                    run, spelling = run + stems, f"{spelling} {spelt}"
                    if not stems or len(run) > _LONGEST:
                        break
                    if not VAGUE.issuperset(run) and len(spelling) > 2:
                        yield run, spelling[1:], end < len(pieces) and bool(pieces[end][0])


@lru_cache(maxsize=20_000)
def _piece(word: str) -> tuple[Terms, str]:
    """Return a word's terms, if it can be part of a name, and its spelling.

    Only acronyms keep their capitals.
    """
    found = words(word)
    if not found or NO_SUBJECT.issuperset(found) or found[0].isdecimal():
        return (), ""
    parts = word.strip("\"'“”‘’[]*").split("-")
    spelt = "-".join(part.lower() if part[1:].islower() else part for part in parts)
    return tuple(map(term, found)), spelt
