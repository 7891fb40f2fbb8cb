"""Indexing a few thousand papers: one process's share of a build."""

import gc
import json
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from paperreader.domain.paper import Paper
from paperreader.index import acronyms
from paperreader.index.arrays import Integers, as_texts, place_keys, save
from paperreader.index.document import SATURATION, form_bit, passages, word_weights
from paperreader.index.whoosh_index import Document, Occurrences, read_occurrences, write_index
from paperreader.system.errors import explaining
from paperreader.system.progress import Progress
from paperreader.text.folding import words
from paperreader.text.markup import plain
from paperreader.text.terms import clipped, term


class _Memo(dict[str, Any]):
    """Twice as quick as a function's own cache, for a million words."""

    def __init__(self, function: Callable[[str], Any]) -> None:
        self._function = function

    def __missing__(self, word: str) -> Any:
        return self.setdefault(word, self._function(word))


def warm_up(_progress: Progress) -> None:
    plain(r"$\alpha$")  # loads the table of symbols


def build_shard(
    whoosh: Path, folder: Path, papers: Mapping[int, Paper], progress: Progress
) -> None:
    """Write a Whoosh index, and export its postings as arrays into `folder`."""
    vocabulary: Counter[str] = Counter()
    definitions: Counter[str] = Counter()
    forms = bytearray()
    term_of, form_of = _Memo(term).__getitem__, _Memo(form_bit).__getitem__

    def documents() -> Iterator[tuple[int, Document]]:
        for done, (row, paper) in enumerate(papers.items()):
            if done % 100 == 0:
                progress.step("", done / len(papers) / 2)
            document = []
            for texts in passages(paper):
                found: list[str] = []
                for text in texts:
                    found += words(text)
                    found.append("")
                vocabulary.update(found)
                forms.extend(map(form_of, filter(None, found)))
                document.append(list(map(term_of, found)))
            definitions.update({*acronyms.definitions(f"{paper.title}. {paper.abstract}")})
            yield row, document

    was_collecting = gc.isenabled()
    gc.disable()  # Whoosh makes millions of tuples and no cycles
    try:
        with explaining("write the search index"):
            write_index(whoosh, documents())
            progress.step("", 0.75)
            occurrences = read_occurrences(whoosh)
            folder.mkdir()
            del vocabulary[""]
            save(
                folder,
                terms=as_texts(occurrences.vocabulary),
                words=as_texts(map(clipped, vocabulary)),
                word_terms=as_texts(map(term, vocabulary)),
                word_counts=np.array(list(vocabulary.values()), np.int32),
            )
            _save_postings(folder, occurrences, np.frombuffer(forms, np.uint8))
            _save_pairs(folder, occurrences)
            (folder / "acronyms.json").write_text(json.dumps(definitions), encoding="ascii")
    finally:
        if was_collecting:
            gc.enable()
    progress.step("", 1)


def _save_postings(folder: Path, found: Occurrences, forms: Integers) -> None:
    """For each term and paper: its fields and forms, and its BM25F weight before idf."""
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
    """Every place where one term follows another, sorted by the two terms."""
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
