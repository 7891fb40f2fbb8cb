"""Keeping a work that a paper cites, from what its list of references prints."""

from dataclasses import replace

from paperreader.cite.keys import candidate_keys
from paperreader.domain.marks import Marks
from paperreader.domain.records import PRINTED, Batch, Record, Trust
from paperreader.formats.printed_reference import read_printed
from paperreader.library.citing.correcting import editable, parsed
from paperreader.library.ingest.request import Request
from paperreader.system.errors import PaperReaderError


class PrintedWork:
    """What was understood of one reference. The user may correct that before it is kept."""

    def __init__(self, entry: str) -> None:
        self.paper, self.doubts = read_printed(entry)
        self._key = next(candidate_keys(self.paper))

    @property
    def bibtex(self) -> str:
        return editable(replace(self.paper, key=self._key))

    def correct(self, bibtex: str) -> None:
        """Take this entry for the work. Raise an error if it is not one entry with a title."""
        typed = parsed(bibtex)
        if not typed.source_title:
            raise PaperReaderError("it has no title")
        # A key that the user has left alone may still improve with the facts.
        self.paper, self.doubts = (
            replace(typed, key="" if typed.key == self._key else typed.key),
            (),
        )

    def request(self) -> Request:
        """Return the import that stores and bookmarks it. Any other source outranks its facts."""
        record = Record(self.paper, "the reference", is_list_entry=True)
        return Request(
            marks=Marks(bookmarked=True), looked_up=(Batch(PRINTED, Trust.LIST, [record]),)
        )
