"""Classifies the links beside a title by what they lead to."""

import re
from collections.abc import Iterable, Sequence

from paperreader.formats.lists.outline import Piece
from paperreader.text.identifiers import Kind, forum_url, is_code_link, public_id

SITE_PAGE = re.compile(r"https?://(?:www\.)?(\w+)\.\w+/virtual/(\d{4})/(?:poster|oral)/(\d+)")
_PUBLISHER = re.compile(
    r"aclanthology\.org/\w|aclweb\.org/anthology|mlr\.press/v\d+/\w|n(?:eur)?ips\.cc/paper"
    r"|thecvf\.com/content|cv-foundation\.org/|ecva\.net/papers|jmlr\.org/\w+/|ieeexplore"
    r"|acm\.org/citation|springer\.com/(?:article|chapter|content|10\.)|nature\.com/(?:articles|nature)"
    r"|sciencedirect\.com/science|aaai\.org/(?:index|ocs|papers|ojs)|ijcai\.org/proceedings/\d+/\w"
    r"|(?:bio|med|chem)rxiv\.org/|semanticscholar\.org/|paperswithcode\.com/paper/|usenix\.org/"
    r"|ncbi\.nlm\.nih\.gov/|researchgate\.net/publication|eprint\.iacr|ssrn\.com/|pnas\.org/"
    r"|isca-\w+\.org/|roboticsproceedings|/virtual(?:_\d{4}|/\d{4}[\w/-]*)/(?:poster|oral)"
    r"|vldb\.org/|jair\.org/\w|/10\.\d{4,}/|arxiv\.org/ftp/|(?:mdpi|oup)\.com/\w"
    r"|computer\.org/csdl|/ndss-paper/|researchr\.org/details|citeseerx?\.|elsevier\.com/retrieve"
    r"|projecteuclid\.org/\w|jstor\.org/stable|proceedings\.icml\.cc|jmlr\.csail|/(?:hal|tel)-\d",
    re.IGNORECASE,
)
_PRODUCT = re.compile(
    r"github\.(?:com|io)|huggingface\.co|/(?:blogs?|news|index|posts?)\b|//blog\."
)
_VIDEO = re.compile(r"youtube\.com|youtu\.be|bilibili\.com|zhihu\.com/zvideo|vimeo\.com")
_CALLED_PAPER = re.compile(r"\W*(?:paper|pdf|arxiv|preprint|openreview|论文|原文)\b", re.IGNORECASE)
# These words tell of a publication and not of its subject, so together they make no title.
_GENERIC = re.compile(
    r"(?:[\W\d_]|(?:papers?|pdf|arxiv|abs|preprint|openreview|forum|links?|url|here|doi|html|codes?"
    r"|github|git|repo|repository|source|official|implementation|pytorch|tensorflow|tf|jax|python"
    r"|reference|author|project|page|home|homepage|web|website|site|demo|video|talk|slides?|poster"
    r"|blog|post|tweet|data|datasets?|models?|weights|hugging ?face|hf|bib|bibtex|cite|notes?"
    r"|reviews?|supp\w*|read|more|view|download|open|on|the|full|back|to|top|null|none|coming|soon"
    r"|semantic ?scholar|dblp|ieee|xplore|acm|springer|elsevier|publisher|journal|article|original"
    r"|address|info|information|basic|metadata|citation"
    r"|reading|poc|v(?=\d))(?![^\W\d])|论文|原文|链接|代码|项目|主页|解读|笔记|视频|下载"
    r"|文章|文献|地址|基本|信息)*+",
    re.IGNORECASE,
)
_EDITION = re.compile(
    r"\W*(?:\w+ ){0,2}[A-Z][A-Za-z]*[A-Z](?: [A-Z][a-z]+)?(?:[ ,-]{0,2}(?:19|20)| ?['’])\d\d"
    r"(?: \w+){0,2}\W*"
)


def is_generic(piece: Piece) -> bool:
    """Whether a link's text says only what kind of thing it leads to, or where it appeared."""
    text = piece.text.strip()
    is_address = text == piece.link or text.startswith("http")
    return is_address or bool(_GENERIC.fullmatch(text) or _EDITION.fullmatch(text))


def is_scholarly(link: str) -> bool:
    """Whether a URL is a paper's page at a publisher, a conference or a preprint server."""
    return bool(public_id(link) or _PUBLISHER.search(link))


def may_be_paper(piece: Piece) -> bool:
    """Whether a link leads to a PDF, or has a text such as "paper"."""
    is_file = piece.link.lower().partition("?")[0].endswith(".pdf")
    return is_file or (piece.link.startswith("http") and bool(_CALLED_PAPER.match(piece.text)))


def is_paper_button(piece: Piece) -> bool:
    """Whether a link is written out, or has a text such as "paper" or "link"."""
    is_called_so = _CALLED_PAPER.match(piece.text) or re.search(r"(?i)link|doi|链接", piece.text)
    return bool(is_called_so) or piece.text.startswith("http")


def may_lead_to_paper(links: Iterable[Piece]) -> bool:
    return any(is_scholarly(link.link) or may_be_paper(link) for link in links)


def lead_to_product_or_video(links: Sequence[Piece], is_named_briefly: bool) -> bool:
    """Whether the links lead to a video, or to a product that has only a short name."""
    if not links or may_lead_to_paper(links):
        return False
    is_product = is_named_briefly and bool(_PRODUCT.search(links[0].link))
    return is_product or bool(_VIDEO.search(links[0].link))


def link_values(links: Iterable[Piece]) -> dict[str, str]:
    """Return the fields that the links give, such as "url" and "doi". The best link wins."""
    values: dict[str, str] = {}
    for piece in sorted(links, key=_rank):
        kind, name = public_id(piece.link) or (None, "")
        if kind is Kind.OPENREVIEW:
            fields = {"url": forum_url(name)}
        elif kind is Kind.ARXIV:
            fields = {"url": f"https://arxiv.org/abs/{name}", "arxiv": name}
        elif kind is Kind.DOI:
            fields = {"url": f"https://doi.org/{name}", "doi": name}
        elif is_code_link(piece.link, piece.text) and not may_be_paper(piece):
            fields = {"code_url": piece.link}
        elif _rank(piece) < 3 and piece.link.startswith("http"):
            fields = {"url": piece.link}
            fields |= {"virtualsite_url": piece.link} if SITE_PAGE.match(piece.link) else {}
        else:
            continue
        values = fields | values
    return values


def _rank(piece: Piece) -> int:
    """Rank a link from 0, for one with a paper's id, to 3, for one unlikely to be the paper."""
    if is_scholarly(piece.link):
        return 0 if public_id(piece.link) else 1
    return 2 if may_be_paper(piece) or not is_generic(piece) else 3
