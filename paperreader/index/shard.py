"""Indexing a few thousand papers: one process's share of a build."""

import gc
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import numpy as np

from paperreader.domain.paper import Paper
from paperreader.index import acronyms
from paperreader.index.arrays import Integers, as_texts, place_keys, save
from paperreader.index.document import FIELD_NUMBERS, SATURATION, form_bit, passages, word_weights
from paperreader.index.whoosh_index import (
    GAP,
    Occurrences,
    WhooshEntry,
    read_occurrences,
    write_index,
)
from paperreader.system.errors import explaining
from paperreader.system.progress import Progress
from paperreader.text.folding import words
from paperreader.text.terms import clipped, term


def build_shard(
    whoosh: Path, folder: Path, papers: Mapping[int, Paper], progress: Progress
) -> None:
    """Write a Whoosh index into `whoosh`, and its postings as arrays into `folder`."""
    wording = _Wording()

    def entries() -> Iterator[WhooshEntry]:
        for done, (row, paper) in enumerate(papers.items()):
            if done % 100 == 0:
                progress.step("", done / len(papers) / 2)
            yield WhooshEntry({"row": row, "id": paper.id}, wording.terms_of(paper))

    with _without_collector(), explaining("write the search index"):
        written = write_index(whoosh, ["row", "id"], FIELD_NUMBERS, entries())
        progress.step("", 0.75)
        occurrences = read_occurrences(written)
        folder.mkdir()
        save(
            folder,
            terms=as_texts(occurrences.vocabulary),
            words=as_texts(map(clipped, wording.counts)),
            word_terms=as_texts(map(term, wording.counts)),
            word_counts=np.array(list(wording.counts.values()), np.int32),
        )
        _save_postings(folder, occurrences, np.frombuffer(wording.forms, np.uint8))
        _save_pairs(folder, occurrences)
        (folder / "acronyms.json").write_text(json.dumps(wording.definitions), encoding="ascii")
    progress.step("", 1)


class _Wording:
    """Turns papers into terms, and notes what the terms no longer tell about the words."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        # The `form_bit` of every word, in reading order.
        self.forms = bytearray()
        # How many papers give each definition of an acronym.
        self.definitions: Counter[str] = Counter()
        # Caches without a limit are twice as quick, and this one ends with the shard.
        self._term = cache(term)
        self._form_bit = cache(form_bit)

    def terms_of(self, paper: Paper) -> dict[str, list[str]]:
        """Return the terms of each field."""
        self.definitions.update({*acronyms.definitions(f"{paper.title}. {paper.abstract}")})
        fields: dict[str, list[str]] = {name: [] for name in FIELD_NUMBERS}
        for terms, texts in zip(fields.values(), passages(paper), strict=True):
            for text in texts:
                found = words(text)
                self.counts.update(found)
                self.forms.extend(map(self._form_bit, found))
                terms += [*map(self._term, found), GAP]
            while terms and terms[-1] == GAP:
                terms.pop()
        return fields


@contextmanager
def _without_collector() -> Iterator[None]:
    """Pause the garbage collector. Whoosh makes millions of tuples, and no cycles."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


def _save_postings(folder: Path, found: Occurrences, forms: Integers) -> None:
    """Save, for each term and paper, its fields and forms, and its BM25F weight before idf."""
    texts = np.cumsum(np.diff(found.rows * 8 + found.fields, prepend=-1) != 0)
    weights = word_weights(found.fields, found.positions, np.bincount(texts)[texts])
    keys, postings = np.unique(found.terms.astype(np.int64) << 32 | found.rows, return_inverse=True)
    frequencies = np.bincount(postings, weights)
    field_bits, form_bits = np.zeros((2, len(keys)), np.uint8)
    np.bitwise_or.at(field_bits, postings, np.uint8(1) << found.fields)
    np.bitwise_or.at(form_bits, postings, forms)
    save(
        folder,
        term_counts=np.bincount(keys >> 32, minlength=len(found.vocabulary)).astype(np.int32),
        posting_rows=keys.astype(np.int32),
        posting_weights=(frequencies / (SATURATION + frequencies)).astype(np.float32),
        posting_fields=field_bits,
        posting_forms=form_bits,
    )


def _save_pairs(folder: Path, found: Occurrences) -> None:
    """Save every place where one term follows another, sorted by the two terms."""
    firsts = np.flatnonzero(np.diff(place_keys(found.rows, found.fields, found.positions)) == 1)
    pairs = found.terms[firsts].astype(np.int64) << 32 | found.terms[firsts + 1]
    firsts = firsts[np.argsort(pairs, kind="stable")]
    keys, counts = np.unique(pairs, return_counts=True)
    save(
        folder,
        pair_keys=keys,
        pair_counts=counts.astype(np.int32),
        pair_rows=found.rows[firsts],
        pair_fields=found.fields[firsts],
        pair_positions=found.positions[firsts],
    )
