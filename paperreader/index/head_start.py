"""Indexing an import's new papers on the other core, while the rest are still being stored."""

from collections.abc import Iterable
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from paperreader.domain.records import Listener
from paperreader.index.lock import only_builder
from paperreader.index.segment_build import PROCESSES, SegmentBuild, shard_size
from paperreader.store.papers import Papers
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import SILENT

# Of a small import, so that both cores end together.
_SHARE = 0.63
_WORTH_GETTING_READY = 1000


class HeadStart(Listener):
    def __init__(self, root: Path, papers: Papers, records: int) -> None:
        """It does nothing if another process is indexing."""
        self._papers, self._held = papers, ExitStack()
        self._size = int(min(shard_size(records), records * _SHARE))
        self._waiting: list[int] = []
        # The revision at which each paper was handed over, or -1 if it has changed since.
        self.revisions: dict[int, int] = {}
        self.build: SegmentBuild | None = None
        with suppress(PaperReaderError, OSError):  # the build that follows will report it
            self._held.enter_context(only_builder(root, SILENT, wait=False))
            self.build = self._held.enter_context(closing(SegmentBuild(root, papers)))
            if PROCESSES > 1 and records >= _WORTH_GETTING_READY:
                self.build.get_ready()

    def added(self, row: int) -> None:
        self._waiting.append(row)
        size = self._size
        if self.build and PROCESSES > 1 and len(self._waiting) >= size and self.build.is_idle:
            papers, self._waiting = self._papers.by_row(self._waiting[:size]), self._waiting[size:]
            self.revisions |= dict.fromkeys(papers, self._papers.revision())
            if papers:
                self.build.start(papers)

    def changed(self, rows: Iterable[int]) -> None:
        self.revisions |= {row: -1 for row in rows if row in self.revisions}

    def close(self) -> None:
        self._held.close()
