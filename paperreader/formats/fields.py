"""Builds a record from loosely named, loosely typed values. Every format ends with this step."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from paperreader.cite.ris_tags import as_text
from paperreader.domain.events import WORKSHOP
from paperreader.domain.marks import UNMARKED, Marks, tags_in
from paperreader.domain.paper import Paper, work_of
from paperreader.domain.records import Entry, Record, Skip
from paperreader.domain.reference import NO_REFERENCE, Notation, Original, Reference
from paperreader.domain.venues import (
    Placement,
    known_venue,
    read_decision,
    read_placement,
    read_track,
    read_year,
)
from paperreader.formats import limits
from paperreader.formats.cells import (
    is_blank,
    keywords_in,
    line_in,
    link_in,
    names_in,
    numeral_in,
    rating_in,
    source_in,
)
from paperreader.formats.headers import REFERENCE_FIELDS, TRANSLATED, fields_by_header
from paperreader.formats.listed_marks import with_listed_marks
from paperreader.formats.programme import Appearances, take_programme
from paperreader.formats.references import (
    fullest_date,
    page_range,
    placement_of,
    reference_from,
    type_named,
)
from paperreader.spans import one_line
from paperreader.text.folding import CJK_START, is_chinese
from paperreader.text.identifiers import Kind, forum_url, is_citation_key, public_id
from paperreader.text.markup import plain_line
from paperreader.text.names import Name, tidy_authors

_OPENREVIEW_ID = re.compile(
    r"(?=.*[a-z])(?=.+[A-Z])(?![A-Za-z]+[-_]?\d{3,}[A-Za-z]*$)[\w-]{10}", re.A
)
_SITE_PAGE = re.compile(r"https?://(\w+)\.cc/virtual/(\d{4})/(oral)?")
_PUBMED_NUMBERS = re.compile(r"\w;(?P<volume>\w+)(?:\((?P<issue>[^)]+)\))?:(?P<page>[\w-]+)")
# PubMed and some other catalogues end each title with a full stop.
_CATALOGUE_STOP = re.compile(r"(?<=[^\s.]{2})(?<!\betc)(?<!\bal)(?<!\bInc)(?<!\bspp)(?<!\bnov)\.$")
_NUMERALS = ("volume", "issue", "first_page", "last_page", "article_number")
_MARKS = ("bookmarked", "tags", "note", "highlights", "others")


def record_from(
    values: Mapping[Any, Any],
    place: str,
    default: Placement | None = None,
    reference: Reference | None = None,
    may_be_link: bool = False,
) -> Entry:
    """Build a record from `values`, or a `Skip` if they do not identify a paper.

    `values` may use any names that `headers` knows. `default` fills in the venue and year that
    they leave out. With `may_be_link`, a URL alone is enough to identify a paper.
    """
    fields, unused = _named(values, place)
    if reference is None and not _is_own_export(fields):
        _set_translations_aside(fields, unused)
    is_provisional = str(fields.get("provisional")).lower() == "true"
    title = "" if is_provisional else source_in(fields.get("title"))
    may_be_untitled = is_provisional or reference is not None
    if reference is None:
        authors = names_in(fields.get("authors"))
        reference = _reference(fields, authors)
    else:
        authors = list(reference.names.get("author", ()))
    is_identified = (
        one_line(title)
        or one_line(source_in(fields.get("abstract")))
        # Some fields of science cite by journal and page alone.
        or (may_be_untitled and reference.in_brief())
        or ((may_be_link or is_provisional) and link_in(fields.get("url")))
    )
    if not is_identified:
        return Skip(place, "it has neither a title nor an abstract")
    if reference.get("container-title") and not _is_own_export(fields):
        title = _CATALOGUE_STOP.sub("", title)
    placement = _placement(fields, reference, default or Placement())
    is_oral = placement.decision == "oral"
    programme = take_programme(unused, fields.get("date"), placement.year, is_oral)
    paper = _paper(fields, title, authors, reference, placement, programme)
    return _completed(Record(paper, place, remark=programme.remark), fields, unused)


def _is_own_export(fields: Mapping[str, Any]) -> bool:
    """Whether paperreader wrote these fields: only its exports have a `bookmarked` column."""
    return "bookmarked" in fields


def _paper(
    fields: Mapping[str, Any],
    title: str,
    authors: list[Name | str],
    reference: Reference,
    placement: Placement,
    programme: Appearances,
) -> Paper:
    id = _id(fields, reference)
    doi = public_id(line_in(fields.get("doi")))
    is_workshop = any(talk.kind == WORKSHOP for talk in programme.talks)
    return Paper(
        id=id,
        source_title=title if one_line(title) else "",
        source_abstract=source_in(fields.get("abstract")),
        authors=tidy_authors(_without_doubled_author(authors, placement)),
        venue=placement.venue,
        year=placement.year,
        decision=placement.decision,
        track=WORKSHOP if is_workshop else placement.track,
        area=line_in(fields.get("area")).replace("_", " ") or None,
        keywords=keywords_in(fields.get("keywords")),
        rating=rating_in(fields.get("rating")),
        url=link_in(fields.get("url")) or (forum_url(id) if id and not public_id(id) else None),
        pdf_url=link_in(fields.get("pdf_url")),
        code_url=link_in(fields.get("code_url")),
        doi=doi[1] if doi and doi[0] is Kind.DOI else None,
        tldr=source_in(fields.get("tldr")) or None,
        translated_title=line_in(fields.get("translated_title")) or None,
        translated_abstract=source_in(fields.get("translated_abstract")) or None,
        translated_tldr=source_in(fields.get("translated_tldr")) or None,
        key=_citation_key(fields),
        marks=_marks(fields),
        source_reference=reference,
        talks=programme.talks,
        posters=programme.posters,
    )


def _without_doubled_author(authors: list[Name | str], placement: Placement) -> list[Name | str]:
    """Some venues list a sole author twice. At other venues, two equal names are two people."""
    venue = known_venue(placement.venue)
    is_doubled = venue and venue.doubles_authors and len(authors) == 2 and authors[0] == authors[1]
    return authors[:1] if is_doubled else authors


def _citation_key(fields: Mapping[str, Any]) -> str:
    key = line_in(fields.get("citation_key") or (_is_own_export(fields) and fields.get("key")))
    return key if is_citation_key(key) else ""


def _completed(record: Record, fields: Mapping[str, Any], unused: dict[str, Any]) -> Record:
    """Complete a record with its file names, and with the values that its paper did not use."""
    paper, remark = record.paper, record.remark
    unused |= {name: fields[name] for name in _MARKS if name in fields and paper.marks == UNMARKED}
    if "rating" in fields and paper.rating is None:
        rating = unused["rating"] = line_in(fields["rating"])
        remark = remark or f"its rating, “{rating[:40]}”, is left out, since it is no plain number"
    if _may_be_halves(paper.authors) and isinstance(fields.get("authors"), str):
        remark = remark or (
            f"its authors are read as {len(paper.authors)} people. If “{paper.authors[0]}, "
            f"{paper.authors[1]}” is one, undo the import and put semicolons between the people"
        )
    files = tuple(str(fields["files"]).split("; ")) if "files" in fields else ()
    record = record._replace(remark=remark, file_names=files)
    if _is_own_export(fields):
        return record._replace(states_marks=True)
    return record._replace(unused=unused)


def _may_be_halves(authors: Sequence[str]) -> bool:
    """Whether a list of family names could also be pairs of a family name and a given name."""
    are_single_words = all(name.isalpha() and name < CJK_START for name in authors)
    return are_single_words and len(authors) > 2 and not len(authors) % 2


def _named(values: Mapping[Any, Any], place: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the best value for each known field, and the values that are left over."""
    cells, used = list(values.values()), set()
    fields: dict[str, Any] = {}
    for field, column in fields_by_header(values):
        value = cells[column]
        if field not in fields and not (
            value in (None, "") if field in _MARKS else is_blank(value)
        ):
            if len(value if isinstance(value, str) else str(value)) > limits.FIELD_CHARACTERS:
                raise limits.too_long(place)
            fields[field] = value
            used |= {column} if field != "unkept" else set()
    return fields, {
        str(name): value
        for column, (name, value) in enumerate(values.items())
        if column not in used and not is_blank(value)
    }


