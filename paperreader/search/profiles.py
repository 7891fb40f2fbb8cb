"""A profile says what a paper is about, as weights on its distinctive words and word pairs."""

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
# The later fields, such as the authors, do not describe the subject.
SUBJECT_FIELDS = FIELD_NUMBERS["abstract"] + 1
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
    """Computes and caches the papers' profiles, for one state of the index."""

    def __init__(self, index: Index, papers: Papers) -> None:
        self.index = index
        self._papers = papers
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
        """Return profiles from only titles, keywords and first sentences.

        This is 3 times faster.
        """
        papers = map(passages, self._papers.at(rows))
        return [
            profile_of(self.index, (title, keywords, (texts[0][:_OPENING],)))
            for title, keywords, texts, *_ in papers
        ]


def profile_of(index: Index, texts_by_field: Sequence[Sequence[str]]) -> Profile:
    """Return the profile of a paper's passages. Its weights have unit length."""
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
        for pair in filter(_is_content_pair, itertools.pairwise(found)):
            pairs[pair].append(FIELDS[field].weight)
    numbers = {stem: number for number, stem in enumerate(dict.fromkeys(stems))}
    if not any(numbers) or not index.segments:
        return {}
    occurrence_weights = word_weights(np.array(fields), np.array(positions), np.array(lengths))
    frequencies = np.bincount([numbers[stem] for stem in stems], occurrence_weights)
    keys, total = as_texts(numbers), index.columns.count
    papers, masses = np.sum([segment.statistics(keys) for segment in index.segments], axis=0)
    prominence = (frequencies / (SATURATION + frequencies)) ** PROMINENCE
    weights = prominence * feature_worth(papers, masses, total)
    weights *= (papers > 0) * [stem not in FUNCTION_WORDS for stem in numbers]

    is_common = (papers > _COMMON_SHARE * total).tolist()
    kept = [pair for pair in pairs if not all(is_common[numbers[stem]] for stem in pair)]
    places = [(numbers[first], numbers[second]) for first, second in kept]
    counts = np.sum([segment.pair_counts(keys, places) for segment in index.segments], axis=0)
    pair_frequencies = np.array([sum(pairs[pair]) for pair in kept])
    saturated = pair_frequencies / (PHRASE_SATURATION + pair_frequencies)
    pair_weights = saturated**PROMINENCE * PAIR_WORTH
    # A pair that only this paper uses links it to no other paper.
    is_shared = counts > [len(pairs[pair]) for pair in kept]
    pair_weights *= feature_worth(counts, counts * _PAIR_MASS, total) * is_shared
    runs = [*((stem,) for stem in numbers), *kept]
    return strongest(zip(runs, [*weights.tolist(), *pair_weights.tolist()], strict=True))


def _is_content_pair(pair: Terms) -> bool:
    """Whether both words are in one passage, and neither is a word such as "of"."""
    return all(pair) and FUNCTION_WORDS.isdisjoint(pair)


def strongest(weights: Iterable[tuple[Terms, float]], most: int = FEATURES) -> Profile:
    """Return the features with the highest weights, scaled to unit length."""
    best = [pair for pair in sorted(weights, key=itemgetter(1), reverse=True)[:most] if pair[1] > 0]
    length = math.hypot(*(weight for _, weight in best))
    return {run: weight / length for run, weight in best}


def summed(profiles: Iterable[Profile]) -> Profile:
    sums: Profile = defaultdict(float)
    for profile in profiles:
        for run, weight in profile.items():
            sums[run] += weight
    return sums


def common_ground(liked: Sequence[Profile], disliked: Sequence[Profile] = ()) -> Profile:
    """Return what the liked papers share, with less weight on what disliked papers have too."""
    support = Counter(itertools.chain(*liked))
    weights = {run: weight * support[run] ** AGREEMENT for run, weight in summed(liked).items()}
    against = Counter(filter(weights.__contains__, itertools.chain(*disliked)))
    for run, count in against.items():
        weights[run] *= (support[run] + 1) / (support[run] + 1 + count)
    return strongest(weights.items())


def cosine(first: Profile, second: Profile) -> float:
    # A set's order differs between processes, and fsum gives the same result in any order.
    return math.fsum([first[run] * second[run] for run in first.keys() & second.keys()])


def resemblance(index: Index, profile: Profile) -> Scores:
    """Score each row by how well its paper matches the profile."""
    hits = [index.hits(run) for run in profile]
    if not hits:
        return np.zeros(index.size, np.float32)
    weights = np.concatenate([hit.weights for hit in hits])
    weights *= weights
    weights *= np.array(list(profile.values()), np.float32).repeat([len(hit.rows) for hit in hits])
    scores = np.zeros(index.size, np.float32)
    np.add.at(scores, np.concatenate([hit.rows for hit in hits]), weights)
    scores /= index.genericness
    return scores
