"""Decides which cards are papers: those with evidence, and similar siblings of those."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from paperreader.domain.records import Entry, Record, Skip
from paperreader.formats.lists.bare_titles import (
    bare_titles,
    has_sections_of_a_paper,
    heads_a_list,
    is_chore,
    is_plainly_title,
    is_title,
)
from paperreader.formats.lists.candidates import Candidate
from paperreader.formats.lists.cards import Card, entry_of, facts_of
from paperreader.formats.lists.evidence import (
    Evidence,
    evidence_for,
    is_certain,
    is_mention,
)
from paperreader.formats.lists.grouping import Find, grouped
from paperreader.formats.lists.lines import ListLine, field_of
from paperreader.formats.lists.links import (
    SITE_PAGE,
    is_generic,
    is_scholarly,
)
from paperreader.formats.lists.outline import Element
from paperreader.formats.lists.places import edition_pattern, placement_of_heading
from paperreader.formats.lists.prose import other_writing
from paperreader.formats.lists.rejection import (
    are_abstracts,
    are_titles,
    is_documentation,
)
from paperreader.formats.lists.titles import Titled, is_title_case, word_count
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
_JOURNAL_WORD = re.compile(
    r"^(?:Nature|Science|Cell|Frontiers in|Annual Review|IEEE|ACM)\b"
    r"|\b(?:Journal|Transactions|Proceedings|Letters)\b"
)
_SHARE = 0.6
_RARE = 5
# A list is at most this many times as long as its titles and authors.
_MOST_REMARKS = 4
_SHORTEST_ABSTRACT = 200


def entries_in(outline: Element, text: str, find: Find, is_prose: bool) -> list[Entry]:
    """Return the papers of an outline and the lines left out, or nothing if it has no papers.

    `is_prose` means that the text is mostly paragraphs that are not abstracts.
    """
    top = grouped(outline, find)
    finder = _PaperFinder(find, trusts_wording=True)
    papers = finder.papers_under(top, is_other=False)
    if not any((paper.title and paper.facts.links) or paper.facts.values for paper in papers):
        bare = list(bare_titles(top, [paper.card for paper in papers]))
        papers += [
            Candidate(card, card.title, facts_of(card, []), Evidence.NONE)
            for card in bare
            if not (is_chore(card.title) or heads_a_list(card.title))
        ]
        finder.doubtful.update(bare)
    if not _is_mostly_entries(top, papers):
        top, finder = grouped(outline, find), _PaperFinder(find, trusts_wording=False)
        papers = finder.papers_under(top, is_other=False)
    if has_sections_of_a_paper(top):
        papers = _without_sections(top, papers)
    papers = _accepted(_without_parts(finder.without_doubtful(papers)), text, is_prose)
    numbered = [
        (paper.card.node.line, entry_of(paper.card, paper.title, paper.facts)) for paper in papers
    ]
    if not any(isinstance(entry, Record) for _, entry in numbered):
        return []
    numbered += _left_out(top, {paper.card for paper in papers}, finder.doubtful)
    return [entry for _, entry in sorted(numbered, key=lambda pair: pair[0])]


def _is_mostly_entries(top: Card, papers: list[Candidate]) -> bool:
    """Whether a file is a list. In notes and digests, any heading or bullet may read as a title."""
    named = (
        f"{paper.title}{''.join(paper.facts.authors)}" for paper in papers if is_title(paper.title)
    )
    return sum(map(len, named)) * _MOST_REMARKS > sum(len(card.node.text) for card in top.below())


def _without_sections(top: Card, papers: list[Candidate]) -> list[Candidate]:
    """In a file that is laid out like one paper, drop the candidates that are only its parts.

    Under that paper's title, a name of a word or two is a section, a label or a mere mention.
    """
    papers = [paper for paper in papers if not paper.rests_on_abstract]
    first = next((card for card in top.below() if card.node.kind == "heading"), None)
    if not any(paper.card is first for paper in papers):
        return papers

    def is_part(paper: Candidate) -> bool:
        is_linked_heading = paper.card.node.kind == "heading" and paper.has_own_link
        starts_a_note = paper.card is first or is_linked_heading
        return 0 < word_count(paper.title) < 3 and not (paper.is_declared or starts_a_note)

    return [paper for paper in papers if not is_part(paper)]


def _without_parts(papers: list[Candidate]) -> list[Candidate]:
    """Where all sure entries are headings, drop the other shapes: they are parts of those."""
    sure = [paper.card.node for paper in papers if paper.is_entry and paper.has_own_evidence]
    if not sure or any(node.kind != "heading" for node in sure):
        return papers
    levels, start = {node.level for node in sure}, min(node.line for node in sure)
    return [
        paper
        for paper in papers
        if paper.has_own_evidence or paper.card.node.level in levels or paper.card.node.line < start
    ]


def _accepted(papers: list[Candidate], text: str, is_prose: bool) -> list[Candidate]:
    """Return the candidates that count, given what kind of text the whole file is."""
    if is_prose or is_documentation(text, len(papers)):
        return list(filter(_is_plainly_cited, papers))
    if sum(paper.is_cited for paper in papers) > 1 or any(paper.is_backed for paper in papers):
        return papers
    abstracts = [f"{paper.title} {paper.facts.values.get('abstract', '')}" for paper in papers]
    lines = (f"{paper.card.node.text} {', '.join(paper.facts.authors)}" for paper in papers)
    return papers if are_abstracts(abstracts, text) or are_titles(lines, text) else []


def _is_plainly_cited(paper: Candidate) -> bool:
    """Whether a candidate is so clearly a paper that it counts even in documentation."""
    titled, title = paper.card.line.titled, paper.title
    has_abstract = paper.facts.has("abstract") and not paper.facts.is_abstract_guessed
    if not titled or (has_abstract and not other_writing(title)):
        return True
    # A program has a heading and authors too.
    is_set_off = titled.is_marked or (paper.card.node.kind == "heading" and paper.is_linked)
    is_link = is_scholarly(titled.link) and word_count(title) > 2 and is_title_case(title)
    is_whole = (is_link or is_plainly_title(title)) and not re.search(r"^[a-z]+ |\. ", title)
    return paper.is_backed and is_set_off and is_whole


class _PaperFinder:
    def __init__(self, find: Find, trusts_wording: bool) -> None:
        """Unless it `trusts_wording`, a title with no evidence of its own counts for nothing."""
        self._find = find
        self._trusts_wording = trusts_wording
        # The cards that stand among papers but were not accepted as papers.
        self.doubtful: set[Card] = set()

    def papers_under(self, parent: Card, is_other: bool) -> list[Candidate]:
        """Return the papers under a card. `is_other` is true under a heading such as "Courses"."""
        papers: list[Candidate] = []
        rows: dict[object, list[Candidate]] = defaultdict(list)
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
                paper.card for paper in row if _is_worth_reporting(paper, bool(kept), is_section)
            )
            papers += kept
        return papers

    def without_doubtful(self, papers: list[Candidate]) -> list[Candidate]:
        """Leave out those that are in doubt, and note them so that the user is told."""
        # Among English titles, a bare Chinese line is a heading or a remark.
        chinese = [paper for paper in papers if is_chinese(paper.title)]
        odd = chinese if len(chinese) * _RARE < len(papers) else []
        in_doubt = {paper for paper in odd if not paper.is_vouched_for}
        in_doubt.update(paper for paper in papers if paper.is_in_doubt)
        self.doubtful.update(paper.card for paper in in_doubt)
        return [paper for paper in papers if paper not in in_doubt]

    def _candidate(
        self, card: Card, inner: list[Candidate], is_other: bool
    ) -> tuple[Candidate | None, list[Candidate]]:
        """Return the card as a candidate if it may be a paper, and the other papers under it."""
        titled = card.line.titled
        if not titled:
            return self._bare_link(card, inner)
        if not _is_subject_of_line(titled, card):
            return None, inner
        title = card.title
        if inner and _are_parts(card, inner, self._find):
            declared = (part.title for part in inner if part.card.line.label and part.title)
            title, inner = next(declared, title), []
        candidate = self._assessed(card, title, inner, is_other)
        if not titled.leads:
            candidate.evidence = min(candidate.evidence, Evidence.SOME)
        if inner and not candidate.is_entry:
            return None, inner
        cited = [paper for paper in inner if paper.title and _is_cited_within(paper)]
        self.doubtful.update(paper.card for paper in inner if paper not in cited)
        return candidate, cited

    def _assessed(
        self, card: Card, title: str, inner: list[Candidate], is_other: bool
    ) -> Candidate:
        """Collect a card's facts, leaving out the `inner` papers, and weigh the evidence."""
        # A line such as "Link: …" right under the title is the title's own.
        others = {paper.card for paper in inner if paper.title or not paper.card.line.label}
        facts = facts_of(card, list(_details(card, others)))
        if is_chinese(card.title) and not is_chinese(title):
            facts.values.setdefault("title_zh", card.title)
        is_known = word_count(title) > 1 and bool(self._find(title))
        evidence = evidence_for(card, title, facts, is_known)
        if is_other and not (is_known or is_certain(title, facts)):
            evidence = Evidence.NONE
        candidate = Candidate(card, title, facts, evidence, is_known)
        if not (self._trusts_wording or candidate.has_own_evidence):
            candidate.evidence = min(evidence, Evidence.NONE)
        return candidate

    def _bare_link(
        self, card: Card, inner: list[Candidate]
    ) -> tuple[Candidate | None, list[Candidate]]:
        """Do what `_candidate` does, for a card that has no title but may link to a paper."""
        is_link = card.line.role == "links" or (card.line.label and card.line.links)
        links = [link.link for link in card.line.links if is_link and is_generic(link)]
        if not any(public_id(link) or SITE_PAGE.match(link) or self._find(link) for link in links):
            return None, inner
        is_written_out = any(link.text == link.link for link in card.line.links)
        if card.node.kind != "row" and not is_written_out:
            return None, inner
        facts = facts_of(card, list(card.below()))
        return Candidate(card, "", facts, Evidence.ENOUGH), []


