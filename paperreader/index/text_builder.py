"""Indexing the text of PDFs, in shards that are published one by one, so a kill loses little."""

import json
import shutil
import tempfile
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from paperreader.domain.document import Document
from paperreader.index import manifest
from paperreader.index.lock import only_builder
from paperreader.index.text_shards import FIELD, FILES, WORDS, Stored, files_in, stamp_of
from paperreader.index.whoosh_index import write_index
from paperreader.system.errors import PaperReaderError, explaining
from paperreader.system.progress import Progress
from paperreader.text.terms import terms

Read = Callable[[Sequence[Path]], Generator[tuple[Path, Document | PaperReaderError], None, None]]
# A shard has so many files or pages, which bounds a build's memory.
_MOST_FILES, _MOST_PAGES = 64, 2000
_SMALL_SHARD, _MOST_SMALL_SHARDS = 16, 4


def update_texts(
    root: Path, paths: Iterable[str], read: Read, progress: Progress, thorough: bool = False
) -> int:
    """Returns how many PDFs were indexed. If `thorough`, those that failed are tried again."""
    with explaining(f"write the index of PDFs in {root}"), only_builder(root, progress):
        wanted = {stamp: Path(path) for path in paths if (stamp := stamp_of(path))}
        listed = manifest.read_manifest(root, thorough)
        held = {name: files_in(root / name) for name in listed}
        kept = _worth_keeping(held, wanted, thorough)
        indexed = {stamp for name in kept for stamp in held[name]}
        due = {path: stamp for stamp, path in wanted.items() if stamp not in indexed}
        for documents in _in_shards(due, read, progress):
            folder = Path(tempfile.mkdtemp(prefix="", dir=root))
            _write(folder, documents)
            kept.add(folder.name)
            listed[folder.name] = manifest.take_inventory(folder)
            manifest.write_manifest(root, listed)  # the outdated ones answer until the end
        if kept != listed.keys():
            manifest.write_manifest(root, {name: listed[name] for name in listed if name in kept})
        for path in root.iterdir():
            if path.is_dir() and path.name not in kept:
                shutil.rmtree(path, ignore_errors=True)
        return len(due)


def _worth_keeping(
    shards: Mapping[str, Mapping[str, str]], wanted: Collection[str], thorough: bool
) -> set[str]:
    """Those that are not mostly outdated, nor small among many."""
    sizes = {}
    for name, files in shards.items():
        current = [trouble for stamp, trouble in files.items() if stamp in wanted]
        if len(current) * 2 > len(files) and not (thorough and any(current)):
            sizes[name] = len(current)
    small = {name for name, size in sizes.items() if size < _SMALL_SHARD}
    return sizes.keys() - small if len(small) > _MOST_SMALL_SHARDS else set(sizes)


def _in_shards(
    due: Mapping[Path, str], read: Read, progress: Progress
) -> Iterator[dict[str, Document | PaperReaderError]]:
    paths = list(due)
    for start in range(0, len(paths), _MOST_FILES):
        shard: dict[str, Document | PaperReaderError] = {}
        pages = 0
        with closing(read(paths[start : start + _MOST_FILES])) as documents:
            for done, (path, document) in enumerate(documents, start):
                progress.step("Indexing PDFs", done, len(paths))
                shard[due[path]] = document
                pages += document.pages if isinstance(document, Document) else 0
                if pages > _MOST_PAGES:
                    yield shard
                    shard, pages = {}, 0
        if shard:
            yield shard


def _write(folder: Path, documents: Mapping[str, Document | PaperReaderError]) -> None:
    files = {
        stamp: "" if isinstance(one, Document) else str(one) for stamp, one in documents.items()
    }
    (folder / FILES).write_text(json.dumps(files))
    readable = (one if isinstance(one, Document) else Document(0, ()) for one in documents.values())
    write_index(folder / WORDS, map(_analysed, readable), [FIELD])


def _analysed(document: Document) -> tuple[object, list[list[str]]]:
    stored, found = Stored([], [], [], []), list[str]()
    for block in document.blocks:
        edges = [(0, block.page), *block.turns]
        for (start, page), (end, _) in zip(edges, [*edges[1:], (None, 0)], strict=True):
            stored.positions.append(len(found))
            stored.pages.append(page)
            stored.texts.append(block.text[start:end])
            # A word may be broken over two pages, and then counts to the first.
            found += terms(
                block.text[_word_end(block.text, start) : end and _word_end(block.text, end)]
            )
        found.append("")
        if block.kind == "reference":
            stored.references.append(block.text)
    return stored._asdict(), [found]


def _word_end(text: str, place: int) -> int:
    while (
        0 < place < len(text) and text[place - 1 : place + 1].isalpha() and text[place] < "\u2e80"
    ):
        place += 1
    return place
