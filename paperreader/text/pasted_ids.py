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
# Publishers whose addresses end in what follows the prefix of a DOI.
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


class Named(NamedTuple):
    """With no `kind`, it is nothing that a service could be asked for."""

    typed: str
    kind: Kind | None = None
    id: str = ""


def named_in(text: str) -> list[Named]:
    """Words round links and ids are passed over; a text with no link or id is all suspect."""
    parts = _BREAK.split(_LABEL.sub(r"\1:", text))
    tokens = filter(None, (_trimmed(token) for part in parts for token in split_at_commas(part)))
    found = [_named(token) for token in tokens]
    others = [one for one in found if not one.kind]
    if all(_OPENREVIEW_ID.fullmatch(one.typed) for one in others):
        return [one if one.kind else Named(one.typed, Kind.OPENREVIEW, one.typed) for one in found]
    if len(others) == len(found) and not any(map(_is_like_link, others)):
        return [Named(" ".join(text.split()))]
    return [one for one in found if one.kind or _is_like_link(one)]


def event_page(link: str) -> tuple[str, int, str] | None:
    """Of a link into a conference's programme: its site, its year and the event's id."""
    if not (found := _EVENT_PAGE.search(link)):
        return None
    host = found[1].removeprefix("www.").replace("nips.cc", "neurips.cc")
    return f"https://{host}", int(found[2]), found[3]


def proceedings_page(link: str) -> tuple[str, str]:
    """The address of the volume's list, and the paper's name there. Empty for another link."""
    if found := _PMLR_PAGE.search(link):
        return f"https://proceedings.mlr.press/{found[1]}/", found[2]
    if found := _VOLUME_PAGE.search(link):
        host = "proceedings.iclr.cc" if found[1] == "iclr" else "papers.neurips.cc"
        return f"https://{host}/paper_files/paper/{found[2]}", found[3]
    return "", ""


def split_at_commas(text: str) -> list[str]:
    """Of text with no spaces. A DOI may have commas of its own."""
    parts: list[str] = []
    for part in filter(None, text.split(",")):
        is_own = public_id(part) or re.fullmatch(r"[A-Za-z]+|(?=.*[a-z])(?=.*[A-Z])[\w-]{10}", part)
        if parts and _DOI.search(parts[-1][:500]) and not is_own:
            parts[-1] += f",{part}"
        else:
            parts.append(part)
    return parts


def _is_like_link(named: Named) -> bool:
    return bool(re.search(r"://|\w\.\w+/|\d{3}\.\d{2}|(?i:^(?:doi|arxiv):.)", named.typed))


def _trimmed(token: str) -> str:
    """Without the punctuation of the sentence round it. A DOI may have brackets of its own."""
    token = token.lstrip("<([{'‘*`")[:500]
    if _IDLE.fullmatch(token):
        return ""
    while token.endswith(tuple(".;:!?]}'’*`")) or any(
        token.endswith(end) and token.count(end) > token.count(start) for start, end in ("()", "<>")
    ):
        token = token[:-1]
    return token


def _named(token: str) -> Named:
    if file := _ARXIV_FILE.fullmatch(token):
        return Named(token, Kind.ARXIV, file[1])
    kind, id = public_id(f"arXiv:{token}" if _OLD_ARXIV.fullmatch(token) else token) or (None, "")
    if kind is Kind.ARXIV:
        is_cut = re.search(rf"{re.escape(id)}\d", token)
        return Named(token) if is_cut else Named(token, kind, re.sub(r"\.\w\w/", "/", id))
    if kind is Kind.OPENREVIEW:
        return Named(token, kind, id)
    if doi := _DOI.search(unquote(token)):
        id = _AFTER_DOI.sub("", doi[0].lower(), count=1)
        return Named(token, Kind.DOI, _PREPRINT_VERSION.sub("", id) if "rxiv.org/" in token else id)
    for page, prefix in _DOI_PAGES.items():
        if match := re.search(page, token):
            return Named(token, Kind.DOI, prefix + match[1].lower())
    return Named(token)
