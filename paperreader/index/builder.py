"""Bringing the index of papers up to date. Only papers that have changed are indexed again."""

from pathlib import Path

import numpy as np

from paperreader.index.arrays import Integers, Packed, save
from paperreader.index.columns import Columns, current_rows
from paperreader.index.segment_build import build_segment
from paperreader.index.shelf import Share, updating, worth_keeping
from paperreader.store.papers import Papers
from paperreader.system.progress import Progress

_SMALL_SEGMENT = 1000
# Each segment holds one file open, and adds to the time of every query.
_MOST_SEGMENTS = 20


def update_index(root: Path, papers: Papers, progress: Progress, thorough: bool) -> int:
    """Put all papers that the index lacks into one new segment. Return how many they were."""
    with updating(root, "the search index", progress, thorough) as shelf:
        revisions = Columns(papers).revisions
        kept = _segments_to_keep([root / name for name in shelf.parts], revisions)
        outdated = shelf.parts.keys() - kept.keys()
        is_missing = revisions > 0
        for rows in kept.values():
            is_missing[rows] = False
        if len(missing := np.flatnonzero(is_missing)):
            with shelf.new_part(replacing=outdated) as folder:
                save(folder, rows=missing, revisions=revisions[missing])
                build_segment(folder, papers, missing, progress)
        shelf.drop(outdated)
        return len(missing)


def _segments_to_keep(folders: list[Path], revisions: Integers) -> dict[str, Integers]:
    """Return the segments that need not be built again, each with its up-to-date rows."""
    current, shares = {}, {}
    for folder in folders:
        array = Packed(folder).array
        current[folder.name] = current_rows(array("rows"), array("revisions"), revisions)
        shares[folder.name] = Share(len(current[folder.name]), len(array("rows")))
    kept = worth_keeping(shares, _SMALL_SEGMENT)
    if len(kept) >= _MOST_SEGMENTS:
        kept = kept[: _MOST_SEGMENTS // 2]
    return {name: current[name] for name in kept}
