"""A card that may be a paper, and what speaks for that."""

from dataclasses import dataclass

from paperreader.formats.lists.bare_titles import is_section_name, is_title
from paperreader.formats.lists.cards import Card, CardFacts
from paperreader.formats.lists.evidence import Evidence, is_described
from paperreader.formats.lists.links import is_scholarly, may_lead_to_paper
from paperreader.formats.lists.places import placement_beside
from paperreader.formats.lists.titles import is_title_case, names_venue, word_count
from paperreader.text.folding import is_chinese


@dataclass(eq=False)
class Candidate:
    """A card that may be a paper. `is_known` means that the library has a paper of this title."""

    card: Card
    title: str
    facts: CardFacts
    evidence: Evidence
    is_known: bool = False

    @property
    def is_linked(self) -> bool:
        return may_lead_to_paper(self.facts.links)

    @property
    def has_own_link(self) -> bool:
        """Whether its first line links to a paper."""
        return any(is_scholarly(link.link) for link in self.card.line.links)

    @property
    def is_backed(self) -> bool:
        """Whether it is linked, known or labelled as a paper."""
        is_declared = bool(self.card.line.label) or is_described(self.facts)
        return self.is_linked or self.is_known or is_declared

    @property
    def is_cited(self) -> bool:
        return bool(self.facts.authors) or names_venue(self.facts.beside)

    @property
    def has_own_evidence(self) -> bool:
        """Whether more speaks for it than its wording, its neighbours and the headings above it."""
        if self.is_known or self.card.line.label:
            return True
        if self._is_sentence or (is_section_name(self.title) and not self._is_identified):
            return False
        if self.is_backed:
            return True
        own_line = self.card.line.titled.beside if self.card.line.titled else ""
        is_placed = bool(placement_beside(own_line).year) or self.facts.has("venue")
        is_formal = is_title_case(self.title) and not is_chinese(self.title)
        is_credited = bool(self.facts.authors) and word_count(self.title) > 2
        is_named = is_title(self.title) and (is_credited or (is_placed and is_formal))
        return is_named or (self.facts.has("abstract") and self.card.node.kind != "line")

    @property
    def _is_sentence(self) -> bool:
        """Whether it is a remark in Chinese, which a link or a name in it does not make a title."""
        return "，" in self.title

    @property
    def _is_identified(self) -> bool:
        """Whether it has a link of its own or labelled authors, which a section has not."""
        return self.has_own_link or (self.facts.has("authors") and not is_chinese(self.title))

    @property
    def is_entry(self) -> bool:
        """Whether the lines under it are about it. Otherwise it may be the heading of a list."""
        labelled = (child.line for child in self.card.children if child.line.label)
        has_id = any(is_scholarly(link.link) for line in labelled for link in line.links)
        return self.has_own_link or is_described(self.facts) or (has_id and is_title(self.title))
