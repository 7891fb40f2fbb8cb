"""A paper, and what follows from its facts: how it is shown, and as what work it is cited."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from paperreader.domain.events import Event, Slot, slots_of
from paperreader.domain.highlights import Highlight
from paperreader.domain.marks import Marks, Other
from paperreader.domain.privacy import Private, private
from paperreader.domain.reference import (
    DRAFTS,
    JOURNALS,
    NO_REFERENCE,
    UNPUBLISHED,
    Reference,
    Work,
    csl_item,
)
from paperreader.domain.venues import PROCEEDINGS_TRACKS, known_venue
from paperreader.spans import Look
from paperreader.text.identifiers import Kind, is_code_link, public_id
from paperreader.text.markup import plain, plain_line, render
from paperreader.text.names import OTHERS, Name, split_name, tidy_authors

# The venue of a paper that came from there, for as long as no other is known.
ARXIV = "arXiv"
_PROVISIONAL_TITLE_LENGTH = 80


@dataclass(frozen=True)
class Paper:
    """One paper. The `source_` fields are as received, markup and all."""

    id: str = ""
    source_title: str = ""
    source_abstract: str = ""
    authors: tuple[str, ...] = ()
    venue: str | None = None
    year: int | None = None
    decision: str | None = None
    track: str | None = None
    area: str | None = None
    keywords: tuple[str, ...] = ()
    rating: float | None = None
    url: str | None = None
    pdf_url: str | None = None
    code_url: str | None = None
    doi: str | None = None
    tldr: str | None = None
    summary: str | None = None
    key: str = ""
    marks: Marks = field(default=Marks(), repr=False)
    source_reference: Reference = field(default=NO_REFERENCE, repr=False, hash=False)
    translated_title: str | None = field(default=None, repr=False)
    translated_abstract: str | None = field(default=None, repr=False)
    translated_tldr: str | None = field(default=None, repr=False)
    talks: tuple[Event, ...] = field(default=(), repr=False)
    posters: tuple[Event, ...] = field(default=(), repr=False)
    # Those on this machine, the main one first. They are looked for only when a paper is put out.
    pdf_paths: tuple[str, ...] = field(
        default=(), repr=False, compare=False, metadata=private(Private.PATHS)
    )

    @cached_property
    def abstract(self) -> str:
        return plain(self.source_abstract)

    @cached_property
    def title(self) -> str:
        if self.source_title:
            return plain_line(self.source_title)
        text = plain_line(self.translated_title or "") or " ".join(self.abstract.split())
        text = text or self.source_reference.in_brief() or self.url or ""
        if len(text) <= _PROVISIONAL_TITLE_LENGTH:
            return text
        return text[:_PROVISIONAL_TITLE_LENGTH].rsplit(" ", 1)[0].rstrip(",;:.") + "…"

    @property
    def reference(self) -> dict[str, Any]:
        """What a citation says of it, as CSL-JSON."""
        return csl_item(work_of(self))

    @property
    def translation(self) -> dict[str, str | None] | None:
        """Its `title` and `abstract` in Chinese, as far as some list gave them."""
        title, abstract = self.translated_title, self.translated_abstract or self.translated_tldr
        if not (title or abstract):
            return None
        return {"title": title and plain_line(title), "abstract": abstract and plain(abstract)}

    @property
    def slots(self) -> list[Slot]:
        return slots_of(self.talks, self.posters, self.venue, self.year)

    @property
    def events(self) -> tuple[dict[str, str | None], ...]:
        """Each has its `kind`, `session`, `start`, `end`, `room` and `position`."""
        return tuple(slot.as_json() for slot in self.slots)

    @property
    def provisional_title(self) -> bool:
        """Whether `title` only stands in for one, as the abstract's opening words do."""
        return not self.source_title

    @property
    def pdf_path(self) -> str | None:
        return next(iter(self.pdf_paths), None)

    @property
    def bookmarked(self) -> bool:
        return self.marks.bookmarked

    @property
    def tags(self) -> tuple[str, ...]:
        return self.marks.tags

    @property
    def note(self) -> str | None:
        return self.marks.note or None

    @property
    def highlights(self) -> tuple[Highlight, ...]:
        return self.marks.highlights

    @property
    def others(self) -> tuple[Other, ...]:
        return self.marks.others


def edition(paper: Paper) -> str:
    """Venue and year, as in "ICLR 2026"."""
    return " ".join(str(part) for part in (paper.venue, paper.year) if part)


def has_venue(paper: Paper) -> bool:
    """Whether it is known to have gone anywhere but to arXiv."""
    return paper.venue not in (None, "", ARXIV)


def standing(paper: Paper) -> str:
    """Where the paper appeared and how, as in "ICLR 2026 oral"."""
    return " ".join(filter(None, (edition(paper), paper.track, paper.decision)))


