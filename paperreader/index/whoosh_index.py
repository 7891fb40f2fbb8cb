"""Writing a Whoosh index and reading it, through Whoosh's public API alone.

The schema holds only Whoosh's own classes, so stock Whoosh can open and search the index.
"""

import warnings
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from paperreader.index.arrays import Integers, place_keys
from paperreader.index.document import FIELD_NUMBERS
from paperreader.text.terms import ACRONYM_PLURAL, SPELLINGS

with warnings.catch_warnings(action="ignore"):  # Whoosh's SyntaxWarnings, on new Pythons
    from whoosh import analysis, fields, formats, index
    from whoosh.codec.whoosh3 import W3Codec
    from whoosh.filedb.filestore import FileStorage, RamStorage, copy_storage
    from whoosh.reading import TermNotFound

# This term stands between two texts of one field, so that no phrase runs across.
GAP = "¶"
# One shard's postings fit in this much memory, so Whoosh need not sort them on disk.
_WRITER_MEGABYTES = 1024
_POSTINGS_PER_BLOCK = 4096


class WhooshEntry(NamedTuple):
    """One Whoosh document: a paper, or the text of a PDF."""

    # The values that are stored as they are, by field.
    stored: Mapping[str, object]
    # The terms that are searched, by field and in reading order.
    terms: Mapping[str, list[str]]


class Occurrences(NamedTuple):
    """Every word of every paper, in reading order. Each array has one item for each word."""

    vocabulary: list[str]
    terms: Integers
    rows: Integers
    fields: Integers
    positions: Integers


def _text_field() -> Any:
    """Return a field that keeps positions.

    We give Whoosh finished terms. The analyzer is for queries typed into stock Whoosh, and does
    what `text.terms.term` does.
    """
    analyzer = analysis.RegexTokenizer(r"[^\W_]+") | analysis.LowercaseFilter()
    for pattern, spelling in SPELLINGS:
        analyzer |= analysis.SubstitutionFilter(pattern, spelling)
    analyzer |= analysis.StemFilter(lang="en")
    analyzer |= analysis.SubstitutionFilter(ACRONYM_PLURAL, r"\1")
    return fields.FieldType(formats.Positions(), analyzer, scorable=True)


class _MemoryStorage(RamStorage):  # type: ignore[misc]
    """Holds an index while it is written and read out, which is a fifth quicker than files."""

    def temp_storage(self, name: str | None = None) -> Any:
        return RamStorage()  # Whoosh's own would be one folder for all processes


def write_index(
    folder: Path, stored: Iterable[str], searched: Iterable[str], entries: Iterable[WhooshEntry]
) -> index.Index:
    """Create an index in a new folder, and return its copy in memory.

    `stored` and `searched` are the names of its fields.
    """
    schema = {name: fields.STORED() for name in stored} | {name: _text_field() for name in searched}
    codec = W3Codec(blocklimit=_POSTINGS_PER_BLOCK, compression=0)
    codec.length_stats = False  # they only let Whoosh skip blocks, and cost a tenth of the build
    created = _MemoryStorage().create_index(fields.Schema(**schema))
    with created.writer(limitmb=_WRITER_MEGABYTES, compound=False, codec=codec) as writer:
        for entry in entries:
            terms = {name: words for name, words in entry.terms.items() if words}
            writer.add_document(**entry.stored, **terms)
    copy_storage(created.storage, FileStorage(str(folder)).create())
    return created


def read_occurrences(papers: index.Index) -> Occurrences:
    """Read all the postings of an index of papers."""
    keys: list[tuple[str, int]] = []
    # For each key, how many papers have it. Then for each of those, the paper and the positions.
    paper_counts, documents, positions = [], list[int](), list[Sequence[int]]()
    decode = cache(formats.Positions().decode_positions)  # most are one of a few hundred values
    with papers.reader() as reader:
        rows = np.array([stored["row"] for stored in reader.all_stored_fields()], np.int32)
        for field, encoded in reader.all_terms():
            if (term := encoded.decode()) != GAP:
                numbers, values = zip(*reader.postings(field, term).all_items(), strict=True)
                keys.append((term, FIELD_NUMBERS[field]))
                paper_counts.append(len(numbers))
                documents += numbers
                positions += map(decode, values)
    vocabulary = sorted({term for term, _ in keys}, key=str.encode)
    number_of = {term: number for number, term in enumerate(vocabulary)}
    frequencies = np.fromiter(map(len, positions), np.int32, len(positions))

    def for_each_word(values: list[int], kind: type) -> Integers:
        return np.array(values, kind).repeat(paper_counts).repeat(frequencies)

    terms = for_each_word([number_of[term] for term, _ in keys], np.int32)
    places = (
        rows[np.array(documents, np.int32)].repeat(frequencies),
        for_each_word([field for _, field in keys], np.uint8),
        np.fromiter(chain.from_iterable(positions), np.int32),
    )
    order = np.argsort(place_keys(*places))
    return Occurrences(vocabulary, terms[order], *(column[order] for column in places))


class FieldReader:
    """Reads one field of an index, a term at a time. Only one thread may use it at a time."""

    def __init__(self, folder: Path, field: str) -> None:
        # With mmap, Whoosh would copy whole files into memory.
        self._reader = FileStorage(str(folder), supports_mmap=False).open_index().reader()
        self._field = field

    def positions(self, term: str) -> dict[int, "array[int]"]:
        """Return the positions of a term in each document that has it."""
        try:
            found = self._reader.postings(self._field, term).items_as("positions")
        except TermNotFound:
            return {}
        return {document: array("i", positions) for document, positions in found}

    def terms_starting(self, prefix: str) -> Iterator[str]:
        return (term.decode() for term in self._reader.expand_prefix(self._field, prefix.encode()))

    def stored(self, document: int) -> dict[str, Any]:
        return dict(self._reader.stored_fields(document))