def _set_translations_aside(fields: dict[str, Any], unused: dict[str, Any]) -> None:
    """Treat Chinese text beside English text as its translation, whatever its column is called."""
    texts = (*unused.values(), *(fields.get(name) for name in TRANSLATED))
    if "title" in fields and not any(isinstance(text, str) and is_chinese(text) for text in texts):
        return
    if "title" not in fields and "translated_title" in fields:
        fields["title"] = fields.pop("translated_title")
    for name in TRANSLATED:
        if name in fields and f"translated_{name}" not in fields:
            _set_translation_aside(name, fields, unused)


def _set_translation_aside(name: str, fields: dict[str, Any], unused: dict[str, Any]) -> None:
    """Sort the columns for the field `name` into the English text and its Chinese translation."""
    translated = f"translated_{name}"
    is_in_chinese = is_chinese(source_in(fields[name]))
    headers = [list(unused)[column] for field, column in fields_by_header(unused) if field == name]
    in_other_language = (
        header for header in headers if is_chinese(source_in(unused[header])) != is_in_chinese
    )
    if header := next(in_other_language, None):
        pair = fields[name], unused.pop(header)
        fields[name], fields[translated] = reversed(pair) if is_in_chinese else pair
    elif is_in_chinese and "title" in fields and not is_chinese(source_in(fields["title"])):
        fields[translated] = fields.pop(name)