def _is_subject_of_line(titled: Titled, card: Card) -> bool:
    """Whether a title leads its line, or is a list item's link to a paper.

    A link within the file, as in a table of contents, does not count.
    """
    is_linked_item = card.node.kind == "item" and is_scholarly(titled.link)
    is_cited = is_linked_item and word_count(titled.title) > 3
    return (titled.leads or is_cited) and not titled.link.startswith("#")


def _names_other_things(heading: str) -> bool:
    return bool(_OTHER_THINGS.fullmatch(heading)) and "survey" not in heading.lower()


def _complete_abstracts(row: list[Candidate]) -> None:
    """If most siblings start with an unlabelled abstract, take the others' prose as theirs too."""
    guessed = (candidate for candidate in row if candidate.facts.is_abstract_guessed)
    usual = [candidate for candidate in guessed if not candidate.facts.paragraph]
    for candidate in row if len(usual) >= len(row) * _SHARE else ():
        if (
            len(candidate.facts.paragraph) > _SHORTEST_ABSTRACT
            or candidate.facts.is_abstract_guessed
        ):
            candidate.facts.take_paragraph()
            candidate.evidence = max(candidate.evidence, Evidence.SOME)


def _is_worth_reporting(candidate: Candidate, is_among_papers: bool, is_in_section: bool) -> bool:
    """Whether the user would wonder why it was left out, as when it has only a nickname."""
    kind, links = candidate.card.node.kind, candidate.facts.links
    if kind in ("item", "row"):
        is_contents = any("#" in link.link or "://" not in link.link for link in links[:1])
        may_be_title = is_in_section and not is_contents and word_count(candidate.title) < 15
        return is_among_papers or may_be_title
    return is_among_papers and kind != "line" and bool(candidate.facts.values or links)


