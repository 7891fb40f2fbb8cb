"""Cards, which are titles with the lines that belong to them, and the records made from them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from paperreader.domain.records import Entry, Record
from paperreader.domain.venues import Placement, known_venue, read_placement, read_year
from paperreader.formats.fields import record_from
from paperreader.formats.lists.bylines import byline, without_asides
from paperreader.formats.lists.lines import ListLine, describes_field, field_named, field_of
from paperreader.formats.lists.links import SITE_PAGE, is_generic, is_scholarly, link_values
from paperreader.formats.lists.outline import Element, Piece
from paperreader.formats.lists.places import placement_beside
from paperreader.formats.lists.prose import is_abstract, may_continue_abstract, research_tone
from paperreader.formats.lists.titles import word_count
from paperreader.text.folding import is_chinese
from paperreader.text.markup import plain_line

_LONG_FIELDS = ("abstract", "translated_abstract")
_LONGEST_SECTION_WORDS = 4
_SHORTEST_PROSE = 80
# Under "Venue", lists also name companies and blogs.
_LIKE_A_VENUE = re.compile(
    r"^(?:[A-Z][A-Z&-]{2,}|[A-Z][a-z]{0,3}[A-Z]{2,})\b|(?i:journal|trans(?:actions|\.)|conference"
    r"|proc(?:eedings|\.)|nature|science|letters|review|workshop|symposium|interspeech|学报)"
)


@dataclass(eq=False, slots=True)
class Card:
    """A line of the list with the lines that belong under it. It may or may not be a paper."""

    node: Element
    line: ListLine
    children: list["Card"] = field(default_factory=list)
    # The venue and year that the headings above the card give.
    placement: Placement = field(default_factory=Placement)

    @property
    def title(self) -> str:
        return self.line.titled.title if self.line.titled else ""

    @property
    def is_bold(self) -> bool:
        return any(piece.bold for piece in self.node.pieces)

    def below(self) -> Iterator["Card"]:
        """Yield all the cards under this one, at any depth."""
        for child in self.children:
            yield child
            yield from child.below()


@dataclass
class CardFacts:
    """What a card says about its paper. `values` holds the fields, by their labels."""

    values: dict[str, str] = field(default_factory=dict)
    links: list[Piece] = field(default_factory=list)
    authors: list[str] = field(default_factory=list)
    # The text around the title, which may name a venue.
    beside: str = ""
    remarks: dict[str, str] = field(default_factory=dict)
    # True if the abstract has no label, and is only a paragraph that reads like one.
    is_abstract_guessed: bool = False
    # The prose before any abstract, which may be a remark.
    paragraph: str = ""

    def take_paragraph(self) -> None:
        """Make `paragraph` the start of the abstract, because it stands where one would."""
        if self.paragraph and (self.is_abstract_guessed or not self.has("abstract")):
            text = f"{self.paragraph}\n\n{self.values.get('abstract', '')}".strip()
            self.values["abstract"] = text
            self.is_abstract_guessed = True
            self.paragraph = ""
            self.remarks.pop("remarks", None)

    def has(self, name: str) -> bool:
        return any(field_of(label) == name for label in self.values)


def facts_of(card: Card, details: list[Card]) -> CardFacts:
    """Collect the facts from a card's own line and from `details`, the lines under it."""
    titled = card.line.titled
    facts = CardFacts(links=_own_links(card.line))
    if titled:
        facts.authors = list(titled.authors)
        facts.beside = titled.beside
        if len(titled.beside.split()) > 3 and not titled.authors:
            facts.remarks["remarks"] = " ".join(titled.beside.split())
    open_label, last = "", card
    for detail in details:
        line = detail.line
        if _is_signature(card, facts, detail):
            facts.remarks[line.label], open_label = line.text, ""
        elif line.label:
            open_label = _add_field(facts, line)
        elif open_label and _continues(facts, open_label, detail, last):
            gap = " " if detail.node.is_attached else "\n\n"
            facts.values[open_label] = f"{facts.values.get(open_label, '')}{gap}{line.text}".strip()
            open_label = open_label if field_of(open_label) in _LONG_FIELDS else ""
        else:
            open_label = _add_unlabelled(facts, detail, card.title, is_first=last is card)
        last = detail
    if card.node.kind == "heading" and facts.authors and not facts.links and len(details) == 2:
        facts.take_paragraph()
    return facts


