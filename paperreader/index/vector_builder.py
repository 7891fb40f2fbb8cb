"""Giving papers their vectors. Each is written as it comes, so a build that is stopped resumes."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

import numpy as np

from paperreader.domain.paper import Paper
from paperreader.index.arrays import Integers, Scores
from paperreader.index.columns import Columns
from paperreader.index.vectors import RECORD, is_whole, quantised, read_records, vector_file
from paperreader.store.papers import Papers
from paperreader.system.errors import explaining
from paperreader.system.locks import exclusively
from paperreader.system.progress import Progress, counted
from paperreader.system.threads import side_by_side
from paperreader.text.markup import plain

Embed = Callable[[str], Scores]
_BATCH = 200
_MOST_THREADS = 4


def text_of(paper: Paper) -> str:
    """Return what the model reads of a paper."""
    body = paper.abstract or plain(paper.summary or paper.tldr or "")
    return body if paper.provisional_title else f"{paper.title}. {body}"


def update_vectors(
    folder: Path,
    model: str,
    papers: Papers,
    load: Callable[[], Embed],
    progress: Progress,
    first: Collection[int] = (),
    most: int | None = None,
) -> int:
    """Embed the papers that lack a vector, starting with the rows in `first`. Return how many.

    `model` is the model's name. Nothing is embedded if there are more than `most` to do.
    """
    path = vector_file(folder, model)
    lock = exclusively(folder.with_suffix(".lock"), "indexing", progress, wait=most is None)
    with explaining(f"write {path}"), lock:
        folder.mkdir(exist_ok=True)
        for other in folder.iterdir():
            if other != path:  # of another model
                with suppress(OSError):
                    other.unlink()
        path.touch()
        with path.open("r+b", buffering=0) as file:
            revisions = Columns(papers).revisions
            rows = _renew_unchanged(file, papers, revisions)
            if not rows or (most is not None and len(rows) > most):
                return 0
            rows.sort(key=lambda row: row not in first)
            label = f"Reading {counted(len(rows), 'paper')} for meaning"
            progress.step(label, 0, len(rows))
            for done, (row, paper, vector) in enumerate(_embedded(papers, rows, load()), 1):
                _write(file, row, revisions[row], paper, quantised(vector))
                if done % 20 == 0:
                    progress.step(label, done, len(rows))
            return len(rows)


def _renew_unchanged(file: BinaryIO, papers: Papers, revisions: Integers) -> list[int]:
    """Keep the vectors of papers whose other facts changed. Return the rows that need one."""
    records = read_records(Path(file.name), len(revisions))
    missing, changed = [], []
    stored, whole, vectors = records["revision"].tolist(), is_whole(records), records["vector"]
    for row in np.flatnonzero(revisions).tolist():
        if row >= len(records) or not whole[row]:
            missing.append(row)
        elif stored[row] != revisions[row]:
            changed.append(row)
    for row, paper in papers.each(changed):
        if records["text"][row] == _fingerprint(paper):
            _write(file, row, revisions[row], paper, vectors[row])
        else:
            missing.append(row)
    return missing


def _embedded(papers: Papers, rows: list[int], embed: Embed) -> Iterator[tuple[int, Paper, Scores]]:
    embedders = [embed] * min(os.cpu_count() or 1, _MOST_THREADS)
    for start in range(0, len(rows), _BATCH):
        batch = papers.by_row(rows[start : start + _BATCH])
        vectors = side_by_side(lambda work, paper: work(text_of(paper)), embedders, batch.values())
        with closing(vectors):
            yield from zip(batch, batch.values(), vectors, strict=True)


def _fingerprint(paper: Paper) -> int:
    body = paper.source_abstract or paper.summary or paper.tldr
    return crc32(f"{paper.source_title}\0{body}".encode())


def _write(file: BinaryIO, row: int, revision: int, paper: Paper, vector: Integers) -> None:
    record = np.array((revision, _fingerprint(paper), crc32(vector.tobytes()), vector), RECORD)
    file.seek(row * RECORD.itemsize)
    file.write(record.tobytes())