def _details(card: Card, papers: set[Card]) -> Iterator[Card]:
    """Yield the lines under a card, except other papers and commentary that has its own heading."""
    for child in card.children:
        is_aside = child.node.kind in ("heading", "details") and not child.line.label
        has_links = child.line.links or any(inner.line.label for inner in child.children)
        is_another_paper = child in papers or (child.node.kind == "item" and is_mention(child))
        if not is_another_paper and (not is_aside or has_links or _holds_abstract(child)):
            yield child
            yield from _details(child, papers)


def _holds_abstract(card: Card) -> bool:
    is_plain = not any(child.children for child in card.children)
    is_labelled = any(field_of(child.line.label) == "abstract" for child in card.below())
    return card.node.kind == "details" and (is_plain or is_labelled)


def _is_cited_within(paper: Candidate) -> bool:
    """Whether a paper under another paper is an entry itself, and not a mention in a remark."""
    links = paper.card.line.paper_links
    is_own = any(
        is_generic(link) or word_count(link.text) * 2 > word_count(paper.title) for link in links
    )
    is_worded_so = is_plainly_title(paper.title) and ". " not in paper.title
    is_credited = (
        bool(paper.facts.authors) and is_title(paper.title) and not is_chinese(paper.title)
    )
    return is_own or paper.is_known or is_credited or (is_worded_so and paper.has_own_evidence)


def _are_parts(card: Card, inner: list[Candidate], find: Find) -> bool:
    """Whether the candidates under a card are only parts of it: its links, title or credits."""
    if _are_several_papers(inner):
        return False
    titles = [part for part in inner if part.title and squeezed(part.title) != squeezed(card.title)]
    if not titles:
        return True
    if len(titles) > 1:
        return bool(card.line.links) and _are_remarks(card, titles, find)
    only = titles[0].card
    if only.line.label:
        return not only.line.links or card.node.kind != "line" or word_count(card.title) > 2
    if _names_journal(only, card) or (_is_credit(only, card) and not find(titles[0].title)):
        return True
    if is_chinese(card.title) and card.node.kind == "heading":
        return _label_as_original_title(only, card)
    return _are_remarks(card, titles, find)


