"""What formats and sources hand to the store, and what the store answers."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, Literal, NamedTuple

from paperreader.domain.highlights import Highlight
from paperreader.domain.marks import Other
from paperreader.domain.paper import Paper

# Starts the origin of papers that the user asked for one by one.
LOOKED_UP = "links:"
# The origin of a work that the user kept from a paper's list of references.
PRINTED = f"{LOOKED_UP}printed"
# The origins of what the inbox brings: new papers, and new versions of those that are here.
INBOX, INBOX_REVISIONS = "inbox", "inbox:revisions"


class Trust(IntEnum):
    """Whose word wins where records of one paper disagree."""

    # What a list says in passing only fills gaps.
    LIST = 5
    STARTER = 10
    # An export that `import --from` took as somebody else's.
    COLLEAGUE = 15
    FILE = 20
    # The authors on a conference's site: their profiles' names, and not those on the paper.
    PROFILE = 22
    # arXiv, the DOI agencies and the proceedings.
    REGISTRY = 25
    PAPER_COPILOT = 30
    CONFERENCE = 40
    EDIT = 90


class PdfFile(NamedTuple):
    """A PDF of the user's: the hash of its content, and its path on this machine."""

    digest: str
    path: str = ""
    # What another viewer has written into it.
    highlights: tuple[Highlight, ...] = ()


class Record(NamedTuple):
    """One source's account of a paper.

    Its `id` is the source's own, if that is a public one. A `key` or marks are the user's.
    """

    paper: Paper
    place: str = ""
    # Ids on the conference's site, which tie its abstracts file to its papers file.
    events: tuple[str, ...] = ()
    # For a paper whose abstract is known but not shipped.
    abstract_prints: tuple[int, ...] = ()
    # What the source also said, by the names that it used.
    unused: Mapping[str, Any] = {}
    # What the user should know about how it was read.
    remark: str = ""
    # Whether it is an entry of somebody's list, which names a paper more than it describes it.
    is_list_entry: bool = False
    # The number of its first line, if it is one.
    line: int = 0
    # Its files, as the source wrote them; and those that are PDFs and here, the main one first.
    file_names: tuple[str, ...] = ()
    pdfs: tuple[PdfFile, ...] = ()
    # Whether it was read off its PDF. It is then trusted no more than an entry of a list.
    is_first_page: bool = False
    # Whether its source says which papers are marked, as our own exports do.
    states_marks: bool = False
    # In a colleague's export, what they made of it.
    theirs: Other | None = None


class Skip(NamedTuple):
    """Something that was left out of an import: where it stood, and why."""

    place: str
    reason: str


Entry = Record | Skip


class Batch(NamedTuple):
    """All that one file or download holds."""

    origin: str
    trust: Trust
    entries: Iterable[Entry]
    etags: Mapping[str, str] = {}
    # The ids of papers that were asked for, and are here already.
    present: Iterable[str] = ()
    # Whether a paper that it once had, and now lacks, has left the programme.
    is_whole_programme: bool = False
    # Where it found the PDFs of those that are `present`.
    pdfs: Iterable[PdfFile] = ()
    # Remarks on the whole file. They may be known only once its entries have been read.
    remarks: Iterable[str] = ()
    # Those of its PDFs that have highlights. These too are known only after the entries.
    annotated: Iterable[PdfFile] = ()
    # Whose export it is, if not the user's. It replaces their last.
    colleague: str = ""


@dataclass
class Details:
    """What the reader and the shell show of an import, beyond its counts."""

    # Among `paperreader imports`.
    number: int = 0
    # All its papers, in the order of its files.
    rows: list[int] = field(default_factory=list)
    # The first few, each with whether it is new.
    first: list[tuple[Paper, bool]] = field(default_factory=list)
    # How many records have a value in each column that is not used.
    unused: Counter[str] = field(default_factory=Counter)
    # New papers of which it gives neither an abstract nor authors.
    bare: int = 0


@dataclass
class ImportReport:
    """What came of an import. Each record counts once."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    skipped: list[Skip] = field(default_factory=list)
    # What was merged, and whatever else the user should know.
    remarks: list[str] = field(default_factory=list, repr=False)
    # A sentence for each preprint that the user had kept, and that a venue has now accepted.
    acceptances: list[str] = field(default_factory=list, repr=False)
    # A conference's site has no ratings, so Paper Copilot is worth offering after it.
    lacks_ratings: bool = field(default=False, repr=False)
    details: Details = field(default_factory=Details, repr=False, compare=False)

    def __str__(self) -> str:
        return (
            f"{self.added:,} added, {self.updated:,} updated, "
            f"{self.unchanged:,} unchanged, {len(self.skipped):,} skipped"
        )


CauseKind = Literal["import", "restore", "removal"]


class Cause(NamedTuple):
    """A past import, restore or removal: what `paperreader imports` lists, and can take back."""

    number: int
    time: str
    kind: CauseKind
    subject: str
    outcome: str
    is_undone: bool


class Post(NamedTuple):
    """A decision, review or reply. Scores are the short fields; sections are markup."""

    kind: str
    author: str
    depth: int
    scores: list[tuple[str, str]]
    sections: list[tuple[str, str]]


class Done(NamedTuple):
    """What came of a removal, or of taking something back."""

    message: str
    # Under which it can be taken back.
    number: int | None = None
    # Papers that have come back.
    ids: tuple[str, ...] = ()
