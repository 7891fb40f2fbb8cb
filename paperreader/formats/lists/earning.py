"""A file must earn its papers: documentation, licences, changelogs and notes have none."""

import re
from collections.abc import Iterable

from paperreader.formats.lists.prose import other_writing, research_tone
from paperreader.formats.lists.titles import length

# A list may show how to cite it, but has no use for these.
_OF_SOFTWARE = re.compile(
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
    """If so, only what it plainly cites is a paper."""
    is_licence = other_writing(text[:_SAMPLE])["a licence"] > max(papers, _PAPERS_PER_SIGN)
    return is_licence or len(_OF_SOFTWARE.findall(text)) * _PAPERS_PER_SIGN > papers


def are_abstracts(paragraphs: Iterable[str], text: str) -> bool:
    """Where nothing else shows them, those that read as such must be much of the file."""
    own = [one for one in paragraphs if length(one) > _FEWEST_WORDS]
    own = [one for one in own if research_tone(one) > len(_BREAK.findall(one)) // 2]
    return sum(map(len, own)) * 2 > len(text.strip()) and not is_documentation(text, len(own))


def are_titles(lines: Iterable[str], text: str) -> bool:
    """Where nothing else shows them, they must be much of the file, and it no other writing."""
    own = list(lines)
    is_other = other_writing(text).total() > 1 + len(own) / 4
    return sum(map(len, own)) * 3 > len("".join(text.split())) and not is_other


def refusal(text: str) -> str:
    kinds = other_writing(text)
    kinds["documentation"] += 3 * len(_OF_SOFTWARE.findall(text))
    ((kind, signs),) = kinds.most_common(1)
    return f"{_NO_PAPERS}; it reads as {kind}" if signs > 1 else _NO_PAPERS
