"""Rejects files that are not paper lists, such as documentation, licences, changelogs and notes."""

import re
from collections.abc import Iterable

from paperreader.formats.lists.prose import other_writing, research_tone
from paperreader.formats.lists.titles import word_count

# Matches signs of software documentation. BibTeX blocks do not count, since a list may show how to
# cite it.
_SOFTWARE_SIGN = re.compile(
    r"(?im)^[ \t]*(?:(?:```|~~~) ?(?!bib|latex|tex|markdown|md)\w|>>> |\.\. [\w-]+:"
    r"|(?:\$ )?(?:pip3?|conda|npm|cargo|apt(?:-get)?|brew) install |copyright (?:\(c\) |© )?\d"
    r"|#* ?(?:install(?:ation|ing)?|usage|quick ?start|requirements|api|change ?log)$)"
)
_BREAK = re.compile(r"\n(?:\n|[-*] )")
_PAPERS_PER_SIGN = 4
_SAMPLE = 1 << 14
_FEWEST_WORDS = 15
_NO_PAPERS = "nothing in it has a link to a paper, an id, authors, an abstract or a known title"


def is_documentation(text: str, papers: int) -> bool:
    """Whether the text is documentation or a licence, given how many `papers` it seems to have.

    In such a file, only a clear citation counts as a paper.
    """
    is_licence = other_writing(text[:_SAMPLE])["a licence"] > max(papers, _PAPERS_PER_SIGN)
    return is_licence or len(_SOFTWARE_SIGN.findall(text)) * _PAPERS_PER_SIGN > papers


def are_abstracts(paragraphs: Iterable[str], text: str) -> bool:
    """Whether paragraphs that read as abstracts make up most of a file with no other evidence."""
    abstracts = [
        paragraph
        for paragraph in paragraphs
        if word_count(paragraph) > _FEWEST_WORDS
        and research_tone(paragraph) > len(_BREAK.findall(paragraph)) // 2
    ]
    are_most = sum(map(len, abstracts)) * 2 > len(text.strip())
    return are_most and not is_documentation(text, len(abstracts))


def are_titles(lines: Iterable[str], text: str) -> bool:
    """Whether the titles make up much of a file that does not read as some other writing."""
    titles = list(lines)
    is_other = other_writing(text).total() > 1 + len(titles) / 4
    return sum(map(len, titles)) * 3 > len("".join(text.split())) and not is_other


def rejection_reason(text: str) -> str:
    """Explain to the user why the text has no papers."""
    kinds = other_writing(text)
    kinds["documentation"] += 3 * len(_SOFTWARE_SIGN.findall(text))
    ((kind, signs),) = kinds.most_common(1)
    return f"{_NO_PAPERS}; it reads as {kind}" if signs > 1 else _NO_PAPERS
