"""Which cards are papers: those with evidence, and those that stand in a row with such."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from paperreader.domain.records import Entry, Record, Skip
from paperreader.formats.lists.bare_titles import (
    bare_titles,
    heads_a_list,
    is_chore,
    is_plainly_title,
    is_title,
)
from paperreader.formats.lists.cards import Card, CardFacts, entry_of, facts_of
from paperreader.formats.lists.earning import (
    are_abstracts,
    are_titles,
    is_documentation,
)
from paperreader.formats.lists.evidence import (
    Evidence,
    evidence_for,
    is_certain,
    is_described,
    is_mention,
)
from paperreader.formats.lists.grouping import Find, grouped
from paperreader.formats.lists.lines import ListLine, field_of
from paperreader.formats.lists.links import (
    SITE_PAGE,
    is_generic,
    is_scholarly,
    may_lead_to_paper,
)
from paperreader.formats.lists.outline import Block
from paperreader.formats.lists.places import edition_pattern, placement_of_heading
from paperreader.formats.lists.prose import other_writing
from paperreader.formats.lists.titles import is_title_case, length, says_where
from paperreader.text.folding import is_chinese, squeezed
from paperreader.text.identifiers import public_id

_OTHER_THINGS = re.compile(
    r"(?i)\W*(?:\w+\W+){0,3}(?:books?|courses?|tutorials?|lectures?|blogs?|posts|videos|talks|tools"
    r"|software|libraries|codebases?|resources|contents|news|updates|licen[cs]e|citation|slides"
    r"|contribut\w+|acknowledge?ments?|install\w*|usage|todo|people|researchers|workshops"
    r"|competitions|podcasts?|credits|introduction|overview|about|background|motivation|purpose|related"
    r"|contact)\W*|\W*(?:目录|致谢|引用|更新)\W*"
)
_OPENING = re.compile(r"(?i)contents|introduction|overview|about|background|related|news|目录")
_SHARE = 0.6
_SHORTEST_ABSTRACT = 200


@dataclass
class _Candidate:
    card: Card
    title: str
    facts: CardFacts
    evidence: Evidence
    is_known: bool = False

    @property
    def is_linked(self) -> bool:
        return may_lead_to_paper(self.facts.links)

    @property
    def is_backed(self) -> bool:
        """By more than its own words."""
        is_declared = bool(self.card.line.label) or is_described(self.facts)
        return self.is_linked or self.is_known or is_declared

    @property
    def is_cited(self) -> bool:
        return bool(self.facts.authors) or says_where(self.facts.beside)


def entries_in(outline: Block, text: str, find: Find, is_prose: bool) -> list[Entry]:
    """Empty if there are no papers. `is_prose` if the text is mostly paragraphs of no abstract."""
    top = grouped(outline, find)
    reader = _PaperFinder(find)
    papers = reader.papers_under(top, is_other=False)
    if not any((one.title and one.facts.links) or one.facts.values for one in papers):
        bare = list(bare_titles(top, [one.card for one in papers]))
        papers += [
            _Candidate(one, one.title, facts_of(one, []), Evidence.NONE)
            for one in bare
            if not (is_chore(one.title) or heads_a_list(one.title))
        ]
        reader.doubtful.update(bare)
    papers = _earned(papers, text, is_prose)
    found = [(one.card.node.line, entry_of(one.card, one.title, one.facts)) for one in papers]
    if not any(isinstance(entry, Record) for _, entry in found):
        return []
    found += _left_out(top, {one.card for one in papers}, reader.doubtful)
    return [entry for _, entry in sorted(found, key=lambda one: one[0])]


def _earned(papers: list[_Candidate], text: str, is_prose: bool) -> list[_Candidate]:
    if is_prose or is_documentation(text, len(papers)):
        return list(filter(_is_plainly_cited, papers))
    if sum(one.is_cited for one in papers) > 1 or any(one.is_backed for one in papers):
        return papers
    abstracts = [f"{one.title} {one.facts.values.get('abstract', '')}" for one in papers]
    lines = (f"{one.card.node.text} {', '.join(one.facts.authors)}" for one in papers)
    return papers if are_abstracts(abstracts, text) or are_titles(lines, text) else []


def _is_plainly_cited(paper: _Candidate) -> bool:
    titled, title = paper.card.line.titled, paper.title
    has_abstract = paper.facts.has("abstract") and not paper.facts.is_abstract_guessed
    if not titled or (has_abstract and not other_writing(title)):
        return True
    # A program has a heading and authors too.
    is_set_off = titled.is_marked or (paper.card.node.kind == "heading" and paper.is_linked)
    is_link = is_scholarly(titled.link) and length(title) > 2 and is_title_case(title)
    is_whole = (is_link or is_plainly_title(title)) and not re.search(r"^[a-z]+ |\. ", title)
    return paper.is_backed and is_set_off and is_whole


class _PaperFinder:
    def __init__(self, find: Find) -> None:
        self._find = find
        # Those that stand among papers, and are not taken for one.
        self.doubtful: set[Card] = set()

    def papers_under(self, parent: Card, is_other: bool) -> list[_Candidate]:
        """`is_other` under a heading such as "Courses"."""
        papers: list[_Candidate] = []
        rows: dict[object, list[_Candidate]] = defaultdict(list)
        sections = Counter[object]()
        for card in parent.children:
            is_section = card.node.kind != "item" and _names_other_things(card.node.text[:80])
            is_files_title = (
                parent.node.kind == "top" and card is parent.children[-1] is parent.children[0]
            )
            # A list may go on, with deeper headings, under its introduction or its contents.
            is_free = card.node.kind == "heading" and _OPENING.search(parent.node.text[:80])
            is_aside = bool(is_section and not is_files_title) or (is_other and not is_free)
            inner = self.papers_under(card, is_aside) if card.children else []
            candidate, inner = self._candidate(card, inner, is_aside)
            papers += inner
            if candidate:
                rows[card.node.kind, card.node.level].append(candidate)
            elif inner:
                sections[card.node.kind, card.node.level] += 1
        for shape, row in rows.items():
            _complete_abstracts(row)
            kept = _kept(row, sections[shape], is_other)
            is_section = parent.node.kind in ("top", "heading", "table") and not is_other
            self.doubtful.update(
                one.card for one in row if _stands_out(one, bool(kept), is_section)
            )
            papers += kept
        return papers

    def _candidate(
        self, card: Card, inner: list[_Candidate], is_other: bool
    ) -> tuple[_Candidate | None, list[_Candidate]]:
        """The card as a paper, if it may be one, and the other papers that are under it."""
        titled = card.line.titled
        if not titled:
            return self._bare_link(card, inner)
        is_linked = is_scholarly(titled.link)
        is_cited = card.node.kind == "item" and is_linked and length(titled.title) > 3
        if not (titled.leads or is_cited) or titled.link.startswith("#"):
            return None, inner
        title = card.title
        if inner and _are_parts(card, inner, self._find):
            declared = [one for one in inner if one.card.line.label and one.title]
            title, inner = declared[0].title if declared else title, []
        facts = facts_of(card, list(_details(card, {one.card for one in inner})))
        if is_chinese(card.title) and not is_chinese(title):
            facts.values.setdefault("title_zh", card.title)
        is_known = length(title) > 1 and bool(self._find(title))
        evidence = evidence_for(card, title, facts, is_known)
        if not titled.leads:
            evidence = min(evidence, Evidence.SOME)
        if inner:
            if not (_has_own_link(card) or is_described(facts)):
                return None, inner
            inner = [one for one in inner if one.title and _is_cited_within(one)]
        if is_other and not (is_known or is_certain(title, facts)):
            evidence = Evidence.NONE
        return _Candidate(card, title, facts, evidence, is_known), inner

    def _bare_link(
        self, card: Card, inner: list[_Candidate]
    ) -> tuple[_Candidate | None, list[_Candidate]]:
        is_link = card.line.role == "links" or (card.line.label and card.line.links)
        links = [one.link for one in card.line.links if is_link and is_generic(one)]
        if not any(public_id(one) or SITE_PAGE.match(one) or self._find(one) for one in links):
            return None, inner
        is_written_out = any(one.text == one.link for one in card.line.links)
        if card.node.kind != "row" and not is_written_out:
            return None, inner
        facts = facts_of(card, list(card.below()))
        return _Candidate(card, "", facts, Evidence.ENOUGH), []


def _names_other_things(heading: str) -> bool:
    return bool(_OTHER_THINGS.fullmatch(heading)) and "survey" not in heading.lower()


def _complete_abstracts(row: list[_Candidate]) -> None:
    """Where most siblings have an abstract and nothing before it, so have the rest."""
    usual = [one for one in row if one.facts.is_abstract_guessed and not one.facts.paragraph]
    for one in row if len(usual) >= len(row) * _SHARE else ():
        if len(one.facts.paragraph) > _SHORTEST_ABSTRACT or one.facts.is_abstract_guessed:
            one.facts.take_paragraph()
            one.evidence = max(one.evidence, Evidence.SOME)


def _stands_out(one: _Candidate, is_among_papers: bool, is_in_section: bool) -> bool:
    """Whether the user would wonder why it was left out, as with one that has only a nickname."""
    kind, links = one.card.node.kind, one.facts.links
    if kind in ("item", "row"):
        is_contents = any("#" in link.link or "://" not in link.link for link in links[:1])
        return is_among_papers or (is_in_section and not is_contents and length(one.title) < 15)
    return is_among_papers and kind != "line" and bool(one.facts.values or links)


def _details(card: Card, papers: set[Card]) -> Iterator[Card]:
    """The lines under a card, but for other papers, and for commentary with headings of its own."""
    for child in card.children:
        is_aside = child.node.kind in ("heading", "details") and not child.line.label
        has_links = child.line.links or any(one.line.label for one in child.children)
        is_another_paper = child in papers or (child.node.kind == "item" and is_mention(child))
        if not is_another_paper and (not is_aside or has_links or _holds_abstract(child)):
            yield child
            yield from _details(child, papers)


def _holds_abstract(card: Card) -> bool:
    is_plain = not any(one.children for one in card.children)
    is_labelled = any(field_of(one.line.label) == "abstract" for one in card.below())
    return card.node.kind == "details" and (is_plain or is_labelled)


def _is_cited_within(paper: _Candidate) -> bool:
    """For one under another paper, where a remark may link to a third in passing."""
    links = [one for one in paper.card.line.links if is_scholarly(one.link)]
    is_own = any(is_generic(one) or length(one.text) * 2 > length(paper.title) for one in links)
    return (
        is_own
        or bool(paper.facts.authors)
        or (is_plainly_title(paper.title) and ". " not in paper.title)
    )


def _has_own_link(card: Card) -> bool:
    return any(is_scholarly(one.link) for one in card.line.links)


def _are_parts(card: Card, inner: list[_Candidate], find: Find) -> bool:
    """Whether what looked like papers under a title are only its links, or that title again."""
    if len(inner) > 6 or any(one.card.node.kind == "row" for one in inner):
        return False
    names = {found for one in inner for link in one.facts.links if (found := public_id(link.link))}
    titles = [one for one in inner if one.title and squeezed(one.title) != squeezed(card.title)]
    if len(names) > len({kind for kind, _ in names}):
        return False
    if not titles:
        return True
    only, *others = titles
    if only.card.line.label and not others:
        return not only.card.line.links or card.node.kind != "line" or length(card.title) > 2
    has_byline = any(one.line.role == "byline" for one in card.children)
    if has_byline and not others and only.card.node.is_attached and not card.line.links:
        return True  # it names the journal
    if not others and _is_credit(only.card, card) and not find(only.title):
        return True
    if is_chinese(card.title) and not others and card.node.kind == "heading":
        is_list_name = only.card.node.kind == "heading" or edition_pattern().search(card.title)
        only.card.line.label = "title" if length(card.title) > 4 and not is_list_name else ""
        return bool(only.card.line.label)
    is_lesser = all(
        length(one.title) < 4 or not (one.card.line.titled and one.card.line.titled.is_marked)
        for one in titles
    )
    is_whole = length(card.title) > 3 and not placement_of_heading(card.node.text).venue
    is_known = any(
        find(one.title) or (_has_own_link(one.card) and length(one.title) > 3) for one in titles
    )
    return is_lesser and is_whole and not is_known and (not others or bool(card.line.links))


def _is_credit(line: Card, item: Card) -> bool:
    """Whether it is the line of authors or venue, with the links, under an item's bold title."""
    is_placed = item.node.kind == "item" and line.node.kind == "line" and line is item.children[0]
    is_lesser = item.is_bold and not line.is_bold and all(map(is_generic, line.line.links[:1]))
    return is_placed and is_lesser and not item.line.links and is_plainly_title(item.title)


