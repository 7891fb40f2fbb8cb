"""The papers that a pasted message names, by link or by id."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from paperreader.text.identifiers import Kind, public_id

_LABEL = re.compile(r"(?i)\b(doi|arxiv)[:：]?\s+(?=\d|[a-z.-]+/\d)")
_BREAK = re.compile(
    r"[\s，。；、（）“”\"|]+|;(?=\s|10\.|\d{4}\.|doi|arxiv)|\[[^\[\]]{0,300}\]\(|(?<![\w/=])(?=https?://)",
    re.I,
)
_IDLE = re.compile(r"(?i)(?:doi|arxiv|openreview):?|[a-z-]+(?:\.[a-z-]+)?\]")
_DOI = re.compile(r"(?<![\w.])10\.\d{4,9}/[^\s?#]+")
_AFTER_DOI = re.compile(r"(?:\.pdf|/(?:full|abstract|e?pdf|meta|html))?/?$")
_PREPRINT_VERSION = re.compile(r"(?<=\d)v\d+(?:\.[a-z.+-]+)?$")
_OLD_ARXIV = re.compile(r"[a-z-]+(?:\.[A-Z]{2})?/\d{7}(?:v\d+)?")
_ARXIV_FILE = re.compile(r"(\d{4}\.\d{4,5})(?:v\d+)?\.pdf")
_OPENREVIEW_ID = re.compile(r"(?=.+[A-Z]|[A-Z].*\d|.*\d.*[A-Z])[\w-]{9,12}", re.ASCII)
# These publishers' addresses end in the suffix of a DOI. Each is listed with its DOI prefix.
_DOI_PAGES = {
    r"nature\.com/articles/([\w-]+)": "10.1038/",
    r"aclanthology\.org/(\d{4}\.[\w-]+\.\d+|[A-Z]\d\d-\d{4})": "10.18653/v1/",
}
_EVENT_PAGE = re.compile(r"([\w.]+)/virtual/(\d{4})/(?:[\w-]+/){1,3}(\d{1,9})\b")
_PMLR_PAGE = re.compile(r"proceedings\.mlr\.press/(v\d+)/([\w-]+)")
_VOLUME_PAGE = re.compile(
    r"(?:proceedings|papers)\.(iclr|neurips|nips)\.cc/(?:paper_files/)?paper/(\d{4})"
    r"/(?:hash|file)/(\w+)"
)


class PastedId(NamedTuple):
    """A link or id from pasted text. If `kind` is None, no service can look it up."""

    typed: str
    kind: Kind | None = None
    id: str = ""


def named_in(text: str) -> list[PastedId]:
    """Return the links and ids in a text, ignoring other words.

    A text with none is returned whole, with no `kind`.
    """
    parts = _BREAK.split(_LABEL.sub(r"\1:", text))
    tokens = filter(None, (_trimmed(token) for part in parts for token in split_at_commas(part)))
    found = [_identified(token) for token in tokens]
    others = [item for item in found if not item.kind]
    if all(_OPENREVIEW_ID.fullmatch(item.typed) for item in others):
        return [
            item if item.kind else PastedId(item.typed, Kind.OPENREVIEW, item.typed)
            for item in found
        ]
    if len(others) == len(found) and not any(map(_is_like_link, others)):
        return [PastedId(" ".join(text.split()))]
    return [item for item in found if item.kind or _is_like_link(item)]


def event_page(link: str) -> tuple[str, int, str] | None:
    """Return the site, year and event id of a link into a conference's programme."""
    if not (found := _EVENT_PAGE.search(link)):
        return None
    host = found[1].removeprefix("www.").replace("nips.cc", "neurips.cc")
    return f"https://{host}", int(found[2]), found[3]


def proceedings_page(link: str) -> tuple[str, str]:
    """Return the address of a volume's list and the paper's name in it, or two empty strings."""
    if found := _PMLR_PAGE.search(link):
        return f"https://proceedings.mlr.press/{found[1]}/", found[2]
    if found := _VOLUME_PAGE.search(link):
        host = "proceedings.iclr.cc" if found[1] == "iclr" else "papers.neurips.cc"
        return f"https://{host}/paper_files/paper/{found[2]}", found[3]
    return "", ""


def split_at_commas(text: str) -> list[str]:
    """Split a text that has no spaces at its commas, except those inside a DOI."""
    parts: list[str] = []
    for part in filter(None, text.split(",")):
        is_new = public_id(part) or re.fullmatch(r"[A-Za-z]+|(?=.*[a-z])(?=.*[A-Z])[\w-]{10}", part)
        if parts and _DOI.search(parts[-1][:500]) and not is_new:
            parts[-1] += f",{part}"
        else:
            parts.append(part)
    return parts


def _is_like_link(named: PastedId) -> bool:
    return bool(re.search(r"://|\w\.\w+/|\d{3}\.\d{2}|(?i:^(?:doi|arxiv):.)", named.typed))


def _trimmed(token: str) -> str:
    """Remove the sentence's punctuation from around a token. A DOI keeps its own brackets."""
    token = token.lstrip("<([{'‘*`")[:500]
    if _IDLE.fullmatch(token):
        return ""
    while token.endswith(tuple(".;:!?]}'’*`")) or any(
        token.endswith(end) and token.count(end) > token.count(start) for start, end in ("()", "<>")
    ):
        token = token[:-1]
    return token


def _identified(token: str) -> PastedId:
    if file := _ARXIV_FILE.fullmatch(token):
        return PastedId(token, Kind.ARXIV, file[1])
    kind, id = public_id(f"arXiv:{token}" if _OLD_ARXIV.fullmatch(token) else token) or (None, "")
    if kind is Kind.ARXIV:
        is_cut = re.search(rf"{re.escape(id)}\d", token)
        return PastedId(token) if is_cut else PastedId(token, kind, re.sub(r"\.\w\w/", "/", id))
    if kind is Kind.OPENREVIEW:
        return PastedId(token, kind, id)
    if doi := _DOI.search(unquote(token)):
        id = _AFTER_DOI.sub("", doi[0].lower(), count=1)
        return PastedId(
            token, Kind.DOI, _PREPRINT_VERSION.sub("", id) if "rxiv.org/" in token else id
        )
    for page, prefix in _DOI_PAGES.items():
        if match := re.search(page, token):
            return PastedId(token, Kind.DOI, prefix + match[1].lower())
    return PastedId(token)
