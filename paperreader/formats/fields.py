"""A record from loosely named, loosely typed values: the last step of every format."""

import re
import unicodedata
from collections.abc import Mapping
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
from paperreader.formats.programme import take_programme
from paperreader.formats.references import (
    fullest_date,
    page_range,
    placement_of,
    reference_from,
    type_named,
)
from paperreader.spans import one_line
from paperreader.text.folding import is_chinese
from paperreader.text.identifiers import Kind, forum_url, is_citation_key, public_id
from paperreader.text.markup import plain_line
from paperreader.text.names import Name, tidy_authors

_OPENREVIEW_ID = re.compile(
    r"(?=.*[a-z])(?=.+[A-Z])(?![A-Za-z]+[-_]?\d{3,}[A-Za-z]*$)[\w-]{10}", re.A
)
_SITE_PAGE = re.compile(r"https?://(\w+)\.cc/virtual/(\d{4})/(oral)?")
_PUBMED_NUMBERS = re.compile(r"\w;(?P<volume>\w+)(?:\((?P<issue>[^)]+)\))?:(?P<page>[\w-]+)")
# PubMed and others end each title with one.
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
    """`values` may use any names that `headers` knows. `default` fills what they leave out."""
    found, unused = _named(values, place)
    if reference is None and "bookmarked" not in found:
        _set_translations_aside(found, unused)
    is_provisional = str(found.get("provisional")).lower() == "true"
    title = "" if is_provisional else source_in(found.get("title"))
    abstract = source_in(found.get("abstract"))
    may_be_untitled = is_provisional or reference is not None
    if reference is None:
        authors = names_in(found.get("authors"))
        reference = _reference(found, authors)
    else:
        authors = list(reference.names.get("author", ()))
    # Some fields of science cite by journal and page alone.
    is_named = (may_be_untitled and reference.in_brief()) or (
        (may_be_link or is_provisional) and link_in(found.get("url"))
    )
    if not (one_line(title) or one_line(abstract) or is_named):
        return Skip(place, "it has neither a title nor an abstract")
    placement = _placement(found, reference, default or Placement())
    venue = known_venue(placement.venue)
    if venue and venue.doubles_authors and len(authors) == 2 and authors[0] == authors[1]:
        authors = authors[:1]  # elsewhere they would be two people of one name
    doi = public_id(line_in(found.get("doi")))
    is_ours = "bookmarked" in found
    key = line_in(found.get("citation_key") or (is_ours and found.get("key")))
    is_oral = placement.decision == "oral"
    programme = take_programme(unused, found.get("date"), placement.year, is_oral)
    id = _id(found, reference)
    if reference.get("container-title") and not is_ours:
        title = _CATALOGUE_STOP.sub("", title)
    paper = Paper(
        id=id,
        source_title=title if one_line(title) else "",
        source_abstract=abstract,
        authors=tidy_authors(authors),
        venue=placement.venue,
        year=placement.year,
        decision=placement.decision,
        track=WORKSHOP if any(one.kind == WORKSHOP for one in programme.talks) else placement.track,
        area=line_in(found.get("area")).replace("_", " ") or None,
        keywords=keywords_in(found.get("keywords")),
        rating=rating_in(found.get("rating")),
        url=link_in(found.get("url")) or (forum_url(id) if id and not public_id(id) else None),
        pdf_url=link_in(found.get("pdf_url")),
        code_url=link_in(found.get("code_url")),
        doi=doi[1] if doi and doi[0] is Kind.DOI else None,
        tldr=source_in(found.get("tldr")) or None,
        translated_title=line_in(found.get("translated_title")) or None,
        translated_abstract=source_in(found.get("translated_abstract")) or None,
        translated_tldr=source_in(found.get("translated_tldr")) or None,
        key=key if is_citation_key(key) else "",
        marks=_marks(found),
        source_reference=reference,
        talks=programme.talks,
        posters=programme.posters,
    )
    unused |= {name: found[name] for name in _MARKS if name in found and paper.marks == UNMARKED}
    remark = programme.remark
    if "rating" in found and paper.rating is None:
        rating = unused["rating"] = line_in(found["rating"])
        remark = remark or f"its rating, “{rating[:40]}”, is left out, since it is no plain number"
    files = tuple(str(found["files"]).split("; ")) if "files" in found else ()
    record = Record(paper, place, remark=remark, file_names=files)
    return record._replace(states_marks=True) if is_ours else record._replace(unused=unused)


