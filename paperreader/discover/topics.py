"""Clusters papers into a few topics, by meaning or, if there are no vectors, by their words."""

from collections.abc import Callable, Sequence

import numpy as np

from paperreader.discover.labels import Phrases
from paperreader.discover.similarity import sample
from paperreader.domain.results import Topic
from paperreader.index.arrays import Integers, Mask, Scores
from paperreader.index.vectors import Vectors
from paperreader.index.word_index import Index
from paperreader.store.papers import Papers

Features = Callable[[Integers], Scores]
_MOST_TOPICS = 32
_MOST_READ = 6000
_MOST_FEATURES = 700
_BLOCK = 4000
_STARTS, _ROUNDS = 4, 18


def topics_of(
    rows: Sequence[int], papers: Papers, index: Index, vectors: Vectors | None, seen: Mask
) -> list[Topic]:
    """Return the topics, the largest first. The order of `rows` makes no difference."""
    listed = np.flatnonzero(index.columns.mask(rows) & index.columns.exists)
    if not len(listed):
        return []
    examples = np.array(sample(listed.tolist(), _MOST_READ))
    phrases = Phrases(papers, examples.tolist())
    is_embedded = vectors is not None and vectors.has[listed].all()
    runs = [] if vectors and is_embedded else phrases.commonest(_MOST_FEATURES)
    raw = vectors.of if vectors and is_embedded else _word_features(index, runs)
    # What all the listed papers share says nothing of how they differ.
    points = raw(examples)
    average = points.mean(axis=0)
    count = max(1, min(_MOST_TOPICS, round((len(listed) / 3) ** 0.5)))
    centres = _centres(_unit(points - average), count)
    blocks = np.array_split(listed, 1 + len(listed) // _BLOCK)
    cosines = np.concatenate([_unit(raw(block) - average) @ centres.T for block in blocks])
    owners, order = cosines.argmax(axis=1), np.argsort(-cosines.max(axis=1), kind="stable")
    groups = [listed[order[owners[order] == number]] for number in np.unique(owners)]
    groups.sort(key=len, reverse=True)
    labels = phrases.labels([group.tolist() for group in groups])
    return [
        Topic(label, tuple(group.tolist()), int(seen[group].sum()))
        for label, group in zip(labels, groups, strict=True)
    ]


def _word_features(index: Index, runs: Sequence[tuple[str, ...]]) -> Features:
    hits = [index.hits(run) for run in runs]

    def features(rows: Integers) -> Scores:
        # The rows that were not asked for share a spare position.
        places = np.full(index.size, len(rows))
        places[rows] = np.arange(len(rows))
        found = np.zeros((len(hits) + 1, len(rows) + 1), np.float32)
        for column, (having, weights) in zip(found, hits, strict=False):
            column[places[having]] = weights**2 * index.idf(len(having))
        return _unit(found.T[:-1])

    return features


def _unit(points: Scores) -> Scores:
    scaled: Scores = points / np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-9)
    return scaled


def _centres(points: Scores, count: int) -> Scores:
    """Run spherical k-means from a few seeded starts, and return the best centres."""
    chance, found = np.random.default_rng(0), []
    for _ in range(_STARTS):
        centres = points[chance.choice(len(points), min(count, len(points)), replace=False)]
        for _ in range(_ROUNDS):
            owners = (points @ centres.T).argmax(axis=1)
            members = (owners == np.arange(len(centres))[:, None]).astype(np.float32)
            centres = _unit(members @ points)
        found.append(centres)
    return max(found, key=lambda centres: float((points @ centres.T).max(axis=1).sum()))
