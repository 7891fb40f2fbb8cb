"""Making one segment from shards, each in a process of its own."""

import math
import os
import shutil
import uuid
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

from paperreader.domain.paper import Paper
from paperreader.index.arrays import Integers, pack
from paperreader.index.assembly import assemble
from paperreader.index.shard import build_shard, warm_up
from paperreader.store.papers import Papers
from paperreader.system.jobs import ChildProcess
from paperreader.system.progress import SILENT, Progress, counted

# A shard's size bounds its process's memory. After a large import the parent holds more itself.
_SHARD_PAPERS = 2750
_LARGE_BUILD = 10_000
_WORTH_A_PROCESS = 300
PROCESSES = min(os.cpu_count() or 1, 2)


def shard_size(papers: int) -> int:
    return _SHARD_PAPERS if papers < _LARGE_BUILD else _SHARD_PAPERS * 2 // 5


class SegmentBuild:
    def __init__(self, root: Path, papers: Papers) -> None:
        self.folder, self._papers = root / uuid.uuid4().hex, papers
        self.folder.mkdir()
        self._pool = ThreadPoolExecutor(PROCESSES)
        self._started: list[Future[None]] = []
        self._children: set[ChildProcess] = set()
        self._ready: list[tuple[ChildProcess, Future[None]]] = []
        # By each shard's first row: its number of papers, and how many of them are done.
        self._sizes: dict[int, int] = {}
        self._done: dict[int, float] = {}
        self._progress = SILENT
        self._is_finished = False

    @property
    def is_idle(self) -> bool:
        return all(one.done() for one in self._started[-PROCESSES:])

    def get_ready(self) -> None:
        """Start the first shard's process now, so that it has loaded all when it is needed."""
        self._children.add(child := ChildProcess())
        self._ready.append((child, self._pool.submit(child.call, warm_up, ())))

    def start(self, papers: Mapping[int, Paper]) -> None:
        """One shard, ahead of the rest. No other shard may have a row between its rows."""
        self._start(min(papers), len(papers), lambda: papers, is_apart=True)

    def finish(self, rows: Integers, progress: Progress) -> None:
        """Index these too, and join all the shards."""
        self._progress, ahead = progress, min(self._sizes, default=0)
        helpers = PROCESSES - (not self.is_idle and len(rows) < _SHARD_PAPERS)
        parts = [
            part.tolist()
            for run in (rows[rows > ahead], rows[rows < ahead])
            if len(run)
            for part in np.array_split(run, _shard_count(len(run), helpers))
        ]
        is_apart = sum(len(part) >= _WORTH_A_PROCESS for part in parts) > 1
        for part in parts:
            self._start(part[0], len(part), partial(self._papers.by_row, part), is_apart)
        for one in self._started:
            one.result()
        shards = [self.folder / f"shard-{first}" for first in sorted(self._sizes)]
        assemble(self.folder, shards)
        for shard in shards:
            shutil.rmtree(shard)
        pack(self.folder)
        self._is_finished = True

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)
        for child in list(self._children):
            child.cancel()
        self._pool.shutdown()
        for child in self._children:
            child.close()
        if not self._is_finished:  # it may be what filled the disk
            shutil.rmtree(self.folder, ignore_errors=True)

    def _start(
        self, first: int, size: int, load: Callable[[], Mapping[int, Paper]], is_apart: bool
    ) -> None:
        def build() -> None:
            work = (self.folder / f"whoosh-{first}", self.folder / f"shard-{first}", load())
            share = _Share(lambda done: self._report(first, done * size))
            if is_apart:
                with closing(child := self._child(ready)):
                    child.call(build_shard, work, share)
            else:
                build_shard(*work, share)

        ready = self._ready.pop() if is_apart and self._ready else None
        self._sizes[first], self._done[first] = size, 0
        self._started.append(self._pool.submit(build))

    def _child(self, ready: tuple[ChildProcess, Future[None]] | None) -> ChildProcess:
        if ready:
            ready[1].result()
            return ready[0]
        self._children.add(child := ChildProcess())
        return child

    def _report(self, first: int, done: float) -> None:
        self._done[first], total = done, sum(list(self._sizes.values()))
        label = f"Indexing {counted(total, 'paper')}"
        self._progress.step(label, sum(list(self._done.values())), total * 1.03)


def _shard_count(papers: int, processes: int) -> int:
    processes = max(1, min(processes, papers // _WORTH_A_PROCESS))
    return processes * math.ceil(papers / processes / shard_size(papers))


class _Share(Progress):
    def __init__(self, report: Callable[[float], None]) -> None:
        self._report = report

    def step(self, label: str, done: float = 0, total: float | None = None) -> None:
        self._report(done)
