"""Indexing the text of PDFs, in shards that are published one by one, so a kill loses little."""

import json
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from paperreader.domain.anchors import is_inside_word
from paperreader.domain.document import Document
from paperreader.index.shelf import Share, updating, worth_keeping
from paperreader.index.text_shards import FIELD, FILES, WORDS, Stored, files_in
from paperreader.index.whoosh_index import GAP, WhooshEntry, write_index
from paperreader.system.errors import PaperReaderError
from paperreader.system.files import stamp_of
from paperreader.system.progress import Progress
from paperreader.text.terms import terms

Read = Callable[[Sequence[Path]], Generator[tuple[Path, Document | PaperReaderError], None, None]]
# A shard has so many files or pages, which bounds a build's memory.
_MOST_FILES, _MOST_PAGES = 64, 2000
_SMALL_SHARD = 16


def update_texts(
    root: Path, paths: Iterable[str], read: Read, progress: Progress, thorough: bool
) -> int:
    """Index the PDFs that are new or changed, and return how many they were.

    If `thorough`, those that could not be read are tried again.
    """
    with updating(root, "the index of PDFs", progress, thorough) as shelf:
        wanted = {stamp: Path(path) for path in paths if (stamp := stamp_of(path))}
        held = {name: files_in(root / name) for name in shelf.parts}
        shares = {}
        for name, files in held.items():
            troubles = [trouble for stamp, trouble in files.items() if stamp in wanted]
            if not (thorough and any(troubles)):
                shares[name] = Share(len(troubles), len(files))
        kept = worth_keeping(shares, _SMALL_SHARD)
        indexed = {stamp for name in kept for stamp in held[name]}
        due = {path: stamp for stamp, path in wanted.items() if stamp not in indexed}
        for documents in _in_shards(due, read, progress):
            with shelf.new_part() as folder:
                _write(folder, documents)
        shelf.drop(held.keys() - kept)  # the outdated shards have answered searches until now
        return len(due)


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
    """Write one shard. A file that could not be read is an empty document, with its error."""
    troubles, entries = {}, []
    for stamp, result in documents.items():
        troubles[stamp] = "" if isinstance(result, Document) else str(result)
        entries.append(result if isinstance(result, Document) else Document(0, ()))
    (folder / FILES).write_text(json.dumps(troubles))
    write_index(folder / WORDS, Stored._fields, [FIELD], map(_entry_of, entries))


def _entry_of(document: Document) -> WhooshEntry:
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
        found.append(GAP)
        if block.kind == "reference":
            stored.references.append(block.text)
    return WhooshEntry(stored._asdict(), {FIELD: found})


def _word_end(text: str, place: int) -> int:
    """Return `place`, or the end of the word if it is inside one. Chinese has no such words."""
    while is_inside_word(text, place):
        place += 1
    return place
