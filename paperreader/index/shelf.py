"""The life cycle that both indexes share: lock the folder, add parts, publish, delete the rest.

A part is a folder that never changes once it is built: a segment of papers, or a shard of PDFs.
"""

import shutil
import uuid
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from paperreader.index import manifest
from paperreader.system.errors import explaining
from paperreader.system.locks import exclusively
from paperreader.system.progress import Progress

_MOST_SMALL_PARTS = 4


class Share(NamedTuple):
    """How many of a part's papers or PDFs are up to date, and how many it has in all."""

    current: int
    total: int


class Shelf:
    """The parts of one index, while this process is the only one that may change them."""

    def __init__(self, root: Path, thorough: bool) -> None:
        self.root = root
        # The parts that are published and undamaged, by name.
        self.parts = manifest.read_manifest(root, thorough)
        # A thorough look may have left out parts that readers still take for whole.
        self._has_damage = self.parts != manifest.read_manifest(root)

    @contextmanager
    def new_part(self, replacing: Collection[str] = ()) -> Iterator[Path]:
        """Yield an empty folder. Once filled, it is published in place of the parts named."""
        folder = self.root / uuid.uuid4().hex
        folder.mkdir()
        try:
            yield folder
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)  # it may be what filled the disk
            raise
        self.parts[folder.name] = manifest.take_inventory(folder)
        self._publish(without=replacing)

    def drop(self, names: Collection[str]) -> None:
        """Withdraw these parts, and delete every folder that is not a published part."""
        if self.parts.keys() & names or self._has_damage:
            self._publish(without=names)
        for path in self.root.iterdir():
            if path.is_dir() and path.name not in self.parts:
                # Windows will not delete what a reader has mapped. A later build will.
                shutil.rmtree(path, ignore_errors=True)

    def _publish(self, without: Collection[str]) -> None:
        self.parts = {name: part for name, part in self.parts.items() if name not in without}
        manifest.write_manifest(self.root, self.parts)
        self._has_damage = False


@contextmanager
def updating(root: Path, title: str, progress: Progress, thorough: bool) -> Iterator[Shelf]:
    """Lock an index for a build. If `thorough`, all its files are checked for damage first."""
    with explaining(f"write {title} in {root}"):
        root.mkdir(parents=True, exist_ok=True)
        with exclusively(root.with_suffix(".lock"), "indexing", progress):
            yield Shelf(root, thorough)


def worth_keeping(shares: Mapping[str, Share], small: int) -> list[str]:
    """Return the parts that need not be built again, the largest first.

    A part is built again if most of it is outdated, or if it is one of several that have fewer
    than `small` items.
    """
    sizes = {name: current for name, (current, total) in shares.items() if current * 2 > total}
    large = {name: size for name, size in sizes.items() if size >= small}
    kept = large if len(sizes) - len(large) >= _MOST_SMALL_PARTS else sizes
    return sorted(kept, key=lambda name: -kept[name])
