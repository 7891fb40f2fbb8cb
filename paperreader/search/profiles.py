"""What a paper is about, as weights on its telling words and word pairs."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from operator import itemgetter

import numpy as np

from paperreader.index.acronyms import Terms
from paperreader.index.arrays import Scores, as_texts
from paperreader.index.document import (
    FIELD_NUMBERS,
    FIELDS,
    PHRASE_SATURATION,
    SATURATION,
    feature_worth,
    passages,
    word_weights,
)
from paperreader.index.word_index import Index
from paperreader.store.papers import Papers
from paperreader.text.folding import words
from paperreader.text.terms import term, terms

Profile = dict[Terms, float]
SUBJECT_FIELDS = FIELD_NUMBERS["abstract"] + 1  # who wrote a paper, and where, is not its subject
FEATURES = 100
AGREEMENT = 1.5
PAIR_WORTH = 1.7
PROMINENCE = 2.5
_COMMON_SHARE = 0.6
_PAIR_MASS = 0.25
_MOST_CACHED = 600
_OPENING = 350
FUNCTION_WORDS = frozenset(
    terms(
        "a an the of in on for to and or with by from at as is are be we our this that these it "
        "its they them their which can not via such than has have both while also into"
    )
)


class Profiles:
    """Of the papers of one state of the index."""

    def __init__(self, index: Index, papers: Papers) -> None:
        self.index, self._papers = index, papers
        self._known: dict[int, Profile] = {}

    def of(self, rows: Iterable[int]) -> list[Profile]:
        rows, known = list(rows), self._known
        if len(known) > _MOST_CACHED:
            self._known = known = {row: known[row] for row in rows if row in known}
        if missing := [row for row in rows if row not in known]:
            for row, paper in self._papers.by_row(missing).items():
                known[row] = profile_of(self.index, passages(paper))
        return [known.get(row, {}) for row in rows]

    def of_openings(self, rows: Iterable[int]) -> list[Profile]:
        """From titles, keywords and first sentences, in a third of the time."""
        papers = map(passages, self._papers.at(rows))
        return [
            profile_of(self.index, (title, keywords, (texts[0][:_OPENING],)))
            for title, keywords, texts, *_ in papers
        ]


def profile_of(index: Index, texts_by_field: Sequence[Sequence[str]]) -> Profile:
    """From a paper's passages. The weights have unit length."""
    stems: list[str] = []
    fields: list[int] = []
    positions: list[int] = []
    lengths: list[int] = []
    pairs: dict[Terms, list[float]] = defaultdict(list)
    for field, texts in enumerate(texts_by_field[:SUBJECT_FIELDS]):
        found = [term(word) for text in texts for word in (*words(text), "")]
        stems += found
        fields += [field] * len(found)
        positions += range(len(found))
        lengths += [len(found)] * len(found)
        for pair in itertools.pairwise(found):
            if all(pair) and FUNCTION_WORDS.isdisjoint(pair):
                pairs[pair].append(FIELDS[field].weight)
    numbers = {stem: number for number, stem in enumerate(dict.fromkeys(stems))}
    if not any(numbers) or not index.segments:
        return {}
    each = word_weights(np.array(fields), np.array(positions), np.array(lengths))
    frequencies = np.bincount([numbers[stem] for stem in stems], each)
    keys, total = as_texts(numbers), index.columns.count
    papers, masses = np.sum([segment.statistics(keys) for segment in index.segments], axis=0)
    weights = (frequencies / (SATURATION + frequencies)) ** PROMINENCE * feature_worth(
        papers, masses, total
    )
    weights *= (papers > 0) * [stem not in FUNCTION_WORDS for stem in numbers]

    is_common = (papers > _COMMON_SHARE * total).tolist()
    kept = [pair for pair in pairs if not all(is_common[numbers[stem]] for stem in pair)]
    places = [(numbers[one], numbers[other]) for one, other in kept]
    counts = np.sum([segment.pair_counts(keys, places) for segment in index.segments], axis=0)
    own = np.array([sum(pairs[pair]) for pair in kept])
    pair_weights = (own / (PHRASE_SATURATION + own)) ** PROMINENCE * PAIR_WORTH
    # A pair that this paper alone repeats links it to nothing.
    pair_weights *= feature_worth(counts, counts * _PAIR_MASS, total) * (
        counts > [len(pairs[pair]) for pair in kept]
    )
    runs = [*((stem,) for stem in numbers), *kept]
    return strongest(zip(runs, [*weights.tolist(), *pair_weights.tolist()], strict=True))


def strongest(weights: Iterable[tuple[Terms, float]], most: int = FEATURES) -> Profile:
    best = [one for one in sorted(weights, key=itemgetter(1), reverse=True)[:most] if one[1] > 0]
    length = math.hypot(*(weight for _, weight in best))
    return {run: weight / length for run, weight in best}


def summed(profiles: Iterable[Profile]) -> Profile:
    sums: Profile = defaultdict(float)
    for profile in profiles:
        for run, weight in profile.items():
            sums[run] += weight
    return sums


def common_ground(liked: Sequence[Profile], disliked: Sequence[Profile] = ()) -> Profile:
    """What liked papers agree on, less what the disliked ones have too."""
    fans = Counter(itertools.chain(*liked))
    weights = {run: weight * fans[run] ** AGREEMENT for run, weight in summed(liked).items()}
    against = Counter(filter(weights.__contains__, itertools.chain(*disliked)))
    for run, count in against.items():
        weights[run] *= (fans[run] + 1) / (fans[run] + 1 + count)
    return strongest(weights.items())


def cosine(one: Profile, other: Profile) -> float:
    # fsum, since a set's order differs from one process to the next.
    return math.fsum([one[run] * other[run] for run in one.keys() & other.keys()])


def resemblance(index: Index, profile: Profile) -> Scores:
    """By row: how much each paper is about what the profile is about."""
    hits = [index.hits(run) for run in profile]
    if not hits:
        return np.zeros(index.size, np.float32)
    weights = np.concatenate([one.weights for one in hits])
    weights *= weights
    weights *= np.array(list(profile.values()), np.float32).repeat([len(one.rows) for one in hits])
    scores = np.zeros(index.size, np.float32)
    np.add.at(scores, np.concatenate([one.rows for one in hits]), weights)
    scores /= index.genericness
    return scores
