"""Where a paper appeared, by the BibTeX that a service gives with it."""

import re
from dataclasses import replace

from paperreader.domain.paper import outlet_of
from paperreader.domain.records import Entry, Record
from paperreader.domain.reference import UNPUBLISHED, Reference
from paperreader.formats import limits
from paperreader.formats.bibtex import read_text
from paperreader.system.errors import PaperReaderError

_OF_THE_OUTLET = (
    "type", "container-title", "collection-title", "volume", "page", "publisher", "publisher-place",
)  # fmt: skip


def with_stated_outlet(entry: Entry, bibtex: object) -> Entry:
    """Unchanged where that says no more than the table of venues does."""
    if not (isinstance(entry, Record) and isinstance(bibtex, str)):
        return entry
    paper = entry.paper
    is_refused = paper.decision in UNPUBLISHED or (paper.track and not paper.decision)
    if (is_refused and paper.track != "findings") or not re.match(r"(?i)\s*@inproc", bibtex):
        return entry
    try:
        stated = next((one.paper for one in read_text(bibtex) if isinstance(one, Record)), None)
    except (PaperReaderError, limits.TooLargeError):
        return entry
    if not (stated and stated.source_reference.get("container-title")):
        return entry
    given = stated.source_reference
    variables = {name: given.get(name) for name in _OF_THE_OUTLET if given.get(name)}
    if variables == outlet_of(paper):
        return entry
    editors = {role: names for role, names in given.names.items() if role == "editor"}
    reference = Reference({**paper.source_reference.variables, **variables}, editors)
    return entry._replace(
        paper=replace(paper, doi=paper.doi or stated.doi, source_reference=reference)
    )