def _is_signature(card: Card, facts: CardFacts, detail: Card) -> bool:
    """Whether an "Author:" line names the writer of the notes, and not the author of a paper.

    Editors put "@Author:" into any file. Without that sign, one name ends a section of prose.
    """
    if field_of(detail.line.label) != "authors":
        return False
    is_section = card.node.kind == "heading" and word_count(card.title) <= _LONGEST_SECTION_WORDS
    has_prose = facts.is_abstract_guessed or len(facts.remarks.get("remarks", "")) > _SHORTEST_PROSE
    is_one_name = len(byline(detail.line.text, may_be_one=True)) < 2
    ends_a_section = is_section and has_prose and is_one_name and not facts.links
    return detail.node.text.startswith("@") or ends_a_section


def _own_links(line: ListLine) -> list[Piece]:
    """Return a line's links, except those in a remark, which may lead to other papers."""
    title_url = line.titled.link if line.titled else ""
    links = [
        link
        for link in line.links
        if link.link == title_url or is_generic(link) or line.role != "text"
    ]
    if line.titled and is_scholarly(title_url):
        links = [link for link in links if link.link == title_url or is_generic(link)]
    return sorted(links, key=lambda link: link.link != title_url)


def _add_field(facts: CardFacts, line: ListLine) -> str:
    """Add a labelled line to `facts`. Return its label if the next line may continue it."""
    name, text = field_named(line.label), line.text
    is_long = field_of(name) in _LONG_FIELDS
    if not is_long and (name or all(map(is_generic, line.links)) or len(text.split()) < 4):
        facts.links += line.links
    if not name or name in facts.values:
        if text and not (line.links and all(map(is_generic, line.links))):
            facts.remarks[line.label] = text
        return ""
    if text and field_of(name) != "title" and not describes_field(line.label, text):
        facts.values[name] = text if is_long or "tldr" in field_of(name) else _unmarked(text)
    return name if is_long or not text else ""


def _unmarked(text: str) -> str:
    return re.sub(r"\[([^\[\]]*)\]\(http[^\s]*\)", r"\1", text).replace("*", "").strip()


def _continues(facts: CardFacts, label: str, detail: Card, last: Card) -> bool:
    """Whether a line continues the value of a labelled field."""
    line, so_far = detail.line, facts.values.get(label, "")
    if not so_far:
        return detail.node.kind != "rule" and line.role != "links"
    if detail.node.kind not in ("line", "item") or line.role == "links":
        return False
    if is_chinese(line.text) != is_chinese(so_far):
        return False
    if detail.node.kind == "item":
        is_under_way = last.node.kind == "item" and not last.line.label
        return so_far.endswith(":") or is_under_way or is_chinese(so_far)
    return detail.node.is_attached or may_continue_abstract(line.text) or is_chinese(so_far)


def _add_unlabelled(facts: CardFacts, detail: Card, title: str, is_first: bool) -> str:
    """Add a line that has no label: authors, an abstract, a translation or a remark.

    Return the field's label if the next line may continue it.
    """
    line = detail.line
    text = " ".join(line.text.split())
    alone = _first_byline(detail) if is_first else []
    if (line.authors or alone) and not (facts.authors or facts.has("authors")):
        facts.authors = list(line.authors or alone)
        facts.links += line.links
        facts.beside += f"\n{text.rpartition(facts.authors[-1].split()[-1])[2]}"
    elif is_abstract(text) and not facts.has("abstract") and detail.node.kind == "line":
        facts.values["abstract"] = line.text
        facts.is_abstract_guessed = True
        return "abstract"
    elif is_chinese(text) and not is_chinese(title) and (name := _translated(facts, detail)):
        facts.values[name] = line.text if name != "title_zh" else _unmarked(line.text)
        return name if name == "abstract_zh" else ""
    else:
        _add_remark(facts, detail, text)
    return ""


