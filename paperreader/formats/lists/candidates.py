"""A card that may be a paper, and what speaks for that."""

import re
from dataclasses import dataclass

from paperreader.formats.lists.bare_titles import (
    is_only_section_name,
    is_plainly_title,
    is_section_name,
    is_title,
    may_be_other_line,
)
from paperreader.formats.lists.cards import Card, CardFacts
from paperreader.formats.lists.evidence import Evidence, is_described, is_mention
from paperreader.formats.lists.links import (
    is_generic,
    is_paper_button,
    is_scholarly,
    may_be_paper,
    may_lead_to_paper,
)
from paperreader.formats.lists.places import placement_beside
from paperreader.formats.lists.titles import is_title_case, names_venue, word_count
from paperreader.text.folding import UNSPACED, is_chinese

# A nickname is what its line is about if it starts within this many characters.
_LEAD = 16
# In words.
_PARAGRAPH = 40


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
        return bool(self.card.line.paper_links)

    @property
    def is_declared(self) -> bool:
        """Whether the library knows its title, or a label such as "Title:" stands before it."""
        return self.is_known or bool(self.card.line.label)

    @property
    def is_backed(self) -> bool:
        """Whether it is linked, known or labelled as a paper."""
        return self.is_linked or self.is_declared or is_described(self.facts)

    @property
    def is_cited(self) -> bool:
        return bool(self.facts.authors) or names_venue(self.facts.beside)

    @property
    def has_own_evidence(self) -> bool:
        """Whether more speaks for it than its wording, its neighbours and the headings above it."""
        if self.is_declared or not self.title:
            return True
        if not self._has_a_papers_title:
            return False
        beside = self.card.line.titled.beside if self.card.line.titled else ""
        is_placed = bool(placement_beside(beside).year) or self.facts.has("venue")
        has_venue = (names_venue(beside) and word_count(beside) < 4) or (
            is_placed and is_title_case(self.title)
        )
        is_credited = bool(self.facts.authors) and word_count(self.title) > 2
        is_cited = is_title(self.title) and (is_credited or (has_venue and not self._has_chinese))
        has_abstract = self.facts.has("abstract") and self.card.node.kind != "line"
        return self.is_backed or is_cited or has_abstract

    @property
    def _has_a_papers_title(self) -> bool:
        """Whether its title is neither the name of a section nor some words of a remark."""
        titled = self.card.line.titled
        if self.card.node.kind == "heading":
            is_credited = self.facts.has("authors") and not self._has_chinese
            return self.has_own_link or is_credited or not is_section_name(self.title)
        if "，" in self.title or (is_mention(self.card) and word_count(self.title) < 3):
            return False
        is_whole = word_count(self.title) > 2 or self.card.node.text.find(self.title) < _LEAD
        if (titled and is_scholarly(titled.link) and is_whole) or is_described(self.facts):
            return True
        if self._has_chinese:  # A remark on a paper is often in Chinese, and its authors are not.
            return any(map(is_chinese, self.facts.authors))
        has_button = any(is_generic(link) and may_be_paper(link) for link in self.card.line.links)
        return word_count(self.title) > 2 or has_button

    @property
    def _has_chinese(self) -> bool:
        return bool(re.search(f"[{UNSPACED}]", self.title))

    @property
    def is_vouched_for(self) -> bool:
        """Whether it has a link, a label, authors or a venue, or the library knows it."""
        return self.is_backed or self.is_cited

    @property
    def is_in_doubt(self) -> bool:
        """Whether its wording speaks against it, and nothing of its own outweighs that."""
        if self.is_declared:
            return False
        if is_only_section_name(self.title) or self._is_prose_that_cites:
            return True
        return may_be_other_line(self.title) and not self.is_vouched_for

    @property
    def _is_prose_that_cites(self) -> bool:
        """Whether its "title" only starts a paragraph, in which another word links to a paper."""
        line = self.card.line
        is_sentence = line.titled and not (line.titled.link or is_title_case(self.title))
        is_paragraph = len(self.card.node.text.split()) > _PARAGRAPH
        cited = line.paper_links
        return bool(is_sentence and is_paragraph and cited) and not any(map(is_paper_button, cited))

    @property
    def rests_on_abstract(self) -> bool:
        """Whether nothing but the prose under it speaks for it, as for a section of a paper."""
        is_named = self.is_declared or self.facts.has("authors")
        is_titled = is_plainly_title(self.title) and not self.facts.is_abstract_guessed
        return self.facts.has("abstract") and not (is_named or is_titled or self.is_linked)

    @property
    def is_entry(self) -> bool:
        """Whether the lines under it are about it. Otherwise it may be the heading of a list."""
        has_id = any(child.line.label and child.line.paper_links for child in self.card.children)
        return self.has_own_link or is_described(self.facts) or (has_id and is_title(self.title))
