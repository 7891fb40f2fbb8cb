"""BibTeX's and biblatex's names for the types and variables of a reference."""

import re

# The first of each list is the one that is written.
TYPES = {
    "article-journal": ["article"],
    "paper-conference": ["inproceedings", "conference"],
    "book": ["book", "proceedings", "collection", "mvbook", "mvcollection", "booklet"],
    "chapter": ["incollection", "inbook", "inreference", "bookinbook"],
    "thesis": ["phdthesis", "mastersthesis", "thesis"],
    "report": ["techreport", "report", "manual"],
    "webpage": ["online", "electronic", "www", "webpage"],
    "manuscript": ["misc", "unpublished"],
    "dataset": ["dataset"],
    "software": ["software"],
    "patent": ["patent"],
}  # fmt: skip
BIBLATEX_ONLY = ("online", "dataset", "software", "patent")
FIELDS = {
    "title": ["title", "subtitle"],
    "author": ["author"],
    "editor": ["editor"],
    "translator": ["translator"],
    "container-title": ["journal", "journaltitle", "booktitle"],
    "collection-title": ["series"],
    "volume": ["volume"],
    "issue": ["number", "issue"],
    "number": ["number"],
    "page": ["pages", "eid", "articleno"],
    "edition": ["edition"],
    "genre": ["type"],
    "publisher": ["publisher", "school", "institution", "organization", "howpublished"],
    "publisher-place": ["address", "location"],
    "note": ["note"],
    "issued": ["year", "month", "day", "date"],
    "status": ["pubstate"],
    "eprint": ["eprint", "archiveprefix", "eprinttype", "primaryclass", "eprintclass"],
    "ISBN": ["isbn"],
    "ISSN": ["issn"],
    "language": ["language", "langid"],
    "DOI": ["doi"],
    "URL": ["url"],
    "accessed": ["urldate"],
    "abstract": ["abstract"],
    "keyword": ["keywords"],
}
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# These fields say where a paper's files are on one machine.
PATH_FIELDS = ("file", "local-url", "bdsk-file-")
# An import makes the user's note of these. JabRef also writes a `comment-NAME` for each user.
NOTE_FIELD = re.compile(r"annote|annotation|comment(?:-.+)?|review")
# An import makes tags of these. Each holds names with commas between them.
TAG_FIELDS = ("groups", "mendeley-groups", "mendeley-tags")