def page_link(paper: Paper) -> str | None:
    return paper.url or (paper.doi and f"https://doi.org/{paper.doi}")


def published_pages(paper: Paper) -> range:
    """Return the pages that its entry gives, if they are a range of plain numbers."""
    ends = paper.source_reference.get("page").split("-")
    is_range = len(ends) == 2 and all(end.isdecimal() and len(end) < 8 for end in ends)
    return range(int(ends[0]), int(ends[1]) + 1) if is_range else range(0)


def labelled_title(paper: Paper) -> str:
    """For a list, where words that only stand in for a title must not pass for one."""
    return f"Untitled: {paper.title}" if paper.provisional_title else paper.title


def code_links(paper: Paper) -> list[str]:
    links = [paper.code_url] if paper.code_url else []
    if any(sign in paper.source_abstract for sign in ("://", "www.", "github.com")):
        before = ""
        for span in render(paper.source_abstract):
            if Look.LINK in span.look and is_code_link(span.text, before):
                links.append(span.text if "://" in span.text else f"https://{span.text}")
            before = before[-200:] + span.text
    return list(dict.fromkeys(links))


def details(paper: Paper) -> dict[str, str]:
    """By label, what the reader and `show` put under the abstract."""
    return {
        "keywords": " · ".join(map(plain_line, paper.keywords)),
        "page": paper.url or "",
        "code": "\n".join(code_links(paper)),
    }


def work_of(paper: Paper) -> Work:
    reference = paper.source_reference
    variables = {
        "title": "" if paper.provisional_title else paper.title,
        "issued": str(paper.year or ""),
        **reference.variables,
        **outlet_of(paper),
        "abstract": paper.abstract,
        "keyword": ", ".join(paper.keywords),
        "DOI": paper.doi or "",
        "URL": paper.url or "",
    }
    if variables["type"] == "article" and (eprint := variables.get("eprint")):
        variables.setdefault("publisher", "arXiv")
        variables.setdefault("number", f"arXiv:{eprint}")
        variables["URL"] = variables["URL"] or f"https://arxiv.org/abs/{eprint}"
    names = {**reference.names, "author": _authors(paper)}
    return Work(
        paper.key,
        {name: value for name, value in variables.items() if value},
        {role: people for role, people in names.items() if people},
    )


def _authors(paper: Paper) -> tuple[Name, ...]:
    given = paper.source_reference.names.get("author", ())
    if not paper.authors or (given and tidy_authors(given) == paper.authors):
        return given
    known = {str(name): name for name in given if name != OTHERS}
    return tuple(known.get(name) or split_name(name) for name in paper.authors)


def outlet_of(paper: Paper) -> dict[str, str]:
    """The work's type, and where it appeared: as a source stated it, else by its venue."""
    reference, implied = paper.source_reference, _implied_outlet(paper)
    kind = reference.get("type") or implied["type"]
    own = {name: reference.get(name) for name in implied if reference.get(name)}
    return implied | own if kind == implied["type"] else {"type": kind}


def _implied_outlet(paper: Paper) -> dict[str, str]:
    if not has_venue(paper):
        found = public_id(paper.url or "") or public_id(paper.id)
        is_on_arxiv = found and found[0] is Kind.ARXIV
        return {"type": "article", "eprint": found[1]} if found and is_on_arxiv else _manuscript("")
    if paper.decision in UNPUBLISHED:
        outcome = "" if paper.decision == "submitted" else f"; {paper.decision}"
        return _manuscript(f"Submitted to {edition(paper)}{outcome}")
    venue = known_venue(paper.venue)
    if not venue and paper.track == "journal":
        return {"type": "article-journal", "container-title": str(paper.venue)}
    if paper.track == "findings":
        title = f"Findings of the Association for Computational Linguistics: {edition(paper)}"
        return {"type": "paper-conference", "container-title": title}
    if paper.track not in PROCEEDINGS_TRACKS:
        track = str(paper.track).removesuffix(" track")
        return _manuscript(f"Presented at {edition(paper)}, {track} track")
    title = venue.title(paper.year) if venue else str(paper.venue)
    return {"type": "paper-conference", "container-title": title}


def _manuscript(note: str) -> dict[str, str]:
    return {"type": "manuscript", "note": note}


def is_published(paper: Paper) -> bool:
    outlet = outlet_of(paper)
    has_container = outlet.get("container-title") or paper.source_reference.get("container-title")
    is_part = outlet["type"] in (*JOURNALS, "paper-conference", "chapter") and has_container
    return bool(is_part) or outlet["type"] in ("book", "thesis", "report")


def is_preprint(paper: Paper) -> bool:
    """Whether a source said so; a paper with no venue may only lack one."""
    kind = outlet_of(paper)["type"]
    return kind == "article" or (kind in DRAFTS and bool(paper.source_reference.get("type")))
