"""Making one segment: its papers are indexed in shards, two at a time, which are then joined."""

import math
import os
import shutil
from contextlib import ExitStack, closing
from pathlib import Path

import numpy as np

from paperreader.index.arrays import Integers, pack
from paperreader.index.assembly import assemble
from paperreader.index.shard import build_shard
from paperreader.store.papers import Papers
from paperreader.system.child import ChildProcess
from paperreader.system.progress import Progress, counted
from paperreader.system.threads import side_by_side

# The size of a shard bounds the memory of the process that builds it.
_SHARD_PAPERS = 5000
# Fewer papers than this are indexed sooner than a process starts.
_WORTH_A_PROCESS = 300
_PROCESSES = min(os.cpu_count() or 1, 2)
# Joining the shards is this share of the whole work.
_JOINING = 0.03


def build_segment(folder: Path, papers: Papers, rows: Integers, progress: Progress) -> None:
    """Fill `folder` with a Whoosh index for each shard, and with the arrays of them all."""
    processes = max(1, min(_PROCESSES, len(rows) // _WORTH_A_PROCESS))
    count = processes * math.ceil(len(rows) / processes / _SHARD_PAPERS)
    shards = [shard.tolist() for shard in np.array_split(rows, count)]
    arrays = [folder / f"shard-{number}" for number in range(count)]
    done = [0.0] * count

    def build(child: ChildProcess | None, number: int) -> None:
        work = folder / f"whoosh-{number}", arrays[number], papers.by_row(shards[number])
        share = _ShardProgress(progress, len(rows), done, number)
        if child:
            child.call(build_shard, work, share)
        else:
            build_shard(*work, share)

    if processes == 1:
        for number in range(count):
            build(None, number)
    else:
        with ExitStack() as stack:
            children = [stack.enter_context(closing(ChildProcess())) for _ in range(processes)]
            list(side_by_side(build, children, range(count)))
    assemble(folder, arrays)
    for shard in arrays:
        shutil.rmtree(shard)
    pack(folder)


class _ShardProgress(Progress):
    """Turns the progress of one shard, from 0 to 1, into that of the whole build."""

    def __init__(self, whole: Progress, papers: int, shares: list[float], number: int) -> None:
        self._whole = whole
        self._label = f"Indexing {counted(papers, 'paper')}"
        self._shares = shares
        self._number = number

    def step(self, label: str, done: float = 0, total: float | None = None) -> None:
        self._shares[self._number] = done
        self._whole.step(self._label, sum(self._shares), len(self._shares) * (1 + _JOINING))