def _add_remark(facts: CardFacts, detail: Card, text: str) -> None:
    """Keep a line as a remark. If it is prose, also keep it as a possible start of the abstract."""
    line = detail.line
    if line.role != "text" or len(text) < 200:
        facts.links += _own_links(line)
    facts.beside += f"\n{_unmarked(text)}"
    is_sentence = text.endswith(".") and not line.links and research_tone(text) >= 0
    is_prose = detail.node.kind == "line" and (is_sentence or may_continue_abstract(text))
    if is_prose and not facts.has("abstract") and (facts.paragraph or not facts.remarks):
        facts.paragraph = f"{facts.paragraph}\n\n{line.text}".strip()
    if line.role != "links" and text:
        facts.remarks["remarks"] = f"{facts.remarks.get('remarks', '')} {text}".strip()


def _first_byline(detail: Card) -> list[str]:
    """Return the names on the line right under a title, where they need no other evidence.

    A single name beside links does not count, because it may be the name of a journal.
    """
    if not detail.line.links:
        return byline(_unmarked(" ".join(detail.line.text.split())), may_be_one=True)
    names = byline(detail.title, may_be_one=True) if is_generic(detail.line.links[0]) else []
    return names if names[1:] else []


def _translated(facts: CardFacts, detail: Card) -> str:
    """Return the field that an unlabelled Chinese line fills: "title_zh", "abstract_zh" or ""."""
    if detail.node.kind != "line" or detail.line.links or facts.remarks:
        return ""
    if not facts.has("abstract"):
        is_next = not (facts.values or facts.authors)
        return "title_zh" if is_next and not re.search("[。！]", detail.line.text) else ""
    is_long = len(detail.line.text) * 8 > len(facts.values.get("abstract") or "x" * 300)
    return "abstract_zh" if is_long and not facts.has("translated_abstract") else ""


def entry_of(card: Card, title: str, facts: CardFacts) -> Entry:
    """Build the record for a card that has been accepted as a paper."""
    values: dict[str, object] = {**link_values(facts.links), "title": title}
    buttons = (link.text for link in card.line.links + facts.links if _is_tag(link, title))
    placement, dated = placement_beside("\n".join([facts.beside, *buttons])), None
    for label, text in facts.values.items():
        name = field_of(label)
        if name == "authors":
            values["authors"] = byline(text, may_be_one=True) or without_asides(text)
        elif name == "date":
            dated = read_year(text)
        elif name == "venue":
            placement = _venue(plain_line(text), placement)
        elif name not in ("doi", "arxiv") or name not in values:
            values[label] = text
    values.setdefault("authors", facts.authors)
    page = SITE_PAGE.match(str(values.get("virtualsite_url")))
    placement = _with_headings(placement, card.placement, dated)
    entry = record_from(values, f"line {card.node.line}", placement, may_be_link=True)
    if not isinstance(entry, Record):
        return entry
    paper, events = entry.paper, (page[3],) if page else ()
    # Conference sites, OpenReview and arXiv have English titles, so a Chinese one is a translation.
    if is_chinese(title) and (page or re.search("openreview|arxiv", paper.url or "")):
        entry = entry._replace(paper=replace(paper, source_title="", translated_title=title))
    unused = {**entry.unused, **facts.remarks}
    return entry._replace(is_list_entry=True, line=card.node.line, events=events, unused=unused)


def _with_headings(stated: Placement, above: Placement, dated: int | None) -> Placement:
    """Complete a paper's stated venue and year from the headings above it, or from its date."""
    if not stated.venue and above.venue:
        return above
    if not stated.year and above.venue in (None, stated.venue):
        # A date beside a venue is usually the preprint's, and not the conference's.
        return stated._replace(year=above.year or (None if stated.venue else dated))
    return stated


def _is_tag(link: Piece, title: str) -> bool:
    """Whether a link's text may name a venue, as in [[ICML 2021](…)]."""
    return link.text != link.link and len(link.text.split()) <= 5 and link.text not in title


def _venue(text: str, otherwise: Placement) -> Placement:
    """Read the value of a "Venue" field. If it is not a venue, take only its year."""
    placement = placement_beside(text)
    placement = placement if placement.venue else read_placement(text[:300])
    is_named = known_venue(placement.venue) or _LIKE_A_VENUE.search(placement.venue or "")
    return placement if is_named else otherwise._replace(year=placement.year or otherwise.year)