def _named(values: Mapping[Any, Any], place: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The best value for each field, and the values that are left."""
    cells, used = list(values.values()), set()
    found: dict[str, Any] = {}
    for field, column in fields_by_header(values):
        value = cells[column]
        if field not in found and not (value in (None, "") if field in _MARKS else is_blank(value)):
            if len(value if isinstance(value, str) else str(value)) > limits.FIELD_CHARACTERS:
                raise limits.too_long(place)
            found[field] = value
            used |= {column} if field != "unkept" else set()
    return found, {
        str(name): value
        for column, (name, value) in enumerate(values.items())
        if column not in used and not is_blank(value)
    }


def _set_translations_aside(found: dict[str, Any], unused: dict[str, Any]) -> None:
    """Chinese beside English is its translation, whatever its column is called."""
    texts = (*unused.values(), *(found.get(name) for name in TRANSLATED))
    if "title" in found and not any(isinstance(one, str) and is_chinese(one) for one in texts):
        return
    for name in TRANSLATED:
        translated = f"translated_{name}"
        if name == "title" and name not in found and translated in found:
            found[name] = found.pop(translated)
        if name not in found or translated in found:
            continue
        is_ours_chinese = is_chinese(source_in(found[name]))
        others = [list(unused)[n] for field, n in fields_by_header(unused) if field == name]
        if other := next(
            (one for one in others if is_chinese(source_in(unused[one])) != is_ours_chinese), None
        ):
            pair = found[name], unused.pop(other)
            found[name], found[translated] = reversed(pair) if is_ours_chinese else pair
        elif is_ours_chinese and "title" in found and not is_chinese(source_in(found["title"])):
            found[translated] = found.pop(name)


def _marks(found: Mapping[str, Any]) -> Marks:
    """Only from the user's own exports: a public list's "Tags" are not the user's."""
    if "bookmarked" not in found:
        is_zoteros = "note" in found and "key" in found and "type" in found
        return Marks(note=as_text(source_in(found["note"]))) if is_zoteros else UNMARKED
    tags = found.get("tags", "")
    marks = Marks(
        bookmarked=line_in(found["bookmarked"]).lower() in ("true", "1", "yes"),
        tags=tags_in(tags.replace("; ", " ") if isinstance(tags, str) else source_in(tags)),
        note=source_in(found.get("note")),
    )
    return with_listed_marks(marks, found)


def _reference(found: Mapping[str, Any], authors: list[Name | str]) -> Reference:
    has_parts = any(isinstance(name, Name) for name in authors)
    if not has_parts and found.keys().isdisjoint(REFERENCE_FIELDS):
        return NO_REFERENCE
    cells = {
        name: plain_line(line_in(found.get(name))) for name in (*REFERENCE_FIELDS, "year", "date")
    }
    cells |= {name: numeral_in(cells[name]) for name in _NUMERALS}
    kind = type_named(cells["type"]) or ("article-journal" if cells["journal"] else "")
    container = cells["container"] or cells["journal"]
    if "venue" in found and not cells["container"]:
        kind = container = ""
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
    names = {"author": authors if has_parts else [], "editor": names_in(found.get("editors"))}
    return reference_from(variables, names, [line_in(found.get(name)) for name in ("url", "doi")])


def _id(found: Mapping[str, Any], reference: Reference) -> str:
    given = line_in(found.get("id"))
    # An id such as "17" means something only inside its own file.
    if public_id(given) or (
        _OPENREVIEW_ID.fullmatch(given) and not public_id(line_in(found.get("url")))
    ):
        return given
    arxiv = line_in(found.get("arxiv")) or reference.get("eprint")
    return next(filter(public_id, (f"arXiv:{arxiv}", arxiv, line_in(found.get("doi")))), "")


def _placement(found: Mapping[str, Any], reference: Reference, default: Placement) -> Placement:
    named = read_placement(line_in(found.get("venue"))[:300])
    if reference and not (known_venue(named.venue) or (named.venue and "bookmarked" in found)):
        cited = placement_of(reference)
        named = cited if cited.venue or not named.venue else named
    if not named.venue and (page := _SITE_PAGE.match(line_in(found.get("site_url")))):
        venue = known_venue(page[1])
        named = Placement(venue.short, int(page[2]), page[3]) if venue else named
    status = line_in(found.get("decision"))
    year = unicodedata.normalize("NFKC", str(found.get("year") or found.get("date")))
    return Placement(
        venue=named.venue or default.venue,
        year=named.year or read_year(year) or default.year,
        decision=read_decision(status) or named.decision or default.decision,
        track=read_track(f"{line_in(found.get('track'))} {status}") or named.track or default.track,
    )


def own_entry(
    values: Mapping[str, object],
    reference: Reference,
    notation: Notation,
    original: Original,
    marks: Marks,
    place: str,
) -> Entry:
    """From the user's own bibliography. `values` are what its reference has no place for."""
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
