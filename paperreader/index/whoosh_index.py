"""The Whoosh index of some papers, and reading its postings back out."""

import warnings
from array import array
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from paperreader.index.arrays import Integers, place_keys, starts_of
from paperreader.index.document import FIELD_NUMBERS

with warnings.catch_warnings(action="ignore"):  # Whoosh's SyntaxWarnings, on new Pythons
    from whoosh import fields, formats, index
    from whoosh.codec.whoosh3 import W3Codec, W3LeafMatcher, W3PostingsWriter
    from whoosh.filedb.filestore import FileStorage
    from whoosh.filedb.structfile import StructFile
    from whoosh.reading import TermNotFound

# For each field, its terms in order; "" is a gap that no phrase crosses.
Document = list[list[str]]


class Occurrences(NamedTuple):
    """One item in each array for every word of every paper, in reading order."""

    vocabulary: list[str]
    terms: Integers
    rows: Integers
    fields: Integers
    positions: Integers


class PackedPositions(formats.Positions):  # type: ignore[misc]
    """Keeps positions as bytes that NumPy can read."""

    def encode(self, positions: list[int]) -> bytes:
        return array("i", positions).tobytes()

    def decode_positions(self, packed: bytes) -> list[int]:
        return array("i", packed).tolist()

    def decode_frequency(self, packed: bytes) -> int:
        return len(packed) // 4


class _WholeLists(W3PostingsWriter):  # type: ignore[misc]
    """Takes all the postings of a term in one call, as one block."""

    def add_posting(
        self, ids: list[int], weights: list[float], values: list[bytes], _: int
    ) -> None:
        self._ids, self._weights, self._values = ids, weights, values
        self._maxweight = max(weights)


class BulkCodec(W3Codec):  # type: ignore[misc]
    def postings_writer(self, file: Any, byteids: bool = False) -> _WholeLists:
        return _WholeLists(file, 0, byteids, compression=0)


class _WholeFiles(FileStorage):  # type: ignore[misc]
    """Writes each file in one go: Whoosh asks for its position several times for each term."""

    def create_file(self, name: str, **_: object) -> Any:
        path = Path(self.folder, name)
        return StructFile(BytesIO(), name, lambda own: path.write_bytes(own.file.getvalue()))


def write_index(
    folder: Path,
    documents: Iterable[tuple[object, Document]],
    names: Iterable[str] = FIELD_NUMBERS,
) -> None:
    """Each document comes with what is stored of it: a paper's row, or a PDF's text."""
    text = {name: fields.FieldType(PackedPositions(), analyzer=None) for name in names}
    folder.mkdir()
    created = _WholeFiles(str(folder)).create_index(fields.Schema(row=fields.STORED, **text))
    writer = created.writer(codec=BulkCodec())
    terms: dict[str, list[str]] = {name: [] for name in text}
    lengths: dict[str, list[int]] = {name: [] for name in text}
    for row, document in documents:
        writer.add_document(row=row)
        for name, own in zip(text, document, strict=True):
            terms[name] += own
            lengths[name].append(len(own))
    # Straight to the codec: Whoosh's own sorting of postings would take a third of the build.
    sink = writer.fieldwriter
    for name in sorted(text):
        sink.start_field(name, text[name])
        for term, postings in _inverted(terms.pop(name), lengths[name]):
            sink.start_term(term)
            sink.add(*postings, 0)
            sink.finish_term()
        sink.finish_field()
    writer.commit()


def _inverted(
    terms: list[str], lengths: list[int]
) -> Iterator[tuple[bytes, tuple[list[int], list[float], list[bytes]]]]:
    """Each term of one field in order, with its documents, and its count and positions in each."""
    vocabulary = sorted({"", *terms}, key=str.encode)
    number_of = {term: number for number, term in enumerate(vocabulary)}
    numbers = np.fromiter(map(number_of.__getitem__, terms), np.int32, len(terms))
    order = np.argsort(numbers, kind="stable")[np.count_nonzero(numbers == 0) :]
    documents = np.arange(len(lengths)).repeat(lengths)[order]
    packed = (order - starts_of(np.array(lengths, np.int32))[documents]).astype(np.int32).tobytes()
    firsts = np.flatnonzero(np.diff(numbers[order].astype(np.int64) << 32 | documents, prepend=-1))
    values = [packed[start:end] for start, end in pairwise([*(firsts * 4).tolist(), len(packed)])]
    ids, counts = (
        documents[firsts].tolist(),
        np.diff(firsts, append=len(order)).astype(float).tolist(),
    )
    bounds = starts_of(np.bincount(numbers[order][firsts], minlength=len(vocabulary))[1:]).tolist()
    for term, (start, end) in zip(vocabulary[1:], pairwise(bounds), strict=True):
        yield term.encode(), (ids[start:end], counts[start:end], values[start:end])


def _postings(reader: Any, info: Any) -> tuple[Iterable[int], list[bytes]]:
    postings = W3LeafMatcher(reader._terms._postfile, *info.extent(), PackedPositions())
    postings._read_data()  # its one block
    gaps, _, values = postings._data
    return accumulate(gaps), values


class FieldReader:
    """One field of an index, a term at a time. It is for one thread at a time."""

    def __init__(self, folder: Path, field: str) -> None:
        # Whoosh would copy all that it maps into memory.
        storage = FileStorage(str(folder), supports_mmap=False)
        self._reader, self._field = storage.open_index().reader(), field

    def positions(self, term: str) -> dict[int, bytes]:
        """By document, as packed 32-bit integers."""
        try:
            info = self._reader.term_info(self._field, term.encode())
        except TermNotFound:
            return {}
        return dict(zip(*_postings(self._reader, info), strict=True))

    def terms_starting(self, prefix: str) -> Iterator[str]:
        return (term.decode() for term in self._reader.expand_prefix(self._field, prefix.encode()))

    def stored(self, document: int) -> Any:
        return self._reader.stored_fields(document)["row"]


def read_occurrences(folder: Path) -> Occurrences:
    documents: list[int] = []
    packed: list[bytes] = []
    keys, posting_counts = [], []
    with index.open_dir(str(folder)).reader() as reader:
        rows = np.array([stored["row"] for stored in reader.all_stored_fields()], np.int32)
        for (name, term), info in reader:
            own, values = _postings(reader, info)
            documents += own
            packed += values
            keys.append((term.decode(), FIELD_NUMBERS[name]))
            posting_counts.append(len(values))
    vocabulary = sorted({term for term, _ in keys}, key=str.encode)
    numbers = {term: number for number, term in enumerate(vocabulary)}
    frequencies = np.fromiter(map(len, packed), np.int32, len(packed)) // 4

    def spread(values: list[int], kind: type) -> Integers:
        return np.array(values, kind).repeat(posting_counts).repeat(frequencies)

    terms = spread([numbers[term] for term, _ in keys], np.int32)
    places = (
        rows[np.array(documents, np.int32)].repeat(frequencies),
        spread([number for _, number in keys], np.uint8),
        np.frombuffer(b"".join(packed), np.int32),
    )
    reading = np.argsort(place_keys(*places))
    return Occurrences(vocabulary, terms[reading], *(column[reading] for column in places))