def _kept(row: list[_Candidate], sections: int, is_other: bool) -> list[_Candidate]:
    """Of siblings of one shape, beside so many of that shape that hold papers."""
    backed = [one for one in row if one.evidence > Evidence.NONE]
    is_list = len(backed) >= (len(row) + sections) * _SHARE and not is_other
    # Among paragraphs, only those that look like the papers.
    looks = {_look(one) for one in backed}
    has_enough = len(backed) > 1 or any(one.facts.has("abstract") for one in backed)

    def is_paper(one: _Candidate) -> bool:
        if one.evidence in (Evidence.ENOUGH, Evidence.AGAINST):
            return one.evidence is Evidence.ENOUGH
        if one.evidence is Evidence.SOME:
            return is_list and (has_enough or is_mention(one.card))
        is_alike = is_list and _look(one) in looks and has_enough
        is_bare = one.card.node.kind == "heading" and not (one.facts.values or one.facts.links)
        is_feature = one.title[:1].islower() and one.facts.links  # of a program, with its source
        return (
            is_alike
            and not (is_bare or is_feature)
            and length(one.title) > 2
            and is_title(one.title)
        )

    return list(filter(is_paper, row))


def _look(paper: _Candidate) -> tuple[bool, bool]:
    titled = paper.card.line.titled
    is_heading = paper.card.node.kind == "heading"
    return bool(titled and titled.is_marked), is_heading or bool(paper.card.line.links)


def _left_out(card: Card, papers: set[Card], doubtful: set[Card]) -> Iterator[tuple[int, Entry]]:
    for child in card.children:
        if child in papers:
            continue
        if reason := _why_not(child.line, child in doubtful):
            number, text = child.node.line, child.title or child.node.text
            yield number, Skip(f"line {number}", f"“{text[:60]}” {reason}" if text else reason)
        yield from _left_out(child, papers, doubtful)


def _why_not(line: ListLine, is_among_papers: bool) -> str:
    if any(is_scholarly(one.link) for one in line.links):
        return "links to a paper, but is not an entry of the list"
    return "shows no sign of being a paper" if is_among_papers else ""
