"""Reads where a paper was published from the BibTeX that a service gives with it."""

import re
from dataclasses import replace

from paperreader.domain.paper import outlet_of
from paperreader.domain.records import Entry, Record
from paperreader.domain.reference import UNPUBLISHED, Reference
from paperreader.formats import limits
from paperreader.formats.bibtex import read_text
from paperreader.system.errors import PaperReaderError

_OUTLET_VARIABLES = (
    "type", "container-title", "collection-title", "volume", "page", "publisher", "publisher-place",
)  # fmt: skip


def with_stated_outlet(entry: Entry, bibtex: object) -> Entry:
    """Add the proceedings that `bibtex` names, unless the table of venues gives the same facts."""
    if not (isinstance(entry, Record) and isinstance(bibtex, str)):
        return entry
    paper = entry.paper
    is_refused = paper.decision in UNPUBLISHED or (paper.track and not paper.decision)
    if (is_refused and paper.track != "findings") or not re.match(r"(?i)\s*@inproc", bibtex):
        return entry
    try:
        stated = next((read.paper for read in read_text(bibtex) if isinstance(read, Record)), None)
    except (PaperReaderError, limits.TooLargeError):
        return entry
    if not (stated and stated.source_reference.get("container-title")):
        return entry
    given = stated.source_reference
    variables = {name: given.get(name) for name in _OUTLET_VARIABLES if given.get(name)}
    if variables == outlet_of(paper):
        return entry
    editors = {role: names for role, names in given.names.items() if role == "editor"}
    reference = Reference({**paper.source_reference.variables, **variables}, editors)
    return entry._replace(
        paper=replace(paper, doi=paper.doi or stated.doi, source_reference=reference)
    )
