"""Bringing the index up to date: one builder at a time, and only for papers that changed."""

import shutil
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np

from paperreader.index import manifest
from paperreader.index.arrays import Integers, Packed, save
from paperreader.index.columns import Columns, current_rows
from paperreader.index.head_start import HeadStart
from paperreader.index.lock import only_builder
from paperreader.index.segment_build import SegmentBuild
from paperreader.store.papers import Papers
from paperreader.system.errors import explaining
from paperreader.system.progress import SILENT, Progress

_SMALL_SEGMENT = 1000
_MOST_SMALL_SEGMENTS = 4
# Each holds one open file, and adds to the time of every query.
_MOST_SEGMENTS = 20


def update_index(
    root: Path,
    papers: Papers,
    progress: Progress = SILENT,
    thorough: bool = False,
    begun: HeadStart | None = None,
) -> int:
    """Returns how many papers were indexed. What was `begun` may lack the last changes."""
    build, ahead = (begun.build, begun.revisions) if begun else (None, {})
    with explaining(f"write the search index in {root}"), ExitStack() as held:
        if build is None:
            held.enter_context(only_builder(root, progress))
        revisions = Columns(papers).revisions
        missing = revisions > 0
        listed = manifest.read_manifest(root, thorough)
        kept = {}
        for name, rows in _worth_keeping(root, list(listed), revisions).items():
            kept[name] = listed[name]
            missing[rows] = False
        rows = np.setdiff1d(np.flatnonzero(missing), list(ahead)).astype(np.int64)
        due = dict(zip(rows.tolist(), revisions[rows].tolist(), strict=True))
        indexed = dict(sorted((due | ahead).items()))
        if indexed:
            build = build or held.enter_context(closing(SegmentBuild(root, papers)))
            numbers, stamps = np.array(list(indexed)), np.array(list(indexed.values()))
            save(build.folder, rows=numbers, revisions=stamps)
            build.finish(rows, progress)
            kept[build.folder.name] = manifest.take_inventory(build.folder)
        manifest.write_manifest(root, kept)
        for path in root.iterdir():
            if path.is_dir() and path.name not in kept:
                # Windows will not delete what a reader has mapped; a later build will.
                shutil.rmtree(path, ignore_errors=True)
        return len(indexed)


def _worth_keeping(root: Path, names: list[str], revisions: Integers) -> dict[str, Integers]:
    """The up-to-date rows of each segment that is not mostly outdated, nor small among many."""
    kept = {}
    for name in names:
        array = Packed(root / name).array
        rows = array("rows")
        current = current_rows(rows, array("revisions"), revisions)
        if len(current) * 2 >= len(rows):
            kept[name] = current
    large = {name: rows for name, rows in kept.items() if len(rows) >= _SMALL_SEGMENT}
    if len(kept) - len(large) >= _MOST_SMALL_SEGMENTS:
        kept = large
    if len(kept) >= _MOST_SEGMENTS:
        return dict(sorted(kept.items(), key=lambda one: -len(one[1]))[: _MOST_SEGMENTS // 2])
    return kept
