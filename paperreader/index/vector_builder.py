"""Giving papers their vectors. Each is written as it comes, so a build that is stopped resumes."""

import os
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from zlib import crc32

import numpy as np

from paperreader.domain.paper import Paper
from paperreader.index.arrays import Integers, Scores
from paperreader.index.columns import Columns
from paperreader.index.lock import only_builder
from paperreader.index.vectors import RECORD, is_whole, quantised, read_records
from paperreader.store.papers import Papers
from paperreader.system.errors import explaining
from paperreader.system.progress import Progress, counted
from paperreader.text.markup import plain

Embed = Callable[[str], Scores]
_BATCH = 200
_MOST_THREADS = 4


def text_of(paper: Paper) -> str:
    body = paper.abstract or plain(paper.summary or paper.tldr or "")
    return body if paper.provisional_title else f"{paper.title}. {body}"


def update_vectors(
    path: Path,
    papers: Papers,
    load: Callable[[], Embed],
    progress: Progress,
    first: Collection[int] = (),
    most: int | None = None,
) -> int:
    """Returns how many papers it embedded: none, if there are more than `most` to do."""
    with explaining(f"write {path}"), only_builder(path.parent, progress, wait=most is None):
        for other in path.parent.iterdir():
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
    """Keep the vectors of papers whose other facts changed. Returns the rows that need one."""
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
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        try:
            for start in range(0, len(rows), _BATCH):
                batch = papers.by_row(rows[start : start + _BATCH])
                vectors = pool.map(lambda paper: embed(text_of(paper)), batch.values())
                yield from zip(batch, batch.values(), vectors, strict=True)
        finally:
            pool.shutdown(cancel_futures=True)


def _fingerprint(paper: Paper) -> int:
    body = paper.source_abstract or paper.summary or paper.tldr
    return crc32(f"{paper.source_title}\0{body}".encode())


def _write(file: BinaryIO, row: int, revision: int, paper: Paper, vector: Integers) -> None:
    record = np.array((revision, _fingerprint(paper), crc32(vector.tobytes()), vector), RECORD)
    file.seek(row * RECORD.itemsize)
    file.write(record.tobytes())