def _marks(fields: Mapping[str, Any]) -> Marks:
    """Read marks from the user's own exports only: the "Tags" of a public list are not theirs."""
    if not _is_own_export(fields):
        is_from_zotero = "note" in fields and "key" in fields and "type" in fields
        return Marks(note=as_text(source_in(fields["note"]))) if is_from_zotero else UNMARKED
    tags = fields.get("tags", "")
    marks = Marks(
        bookmarked=line_in(fields["bookmarked"]).lower() in ("true", "1", "yes"),
        tags=tags_in(tags.replace("; ", " ") if isinstance(tags, str) else source_in(tags)),
        note=source_in(fields.get("note")),
    )
    return with_listed_marks(marks, fields)


def _reference(fields: Mapping[str, Any], authors: list[Name | str]) -> Reference:
    """Build the citation data from columns such as journal, volume and pages."""
    has_parts = any(isinstance(name, Name) for name in authors)
    if not has_parts and fields.keys().isdisjoint(REFERENCE_FIELDS):
        return NO_REFERENCE
    cells = {
        name: plain_line(line_in(fields.get(name))) for name in (*REFERENCE_FIELDS, "year", "date")
    }
    cells |= {name: numeral_in(cells[name]) for name in _NUMERALS}
    kind, container = _type_and_container(cells, has_venue="venue" in fields)
    if (numbers := _PUBMED_NUMBERS.search(cells["citation"])) and not cells["volume"]:
        cells |= numbers.groupdict("")
    first_page = cells["page"] or cells["first_page"] or cells["article_number"]
    variables = {
        **{name: cells[name] for name in ("volume", "issue", "edition", "publisher")},
        "type": kind,
        "container-title": container if kind != "book" else "",
        "page": page_range(first_page, cells["last_page"]),
        "publisher-place": cells["place"],
        "issued": fullest_date(cells["year"], cells["date"]) if kind or container else "",
        "ISBN": cells["isbn"],
        "ISSN": cells["issn"],
    }
    names = {"author": authors if has_parts else [], "editor": names_in(fields.get("editors"))}
    return reference_from(variables, names, [line_in(fields.get(name)) for name in ("url", "doi")])


def _type_and_container(cells: Mapping[str, str], has_venue: bool) -> tuple[str, str]:
    """Return the CSL type and the journal or book. A venue column outranks a journal column."""
    if has_venue and not cells["container"]:
        return "", ""
    kind = type_named(cells["type"]) or ("article-journal" if cells["journal"] else "")
    return kind, cells["container"] or cells["journal"]


def _id(fields: Mapping[str, Any], reference: Reference) -> str:
    """Return the paper's OpenReview id, arXiv id or DOI, or "" if it has none."""
    given = line_in(fields.get("id"))
    # An id such as "17" means something only inside its own file.
    if public_id(given) or (
        _OPENREVIEW_ID.fullmatch(given) and not public_id(line_in(fields.get("url")))
    ):
        return given
    arxiv = line_in(fields.get("arxiv")) or reference.get("eprint")
    return next(filter(public_id, (f"arXiv:{arxiv}", arxiv, line_in(fields.get("doi")))), "")


def _placement(fields: Mapping[str, Any], reference: Reference, default: Placement) -> Placement:
    named = read_placement(line_in(fields.get("venue"))[:300])
    if reference and not (known_venue(named.venue) or (named.venue and _is_own_export(fields))):
        cited = placement_of(reference)
        named = cited if cited.venue or not named.venue else named
    if not named.venue and (page := _SITE_PAGE.match(line_in(fields.get("site_url")))):
        venue = known_venue(page[1])
        named = Placement(venue.short, int(page[2]), page[3]) if venue else named
    status = line_in(fields.get("decision"))
    year = unicodedata.normalize("NFKC", str(fields.get("year") or fields.get("date")))
    return Placement(
        venue=named.venue or default.venue,
        year=named.year or read_year(year) or default.year,
        decision=read_decision(status) or named.decision or default.decision,
        track=read_track(f"{line_in(fields.get('track'))} {status}")
        or named.track
        or default.track,
    )


def bibliography_entry(
    values: Mapping[str, object],
    reference: Reference,
    notation: Notation,
    original: Original,
    marks: Marks,
    place: str,
) -> Entry:
    """Build a record from an entry of the user's own bibliography, keeping its key and fields.

    `values` holds the facts that do not belong in `reference`, such as the abstract.
    """
    if any(len(str(value)) > limits.FIELD_CHARACTERS for _, value in original.fields):
        raise limits.too_long(place)
    record = record_from(values, place, reference=reference)
    if isinstance(record, Skip):
        return record
    key = original.key if is_citation_key(original.key) else ""
    original = original._replace(stated=work_of(record.paper).stated)
    reference = replace(reference, originals={notation: original})
    paper = replace(record.paper, key=key, marks=marks, source_reference=reference)
    remark = "" if key == original.key else f"LaTeX cannot cite the key {original.key}"
    return record._replace(paper=paper, remark=remark)
