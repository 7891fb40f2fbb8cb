"""Joining the shards of one build into a segment, an array at a time to bound memory."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paperreader.index.arrays import Integers, Scores, as_texts, mapped, save, spans, starts_of
from paperreader.index.document import feature_worth
from paperreader.index.vocabulary import Vocabulary


def assemble(folder: Path, shards: Sequence[Path]) -> None:
    """Join the shards' arrays, and save them in `folder`."""
    terms = np.unique(_joined(shards, "terms"))
    numbers = [terms.searchsorted(mapped(shard, "terms")) for shard in shards]
    columns = ("posting_rows", "posting_weights", "posting_fields", "posting_forms")
    starts = _interleave(folder, shards, numbers, len(terms), "term_counts", columns)
    save(folder, terms=terms, posting_starts=starts)
    _join_pairs(folder, shards, numbers, len(terms))
    _save_topicality(folder, shards, numbers, starts)

    spellings, word_terms, counts = (
        _joined(shards, name) for name in ("words", "word_terms", "word_counts")
    )
    words, firsts, places = np.unique(spellings, return_index=True, return_inverse=True)
    save(
        folder,
        words=words,
        word_terms=terms.searchsorted(word_terms[firsts]).astype(np.int32),
        word_counts=np.bincount(places, counts).astype(np.int32),
    )
    _save_heavy_prefixes(folder, starts)
    definitions: Counter[str] = Counter()
    for shard in shards:
        definitions.update(json.loads((shard / "acronyms.json").read_bytes()))
    (folder / "acronyms.json").write_text(json.dumps(definitions), encoding="ascii")


def _joined(shards: Sequence[Path], name: str) -> NDArray[Any]:
    """Join one array of all shards. They are copied one by one, so only one file is open."""
    return np.concatenate([mapped(shard, name).copy() for shard in shards])


def _join_pairs(
    folder: Path, shards: Sequence[Path], numbers: Sequence[Integers], size: int
) -> None:
    def keys(shard: Path, renumbered: Integers) -> Integers:
        local = mapped(shard, "pair_keys")
        joined: Integers = renumbered[local >> 32] << 32 | renumbered[local & 0xFFFFFFFF]
        return joined

    pairs = np.concatenate(list(map(keys, shards, numbers)))
    pairs.sort()
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    places = [
        pairs.searchsorted(shard_keys).astype(np.int32) for shard_keys in map(keys, shards, numbers)
    ]
    columns = ("pair_rows", "pair_fields", "pair_positions")
    save(
        folder,
        pair_starts=_interleave(folder, shards, places, len(pairs), "pair_counts", columns),
        term_pairs=starts_of(np.bincount(pairs >> 32, minlength=size)),
        pair_seconds=pairs.astype(np.int32),
    )


def _save_heavy_prefixes(folder: Path, starts: Integers) -> None:
    """Save each paper's best weight for the prefixes that very many words have."""
    vocabulary, rows = Vocabulary(partial(mapped, folder)), mapped(folder, "rows")
    heavy = {}
    for prefix in (
        first + second for first in ascii_lowercase for second in ("", *ascii_lowercase)
    ):
        numbers = vocabulary.completions(prefix)
        lengths = starts[numbers + 1] - starts[numbers]
        if lengths.sum() > len(rows):
            places, best = spans(starts[numbers], lengths), np.zeros(rows.max() + 1, np.float32)
            np.maximum.at(
                best,
                mapped(folder, "posting_rows")[places],
                mapped(folder, "posting_weights")[places],
            )
            heavy[prefix] = np.ceil(best[rows] * 255).astype(np.uint8)
    save(
        folder,
        heavy_prefixes=as_texts(heavy),
        heavy_weights=np.array(list(heavy.values()), np.uint8),
    )


def _save_topicality(
    folder: Path, shards: Sequence[Path], numbers: Sequence[Integers], starts: Integers
) -> None:
    """Save each term's summed squared weight, and how generic each paper is."""

    def postings() -> Iterator[tuple[Integers, Integers, Scores]]:
        for shard, renumbered in zip(shards, numbers, strict=True):
            terms = renumbered.repeat(mapped(shard, "term_counts"))
            yield terms, mapped(shard, "posting_rows"), mapped(shard, "posting_weights") ** 2

    counts, rows = np.diff(starts), mapped(folder, "rows")
    masses = np.zeros(len(counts))
    for terms, _, weights in postings():
        masses += np.bincount(terms, weights, len(counts))
    # A paper's likeness to the average of all: generic ones would be recommended to everybody.
    average = masses * feature_worth(counts, masses, len(rows))
    likeness = np.zeros(rows.max() + 1)
    for terms, held, weights in postings():
        likeness += np.bincount(held, weights * average[terms], len(likeness))
    typical = np.median(likeness[rows]) or 1
    save(
        folder,
        term_masses=masses.astype(np.float32),
        genericness=(likeness[rows] / typical).astype(np.float32),
    )


def _interleave(
    folder: Path,
    shards: Sequence[Path],
    runs: Sequence[Integers],
    run_count: int,
    lengths_name: str,
    columns: Sequence[str],
) -> Integers:
    """Save columns with each shard's runs put among the others'. Returns where runs start."""
    totals = np.zeros(run_count, np.int32)
    for shard, shard_runs in zip(shards, runs, strict=True):
        totals[shard_runs] += mapped(shard, lengths_name)
    starts = starts_of(totals)
    for name in columns:
        joined = np.empty(starts[-1], mapped(shards[0], name).dtype)
        free = starts[:-1].copy()
        for shard, shard_runs in zip(shards, runs, strict=True):
            lengths = mapped(shard, lengths_name)
            joined[spans(free[shard_runs], lengths)] = mapped(shard, name)
            free[shard_runs] += lengths
        save(folder, **{name: joined})
    return starts
