"""Maps the column names that files use to the fields of a paper."""

import re
from collections.abc import Iterable
from functools import lru_cache

from paperreader.text.folding import squeezed, words

# The names of each field are listed best first, in case a file has two columns for it.
_NAMES = {
    "title": "title paper_title article_title document_title primary_title item_title "
    "title_primary 标题 题目 论文标题 论文题目 论文名称 题名 篇名 paper name display_name",
    "abstract": "abstract abstracts abstract_note paper_abstract 摘要 论文摘要 summary description",
    "authors": "author_full_names authors author author_names author_list authors_primary "
    "authorships.author.display_name authorships creators 作者 作者列表 organizers organisers",
    "venue": "venue conference booktitle conference_name proceedings 会议 会议名称 venueid",
    "year": "year publication_year pub_year 年份 年 发表年份",
    "date": "issued date publication_date date_of_publication date_published published 发表时间",
    "decision": "decision status presentation presentation_type acceptance 录用类型 决定 状态 结果",
    "track": "track",
    "area": "primary_area area subject_area topic category 领域 方向 研究方向 主题",
    "keywords": "keywords keyword author_keywords manual_tags 关键词 关键字",
    "rating": "avg_rating rating_avg ratings_avg average_rating mean_rating avg_score "
    "平均分 平均评分 ratings scores rating 评分",
    "url": "openreview_url forum_url paper_url url link paper_link openreview openreview_link "
    "article_url site 链接 网址 论文链接",
    "pdf_url": "pdf_url pdf pdf_link paper_pdf_url",
    "files": "pdf_path file_attachments",
    "code_url": "code_url github code code_link 代码",
    "site_url": "iclrcc_url virtualsite_url",
    "doi": "doi item_doi",
    "arxiv": "arxiv_id arxiv eprint",
    "tldr": "tldr one_sentence_summary 一句话总结 一句话要点",
    "id": "openreview_id forum forum_id id paper_id",
    "unkept": "session room",
    "provisional": "provisional_title",
    "citation_key": "citation_key bibtex_key citekey",
    "key": "key",
    "bookmarked": "bookmarked",
    "tags": "tags",
    "note": "note notes",
    "highlights": "highlights",
    "others": "others",
}
_REFERENCE_NAMES = {
    "type": "item_type reference_type document_type publication_type content_type "
    "document_identifier 文献类型",
    "container": "container_title source_title publication_title publication journal/book "
    "anthology_title parent_title 文献来源",
    "journal": "journal journaltitle journal_name periodical_full periodical_abbrev 期刊 刊名 "
    "primary_location.source.display_name primary_location_display_name host_venue_display_name",
    "volume": "volume journal_volume biblio.volume 卷",
    "issue": "issue issue_number journal_issue biblio.issue 期",
    "page": "pages pagination 页码",
    "first_page": "page_start start_page first_page beginning_page biblio.first_page",
    "last_page": "page_end end_page last_page ending_page other_pages biblio.last_page",
    "article_number": "art._no. article_number",
    "citation": "citation",
    "edition": "edition",
    "editors": "editors editor book_editors",
    "publisher": "publisher book_publisher 出版社",
    "place": "publisher_city publisher_place",
    "isbn": "isbn isbns",
    "issn": "issn issns",
}
REFERENCE_FIELDS = tuple(_REFERENCE_NAMES)
# Our own exports use these exact names for text with markup. In a database's export, "Source title"
# is the journal.
_EXACT = {"source_title": ("title", -1), "source_abstract": ("abstract", -1)}
_FIELDS = {
    squeezed(name): (field, rank)
    for field, names in (_NAMES | _REFERENCE_NAMES).items()
    for rank, name in enumerate(names.split())
}
TRANSLATED = ("title", "abstract", "tldr")
_CHINESE = re.compile(
    r"(?i)(?<![a-z])(?:zh(?:.cn)?|cn|chinese|translat(?:ed|ion))(?![a-z])|中文|翻译|中译|译文"
)
_ENGLISH = re.compile(r"(?i)(?<![a-z])(?:en|english|original)(?![a-z])|英文|原文")
_SUMMARY = re.compile(r"|explain|explanation|解读|总结|简介|概要")
_REMARK = re.compile(r"[(（\[][^)）\]]*.?")
# This is added to the rank of a header with a remark, such as "Title (Chinese)", so that a plain
# header wins.
_LOOSE = 100
# These patterns are the last resort, for the headers of a program that is not known here.
_HINTS = {
    "authors": r"(?:(?:all|full|primary|raw|item|paper) )?(?:author|creator)s?(?: s)?"
    r"(?: (?:names?|list|string|full|primary|text))*",
    "year": r"(?:(?:pub|publi\w+|item|paper) ?)?(?:year|yr)(?: (?:of )?publi\w+)?",
    "date": r"(?:pub|publi\w+) ?date",
}
# If a file has such a column, its plain "rating" is the list maker's opinion, not the reviewers'.
_REASON = re.compile(
    r"(?i).*\b(?:reason|rationale|justification|why|relevance)s?|.*理由|相关[性度]"
)


def fields_by_header(headers: Iterable[object]) -> tuple[tuple[str, int], ...]:
    """Return (field, column) for each header that names a field, with the best columns first."""
    return _fields(tuple(str(header)[:80] for header in headers))


@lru_cache(maxsize=256)
def _fields(headers: tuple[str, ...]) -> tuple[tuple[str, int], ...]:
    named = list(map(_field, headers))
    if "volume" in map(str.lower, headers):  # Google Scholar calls the issue "number"
        named = [
            ("issue", _LOOSE) if header.lower() == "number" else match
            for header, match in zip(headers, named, strict=True)
        ]
    if any(map(_REASON.fullmatch, headers)):
        named = [
            None if match and match[0] == "rating" and match[1] >= _FIELDS["rating"][1] else match
            for match in named
        ]
    ranked = sorted((match[1], match[0], column) for column, match in enumerate(named) if match)
    return tuple((field, column) for _, field, column in ranked)


def _field(header: str) -> tuple[str, int] | None:
    """Return the field that a header names and the header's rank, where lower is better."""
    if exact := _EXACT.get(header) or _FIELDS.get(squeezed(header)):
        return exact
    if (original := _CHINESE.sub("", header)) != header:
        name, rank = _FIELDS.get(squeezed(original)) or ("", 0)
        if _SUMMARY.fullmatch(squeezed(original)):
            name, rank = "abstract", _LOOSE
        return (f"translated_{name}", rank) if name in TRANSLATED else None
    header = _ENGLISH.sub("", header)
    # CNKI names a column twice, as in "Title-题名".
    bare = re.sub(r"^[A-Za-z]+-(?=[^\x00-\x7f])", "", _REMARK.sub("", header))
    if loose := _FIELDS.get(squeezed(bare)):
        return loose[0], loose[1] + _LOOSE
    spaced = " ".join(words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", bare)))
    hinted = (field for field, pattern in _HINTS.items() if re.fullmatch(pattern, spaced))
    return next(((field, 2 * _LOOSE) for field in hinted), None)


def is_header(cells: Iterable[object], least_columns: int = 1) -> bool:
    """Whether a row names at least `least_columns` fields, including a title or an abstract."""
    fields = {field for field, _ in fields_by_header(cells)}
    return len(fields) >= least_columns and not fields.isdisjoint(("title", "abstract"))
