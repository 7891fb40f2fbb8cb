"""Each rule of `formats.lists.evidence`, with a small card whose verdict depends on that rule."""

import pytest

from paperreader.formats.lists.cards import facts_of
from paperreader.formats.lists.evidence import Evidence, evidence_for, is_certain
from paperreader.formats.lists.grouping import grouped
from paperreader.formats.lists.outline import markdown_outline

AGAINST, NONE, SOME, ENOUGH = Evidence

PAPER = "https://arxiv.org/abs/2401.01234"
PDF = "https://example.org/herons.pdf"
SITE = "https://example.org/herons"
# Any title could be as plain as the first. The wording of the second suggests a paper.
PLAIN = "Herons at dusk"
SCHOLARLY = "Neural Models of Heron Migration at Dusk"
SENTENCE = "It was built on this idea"
NAMES = "Ada Test, Bo Sample"
ABSTRACT = (
    "We study how herons choose a place to fish at dusk. Our experiments on twelve rivers show "
    "that the depth of the water predicts the choice better than any other measure that we tried."
)

# The rule, a card that needs it, and the verdict.
UNKNOWN_TITLES = {
    "no hint": (f"- {PLAIN}", NONE),
    "news": (f"- We released the Heron Models [paper]({PAPER})", AGAINST),
    "an announcement": (f"- {PLAIN}:", AGAINST),
    "a colon after title case": ("- Herons at Dusk:", NONE),
    "a colon after Chinese": ("- 黄昏的苍鹭 Heron Models:", AGAINST),
    "a colon before another link": (f"- {PLAIN}: [code]({SITE})", AGAINST),
    "a colon before a link": (f"- {PLAIN}: [pdf]({PDF})", SOME),
    "a colon after a label": (f"- Title: {PLAIN}:", ENOUGH),
    "a project's heading": ("- Copyright and license", AGAINST),
    "an affiliation": ("- Department of Herons", AGAINST),
    "a project's word with a link": (f"- Copyright and herons [pdf]({PDF})", SOME),
    "labelled authors": (f"- {PLAIN}\n  - Authors: {NAMES}", ENOUGH),
    "a labelled abstract": (f"- {PLAIN}\n  - Abstract: Herons fish.", ENOUGH),
    "a title with a link": (f"- {PLAIN} [paper]({PAPER})", ENOUGH),
    "a sentence with a link": (f"- {SENTENCE} [paper]({PAPER})", NONE),
    "a bold sentence with a link": (f"- **{SENTENCE}** [paper]({PAPER})", ENOUGH),
    "a labelled sentence with a link": (f"- Title: {SENTENCE} [paper]({PAPER})", ENOUGH),
    "a sentence with a link and a venue": (f"- {SENTENCE} (ICLR 2024) [paper]({PAPER})", ENOUGH),
    "a mention": (f"- [herons at dusk]({PAPER})", SOME),
    "a linked title": (f"- [{PLAIN}]({PAPER})", ENOUGH),
    "lower case that links elsewhere": (f"- [herons at dusk]({SITE}) [paper]({PAPER})", ENOUGH),
    "a mention with authors": (f"- [herons at dusk]({PAPER}), {NAMES}", ENOUGH),
    "the name of a list": ("- Accepted papers", AGAINST),
    "the name of a list with a link": (f"- Herons reading [paper]({PAPER})", SOME),
    "the name of a list with authors": (f"- **Herons reading**, {NAMES}", SOME),
    "a product": ("- [Heron](https://github.com/ada/heron)", AGAINST),
    "a repository with a long title": (f"- [{PLAIN} and dawn](https://github.com/a/b)", NONE),
    "a repository with authors": (f"- [Heron](https://github.com/a/b) by {NAMES}", SOME),
    "a video": (f"- [{SCHOLARLY}](https://youtu.be/herons)", AGAINST),
    "a labelled title": (f"- Title: {PLAIN}", ENOUGH),
    "a labelled name": ("- Title: Heron", SOME),
    "a labelled name with a link": (f"- Title: Heron [paper]({PAPER})", ENOUGH),
    "a line labelled Paper": (f"- {PLAIN}\n  - Paper: {SITE}", ENOUGH),
    "a linked name": (f"- [Heron]({PAPER})", ENOUGH),
    "hint: a link": (f"- Heron [1]({PAPER})", SOME),
    "hint: a file": (f"- {PLAIN} [pdf]({PDF})", SOME),
    "hint: authors": (f"- **{PLAIN}**, {NAMES}", SOME),
    "hint: a known venue": (f"- {PLAIN} (iclr 2024)", SOME),
    "hint: an unknown venue": (f"- {PLAIN} (HERONS 2024)", SOME),
    "hint: a labelled venue": (f"- {PLAIN}\n  - Venue: Nature", SOME),
    "hint: an abstract": (f"**{PLAIN}**\n\n{ABSTRACT}", SOME),
    "hint: a year": (f"- {PLAIN} (2019)", SOME),
    "hint: the wording": (f"- {SCHOLARLY}", SOME),
    "a year after one word": ("- Heron (2019)", NONE),
    "a venue after a Chinese title": ("- 黄昏时分的苍鹭 (ICLR 2024)", NONE),
    "the wording of a tutorial": (f"- Tutorial on {SCHOLARLY}", NONE),
    "the wording with a link elsewhere": (f"- [{SCHOLARLY}]({SITE})", NONE),
    "the wording with a venue": (f"- [{SCHOLARLY}]({SITE}) (ICLR 2024)", ENOUGH),
    "the wording with a file": (f"- [{SCHOLARLY}]({PDF})", ENOUGH),
    "two hints": (f"- {PLAIN} (ICLR 2024) [pdf]({PDF})", ENOUGH),
    "two hints for a name": (f"- Heron (ICLR 2024) [pdf]({PDF})", SOME),
    "two hints for a name with a year": (f"- Still herons (2019) [pdf]({PDF})", ENOUGH),
    "two hints for a name with an abstract": (f"**Heron** [pdf]({PDF})\n\n{ABSTRACT}", ENOUGH),
    "a section with a venue": ("## Herons\n\nICLR 2024", NONE),
    "a long heading with a venue": (f"## {PLAIN} (ICLR 2024)", SOME),
    "a short item with a venue": ("- Heron (ICLR 2024)", SOME),
    "a section with a link in its heading": (f"## Herons [pdf]({PDF})", SOME),
    "a section with a link of its own": (f"## Herons\n\n[pdf]({PDF})", SOME),
    "a section with an abstract": (f"## Herons\n\n{ABSTRACT}", SOME),
    "a section with authors": (f"## Herons\n\n{NAMES}", SOME),
    "a section with one name": ("## Herons\n\nAda Test", NONE),
    "a section with a link in a sentence": (
        "## Herons\n\n苍鹭在黄昏捕鱼。We saw that they fish at dusk and not at noon or in the "
        f"morning, as the [paper]({PDF}) says.",
        NONE,
    ),
}
KNOWN_TITLES = {
    "a title": (f"- {PLAIN}", ENOUGH),
    "a name": ("- Heron", SOME),
    "a section": ("## Herons", SOME),
    "a project's word": ("- Copyright and herons", ENOUGH),
}
# Whether the card counts even under a heading such as "Tutorials".
CERTAINTY = {
    "no evidence": (f"- {SCHOLARLY}", False),
    "a link": (f"- {PLAIN} [paper]({PAPER})", True),
    "a labelled abstract": (f"- {PLAIN}\n  - Abstract: Herons fish.", True),
    "a guessed abstract": (f"**{PLAIN}**\n\n{ABSTRACT}", False),
    "a venue": (f"- {SCHOLARLY} (ICLR 2024)", True),
    "a venue with a plain title": (f"- {PLAIN} (ICLR 2024)", False),
    "a tutorial at a venue": (f"- Tutorial on {SCHOLARLY} (ICLR 2024)", False),
    "several links": (f"- {SCHOLARLY} (ICLR 2024) [slides]({PDF}) [site]({SITE})", False),
}


def card_and_facts(markdown):
    (card,) = grouped(markdown_outline(markdown), lambda _: None).children
    assert card.title
    return card, facts_of(card, list(card.below()))


@pytest.mark.parametrize("rule", UNKNOWN_TITLES)
def test_each_rule_decides_a_card(rule):
    markdown, verdict = UNKNOWN_TITLES[rule]
    card, facts = card_and_facts(markdown)
    assert evidence_for(card, card.title, facts, is_known=False) is verdict


@pytest.mark.parametrize("rule", KNOWN_TITLES)
def test_a_title_in_the_library_is_evidence(rule):
    markdown, verdict = KNOWN_TITLES[rule]
    card, facts = card_and_facts(markdown)
    assert evidence_for(card, card.title, facts, is_known=True) is verdict


def test_a_title_taken_from_a_line_under_the_card_is_evidence():
    card, facts = card_and_facts("- Heron")
    assert evidence_for(card, PLAIN, facts, is_known=False) is ENOUGH


@pytest.mark.parametrize("rule", CERTAINTY)
def test_only_strong_evidence_counts_under_a_heading_of_other_things(rule):
    markdown, verdict = CERTAINTY[rule]
    card, facts = card_and_facts(markdown)
    assert is_certain(card.title, facts) is verdict
