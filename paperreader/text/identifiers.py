"""The public ids in links and citations: OpenReview, DOI and arXiv."""

import re
from enum import IntEnum
from urllib.parse import unquote


class Kind(IntEnum):
    """The kinds of id, the best first. A paper is known by the best id that it has."""

    OPENREVIEW = 1
    DOI = 2
    ARXIV = 3
    TITLE_HASH = 4
    ABSTRACT_HASH = 5


_ARXIV_NUMBER = r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})"
_ARXIV = re.compile(
    r"(?:(?:arxiv|alphaxiv|ar5iv)\.org/(?:abs|pdf|html|overview)/|(?:huggingface|hf)\.co/papers/"
    r"|papers\.cool/arxiv/|arxiv[:.] ?|^(?=\d{4}\.\d{4,5}(?:v\d+)?$))" + _ARXIV_NUMBER,
    re.IGNORECASE,
)
_DOI = re.compile(r"(?:^|doi\.org/|doi: ?|/doi/(?:abs/|pdf/|full/)?)(10\.\d{4,9}/[^\s?#]+)", re.I)
_OPENREVIEW = re.compile(
    r"openreview\.net/(?:(?:challenge|login)\?redirect=/?)?(?:forum|pdf|attachment)\?"
    r"(?:[^\s&]*&){0,4}id=([\w-]+)"
)
_CODE_LINK = re.compile(
    r"(?:https?://)?(?:www\.)?\b(?:(?:github|gitlab|gitee)\.com|bitbucket\.org|codeberg\.org"
    r"|huggingface\.co|anonymous\.4open\.science)/"
)
_CODE_WORD = re.compile(r"\b(?:code\w*|implementations?|repository|software)\b[^.]*$", re.I)


def public_id(text: str) -> tuple[Kind, str] | None:
    """Return the kind and value of the id in a link or a reference, or None."""
    text = unquote(text.strip())
    if match := _OPENREVIEW.search(text):
        return Kind.OPENREVIEW, match[1]
    if match := _ARXIV.search(text):
        return Kind.ARXIV, match[1]
    if match := _DOI.search(text):
        return Kind.DOI, match[1].lower()
    return None


def is_citation_key(text: str) -> bool:
    """Whether both BibTeX and \\cite accept the text as a key."""
    return text.isprintable() and bool(re.fullmatch(r'[^\s,{}\\%#~"]{1,200}', text))


def forum_url(openreview_id: str) -> str:
    return f"https://openreview.net/forum?id={openreview_id}"


def is_code_link(url: str, words_before: str) -> bool:
    """Whether a link leads to code, judged by its host or by the sentence around it."""
    return bool(_CODE_LINK.match(url) or _CODE_WORD.search(words_before[-120:]))