def _are_several_papers(candidates: list[Candidate]) -> bool:
    """Whether they are too many for one paper, are table rows, or have two ids of one kind."""
    if len(candidates) > 6 or any(paper.card.node.kind == "row" for paper in candidates):
        return True
    ids = {id for paper in candidates for link in paper.facts.links if (id := public_id(link.link))}
    return len(ids) > len({kind for kind, _ in ids})


def _names_journal(line: Card, card: Card) -> bool:
    """Whether a line under an unlinked title names its journal, by its place or by its words."""
    has_byline = any(child.line.role == "byline" for child in card.children)
    is_first = card.node.kind == "heading" and _is_first_line(line, card)
    is_worded_so = is_first and _JOURNAL_WORD.search(line.title) and is_plainly_title(card.title)
    return bool((has_byline and line.node.is_attached) or is_worded_so) and not card.line.links


def _label_as_original_title(line: Card, heading: Card) -> bool:
    """Label the line under a Chinese heading as its title, unless the heading names a list.

    Return whether the line was labelled.
    """
    is_list_name = line.node.kind == "heading" or edition_pattern().search(heading.title)
    line.line.label = "title" if word_count(heading.title) > 4 and not is_list_name else ""
    return bool(line.line.label)


def _are_remarks(card: Card, titles: list[Candidate], find: Find) -> bool:
    """Whether the card has a full title, and those under it are short or plain, and unknown."""
    are_minor = all(
        word_count(part.title) < 4
        or not (part.card.line.titled and part.card.line.titled.is_marked)
        for part in titles
    )
    is_full_title = word_count(card.title) > 3 and not placement_of_heading(card.node.text).venue
    is_any_known = any(
        find(part.title) or (part.has_own_link and word_count(part.title) > 3) for part in titles
    )
    return are_minor and is_full_title and not is_any_known


def _is_credit(line: Card, item: Card) -> bool:
    """Whether a line gives the authors or venue under a heading, or a list item's bold title."""
    if not (_is_first_line(line, item) and is_plainly_title(item.title)):
        return False
    if item.node.kind == "heading":
        return not (line.line.links or is_plainly_title(line.title))
    is_lesser = item.is_bold and not line.is_bold and all(map(is_generic, line.line.links[:1]))
    return item.node.kind == "item" and is_lesser and not item.line.links


def _is_first_line(line: Card, above: Card) -> bool:
    return line.node.kind == "line" and line is above.children[0]


def _kept(row: list[Candidate], sections: int, is_other: bool) -> list[Candidate]:
    """Return the papers among sibling candidates of one kind and level.

    `sections` counts the other siblings of that kind and level, which hold papers of their own.
    """
    backed = [candidate for candidate in row if candidate.evidence > Evidence.NONE]
    is_list = len(backed) >= (len(row) + sections) * _SHARE and not is_other
    # A candidate without evidence counts only if it looks like those that have evidence.
    looks = {_appearance(candidate) for candidate in backed}
    has_enough = len(backed) > 1 or any(candidate.facts.has("abstract") for candidate in backed)

    def is_paper(candidate: Candidate) -> bool:
        if candidate.evidence in (Evidence.ENOUGH, Evidence.AGAINST):
            return candidate.evidence is Evidence.ENOUGH
        if candidate.evidence is Evidence.SOME:
            return is_list and (has_enough or is_mention(candidate.card))
        is_alike = is_list and _appearance(candidate) in looks and has_enough
        title, facts = candidate.title, candidate.facts
        is_bare = candidate.card.node.kind == "heading" and not (facts.values or facts.links)
        is_feature = title[:1].islower() and facts.links
        is_full_title = word_count(title) > 2 and is_title(title)
        return is_alike and is_full_title and not (is_bare or is_feature)

    return list(filter(is_paper, row))


def _appearance(paper: Candidate) -> tuple[bool, bool]:
    """Return whether the title is set off, and whether the line is a heading or has links."""
    titled = paper.card.line.titled
    is_heading = paper.card.node.kind == "heading"
    return bool(titled and titled.is_marked), is_heading or bool(paper.card.line.links)


def _left_out(card: Card, papers: set[Card], doubtful: set[Card]) -> Iterator[tuple[int, Entry]]:
    """Yield a line number and a `Skip` for each line that the user may have expected as a paper."""
    for child in card.children:
        if child in papers:
            continue
        if reason := _why_not(child.line, child in doubtful):
            number, text = child.node.line, child.title or child.node.text
            yield number, Skip(f"line {number}", f"“{text[:60]}” {reason}" if text else reason)
        yield from _left_out(child, papers, doubtful)


def _why_not(line: ListLine, is_among_papers: bool) -> str:
    if line.paper_links:
        return "links to a paper, but is not an entry of the list"
    return "shows no sign of being a paper" if is_among_papers else ""
