"""Reading an export as a colleague's: its papers come in, and its marks stay theirs."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from paperreader.cite.sharing import with_only
from paperreader.domain.marks import UNMARKED, Other
from paperreader.domain.privacy import Private
from paperreader.domain.records import Batch, Entry, Record, Trust
from paperreader.spans import one_line
from paperreader.system.errors import PaperReaderError
from paperreader.system.progress import counted

_LONGEST_NAME = 40


def checked_name(typed: str) -> str:
    """Return a colleague's name, if it is one that `from:` can search for."""
    name = one_line(typed)
    if not 0 < len(name) <= _LONGEST_NAME or set(name) & set('"“”'):
        raise PaperReaderError(
            f"A colleague's name has 1 to {_LONGEST_NAME} characters, and no quotation mark."
        )
    return name


def as_theirs(batch: Batch, name: str) -> Batch:
    """Return the batch with its bookmarks and notes under the colleague's name."""
    remarks: list[str] = []

    def entries() -> Iterator[Entry]:
        left_out = Counter[str]()
        for entry in batch.entries:
            if isinstance(entry, Record):
                left_out.update(tag=len(entry.paper.tags), highlight=len(entry.paper.highlights))
                entry = _theirs(entry, name)
            yield entry
        remarks.extend(batch.remarks)
        if parts := [counted(count, kind) for kind, count in left_out.items() if count]:
            remarks.append(f"Left out of {name}'s marks: {' and '.join(parts)}.")

    return batch._replace(entries=entries(), trust=Trust.COLLEAGUE, remarks=remarks, colleague=name)


def _theirs(record: Record, name: str) -> Record:
    """Return a record without the colleague's keys and paths, which mean nothing here."""
    marks = record.paper.marks
    is_chosen = marks.is_kept or not record.states_marks
    return record._replace(
        paper=replace(with_only(Private.NOTHING, record.paper), key="", marks=UNMARKED),
        theirs=Other(name, marks.bookmarked, marks.note) if is_chosen else None,
        pdfs=(),
    )
